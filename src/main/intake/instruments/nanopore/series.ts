/** A run has tens of thousands of batches, but few series of them, so each series' name is parsed once. */
import { basename } from 'node:path';
import { childOf } from '../../../support/paths';
import { isHidden } from '../../../support/system-names';
import { readEntries, stat } from '../../../support/shares/disk';
import { stemOf } from '../../names';
import { batchName, type BatchName } from './names';

/** Files whose paths differ only in the batch's number. `path` and `name` are those of the first. */
export type Series = { path: string; name: BatchName | null; numbers: number[] };

const NUMBER = /^(0|[1-9]\d*)\.[a-z.]+$/i;

/** Null for a path that ends in no number. */
export function placeInSeries(path: string): { series: string; number: number } | null {
  const end = path.lastIndexOf('_') + 1;
  const rest = path.slice(end);
  if (!NUMBER.test(rest)) return null;
  const dot = rest.indexOf('.');
  return { series: `${path.slice(0, end)}*${rest.slice(dot)}`, number: Number(rest.slice(0, dot)) };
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
  const { series, folders } = await listingOf(folder).catch(() => ({ series: [], folders: [] }));
  const found = [...series];
  for (const name of depth > 0 ? folders : [])
    if (!isHidden(name) && !skip.test(name))
      found.push(...(await seriesUnder(childOf(folder, name), skip, depth - 1)));
  return found;
}

type Listing = { series: Series[]; folders: string[] };

/** One look at a run asks for these several times. They are kept only briefly, as a share's times can lag. */
const recent = new Map<string, Listing & { mtimeMs: number }>();
const KEPT_MS = 10_000;
const WORTH_KEEPING = 100;

async function listingOf(folder: string): Promise<Listing> {
  const { mtimeMs } = await stat(folder);
  const known = recent.get(folder);
  if (known?.mtimeMs === mtimeMs) return known;
  const entries = await readEntries(folder);
  const [names, folders] = [[] as string[], [] as string[]];
  for (const entry of entries) (entry.isDirectory() ? folders : names).push(entry.name);
  const series = seriesOf(names.sort())
    .filter(({ path }) => !isHidden(path))
    .map((own) => ({ ...own, path: childOf(folder, own.path) }));
  const listing = { series, folders: folders.sort(), mtimeMs };
  if (entries.length >= WORTH_KEEPING) {
    recent.set(folder, listing);
    setTimeout(() => recent.delete(folder), KEPT_MS).unref();
  }
  return listing;
}
