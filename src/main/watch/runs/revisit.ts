import { chosenFiles, withChoices } from './choices';
import type { Folder } from '../folders/store';
import { readsIn, settledLook, touchedAt } from '../scan/listing';
import { conclude, DISMISSED, lateFiles, waiting, type Outcome } from './outcome';
import type { WatchTools } from '../ports';
import { readRun, sightRun } from '../scan/read-run';
import { isIdKey, keysOf } from './keys';
import { locationOf } from './store';
import { unsentAmong } from './twins';

/**
 * Looks again at a settled run whose folders have changed. What has appeared in it is shown, never sent.
 * False when another run has taken its place.
 */
export async function revisit(
  tools: WatchTools,
  folder: Folder,
  runId: number,
  signal: AbortSignal,
): Promise<boolean> {
  const { runs, ledger, clock } = tools;
  const run = runs.get(runId);
  const sight = run?.settled && (await sightRun(tools, folder, locationOf(run)));
  if (!run?.settled || !sight) return true;
  const before = run.settled;
  const provisionalUntil = clock.now() < (before.provisionalUntil ?? 0) ? before.provisionalUntil : null;
  const settled = { ...settledLook(sight.listing), provisionalUntil };
  // The record is read again, since a person may have dismissed its flag meanwhile.
  const save = (outcome: Outcome | null = null): void => {
    ledger.transaction(() => {
      const now = runs.get(runId);
      if (now) conclude(tools, folder, { ...now, settled }, outcome ?? now.record);
    });
  };
  if (settled.reads === before.reads) {
    save();
    return true;
  }

  const fresh = readsIn(sight.listing).filter((file) => touchedAt(file) > before.newestMs);
  if (fresh.some(({ mtimeMs }) => mtimeMs <= (before.provisionalUntil ?? -Infinity))) {
    const reopened = { ...run, settled: null, record: { ...run.record, seenAtStart: true } };
    conclude(tools, folder, reopened, waiting('batch', 'It is still being written.'));
    return true;
  }

  const drafts = await readRun(tools, folder, run, sight, { signal });
  const keys = keysOf(drafts);
  const hasOldReads = fresh.length < readsIn(sight.listing).length;
  const { key } = run.record;
  // Without an id from the instrument, it is another run only when nothing of the first is left.
  if (
    keys.length > 0 &&
    (key === null || !keys.includes(key)) &&
    (isIdKey(key) ? isIdKey(keys[0]) : !hasOldReads)
  )
    return false;

  const late = chosenFiles(drafts.map((draft) => withChoices(draft, folder))).filter(
    (file) => touchedAt(file) > before.newestMs,
  );
  save(run.record.code === DISMISSED ? null : lateFiles(unsentAmong(tools, folder, late)));
  return true;
}
