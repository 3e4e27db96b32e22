/**
 * A folder that is added may hold hundreds of abandoned runs. Those that seem so are recorded unread, and are
 * read once watching has begun, so that no new run waits for them.
 */
import { systemCode } from '../../support/errors';
import { stat } from '../../support/shares/disk';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { endingOf } from '../scan/read-run';
import { admit, firstSight, type Newcomer } from './first-sight';
import type { Location } from './run';
import type { RunOutline } from './store';

/**
 * A quick guess, from the top of the run's folder. A run without its marker cannot count as old, so it is safe to
 * read later.
 */
export async function looksAbandoned(
  { clock }: WatchTools,
  { config }: Folder,
  { path, kind, key }: Location,
): Promise<boolean> {
  if (kind !== 'instrument' || key !== null) return false;
  const isSilent = clock.now() - (await stat(path)).mtimeMs >= config.abandonedSeconds * 1000;
  return isSilent && (await endingOf(path, null)).state === 'waiting';
}

/** One at a time, to leave the disk to new runs. They are admitted together, and so told of once. */
export async function readBacklog(tools: WatchTools, folder: Folder, signal: AbortSignal): Promise<void> {
  const unread = (): RunOutline[] => tools.runs.outlines(folder.id).filter(({ isUnread }) => isUnread);
  const sights = new Map<number, Newcomer[]>();
  for (const { id, path, kind, key } of unread()) {
    signal.throwIfAborted();
    const met = await firstSight(tools, folder, { path, kind, key }, true).catch((error: unknown) => {
      if (systemCode(error) === undefined) throw error;
      return [];
    });
    sights.set(id, met);
  }
  tools.ledger.transaction(() => {
    const saved = tools.folders.get(folder.id);
    // A person may have asked something of one meanwhile.
    const newcomers = unread().flatMap(({ id }): Newcomer[] => {
      const blank = tools.runs.get(id);
      if (!blank) return [];
      const [met] = sights.get(id) ?? [];
      // If it has finished by now, it did so after the folder was added. `hasGrown` keeps it from counting as old.
      if (met?.seen) return [{ ...met, blank, seen: { ...met.seen, hasGrown: true } }];
      // Unparks it, so that its own loop reports that it is gone or unreadable.
      tools.runs.save({ ...blank, parked: null });
      return [];
    });
    if (saved) admit(tools, saved, newcomers);
  });
  tools.changed.emit();
}
