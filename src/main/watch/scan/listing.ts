/** Looks at names, sizes and times only. Nothing here opens a file, and nothing in a watched folder is written. */
import { createHash } from 'node:crypto';
import { basename, relative, sep } from 'node:path';
import { otherRunsIn } from '../../intake/find/run-folders';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { entriesOf, walkFolder } from '../../intake/find/tree';
import { formatOf } from '../../reads/formats';
import { sumOf } from '../../support/collections';
import { isGone, unlessGone } from '../../support/files';
import { isHidden } from '../../support/system-names';
import { stat } from '../../support/shares/disk';
import { statMany, type StatedPath } from '../../support/shares/stat-many';
import type { Location, ParkedLook } from '../runs/run';

export type ListedFile = StatedPath;
export type Listing = {
  /** Each folder's modification time, by its path relative to the run. */
  folders: Map<string, number>;
  files: readonly ListedFile[];
  /** What lies in its folder and is not its own: saved results, and other runs. */
  passedOver: string[];
  /** What is neither a file nor a folder, and links that lead nowhere new. */
  unlisted: string[];
};

/** Tells whether a folder, given the names in it, or a file is a saved result. */
export type IsResult = (path: string, names?: readonly string[]) => boolean;

const HASHED_AT_ONCE = 200;

const NEVER_SENT = /(^|[\\/])unclassified([\\/]|$)/;

/** A listing of these files alone, with no folders. */
export function listingOf(files: Listing['files']): Listing {
  return { folders: new Map(), files, passedOver: [], unlisted: [] };
}

export function isReads(path: string): boolean {
  return formatOf(path) !== null && !isHidden(basename(path));
}

/** Reads, and the temporary names under which a copy of them grows. */
export function isReadsOrPart(path: string): boolean {
  return /\.(f(ast)?q|bam)(\.|$)/i.test(basename(path));
}

/** Equal for as long as a file keeps its path, size and modification time. */
export function stampOf({ path, size, mtimeMs }: Omit<ListedFile, 'ctimeMs'>): string {
  return `${path} ${String(size)} ${String(mtimeMs)}`;
}

export function stampedPath(stamp: string): string {
  return stamp.replace(/( \S+){2}$/, '');
}

/** Null when the run's folder is not there. */
export async function listRun(
  { path: root, kind }: Pick<Location, 'path' | 'kind'>,
  isResult: IsResult,
): Promise<Listing | null> {
  const listing = listingOf([]);
  const { folders, passedOver, unlisted } = listing;
  const paths: string[] = [];
  let isOtherRun: ReturnType<typeof otherRunsIn> | undefined;
  await walkFolder(root, true, {
    meet: (path, isFolder) =>
      !isFolder || path === root || (kind !== 'loose' && isWatchedFolder(path)) || null,
    async open(folder) {
      // Its time is taken first, so that whatever arrives during the listing shows as a change later.
      const own = await unlessGone(stat(folder));
      const entries = own && (await unlessGone(entriesOf(folder)));
      if (!entries) return null;
      const names = entries.map(({ name }) => name);
      isOtherRun ??= otherRunsIn(root, names);
      if (folder !== root && (isResult(folder, names) || isOtherRun(folder, names))) {
        passedOver.push(folder);
        return null;
      }
      folders.set(relative(root, folder), own.mtimeMs);
      return { entries, scope: true };
    },
    take: (path) => (isReads(path) && isResult(path) ? passedOver : paths).push(path),
    leaveOut: (path) => unlisted.push(path),
    fail(path, error) {
      if (!isGone(error)) throw error;
      unlisted.push(path);
    },
  });
  return folders.size > 0 ? { ...listing, files: await statsOf(paths.sort()) } : null;
}

/** Those of these files that are still there. Throws when one cannot be looked at. */
export async function statsOf(paths: readonly string[]): Promise<ListedFile[]> {
  const files = await statMany(paths);
  for (const [index, path] of paths.entries()) {
    if (files[index]) continue;
    // Only a call of its own tells a file that is gone from one that cannot be reached.
    const own = await unlessGone(stat(path));
    if (own) files[index] = { path, size: own.size, mtimeMs: own.mtimeMs, ctimeMs: own.ctimeMs };
  }
  return files.filter((file) => file !== null);
}

export function newestOf(files: readonly { mtimeMs: number }[]): number {
  return files.reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
}

const readsAmong = new WeakMap<Listing['files'], readonly ListedFile[]>();

/** Remembered, since one look asks several times and a run may have tens of thousands of files. */
export function readsIn({ files }: Listing): readonly ListedFile[] {
  const reads = readsAmong.get(files) ?? files.filter(({ path }) => isReads(path));
  readsAmong.set(files, reads);
  return reads;
}

export function holdSameReads(before: Listing, now: Listing): boolean {
  const [some, others] = [readsIn(before), readsIn(now)];
  return (
    some.length === others.length &&
    some.every(({ path, size, mtimeMs }, at) => {
      const other = others[at];
      return other?.path === path && other.size === size && other.mtimeMs === mtimeMs;
    })
  );
}

/** A copy may set an old modification time, but its change time shows when it came. */
export function touchedAt({ mtimeMs, ctimeMs }: Pick<ListedFile, 'mtimeMs' | 'ctimeMs'>): number {
  return Math.max(mtimeMs, ctimeMs);
}

export function parkedLookOf(listing: Listing, members: string[] = []): ParkedLook {
  const reads = readsIn(listing);
  // A change among reads that are never sent is no news.
  const folders = [...listing.folders].filter(([folder]) => !NEVER_SENT.test(folder));
  return {
    folders: folders.map(([folder]) => folder),
    times: digestOf(folders.map(([, time]) => time)),
    reads: digestOf(reads, stampOf),
    bytes: sumOf(reads, ({ size }) => size),
    newestMs: reads.reduce((newest, file) => Math.max(newest, touchedAt(file)), 0),
    members,
    provisionalUntil: null,
  };
}

/** Those of these parked runs whose folders all have the times that they had. */
export async function unchangedAmong<T extends { path: string; parked: ParkedLook }>(
  runs: readonly T[],
  signal: AbortSignal,
): Promise<T[]> {
  const paths = runs.flatMap(({ path, parked }) => parked.folders.map((folder) => path + sep + folder));
  const times = (await statMany(paths, signal)).map((found) => found?.mtimeMs ?? null);
  let end = 0;
  return runs.filter(
    ({ parked }) => digestOf(times.slice(end, (end += parked.folders.length))) === parked.times,
  );
}

function digestOf<T>(values: readonly T[], textOf = (value: T): string => String(value ?? '')): string {
  const hash = createHash('sha256');
  for (let at = 0; at < values.length; at += HASHED_AT_ONCE)
    hash.update(
      (at > 0 ? ' ' : '') +
        values
          .slice(at, at + HASHED_AT_ONCE)
          .map((value) => textOf(value))
          .join(' '),
    );
  return hash.digest('hex').slice(0, 16);
}
