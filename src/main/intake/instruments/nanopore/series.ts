/** A run has tens of thousands of batches, but few series of them, so each series' name is parsed once. */
import { basename } from 'node:path';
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
