/** Finds the files under dropped paths, and the run that each lies in. No file of reads is opened. */
import { basename, dirname } from 'node:path';
import type { LeftOut } from '../../../shared/draft-sample';
import { Failure, fileCause } from '../../support/errors';
import { foldersAbove, namesBelow } from '../../support/paths';
import type { Entry } from '../../support/shares/disk';
import { isRunInRun, runFamilyOf, type RunFamily } from '../instruments/families';
import type { Skip } from '../instruments/instrument';
import { needsConverting, unreadable, type Reason } from '../reasons';
import { skipFile, skipFolder } from './skip-rules';
import { entriesOf, TreeWalk, type Visitor } from './tree';

const MOST_FILES = 200_000;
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
type WalkOptions = {
  putBack: ReadonlySet<string>;
  passOver?: ReadonlySet<string> | undefined;
  signal?: AbortSignal;
  mostFiles?: number;
};

/** What a folder hands down to its entries. `out` is why the folder itself is left out. */
type Scope = { run: RunFolder | null; out: Reason | null; restored: string[] };
type Listing = Map<string, Entry>;

/** `roots` are absolute and sorted, so that a folder comes before what is in it. */
export function walk(roots: readonly string[], options: WalkOptions): Promise<Walked> {
  return new Walk(new Set(roots), options).all();
}

class Walk implements Visitor<Scope> {
  private readonly result: Walked = { found: [], leftOut: [], runs: [], folders: new Set() };
  private readonly tree = new TreeWalk(this);
  /** Of the folders above the roots, which thousands of dropped files may share. */
  private readonly listings = new Map<string, Promise<Listing>>();
  private readonly runs = new Map<string, RunFolder>();
  private readonly abovePutBack = new Set<string>();

  constructor(
    private readonly roots: ReadonlySet<string>,
    private readonly options: WalkOptions,
  ) {
    for (const path of options.putBack)
      for (const folder of foldersAbove(path)) this.abovePutBack.add(folder);
  }

  async all(): Promise<Walked> {
    for (const path of this.roots) {
      if (this.tree.has(path)) continue;
      const entry = (await this.listAbove(dirname(path))).get(basename(path));
      const scope = await this.scopeAbove(path);
      if (entry) await this.tree.add(path, entry, scope);
      else this.tree.addLink(path, scope);
    }
    await this.tree.finish();
    const used = new Set([...this.result.found, ...this.result.leftOut].map(({ run }) => run));
    this.result.runs = [...this.runs.values()].filter(
      (run) => used.has(run) || this.result.folders.has(run.folder),
    );
    return this.result;
  }

  /** A part of a run is judged as it would be had the whole run been dropped. */
  private async scopeAbove(path: string): Promise<Scope> {
    let scope: Scope = { run: null, out: null, restored: [] };
    for (const folder of foldersAbove(path).slice(0, LEVELS_ABOVE).reverse()) {
      const reason = scope.run && this.reasonFor(folder, true, scope);
      if (reason && !needsConverting(reason)) scope = this.judged(folder, reason, scope);
      const listing = await this.listAbove(folder);
      const run = listing.size === 0 ? null : await this.runAt(folder, listing, scope.run);
      if (run?.layout.isPart(namesBelow(folder, path))) scope = { ...scope, run };
    }
    return scope;
  }

  meet(path: string, isFolder: boolean, above: Scope): Scope | null {
    if (this.options.passOver?.has(path)) return null;
    this.refuseBeyond(this.tree.size);
    const scope = this.judged(path, this.reasonFor(path, isFolder, above), above, !isFolder);
    if (!scope.out || (isFolder && scope.out.restorable && this.abovePutBack.has(path))) return scope;
    this.leaveOut(path, scope.out, scope);
    return null;
  }

  async open(folder: string, scope: Scope): Promise<{ entries: Entry[]; scope: Scope } | null> {
    this.options.signal?.throwIfAborted();
    const entries = await entriesOf(folder).catch((error: unknown) => {
      this.fail(folder, error, scope);
    });
    if (!entries) return null;
    this.refuseBeyond(entries.length);
    this.result.folders.add(folder);
    const run = (await this.runAt(folder, byName(entries), scope.run)) ?? scope.run;
    return { entries, scope: { ...scope, run } };
  }

  take(path: string, { run, restored }: Scope): void {
    this.result.found.push({ path, run, restored });
  }

  leaveOut(path: string, reason: Reason, { run }: Scope): void {
    if (!this.options.passOver?.has(path)) this.result.leftOut.push({ path, ...reason, run });
  }

  fail(path: string, error: unknown, scope: Scope): void {
    if (error instanceof Failure) throw error;
    this.leaveOut(path, unreadable(fileCause(error)), scope);
  }

  private reasonFor(path: string, isFolder: boolean, { run }: Scope): Reason | null {
    const general = isFolder ? skipFolder(path, !run && this.roots.has(path)) : skipFile(basename(path));
    return general ?? run?.skip?.(namesBelow(run.folder, path), isFolder) ?? null;
  }

  /**
   * Decides whether a path is left out, for its `own` reason or its folder's. Putting back a left-out folder
   * lifts only the folder's reason: an entry with a different one stays out. Putting back any other folder
   * restores the files directly in it.
   */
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

  private listAbove(folder: string): Promise<Listing> {
    const listing = this.listings.get(folder) ?? entriesOf(folder).then(byName, () => byName([]));
    this.listings.set(folder, listing);
    return listing;
  }

  private refuseBeyond(count: number): void {
    const { mostFiles = MOST_FILES } = this.options;
    if (count <= mostFiles) return;
    const limit = mostFiles.toLocaleString('en');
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

const byName = (entries: readonly Entry[]): Listing => new Map(entries.map((entry) => [entry.name, entry]));
