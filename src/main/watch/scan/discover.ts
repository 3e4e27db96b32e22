import { holdsAliasFolders } from '../../intake/instruments/nanopore/copies';
import { isRunFolder, otherRunsIn, pooledRunsIn } from '../../intake/find/run-folders';
import { isWatchedFolder } from '../../intake/find/skip-rules';
import { entriesOf, walkFolder } from '../../intake/find/tree';
import { fileCause, messageOf, systemCode } from '../../support/errors';
import { isGone } from '../../support/files';
import { isReads, type IsResult } from './listing';
import { idKey } from '../runs/keys';
import type { Location } from '../runs/run';

type Discovery = { locations: Location[]; unreadable: string[] };

/** A folder as the walk saw it. `isOtherRun` is given for a run's folder and all that lies in one. */
type Seen = {
  path: string;
  runs: Location[];
  inner: Seen[];
  isOtherRun?: ReturnType<typeof otherRunsIn> | undefined;
  names?: string[];
  hasReads?: boolean;
};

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
  const top: Seen = { path: root, runs: [], inner: [] };

  function fail(path: string, error: unknown): null {
    if (path === root) throw error;
    if (systemCode(error) === 'too-deep') unreadable.push(messageOf(error));
    else if (!isGone(error)) unreadable.push(`${path} cannot be read because ${fileCause(error)}.`);
    return null;
  }

  async function open(path: string, above: Seen) {
    const kind = path === root ? undefined : known.get(path);
    if (kind) {
      above.inner.push({ path, runs: [{ path, kind, key: null }], inner: [] });
      return null;
    }
    const entries = await entriesOf(path);
    const names = entries.map(({ name }) => name);
    if (path !== root && isResult(path, names)) return null;
    const isRun = (above.isOtherRun ?? isRunFolder)(path, names);
    const seen: Seen = {
      path,
      runs: isRun ? await runsAt(path, names) : [],
      inner: [],
      isOtherRun: isRun ? otherRunsIn(path, names) : above.isOtherRun,
    };
    if (!seen.isOtherRun) {
      seen.names = names;
      seen.hasReads = entries.some((entry) => !entry.isDirectory() && isReads(entry.name));
    }
    above.inner.push(seen);
    return { entries: entries.filter((entry) => !entry.isFile()), scope: seen };
  }

  async function locationsOf({ path, runs, inner, names, hasReads }: Seen): Promise<Location[]> {
    const found = [...runs];
    for (const folder of inner) found.push(...(await locationsOf(folder)));
    if (!names) return found;
    if (path === root || found.some(({ kind }) => kind === 'instrument'))
      return hasReads ? [...found, { path, kind: 'loose', key: null }] : found;
    if (found.length > 0 && (await holdsAliasFolders(path, names)))
      return [{ path, kind: 'instrument', key: null }];
    return hasReads || found.length > 0 ? [{ path, kind: 'plain', key: null }] : [];
  }

  await walkFolder(root, top, {
    meet: (path, isFolder, above) => (path === root || (isFolder && isWatchedFolder(path)) ? above : null),
    open: (path, above) => open(path, above).catch((error: unknown) => fail(path, error)),
    fail,
  });
  return { locations: await locationsOf(top), unreadable };
}

async function runsAt(path: string, names: readonly string[]): Promise<Location[]> {
  const pooled = await pooledRunsIn(path, names);
  return (pooled.length > 0 ? pooled.map(idKey) : [null]).map((key) => ({ path, kind: 'instrument', key }));
}
