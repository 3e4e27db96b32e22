/** Observes a run when it is first seen, reading as little of it as will do, and puts it on record. */
import type { Found } from '../../../shared/inputs';
import { formatCount } from '../../../shared/format';
import { findReads } from '../../intake/find/find';
import { oldBefore, type Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { listingOf, parkedLookOf, readsIn, stampedPath, type ListedFile } from '../scan/listing';
import { membersOf, sightRun, type Sight } from '../scan/read-run';
import { apply, tell } from './apply';
import { decide } from './decide';
import { noting } from './decision';
import { keyOf } from './keys';
import type { FirstSight, SentAs } from './observation';
import { allFiles } from './parts';
import { abandonment, isOld } from './readiness';
import { timesOf } from './reading';
import type { Location, WatchedRun } from './run';

/** `seen` is null for a run that joins the backlog, and `blank` is the record of one that leaves it. */
export type Newcomer = { location: Location; seen: FirstSight | null; blank?: WatchedRun };

const NOTHING_LISTED = parkedLookOf(listingOf([]));

/** Enough files for one from each barcode. The last ones are used because no interim analysis holds them. */
const LAST_FILES = 400;
const UNTELLING = /fail|unclassified|undetermined|_I[12]_/i;

/** `isStart` is the look taken as the folder is added. */
export async function firstSight(
  tools: WatchTools,
  folder: Folder,
  location: Location,
  isStart: boolean,
): Promise<Newcomer[]> {
  const sight = await sightRun(tools, folder, location);
  if (!sight) return [];
  if (location.kind === 'loose') return looseBatches(tools, folder, location, sight, isStart);
  const seen = await sighting(sight, isStart);
  // Taking stock of a large folder is slow, and a run that ends meanwhile had not finished when it was added.
  const endedAt = Math.floor(seen.endedAt ?? -Infinity);
  if (isStart && endedAt > folder.addedAt && endedAt <= tools.clock.now()) seen.hasGrown = true;
  const isPast = isOld(seen, { oldBefore: oldBefore(folder) });
  if (!isPast && !abandonment(seen, folder.config, tools.clock.now())) return [{ location, seen }];

  // One file is enough to learn which run it is.
  const reads = readsIn(sight.listing).filter(({ size }) => size > 0);
  const telling = reads.filter(({ path }) => !UNTELLING.test(path.slice(location.path.length)));
  const found = await read(tools, (telling.length > 0 ? telling : reads).slice(0, 1));
  const facts = found[0]?.run ?? null;
  const identity = { key: keyOf(found, location.key), ...(facts && { facts, name: facts.name }) };
  const runs = facts?.marks ?? [];
  const mayBeSent =
    isPast &&
    tools.submissions.sentBefore({ service: folder.service, files: allFiles(found), runs }).earlier.length >
      0;
  const last = mayBeSent ? await read(tools, lastOf(telling)) : [];
  return [{ location, seen: { ...seen, known: { identity, sentAs: sentAs(tools, folder, last) } } }];
}

/** Call it in a transaction. Runs that are found abandoned together are told of once. */
export function admit(tools: WatchTools, folder: Folder, newcomers: readonly Newcomer[]): void {
  const flagged = newcomers.flatMap(({ location, seen, blank = tools.runs.add(folder.id, location) }) => {
    if (!seen) {
      tools.runs.save({ ...noting(blank, { seenAtStart: true }), parked: NOTHING_LISTED });
      return [];
    }
    const decision = decide(blank, seen, tools.rules.of(blank, folder), tools.clock.now());
    const effects = decision.effects.filter(({ type }) => type !== 'tell');
    const { run } = apply(tools, folder, { ...decision, effects });
    return effects.length < decision.effects.length ? [run] : [];
  });
  const [only, another] = flagged;
  if (only && !another) tell(tools, folder, only);
  if (!another) return;
  const { id: folderId, path } = folder;
  const message = `${formatCount(flagged.length)} runs in ${path} stopped without finishing, and are not sent. Under Watched folders, submit what is there of any that you want.`;
  tools.ledger.record({
    type: 'run-attention',
    data: { folderId, owner: folder.owner, path, name: path, code: 'stalled', message },
  });
}

/** Loose files are each known by their own content: some are old, some of those were sent, and the rest are a batch. */
async function looseBatches(
  tools: WatchTools,
  folder: Folder,
  location: Location,
  sight: Sight,
  isStart: boolean,
): Promise<Newcomer[]> {
  const reads = readsIn(sight.listing);
  const seenBefore = new Set([...tools.runs.looseMembers(folder.id)].map(stampedPath));
  const isPast = ({ path, mtimeMs }: ListedFile): boolean =>
    isOld({ endedAt: mtimeMs, isStart, hasGrown: seenBefore.has(path) }, { oldBefore: oldBefore(folder) });
  const old = reads.filter(isPast);
  const found = await read(tools, old);
  const { unsent } = tools.submissions.sentBefore({ service: folder.service, files: allFiles(found) });
  const unsentPaths = new Set(unsent.map(({ path }) => path));
  const sentPaths = new Set(allFiles(found).flatMap(({ path }) => (unsentPaths.has(path) ? [] : [path])));

  const newcomers: Newcomer[] = [];
  for (const isSent of [true, false]) {
    const listing = { ...sight.listing, files: old.filter(({ path }) => sentPaths.has(path) === isSent) };
    if (listing.files.length === 0) continue;
    const seen = await sighting(
      { ...sight, listing, ending: { state: 'no-marker', growsInBatches: false } },
      isStart,
    );
    const look = parkedLookOf(listing, membersOf(listing, found));
    newcomers.push({
      location,
      seen: { ...seen, look, known: { identity: {}, sentAs: isSent ? sentAs(tools, folder, found) : null } },
    });
  }
  if (old.length < reads.length)
    newcomers.push({ location, seen: { ...(await sighting(sight, isStart)), hasGrown: true } });
  return newcomers;
}

async function sighting(sight: Sight, isStart: boolean): Promise<FirstSight> {
  return {
    type: 'first-sight',
    ...(await timesOf(sight, isStart)),
    isStart,
    hasGrown: false,
    look: parkedLookOf(sight.listing),
  };
}

/** The last file of each folder that holds one sample's batches, or else any. */
function lastOf(files: readonly ListedFile[]): ListedFile[] {
  const newest = files.toSorted((a, b) => a.mtimeMs - b.mtimeMs);
  const bySample = new Map(newest.map((file) => [file.path.replace(/_\d+(\.[a-z.]+)$/i, '$1'), file]));
  return [...bySample.values()].slice(-LAST_FILES);
}

async function read({ checker }: WatchTools, files: readonly ListedFile[]): Promise<Found[]> {
  const paths = files.map(({ path }) => path);
  return paths.length > 0 ? (await findReads(paths, { checker })).found : [];
}

function sentAs({ submissions }: WatchTools, { service }: Folder, found: readonly Found[]): SentAs | null {
  const { earlier } = submissions.sentBefore({ service, files: allFiles(found) });
  return earlier[0] ? { name: earlier[0].name, submissionIds: earlier.map(({ id }) => id) } : null;
}
