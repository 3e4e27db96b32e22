/** What a run is known by wherever it goes. */
import { allFiles, type Part } from './parts';

const ID = 'run ';

export const idKey = (id: string): string => ID + id;

export const isIdKey = (key: string | null | undefined): boolean => key?.startsWith(ID) === true;

/** Whether a key is that of the run whose id ends with `mark`, which may itself be given as a key. */
export function hasMark(key: string | null, mark: string): boolean {
  return key !== null && isIdKey(key) && key.endsWith(isIdKey(mark) ? mark.slice(ID.length) : mark);
}

/**
 * The run's id, or else one file's fingerprint. The `known` key is kept while it still fits, or while the run shows
 * no key at all.
 */
export function keyOf(parts: readonly Part[], known: string | null = null): string | null {
  const ids = idKeys(parts);
  const keys = ids.length > 0 ? ids : contentKeys(parts);
  return known !== null && keys.includes(known) ? known : (keys.sort()[0] ?? known);
}

/** Every key under which this run may have been filed. */
export function keysOf(parts: readonly Part[]): string[] {
  return [...idKeys(parts), ...contentKeys(parts)];
}

function idKeys(parts: readonly Part[]): string[] {
  return parts.flatMap(({ run }) => (run?.id ? [idKey(run.id)] : []));
}

function contentKeys(parts: readonly Part[]): string[] {
  return allFiles(parts).map(({ fingerprint }) => `content ${fingerprint}`);
}
