/** Where else a run is known: under another record, or in a submission that is not its own. */
import type { Draft } from '../../../shared/draft';
import { isControl } from '../../../shared/draft-sample';
import type { Found } from '../../../shared/inputs';
import { unlessGone } from '../../support/files';
import { liesWithin } from '../../support/paths';
import { stat } from '../../support/shares/disk';
import type { WatchTools } from '../ports';
import { keysOf } from './keys';
import type { PlanFacts } from './observation';
import { chosenSamples } from './parts';
import type { InForce } from './rules';
import { submissionsOf, type WatchedRun } from './run';

/** A record in a folder that holds this place too is no copy: it is the same files. */
export async function findCopies(
  { runs, folders }: WatchTools,
  run: WatchedRun,
  found: readonly Found[],
): Promise<{ other: WatchedRun; isThere: boolean }[]> {
  const seesItToo = ({ folderId }: WatchedRun): boolean =>
    folderId !== run.folderId && liesWithin(folders.get(folderId)?.path ?? run.path, run.path);
  const others = run.kind === 'loose' ? [] : runs.withKeys(run, keysOf(found));
  const isAt = async ({ path, folderId }: WatchedRun): Promise<boolean> => {
    const there = unlessGone(stat(path));
    // Another folder's trouble is no reason to hold this one's run.
    return (await (folderId === run.folderId ? there : there.catch(() => true))) !== null;
  };
  return Promise.all(
    others
      .filter((other) => other.kind !== 'loose' && !seesItToo(other))
      .map(async (other) => ({ other, isThere: other.path !== run.path && (await isAt(other)) })),
  );
}

/** Controls are shared among analyses, so only the other samples tell whether a run was sent. */
export function repeatOf(
  { submissions }: WatchTools,
  run: WatchedRun,
  { folder: { service } }: InForce,
  drafts: readonly Draft[],
  runs: readonly string[],
): PlanFacts['repeat'] {
  const samples = chosenSamples(drafts);
  const specimens = samples.filter((sample) => !isControl(sample));
  const files = (specimens.length > 0 ? specimens : samples).flatMap((sample) => sample.files);
  const { earlier, unsent } = submissions.sentBefore({ service, files, runs, except: submissionsOf(run) });
  const [first] = earlier;
  if (!first) return null;
  const holders = earlier.filter(({ by }) => by === first.by);
  const extent = first.by === 'run' ? 'derived' : unsent.length === 0 ? 'all' : 'part';
  return { extent, name: first.name, runFolder: first.runFolder, submissionIds: holders.map(({ id }) => id) };
}
