/** The one walker of folders. Drops and watches each give it a visitor, and so follow links and meet limits alike. */
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../../support/errors';
import { realPath } from '../../support/files';
import { childOf, isWithin } from '../../support/paths';
import { readEntries, stat, type Entry } from '../../support/shares/disk';
import { plainOrder } from '../names';
import { REASONS, type Reason } from '../reasons';

const MAX_DEPTH = 32;

/**
 * A scope `S` is the state that a folder hands down to its entries. Returning null from `meet` or `open`
 * skips that path and all below it.
 */
export interface Visitor<S> {
  meet(path: string, isFolder: boolean, above: S): S | null;
  /** Lists a folder that was met, with `entriesOf`. Gives the entries to go on with, and their scope. */
  open(folder: string, scope: S): Promise<{ entries: readonly Entry[]; scope: S } | null>;
  take?(file: string, scope: S): void;
  leaveOut?(path: string, reason: Reason, scope: S): void;
  /** A link cannot be followed, or a folder lies too deep. */
  fail(path: string, error: unknown, scope: S): void;
}

type Step<S> = { path: string; scope: S; depth: number };

export async function entriesOf(folder: string): Promise<Entry[]> {
  const entries = await readEntries(folder);
  return entries.sort((a, b) => plainOrder(a.name, b.name));
}

export function walkFolder<S>(root: string, scope: S, visitor: Visitor<S>): Promise<void> {
  const walk = new TreeWalk(visitor);
  walk.addLink(root, scope);
  return walk.finish();
}

export class TreeWalk<S> {
  private readonly visited = new Set<string>();
  private readonly counted = new Set<string>();
  /** Followed last, so that a file goes by its own name when it is reached both ways. */
  private readonly links: Step<S>[] = [];
  private readonly realFolders = new Map<string, Promise<string>>();

  constructor(private readonly visitor: Visitor<S>) {}

  get size(): number {
    return this.visited.size + this.links.length;
  }

  has(path: string): boolean {
    return this.visited.has(path);
  }

  /** Walks a root whose directory entry is already known, which saves a `stat`. */
  async add(path: string, entry: Entry, scope: S): Promise<void> {
    const real = childOf(await this.realFolder(dirname(path)), entry.name);
    await this.visit({ path, scope, depth: 0 }, real, entry);
  }

  /** Queues a root that may be a file, a folder or a link. `finish` resolves and walks it. */
  addLink(path: string, scope: S): void {
    this.links.push({ path, scope, depth: 0 });
  }

  async finish(): Promise<void> {
    for (const link of this.links) if (!this.visited.has(link.path)) await this.follow(link);
  }

  private async follow(link: Step<S>): Promise<void> {
    const { path, scope, depth } = link;
    const target = await Promise.all([realPath(path), stat(path)]).catch((error: unknown) => {
      this.visited.add(path);
      this.visitor.fail(path, error, scope);
    });
    if (!target) return;
    const [real, kind] = target;
    if (depth > 0 && isWithin(real, await this.realFolder(dirname(path))))
      this.visitor.leaveOut?.(path, REASONS.linkLoop, scope);
    else await this.visit(link, real, kind);
  }

  /**
   * Not async, and returns a promise only for a folder: one for each of many thousand files would be most of
   * a walk's cost.
   */
  private visit(step: Step<S>, real: string, kind: Entry | Stats): Promise<void> | void {
    const { visitor } = this;
    const { path } = step;
    if (kind.isSymbolicLink()) return void this.links.push(step);
    if (this.visited.has(path)) return;
    this.visited.add(path);
    const isFolder = kind.isDirectory();
    if (!isFolder && !kind.isFile()) return visitor.leaveOut?.(path, REASONS.special, step.scope);
    const scope = visitor.meet(path, isFolder, step.scope);
    if (scope === null) return;
    if (this.counted.has(real)) return visitor.leaveOut?.(path, REASONS.reachedTwice, scope);
    this.counted.add(real);
    return isFolder ? this.enter({ ...step, scope }, real) : visitor.take?.(path, scope);
  }

  private async enter({ path: folder, scope, depth }: Step<S>, real: string): Promise<void> {
    if (depth > MAX_DEPTH) {
      const message = `${folder} lies more than ${MAX_DEPTH} folders deep. Choose the folder that holds the reads.`;
      this.visitor.fail(folder, new Failure('too-deep', message, 'input'), scope);
      return;
    }
    const opened = await this.visitor.open(folder, scope);
    if (!opened) return;
    for (const entry of opened.entries) {
      const path = childOf(folder, entry.name);
      const step = { path, scope: opened.scope, depth: depth + 1 };
      const entering = this.visit(step, real === folder ? path : childOf(real, entry.name), entry);
      if (entering) await entering;
    }
  }

  private realFolder(folder: string): Promise<string> {
    const real = this.realFolders.get(folder) ?? realPath(folder).catch(() => folder);
    this.realFolders.set(folder, real);
    return real;
  }
}
