/** What to make of a run when it is first seen: take it, or note it as old without reading it. */
import { readDrafts } from '../../intake/drafts/read-inputs';
import { finishedBefore } from './age';
import type { Folder } from '../folders/store';
import { newestOf, readsIn, settledLook, type Listing } from '../scan/listing';
import { OLD } from './outcome';
import type { WatchTools } from '../ports';
import { membersOf, sightRun } from '../scan/read-run';
import { keyOf } from './keys';
import type { Location, RunRecord, Settled } from './store';

export type Newcomer = { location: Location; record: Partial<RunRecord>; settled: Settled | null };

/** `isStart` is the look taken as the folder is added: all that has finished then is old, whatever its times say. */
export async function firstSight(
  tools: WatchTools,
  folder: Folder,
  location: Location,
  isStart: boolean,
): Promise<Newcomer[]> {
  const sight = await sightRun(tools, folder, location);
  if (!sight) return [];
  const { ending, listing } = sight;
  const live = { location, record: { seenAtStart: isStart }, settled: null };
  const reads = readsIn(listing);

  if (location.kind === 'loose') {
    const old = reads.filter(
      ({ mtimeMs }) => !folder.includeExisting && (isStart || mtimeMs < folder.addedAt),
    );
    return [
      ...(old.length > 0 ? [await asOld(tools, location, { ...listing, files: old }, null)] : []),
      ...(old.length < reads.length ? [live] : []),
    ];
  }
  const isUnmarked = ending.state === 'no-marker' && reads.length > 0;
  const isOld = isStart
    ? !folder.includeExisting && (ending.state === 'finished' || isUnmarked)
    : await finishedBefore(folder, sight);
  if (!isOld) return [live];
  const endsAt = newestOf(reads) + folder.config.batchSeconds * 1000;
  return [await asOld(tools, location, listing, isUnmarked && endsAt > tools.clock.now() ? endsAt : null)];
}

export function saveNewcomer(
  { runs }: WatchTools,
  folderId: string,
  { location, record, settled }: Newcomer,
): void {
  const run = runs.add(folderId, location);
  runs.save({ ...run, record: { ...run.record, ...record }, settled });
}

/** One file is enough to learn which run it is. Loose files are each known by their own content. */
async function asOld(
  { checker }: WatchTools,
  location: Location,
  listing: Listing,
  provisionalUntil: number | null,
): Promise<Newcomer> {
  const reads = readsIn(listing).filter(({ size }) => size > 0);
  const telling =
    reads.find(
      ({ path }) => !/fail|unclassified|undetermined|_I[12]_/i.test(path.slice(location.path.length)),
    ) ?? reads[0];
  const paths = (location.kind === 'loose' ? reads : telling ? [telling] : []).map(({ path }) => path);
  const drafts = paths.length > 0 ? await readDrafts(paths, { checker }) : [];
  const facts = drafts[0]?.run ?? null;
  const isLoose = location.kind === 'loose';
  return {
    location,
    record: {
      ...OLD,
      key: isLoose ? null : keyOf(drafts, location.key),
      ...(facts && { facts, name: facts.name }),
    },
    settled: { ...settledLook(listing, isLoose ? membersOf(listing, drafts) : []), provisionalUntil },
  };
}
