import { errorProblem, INCOMPLETE_RUN } from '../../../shared/problem';
import { allowsIncomplete, differInWords } from '../../intake/plan/incomplete';
import { Content } from '../../transfer/content';
import type { Source } from '../../transfer/source-store';
import { hashContent } from '../../transfer/unchanged';
import { keptInputs } from '../accept/inputs';
import type { Work } from '../ports';
import { refuse } from '../send/compare-sources';

/** Compares what was stored with the instrument's checksums, and notes the result for the receipt. */
export async function confirmChecksums(work: Work): Promise<void> {
  const { transfer, id, signal } = work;
  const differing: Source[] = [];
  for (const { sha256, ...source } of transfer.store.sources.notKnownToMatch(id)) {
    // Only a part of a joined file that had just a quick check has to be read again.
    const found = sha256 ?? (await hashContent(transfer, new Content([source], true), signal));
    if (found !== source.listedSha256) differing.push(source);
  }
  transfer.store.sources.noteMatches(id, differing);
  if (differing.length === 0 || allowsIncomplete(keptInputs(work, id)?.edits ?? [])) return;
  const message = `${differInWords(differing.map(({ path }) => path))} No analysis was made. Copy it from the sequencer again, and retry.`;
  await refuse(errorProblem(INCOMPLETE_RUN, message), differing);
}
