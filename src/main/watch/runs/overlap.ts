/** Where watched folders see the same run, each sample is sent by one of them. */
import type { DraftSample } from '../../../shared/draft-sample';
import { filterOf } from '../../intake/plan/folder-rules';
import { liesWithin } from '../../support/paths';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { holdsWork, isLive, type WatchedRun } from './run';
import { stateOf } from './status';

/** The samples that another folder sends. It `isPending` until that folder has given the run to the queue. */
type Reservation = { takes: (sample: DraftSample) => boolean; isPending: boolean };

/**
 * A sample stays with the folder that has begun to upload it. Otherwise the inner folder comes first and, of two
 * that lie apart, the first to see the run. `others` are the run's other records.
 */
export function reservationsOn(
  { folders, runs }: WatchTools,
  folder: Folder,
  run: WatchedRun,
  others: readonly WatchedRun[],
  isWatched: (folderId: string) => boolean,
): Reservation[] {
  const uploading = (holder: WatchedRun) =>
    new Set(holdsWork(holder) ? holder.record.samples.map(({ id }) => id) : []);
  const mine = uploading(run);
  return folders.all().flatMap((rival): Reservation[] => {
    if (rival.id === folder.id || rival.service !== folder.service) return [];
    const isInner = liesWithin(folder.path, rival.path);
    const chooses = filterOf({ ...rival.config, path: rival.path });
    const records = others.filter(({ folderId }) => folderId === rival.id);
    if (records.length === 0) {
      const willSeeIt =
        isInner && isWatched(rival.id) && run.kind === 'instrument' && liesWithin(rival.path, run.path);
      const isDue = willSeeIt && (runs.at(rival.id, run.path).at(-1)?.record.key ?? null) === null;
      return isDue ? [{ takes: (sample) => !mine.has(sample.id) && chooses(sample), isPending: true }] : [];
    }
    return records.flatMap((other) => {
      const { status } = other.record;
      const theirs = uploading(other);
      const isFirst = isInner || (!liesWithin(rival.path, folder.path) && other.id < run.id);
      const isActive = isLive(other)
        ? isWatched(rival.id) || stateOf(status) === 'attention'
        : status.code === 'dismissed';
      if (!holdsWork(other) && !(isFirst && isActive)) return [];
      const takes = (sample: DraftSample): boolean =>
        theirs.has(sample.id)
          ? isFirst || !mine.has(sample.id)
          : isFirst && !mine.has(sample.id) && chooses(sample);
      return [{ takes, isPending: isLive(other) }];
    });
  });
}
