import { stat } from 'node:fs/promises';
import { threadOf } from './guard';

export type StatedPath = { path: string; size: number; mtimeMs: number; ctimeMs: number };

const PATHS_IN_A_CALL = 500;
const LONGEST_CALL_MS = 50;

/** Sizes and times in the order of `paths`, far cheaper than a `stat` of each. Null for what cannot be reached. */
export async function statMany(
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<(StatedPath | null)[]> {
  const found: (StatedPath | null)[] = [];
  for (let next; (next = paths[found.length]) !== undefined;) {
    signal?.throwIfAborted();
    found.push(...(await statFirstFew(next, paths.slice(found.length, found.length + PATHS_IN_A_CALL))));
  }
  return found;
}

/** Answers for the first path, and for as many of those after it as one call to its folder's thread can. */
async function statFirstFew(first: string, paths: readonly string[]): Promise<(StatedPath | null)[]> {
  const thread = threadOf(first);
  if (!thread) {
    const own = await stat(first).catch(() => null);
    return [own && { path: first, size: own.size, mtimeMs: own.mtimeMs, ctimeMs: own.ctimeMs }];
  }
  const foreign = paths.findIndex((path) => threadOf(path) !== thread);
  const asked = foreign < 0 ? paths : paths.slice(0, foreign);
  const numbers = await thread.call('statSome', asked, LONGEST_CALL_MS).catch(() => null);
  if (!numbers) return asked.map(() => null);
  return asked.slice(0, numbers.length / 3).map((path, index) => {
    const numberAt = (offset: number): number => numbers[3 * index + offset] ?? NaN;
    return Number.isNaN(numberAt(0))
      ? null
      : { path, size: numberAt(0), mtimeMs: numberAt(1), ctimeMs: numberAt(2) };
  });
}
