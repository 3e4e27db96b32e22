import { errorProblem, type Problem } from '../../../shared/problem';
import { joinProblem, matesProblem, repeatProblems, type CheckedFile } from '../../reads/compare';
import { groupBy } from '../../support/collections';
import { ContentFailure } from '../../transfer/source-failure';
import type { Source } from '../../transfer/source-store';
import { confirmAsAccepted } from '../../transfer/unchanged';
import type { Work } from '../ports';
import { BAD_READS } from '../status';

/**
 * Judges the checked sources together, from their stored reports: mates, repeated reads and joins. Given `news`,
 * it judges just those against the rest.
 */
export async function compareSources(
  { checker, transfer, id }: Work,
  signal: AbortSignal,
  news?: readonly Source[],
): Promise<void> {
  const { store } = transfer;
  const ids = store.sources.toCompare(id, news);
  const byUpload = groupBy(store.sources.withReports(ids), ({ uploadId }) => uploadId);
  const uploads = store.some(ids).map((upload) => {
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

export async function refuse(error: Problem | null | undefined, sources: readonly Source[]): Promise<void> {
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
