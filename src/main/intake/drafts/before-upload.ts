/** Files are checked while they upload. Where that could send a pool or a copy in vain, a command checks first. */
import type { Draft } from '../../../shared/draft';
import { included } from '../../../shared/draft-sample';
import { errorsIn, type Problem } from '../../../shared/problem';
import type { Checker } from '../../reads/checker';
import { sumOf } from '../../support/collections';
import { copyProblems } from '../plan/copies';
import { draftOf } from '../plan/draft';
import { incompleteProblems } from '../plan/incomplete';
import { isInPlaceOfOne, poolProblems } from '../plan/pools';
import { examineAll } from './unreviewed';

/** Checking this much takes a fraction of a second. */
const FEW_BYTES = 16_000_000;

export async function errorsBeforeUpload(
  checker: Checker,
  drafts: readonly Draft[],
  signal: AbortSignal,
): Promise<Problem[]> {
  const bytes = sumOf(sentOf(drafts), ({ files }) => sumOf(files, ({ size }) => size));
  if (bytes > FEW_BYTES && !drafts.some(mayBeUnsplit) && !mayRepeatRun(drafts)) return [];
  const examination = await examineAll(checker, drafts, 'full', signal);
  const measured = drafts.map(({ inputs }) =>
    draftOf({ ...inputs, found: examination.measured(inputs.found) }),
  );
  return errorsIn([
    ...measured.flatMap((draft) => [...incompleteProblems(draft), ...poolProblems(draft)]),
    ...copyProblems(sentOf(measured)),
  ]);
}

const sentOf = (drafts: readonly Draft[]): Draft['samples'] =>
  drafts.flatMap(({ samples }) => included(samples));

/** Whether a Nanopore file may be an unsplit pool, which a sheet matched only by its first read's barcode. */
function mayBeUnsplit({ samples, listed, detected }: Draft): boolean {
  const named = samples.filter(({ id, barcode }) => barcode !== null && listed.includes(id));
  return detected.platform === 'NANOPORE' && named.some(({ files }) => !files.every(isInPlaceOfOne));
}

/**
 * Whether loose files may copy a run dropped with them. They become separate submissions, so no later check sees
 * both.
 */
function mayRepeatRun(drafts: readonly Draft[]): boolean {
  const platforms = new Set(drafts.flatMap(({ run, detected }) => (run ? [detected.platform] : [])));
  return drafts.some(({ run, detected }) => !run && platforms.has(detected.platform));
}
