import { errorsIn, errorProblem, type Problem } from '../../../shared/problem';
import { joinProblem, matesProblem, repeatProblems, type CheckedFile } from '../../reads/compare';
import { groupBy } from '../../support/collections';
import { forEachAtOnce } from '../../support/concurrency';
import { joinerFor } from '../../transfer/content';
import { ContentFailure, usingSource } from '../../transfer/source-failure';
import { confirmAsAccepted } from '../../transfer/unchanged';
import type { Source } from '../../transfer/source-store';
import type { Work } from '../ports';
import { BAD_READS } from '../status';

const CHECKS_AT_ONCE = 8;

/** Checks each source that has no passing check yet, then all against each other. The first that fails stops the rest. */
export async function checkSources(work: Work, onChecked: () => void, signal: AbortSignal): Promise<void> {
  const { checker, transfer, store, id } = work;
  const { checks } = store.get(id);
  await forEachAtOnce(
    transfer.store.sources.unchecked(id),
    CHECKS_AT_ONCE,
    async (source, laneSignal) => {
      const check = (depth: typeof checks) =>
        usingSource(source.path, () => checker.check(source.path, depth, laneSignal));
      let report = await check(checks);
      // Only its last bytes, inflated, tell whether a file needs a newline before the next is joined on.
      if (joinerFor(report) === null && transfer.store.sources.mayHaveSuccessor(source))
        report = await check('full');
      const [error] = errorsIn(report.problems);
      await refuse(error, [source]);
      transfer.store.sources.savePassedCheck(source, report, joinerFor(report));
      onChecked();
    },
    signal,
  );
  await compareSources(work, signal);
}

/** Judges the checked sources together, from their stored reports: mates, repeated reads and joins. */
export async function compareSources({ checker, transfer, id }: Work, signal: AbortSignal): Promise<void> {
  const byUpload = groupBy(transfer.store.sources.withReports(id), ({ uploadId }) => uploadId);
  const uploads = transfer.store.of(id).map((upload) => {
    const sources = byUpload.get(upload.id) ?? [];
    const checked = sources.map(
      ({ report, ...source }): (Source & CheckedFile) | null => report && { ...source, report },
    );
    return { ...upload, sources, checked };
  });

  const all = uploads.flatMap(({ checked }) => checked.filter((source) => source !== null));
  const [repeat] = repeatProblems(all);
  const repeated = all.find(({ path }) => path === repeat?.path)?.report.whole?.readsDigest;
  await refuse(
    repeat,
    all.filter(({ report }) => report.whole?.readsDigest === repeated),
  );

  const firstMates = new Map<string, (typeof uploads)[number]>();
  for (const upload of uploads) {
    for (const source of upload.checked.slice(0, -1)) if (source) await refuse(joinProblem(source), [source]);
    if (upload.pairKey === null) continue;
    const mate = firstMates.get(upload.pairKey);
    if (!mate) {
      firstMates.set(upload.pairKey, upload);
      continue;
    }
    for (const [index, second] of upload.checked.entries()) {
      const first = mate.checked[index];
      if (first && second) await refuse(await matesProblem(checker, first, second, signal), [first, second]);
    }
    const unmatched = mate.sources[upload.sources.length] ?? upload.sources[mate.sources.length];
    // While a run grows, one mate may be ahead of the other.
    if (unmatched && mate.sealed && upload.sealed) {
      const message = `${unmatched.path} has no mate. Add the other file of its pair, or leave it out.`;
      await refuse(errorProblem('mates-differ', message), [unmatched]);
    }
  }
}

async function refuse(error: Problem | null | undefined, sources: readonly Source[]): Promise<void> {
  if (!error) return;
  // A file that is being rewritten looks damaged, but the change is the truer cause.
  for (const source of sources) await confirmAsAccepted(source);
  throw new ContentFailure(
    BAD_READS,
    error.message,
    sources.map(({ path }) => path),
    'input',
  );
}
