import type { Draft } from '../../../shared/draft';
import { markInHeaders } from '../../intake/find/run-folders';
import type { Checker } from '../../reads/checker';
import { chosenSamples } from './choices';
import type { WatchTools } from '../ports';
import { submissionsOf, type Run } from './store';

/** Reads that were merged or trimmed are other files, but their headers still name a run that is being sent, or was. */
export async function sourceRunOf(
  { runs }: WatchTools,
  run: Run,
  drafts: readonly Draft[],
  checker: Checker,
  signal: AbortSignal,
): Promise<Run | null> {
  const samples = chosenSamples(drafts.filter((draft) => draft.run === null));
  const probes = await checker.probe(
    samples.flatMap(({ files }) => files[0]?.path ?? []),
    signal,
  );
  const marks = new Set(probes.flatMap((probe) => ('file' in probe ? (markInHeaders(probe) ?? []) : [])));
  const marked = [...marks].flatMap((mark) => runs.marked(run, mark));
  return marked.find((other) => submissionsOf(other).length > 0) ?? null;
}
