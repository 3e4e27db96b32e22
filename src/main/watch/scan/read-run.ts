/** Finds the reads of a run in a watched folder, with the same code that reads a drop. */
import { dirname } from 'node:path';
import type { Found } from '../../../shared/inputs';
import { findReads } from '../../intake/find/find';
import {
  markInName,
  pooledRunsIn,
  runEnding,
  strayEnding,
  type RunEnding,
} from '../../intake/find/run-folders';
import type { Checker } from '../../reads/checker';
import { sameAsLast } from '../../support/collections';
import { unlessGone } from '../../support/files';
import { liesWithin, pathKey } from '../../support/paths';
import { readdir } from '../../support/shares/disk';
import { allFiles, withoutFiles, type Part } from '../runs/parts';
import { oldBefore, type Folder } from '../folders/store';
import { isReads, listRun, readsIn, stampOf, type IsResult, type Listing } from './listing';
import type { WatchTools } from '../ports';
import { hasMark } from '../runs/keys';
import type { Location } from '../runs/run';

/** A run's ending and files, with no reads opened. Where runs share a folder, `pooled` is the end of this one's id. */
export type Sight = { ending: RunEnding; listing: Listing; pooled: string | null };

/**
 * The run's ending. A short marker that looks cut off is unlikely to be still copying, so it counts as final, with a
 * doubt.
 */
export async function endingOf(folder: string, pooled: string | null): Promise<RunEnding> {
  const ending = await runEnding(folder, pooled);
  if (ending.state !== 'waiting' || !ending.ifFinal) return ending;
  const { ifFinal, reason, growsInBatches } = ending;
  return { ...ifFinal, growsInBatches, ...(ifFinal.state === 'finished' && { doubt: reason }) };
}

/** Results can be reads too, and must never start a job. */
export function resultsIn({ deliveries, folders }: WatchTools, root: string): IsResult {
  const dirs = folders
    .all()
    .flatMap(({ config }) => config.resultsDir ?? [])
    .filter((dir) => !liesWithin(dir, root));
  const isInResults = sameAsLast((folder: string) => dirs.some((dir) => liesWithin(dir, folder)));
  let saved: Set<string> | undefined;
  const isSaved = (path: string): boolean =>
    (saved ??= deliveries.savedOutputsIn(root)).size > 0 && saved.has(pathKey(path));
  return (path, names) =>
    names
      ? isInResults(path) || deliveries.isResultsFolder(names)
      : isSaved(path) || isInResults(dirname(path));
}

/** Null when the run is not there. Of loose files it shows only those not yet dealt with, unless `withDone`. */
export async function sightRun(
  tools: WatchTools,
  folder: Pick<Folder, 'id' | 'path'>,
  location: Location,
  withDone = false,
): Promise<Sight | null> {
  const isResult = resultsIn(tools, folder.path);
  if (location.kind === 'instrument') return sightInstrumentRun(tools, location, isResult);
  const all = await listRun(location, isResult);
  if (!all) return null;
  const done = dealtWith(tools, folder, location, withDone);
  const listing = { ...all, files: all.files.filter((file) => !done.has(stampOf(file))) };
  return { ending: await strayEnding(listing.files.map(({ path }) => path)), listing, pooled: null };
}

/** The stamps and fingerprints of the loose files that earlier batches took, and that a look therefore leaves out. */
function dealtWith(
  { runs }: WatchTools,
  folder: Pick<Folder, 'id'>,
  { kind }: Pick<Location, 'kind'>,
  withDone: boolean,
): Set<string> {
  return kind === 'loose' && !withDone ? runs.looseMembers(folder.id) : new Set();
}

async function sightInstrumentRun(
  tools: WatchTools,
  location: Location,
  isResult: IsResult,
): Promise<Sight | null> {
  const { path: folder, key } = location;
  const marks = await pooledRunsIn(folder, (await unlessGone(readdir(folder))) ?? []);
  const pooled = marks.find((mark) => hasMark(key, mark)) ?? null;
  if (marks.length > 0 && pooled === null) return null;
  // The ending comes first: whatever it counted is then in the listing.
  const ending = await endingOf(folder, pooled);
  const listing = await listRun(location, isResult);
  if (!listing || pooled === null) return listing && { ending, listing, pooled };
  const isOthers = ({ path }: { path: string }): boolean =>
    isReads(path) && (markInName(path) ?? pooled) !== pooled;
  const passedOver = [...listing.passedOver, ...listing.files.filter(isOthers).map(({ path }) => path)];
  const files = listing.files.filter((file) => !isOthers(file));
  return { ending, listing: { ...listing, files, passedOver }, pooled };
}

export async function readRun(
  tools: WatchTools,
  folder: Folder,
  run: Pick<Location, 'path' | 'kind'>,
  { listing, pooled }: Sight,
  { checker = tools.checker, signal, putBack, withDone = false }: ReadOptions = {},
): Promise<Found[]> {
  const paths = run.kind === 'loose' ? readsIn(listing).map(({ path }) => path) : [run.path];
  const { platform } = folder.config.options;
  const passOver = new Set(listing.passedOver);
  const all =
    paths.length > 0 ? (await findReads(paths, { checker, platform, passOver, putBack, signal })).found : [];
  const parts = all.filter(({ run: found }) => pooled === null || found?.id?.endsWith(pooled));
  const isResult = resultsIn(tools, folder.path);
  const done = dealtWith(tools, folder, run, withDone);
  const own = parts.map((part) => {
    // Other reads that lay in a run's folder before it was watched are no part of what has finished since.
    const isStranger = part.run === null && parts.some(({ run: found }) => found?.folder === run.path);
    const since = (isStranger ? oldBefore(folder) : null) ?? -Infinity;
    return withoutFiles(
      part,
      ({ path, fingerprint, mtimeMs }) => done.has(fingerprint) || mtimeMs < since || isResult(path),
    );
  });
  return own.filter(
    ({ samples }, index) => samples.length > 0 || (index === 0 && allFiles(own).length === 0),
  );
}

export type ReadOptions = { putBack?: string[]; checker?: Checker; signal?: AbortSignal; withDone?: boolean };

/** What a batch of loose files is remembered by, so that the next batch leaves them out even if they are renamed. */
export function membersOf(listing: Listing, parts: readonly Part[]): string[] {
  return [...readsIn(listing).map(stampOf), ...allFiles(parts).map(({ fingerprint }) => fingerprint)];
}
