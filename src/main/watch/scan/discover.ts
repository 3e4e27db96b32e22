import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { holdsAliasFolders } from '../../intake/instruments/nanopore/copies';
import { isRunFolder, otherRunsIn, pooledRunsIn } from '../../intake/find/run-folders';
import { fileCause } from '../../support/errors';
import { realPath, unlessGone } from '../../support/files';
import { isBulk, isFolder, isReads, MAX_DEPTH, type IsResult } from './listing';
import { idKey } from '../runs/keys';
import type { Location } from '../runs/store';

type IsOtherRun = ReturnType<typeof otherRunsIn>;
export type Discovery = { locations: Location[]; unreadable: string[] };

/**
 * Finds the runs under a watched folder. An instrument's folder is a run at any depth, even inside another's.
 * Other reads are one run for each of the topmost folders that holds no instrument's, and a batch for the files
 * beside such folders.
 * A folder in `known` is taken as it is, unopened. Throws when the watched folder itself cannot be read.
 */
export async function discover(
  root: string,
  known: ReadonlyMap<string, Location['kind']>,
  isResult: IsResult,
): Promise<Discovery> {
  const unreadable: string[] = [];
  const linked = new Set([await realPath(root)]);

  /** `isOtherRun` is given inside a run's folder. */
  async function visit(path: string, depth: number, isOtherRun?: IsOtherRun): Promise<Location[]> {
    const entries = await readdir(path, { withFileTypes: true });
    const names = entries.map(({ name }) => name);
    if (depth > 0 && isResult(path, names)) return [];
    const isRun = (isOtherRun ?? isRunFolder)(path, names);
    const scope = isRun ? otherRunsIn(path, names) : isOtherRun;
    const found = isRun ? await runsAt(path, names) : [];
    for (const entry of depth < MAX_DEPTH ? entries : []) {
      const inner = join(path, entry.name);
      if (isBulk(inner) || !(await isFolder(path, entry))) continue;
      const kind = known.get(inner);
      if (kind) found.push({ path: inner, kind, key: null });
      else if (!entry.isSymbolicLink() || (await isNewTarget(inner)))
        found.push(...(await visitInner(inner, depth + 1, scope)));
    }
    if (scope) return found;
    const hasReads = entries.some((entry) => !entry.isDirectory() && isReads(entry.name));
    if (depth === 0 || found.some(({ kind }) => kind === 'instrument'))
      return hasReads ? [...found, { path, kind: 'loose', key: null }] : found;
    if (found.length > 0 && (await holdsAliasFolders(path, names)))
      return [{ path, kind: 'instrument', key: null }];
    return hasReads || found.length > 0 ? [{ path, kind: 'plain', key: null }] : [];
  }

  async function visitInner(path: string, depth: number, isOtherRun?: IsOtherRun): Promise<Location[]> {
    try {
      return (await unlessGone(visit(path, depth, isOtherRun))) ?? [];
    } catch (error) {
      unreadable.push(`${path} cannot be read because ${fileCause(error)}.`);
      return [];
    }
  }

  async function isNewTarget(link: string): Promise<boolean> {
    const target = await realPath(link);
    return !linked.has(target) && linked.add(target).has(target);
  }

  return { locations: await visit(root, 0), unreadable };
}

async function runsAt(path: string, names: readonly string[]): Promise<Location[]> {
  const pooled = await pooledRunsIn(path, names);
  return (pooled.length > 0 ? pooled.map(idKey) : [null]).map((key) => ({ path, kind: 'instrument', key }));
}
