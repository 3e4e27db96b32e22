/** Finds the files under dropped paths, and the run that each lies in. No file of reads is opened. */
import type { Dirent, Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { LeftOut } from '../../../shared/draft';
import { Failure, fileCause } from '../../support/errors';
import { realPath } from '../../support/files';
import { foldersAbove, isWithin, namesBelow } from '../../support/paths';
import { isRunInRun, runFamilyOf, type RunFamily } from '../instruments/families';
import type { Skip } from '../instruments/instrument';
import { plainOrder } from '../names';
import { needsConverting, REASONS, unreadable, type Reason } from '../reasons';
import { skipFile, skipFolder } from './skip-rules';

const LIMITS = { files: 200_000, depth: 32 };
/** Further than any layout puts its reads below the run's folder. */
const LEVELS_ABOVE = 8;

export type RunFolder = RunFamily & { folder: string; skip: Skip | undefined };
export type Found = { path: string; run: RunFolder | null; restored: string[] };
export type Walked = {
  found: Found[];
  leftOut: (LeftOut & { run: RunFolder | null })[];
  runs: RunFolder[];
  /** The folders whose contents were dropped. */
  folders: Set<string>;
};
export type WalkOptions = {
  putBack: ReadonlySet<string>;
  passOver?: ReadonlySet<string> | undefined;
  signal?: AbortSignal;
  limits?: typeof LIMITS;
};

/** What a folder hands down to its entries. `out` is why the folder itself is left out. */
type Scope = { run: RunFolder | null; out: Reason | null; restored: string[]; depth: number };
type Listing = Map<string, Dirent>;

/** `roots` are absolute and sorted, so that a folder comes before what is in it. */
export function walk(roots: readonly string[], options: WalkOptions): Promise<Walked> {
  return new Walk(new Set(roots), options).all();
}

class Walk {
  private readonly result: Walked = { found: [], leftOut: [], runs: [], folders: new Set() };
  private readonly visited = new Set<string>();
  private readonly counted = new Set<string>();
  /** Followed last, so that a file goes by its own name when it is reached both ways. */
  private readonly links: { path: string; scope: Scope }[] = [];
  private readonly listings = new Map<string, Promise<Listing>>();
  private readonly realFolders = new Map<string, Promise<string>>();
  private readonly runs = new Map<string, RunFolder>();
  private readonly abovePutBack = new Set<string>();
  private readonly limits: typeof LIMITS;

  constructor(
    private readonly roots: ReadonlySet<string>,
    private readonly options: WalkOptions,
  ) {
    this.limits = options.limits ?? LIMITS;
    for (const path of options.putBack)
      for (const folder of foldersAbove(path)) this.abovePutBack.add(folder);
  }

  async all(): Promise<Walked> {
    for (const path of this.roots) {
      if (this.visited.has(path)) continue;
      const parent = dirname(path);
      const entry = (await this.list(parent).catch(() => null))?.get(basename(path));
      const scope = await this.scopeAbove(path);
      if (entry) await this.visit(path, join(await this.realFolder(parent), entry.name), entry, scope);
      else this.links.push({ path, scope });
    }
    for (const { path, scope } of this.links) await this.follow(path, scope);
    const used = new Set([...this.result.found, ...this.result.leftOut].map(({ run }) => run));
    this.result.runs = [...this.runs.values()].filter(
      (run) => used.has(run) || this.result.folders.has(run.folder),
    );
    return this.result;
  }

  /** A part of a run is judged as it would be had the whole run been dropped. */
  private async scopeAbove(path: string): Promise<Scope> {
    let scope: Scope = { run: null, out: null, restored: [], depth: 0 };
    for (const folder of foldersAbove(path).slice(0, LEVELS_ABOVE).reverse()) {
      const reason = scope.run && this.reasonFor(folder, true, scope);
      if (reason && !needsConverting(reason)) scope = this.judged(folder, reason, scope);
      const listing = await this.list(folder).catch(() => null);
      const run = listing && (await this.runAt(folder, listing, scope.run));
      if (run?.layout.isPart(namesBelow(folder, path))) scope = { ...scope, run };
    }
    return scope;
  }

  private async follow(path: string, scope: Scope): Promise<void> {
    if (this.visited.has(path)) return;
    const target = await Promise.all([realPath(path), stat(path)]).catch((error: unknown) => {
      this.visited.add(path);
      this.leaveOut(path, unreadable(fileCause(error)), scope);
    });
    if (!target) return;
    const [real, kind] = target;
    if (!this.roots.has(path) && isWithin(real, await this.realFolder(dirname(path))))
      this.leaveOut(path, REASONS.linkLoop, scope);
    else await this.visit(path, real, kind, scope);
  }

  private async visit(path: string, real: string, kind: Dirent | Stats, above: Scope): Promise<void> {
    if (this.options.passOver?.has(path)) return;
    if (kind.isSymbolicLink()) return void this.links.push({ path, scope: above });
    if (this.visited.has(path)) return;
    this.visited.add(path);
    this.refuseBeyond(this.visited.size + this.links.length);
    const isFolder = kind.isDirectory();
    if (!isFolder && !kind.isFile()) {
      this.leaveOut(path, REASONS.special, above);
      return;
    }

    const scope = this.judged(path, this.reasonFor(path, isFolder, above), above, !isFolder);
    const holdsPutBack = isFolder && scope.out?.restorable && this.abovePutBack.has(path);
    if (scope.out && !holdsPutBack) {
      this.leaveOut(path, scope.out, scope);
      return;
    }
    if (this.counted.has(real)) {
      this.leaveOut(path, REASONS.reachedTwice, scope);
      return;
    }
    this.counted.add(real);
    if (isFolder) await this.enter(path, real, scope);
    else this.result.found.push({ path, run: scope.run, restored: scope.restored });
  }

  private async enter(folder: string, real: string, scope: Scope): Promise<void> {
    this.options.signal?.throwIfAborted();
    if (scope.depth > this.limits.depth)
      throw new Failure(
        'too-deep',
        `${folder} lies more than ${this.limits.depth} folders deep. Choose the folder that holds the reads.`,
        'input',
      );
    const listing = await this.list(folder).catch((error: unknown) => {
      this.leaveOut(folder, unreadable(fileCause(error)), scope);
    });
    if (!listing) return;
    this.refuseBeyond(listing.size);
    this.result.folders.add(folder);
    const run = (await this.runAt(folder, listing, scope.run)) ?? scope.run;
    const inner = { ...scope, run, depth: scope.depth + 1 };
    for (const [name, entry] of listing) await this.visit(join(folder, name), join(real, name), entry, inner);
  }

  private reasonFor(path: string, isFolder: boolean, { run }: Scope): Reason | null {
    const name = basename(path);
    const general = isFolder ? skipFolder(name, !run && this.roots.has(path)) : skipFile(name);
    return general ?? run?.skip?.(namesBelow(run.folder, path), isFolder) ?? null;
  }

  /** Putting a folder back lifts its own reason; what is in it for another reason stays out. */
  private judged(path: string, own: Reason | null, scope: Scope, isFile = false): Scope {
    const { putBack } = this.options;
    const reasons = [own, scope.out].filter((reason) => reason !== null);
    if (reasons.length === 0) return scope;
    const final = reasons.find(({ restorable }) => !restorable);
    if (final) return { ...scope, out: final };
    const codes = reasons.map(({ code }) => code).filter((code) => !scope.restored.includes(code));
    const withItsFolder = isFile && scope.restored.length === 0 && putBack.has(dirname(path));
    if (codes.length === 0 || putBack.has(path) || withItsFolder)
      return { ...scope, out: null, restored: [...new Set([...scope.restored, ...codes])] };
    return { ...scope, out: scope.out ?? own };
  }

  private async runAt(folder: string, listing: Listing, outer: RunFolder | null): Promise<RunFolder | null> {
    const known = this.runs.get(folder);
    if (known) return known;
    const family = familyOfListing(folder, listing);
    if (!family) return null;
    if (outer && !isRunInRun(outer, family, namesBelow(outer.folder, folder), [...listing.keys()]))
      return null;
    const run = { ...family, folder, skip: await family.layout.skipIn?.(folder) };
    this.runs.set(folder, run);
    return run;
  }

  private list(folder: string): Promise<Listing> {
    return cached(this.listings, folder, async () => {
      const entries = await readdir(folder, { withFileTypes: true });
      return new Map(entries.sort((a, b) => plainOrder(a.name, b.name)).map((entry) => [entry.name, entry]));
    });
  }

  private realFolder(folder: string): Promise<string> {
    return cached(this.realFolders, folder, () => realPath(folder).catch(() => folder));
  }

  private leaveOut(path: string, reason: Reason, { run }: Scope): void {
    this.result.leftOut.push({ path, ...reason, run });
  }

  private refuseBeyond(count: number): void {
    if (count <= this.limits.files) return;
    const limit = this.limits.files.toLocaleString('en');
    throw new Failure(
      'too-many-files',
      `There are more than ${limit} files here. Choose fewer runs at a time.`,
      'input',
    );
  }
}

const families = new WeakMap<Listing, RunFamily | null>();

/** Remembered, since thousands of dropped files may share the folders above them. */
function familyOfListing(folder: string, listing: Listing): RunFamily | null {
  if (!families.has(listing)) families.set(listing, runFamilyOf(folder, [...listing.keys()]));
  return families.get(listing) ?? null;
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
