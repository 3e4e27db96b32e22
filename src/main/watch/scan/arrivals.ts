/** Follows a run's folder from one whole listing on, at the cost of what arrives in it. */
import { basename, dirname, join } from 'node:path';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { versionOf } from '../../reads/snapshot';
import type { Clock } from '../../support/clock';
import { forEachAtOnce } from '../../support/concurrency';
import { unlessGone } from '../../support/files';
import { childOf } from '../../support/paths';
import { isHidden } from '../../support/system-names';
import { readdir } from '../../support/shares/disk';
import { isReads, statsOf, type ListedFile, type Listing } from './listing';

/** A folder's time can be too coarse to show a second change, so it is listed once more at `listAgainAt`. */
type Folder = { mtimeMs: number; names: Set<string>; listAgainAt: number };

/** `reads` are those not yet given to `take`. `isOdd` says that something other than reads came or went. */
type Arrived = { reads: ListedFile[]; records: ListedFile[]; isOdd: boolean };

/**
 * A rewritten file does not change its folder's time, so each look rechecks this many of the known files, in
 * rotation.
 */
const RECHECKED_IN_A_LOOK = 100;
const FOLDERS_AT_ONCE = 4;

export class Arrivals {
  private readonly folders = new Map<string, Folder>();
  private readonly taken: ListedFile[] = [];
  private readonly untaken = new Map<string, ListedFile>();
  /** The files that are not reads. */
  private readonly records: string[] = [];
  private rechecked = 0;

  constructor(
    private readonly clock: Clock,
    private readonly root: string,
    { folders, files, passedOver, unlisted }: Listing,
    private readonly timeGrainMs: number,
  ) {
    const listAgainAt = clock.monotonic() + timeGrainMs;
    for (const [folder, mtimeMs] of folders)
      this.folders.set(join(root, folder), { mtimeMs, names: new Set(), listAgainAt });
    const shown = files.filter(({ path }) => !isHidden(basename(path)));
    for (const path of [
      ...this.folders.keys(),
      ...passedOver,
      ...unlisted,
      ...shown.map((file) => file.path),
    ])
      this.folders.get(dirname(path))?.names.add(basename(path));
    for (const file of shown) {
      if (isReads(file.path)) this.untaken.set(file.path, file);
      else this.records.push(file.path);
    }
  }

  /** The time at which a look is due, though nothing shows a change. */
  get dueAt(): number {
    return Math.min(...[...this.folders.values()].map(({ listAgainAt }) => listAgainAt));
  }

  /** From now on these reads are expected to stay as they are. */
  take(isTaken: (path: string) => boolean): void {
    for (const [path, file] of this.untaken)
      if (isTaken(path) && this.untaken.delete(path)) this.taken.push(file);
  }

  /** Null when reads have gone or been rewritten. */
  async look(): Promise<Arrived | null> {
    const now = this.clock.monotonic();
    const times = await statsOf([...this.folders.keys()]);
    if (times.length < this.folders.size || !(await this.areTakenAsTheyWere())) return null;
    const [added, lost] = [[] as string[], [] as string[]];
    await forEachAtOnce(times, FOLDERS_AT_ONCE, async ({ path, mtimeMs }) => {
      const folder = this.folders.get(path);
      const isNewer = mtimeMs !== folder?.mtimeMs;
      // The marker comes in the run's own folder, which is small, so there no time is relied on.
      if (!folder || !(isNewer || now >= folder.listAgainAt || path === this.root)) return;
      if (isNewer || now >= folder.listAgainAt)
        folder.listAgainAt = isNewer ? now + this.timeGrainMs : Infinity;
      folder.mtimeMs = mtimeMs;
      const names = (await unlessGone(readdir(path))) ?? [];
      const fresh = names.filter((name) => !folder.names.has(name));
      if (names.length - fresh.length < folder.names.size)
        for (const name of folder.names)
          if (!names.includes(name) && folder.names.delete(name)) lost.push(childOf(path, name));
      for (const name of fresh.filter((own) => isWatchedFolder(childOf(path, own)))) {
        folder.names.add(name);
        added.push(childOf(path, name));
      }
    });
    const paths = [...this.untaken.keys(), ...added.filter(isReads).sort()];
    const reads = await statsOf(paths);
    if (reads.length < paths.length || lost.some(isReads)) return null;
    for (const file of reads) this.untaken.set(file.path, file);
    const isOdd = lost.length > 0 || !added.every(isReads);
    return { reads, records: await statsOf(this.records), isOdd };
  }

  private async areTakenAsTheyWere(): Promise<boolean> {
    if (this.rechecked >= this.taken.length || this.taken.length <= RECHECKED_IN_A_LOOK) this.rechecked = 0;
    const before = this.taken.slice(this.rechecked, (this.rechecked += RECHECKED_IN_A_LOOK));
    const now = await statsOf(before.map(({ path }) => path));
    return now.map(versionOf).join() === before.map(versionOf).join();
  }
}
