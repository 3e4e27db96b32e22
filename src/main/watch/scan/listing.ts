/** Looks at names, sizes and times only. Nothing here opens a file, and nothing in a watched folder is written. */
import { createHash } from 'node:crypto';
import type { Dirent, Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { otherRunsIn } from '../../intake/find/run-folders';
import type { Checker } from '../../reads/checker';
import { formatOf } from '../../reads/formats';
import { sumOf } from '../../support/collections';
import { forEachAtOnce } from '../../support/concurrency';
import { folderIdentity, unlessGone } from '../../support/files';
import { isHidden } from '../../support/system-names';
import type { Location, Settled } from '../runs/store';

export type ListedFile = Pick<Stats, 'size' | 'mtimeMs' | 'ctimeMs'> & { path: string };
export type Listing = {
  folders: Map<string, number>;
  files: ListedFile[];
  /** What lies in its folder and is not its own: saved results, and other runs. */
  passedOver: string[];
};

/** Tells whether a folder, given the names in it, or a file is a saved result. */
export type IsResult = (path: string, names?: readonly string[]) => boolean;

export const MAX_DEPTH = 12;
const STATS_AT_ONCE = 8;
/** Signal data, images and scratch space: huge, always changing, and never reads to send. */
const BULK = /^((pod5|fast5)(_(pass|fail|skip))?|tmp|queued_reads|intermediate|(thumbnail_)?images)$/i;
const RAW_LANE = /^(BaseCalls|Intensities)\/L\d{3}$/i;

const NEVER_SENT = /(^|[\\/])((fastq|bam)_fail|unclassified)([\\/]|$)/;

export function isBulk(path: string): boolean {
  const name = basename(path);
  return isHidden(name) || BULK.test(name) || RAW_LANE.test(`${basename(dirname(path))}/${name}`);
}

export function isReads(path: string): boolean {
  return formatOf(path) !== null && !isHidden(basename(path));
}

/** Reads, and the temporary names under which a copy of them grows. */
export function isReadsOrPart(path: string): boolean {
  return /\.(f(ast)?q|bam)(\.|$)/i.test(basename(path));
}

export function stampOf({ path, size, mtimeMs }: Omit<ListedFile, 'ctimeMs'>): string {
  return `${path} ${String(size)} ${String(mtimeMs)}`;
}

export async function isFolder(parent: string, entry: Dirent): Promise<boolean> {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  return (await unlessGone(stat(join(parent, entry.name))))?.isDirectory() ?? false;
}

/** Null when the run's folder is not there. */
export async function listRun(
  { path: root, kind }: Pick<Location, 'path' | 'kind'>,
  isResult: IsResult,
): Promise<Listing | null> {
  const listing: Listing = { folders: new Map(), files: [], passedOver: [] };
  let isOtherRun: ReturnType<typeof otherRunsIn> | undefined;
  const visited = new Set<string>();
  async function visit(folder: string, depth: number): Promise<void> {
    // Its time is taken first, so that whatever arrives during the listing shows as a change later.
    const own = await unlessGone(stat(folder));
    const entries = own && (await unlessGone(readdir(folder, { withFileTypes: true })));
    if (!entries) return;
    const names = entries.map(({ name }) => name);
    isOtherRun ??= otherRunsIn(root, names);
    if (depth > 0 && (isResult(folder, names) || isOtherRun(folder, names))) {
      listing.passedOver.push(folder);
      return;
    }
    const identity = await folderIdentity(folder, own);
    if (visited.has(identity)) return;
    visited.add(identity);
    listing.folders.set(relative(root, folder), own.mtimeMs);
    const inner: string[] = [];
    await forEachAtOnce(entries, STATS_AT_ONCE, async (entry) => {
      const path = join(folder, entry.name);
      const found = entry.isDirectory() ? null : await unlessGone(stat(path));
      if (found?.isFile() && isReads(path) && isResult(path)) listing.passedOver.push(path);
      else if (found?.isFile())
        listing.files.push({ path, size: found.size, mtimeMs: found.mtimeMs, ctimeMs: found.ctimeMs });
      else if ((found ?? entry).isDirectory() && !isBulk(path)) inner.push(path);
    });
    if (kind !== 'loose' && depth < MAX_DEPTH) for (const path of inner.sort()) await visit(path, depth + 1);
  }
  await visit(root, 0);
  listing.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return listing.folders.size > 0 ? listing : null;
}

export function newestOf(files: readonly { mtimeMs: number }[]): number {
  return files.reduce((newest, { mtimeMs }) => Math.max(newest, mtimeMs), 0);
}

export function readsIn({ files }: Listing): ListedFile[] {
  return files.filter(({ path }) => isReads(path));
}

export function touchedAt({ mtimeMs, ctimeMs }: Pick<ListedFile, 'mtimeMs' | 'ctimeMs'>): number {
  return Math.max(mtimeMs, ctimeMs);
}

export function settledLook(listing: Listing, members: string[] = []): Settled {
  const reads = readsIn(listing);
  // Half of a Nanopore run's folders hold reads that are never sent, so a change there is no news.
  const folders = [...listing.folders].filter(([folder]) => !NEVER_SENT.test(folder));
  return {
    folders: folders.map(([folder]) => folder),
    times: digestOf(folders.map(([, time]) => time)),
    reads: digestOf(reads.map(stampOf)),
    bytes: sumOf(reads, ({ size }) => size),
    newestMs: reads.reduce((newest, file) => Math.max(newest, touchedAt(file)), 0),
    members,
    provisionalUntil: null,
  };
}

/** Those of these settled runs whose folders all have the times that they had. */
export async function unchangedAmong<T extends { path: string; settled: Settled }>(
  runs: readonly T[],
  checker: Checker,
  signal: AbortSignal,
): Promise<T[]> {
  const paths = runs.flatMap(({ path, settled }) => settled.folders.map((folder) => path + sep + folder));
  const times = paths.length > 0 ? await checker.times(paths, signal) : [];
  let end = 0;
  return runs.filter(
    ({ settled }) => digestOf(times.slice(end, (end += settled.folders.length))) === settled.times,
  );
}

function digestOf(values: readonly (string | number | null)[]): string {
  return createHash('sha256').update(values.join(' ')).digest('hex').slice(0, 16);
}
