/** Never twice: the same run can turn up renamed, copied, or under two watched folders. */
import { stat } from 'node:fs/promises';
import { isNegativeControl, type Draft, type DraftFile } from '../../../shared/draft';
import { unlessGone } from '../../support/files';
import { liesWithin } from '../../support/paths';
import { allFiles, chosenFiles, chosenSamples, excluding, filterOf } from './choices';
import type { Folder } from '../folders/store';
import { DISMISSED, lateFiles, skipped, STILL_CHANGING, waiting, type Outcome } from './outcome';
import type { WatchTools } from '../ports';
import { keysOf } from './keys';
import { holdsWork, submissionsOf, type Run } from './store';

const CLAIMED = { code: 'other-folder', reason: 'Another watched folder sends it.' };

type Twin = { id: number; isThere: boolean };

/** Those that are in no submission, `except` these. */
export function unsentAmong(
  { submissions: { collector } }: WatchTools,
  folder: Folder,
  files: readonly DraftFile[],
  except: readonly string[] = [],
): DraftFile[] {
  const holders = collector.holders(
    folder.service,
    files.map(({ fingerprint }) => fingerprint),
  );
  const sent = collector.fingerprintsOf(holders.filter((id) => !except.includes(id)));
  return files.filter(({ fingerprint }) => !sent.has(fingerprint));
}

/** The other records of this run, and whether each is still in its place. A folder that holds this place too is left to its own. */
export async function findTwins(tools: WatchTools, run: Run, drafts: readonly Draft[]): Promise<Twin[]> {
  const seesItToo = ({ folderId }: Run): boolean =>
    folderId !== run.folderId && liesWithin(tools.folders.get(folderId)?.path ?? run.path, run.path);
  const twins = tools.runs
    .twins(run, keysOf(drafts))
    .filter((twin) => twin.kind !== 'loose' && !seesItToo(twin));
  const isAt = async ({ path, folderId }: Run): Promise<boolean> => {
    const found = unlessGone(stat(path));
    // Another folder's trouble is no reason to hold this one's run.
    return (await (folderId === run.folderId ? found : found.catch(() => true))) !== null;
  };
  return Promise.all(
    twins.map(async (twin) => ({ id: twin.id, isThere: twin.path !== run.path && (await isAt(twin)) })),
  );
}

/** A run that was moved here from another watched folder goes under this one's options, unless it had gone to the queue there. */
function release(
  { runs, submissions: { collector } }: WatchTools,
  twin: Run,
  drafts: readonly Draft[],
): void {
  for (const id of submissionsOf(twin)) collector.relocate(id, allFiles(drafts));
  if (twin.settled) return;
  for (const id of Object.values(twin.record.submissions))
    collector.abandon(id, 'Its run was moved to another watched folder.');
  runs.remove(twin.id);
}

/**
 * Takes over what is known of this run from where it was before. Gives an outcome when there is nothing more
 * to do here: it was dealt with there, or a copy that is still there is being sent.
 */
export function meetTwins(
  tools: WatchTools,
  folder: Folder,
  run: Run,
  twins: Twin[],
  seen: { drafts: readonly Draft[]; bytes: number; isFinished: boolean; isStill: boolean },
): Outcome | null {
  const { runs, submissions } = tools;
  for (const { id, isThere } of twins) {
    const twin = runs.get(id);
    if (!twin) continue;
    if (twin.folderId !== run.folderId) {
      if (!isThere) release(tools, twin, seen.drafts);
      continue;
    }
    // A move between disks is a copy, and what has only half arrived would look like other reads.
    if (twin.settled && !seen.isStill) return STILL_CHANGING;
    const copy = `It is a copy of ${twin.path}.`;
    if (isThere && !twin.settled && !(holdsWork(twin) && seen.isFinished)) {
      if (holdsWork(twin)) return waiting('copy', copy);
      continue;
    }
    if (isThere && twin.settled && twin.record.code === 'copy') continue;
    if (!isThere || !twin.settled) {
      // Moved, or the copy that finished first: the work comes here.
      run.record.submissions = { ...twin.record.submissions, ...run.record.submissions };
      run.requests = {
        ...twin.requests,
        sheet: run.requests.sheet ?? twin.requests.sheet,
        interim: [...twin.requests.interim, ...run.requests.interim],
      };
      runs.saveRequests(run);
      if (isThere) runs.save({ ...twin, record: { ...twin.record, submissions: {} } });
      else runs.remove(twin.id);
      for (const submission of submissionsOf(run))
        submissions.collector.relocate(submission, allFiles(seen.drafts));
    }
    if (!twin.settled) continue;
    const late =
      seen.bytes !== twin.settled.bytes && lateFiles(unsentAmong(tools, folder, chosenFiles(seen.drafts)));
    if (late) return late;
    if (isThere) return skipped('copy', copy);
    const { state, code, detail } = twin.record;
    return { state, code, detail };
  }
  return null;
}

/**
 * Where watched folders overlap, the first to have seen a run sends the samples that its filters choose.
 * `isPending` while such a folder has yet to hand the run over, and so may still lose it.
 */
export function withoutClaimed(
  { runs, folders }: WatchTools,
  run: Run,
  drafts: readonly Draft[],
  isWatched: (folderId: string) => boolean,
): { drafts: Draft[]; isPending: boolean } {
  const claims = runs.twins(run, keysOf(drafts)).flatMap((twin) => {
    const folder = twin.folderId === run.folderId ? null : folders.get(twin.folderId);
    const isAhead =
      !holdsWork(run) &&
      (holdsWork(twin) ||
        (twin.id < run.id && (twin.settled ? twin.record.code === DISMISSED : isWatched(twin.folderId))));
    return folder && (isAhead || (holdsWork(twin) && twin.id < run.id))
      ? [{ twin, chooses: filterOf(folder) }]
      : [];
  });
  const isPending = claims.some(({ twin }) => !twin.settled);
  if (claims.length === 0) return { drafts: [...drafts], isPending };
  const rest = drafts.map((draft) =>
    excluding(
      draft,
      (sample) => !isNegativeControl(sample) && claims.some(({ chooses }) => chooses(sample)),
      CLAIMED,
    ),
  );
  // A control goes with any samples, but never alone.
  const isAlone = chosenSamples(rest).every(isNegativeControl);
  return { drafts: isAlone ? rest.map((draft) => excluding(draft, () => true, CLAIMED)) : rest, isPending };
}
