/** A run has tens of thousands of batches, but few series of them, so each series' name is parsed once. */
import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { childOf } from '../../../support/paths';
import { isHidden } from '../../../support/system-names';
import { stemOf } from '../../names';
import { batchName, type BatchName } from './names';

/** Files whose paths differ only in the batch's number. `path` and `name` are those of the first. */
export type Series = { path: string; name: BatchName | null; numbers: number[] };

const NUMBER = /^(0|[1-9]\d*)(\.[a-z.]+)$/i;

/** Null for a path that ends in no number. */
export function placeInSeries(path: string): { series: string; number: number } | null {
  const end = path.lastIndexOf('_') + 1;
  const [, digits, extension = ''] = NUMBER.exec(path.slice(end)) ?? [];
  return digits ? { series: `${path.slice(0, end)}*${extension}`, number: Number(digits) } : null;
}

export function seriesOf(paths: readonly string[]): Series[] {
  const found = new Map<string, Series>();
  for (const path of paths) {
    // Guppy puts another number after the batch's.
    const place = path.includes('_runid_') ? null : placeInSeries(path);
    const known = place && found.get(place.series);
    if (known) known.numbers.push(place.number);
    else {
      const name = batchName(stemOf(basename(path)));
      found.set(place?.series ?? path, { path, name, numbers: [name?.batch ?? 0] });
    }
  }
  return [...found.values()];
}

/** Of the files in a folder and in the folders just below it. What cannot be read counts as empty. */
export async function seriesUnder(folder: string, skip: RegExp, depth = 1): Promise<Series[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const [names, inner] = [[] as string[], [] as string[]];
  for (const entry of entries) (entry.isDirectory() ? inner : names).push(entry.name);
  const found = seriesOf(names.sort())
    .filter(({ path }) => !isHidden(path))
    .map((series) => ({ ...series, path: childOf(folder, series.path) }));
  for (const name of depth > 0 ? inner.sort() : [])
    if (!isHidden(name) && !skip.test(name))
      found.push(...(await seriesUnder(childOf(folder, name), skip, depth - 1)));
  return found;
}
