/** MinKNOW's output_hash_*.csv: every file that it wrote, with its SHA-256. */
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { formatOf } from '../../../reads/formats';
import { namesIn, textOf } from '../run-files';

/** `inside` is the path below the run's folder, split into names. */
export type ListedReads = { inside: string[]; sha256: string };
/** One that is cut off or damaged is not whole, and gives the rows that make sense. */
type HashListFile = { path: string; rows: ListedReads[]; isWhole: boolean };

const SHA_256 = /^[0-9a-f]{64}$/;

/** More than one where runs share a folder. */
export async function hashListsIn(folder: string): Promise<HashListFile[]> {
  const names = (await namesIn(folder)).filter((name) => /^output_hash.*\.csv$/i.test(name));
  return Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      return { path, ...rowsOf((await textOf(path)) ?? '') };
    }),
  );
}

function rowsOf(text: string): Omit<HashListFile, 'path'> {
  const [headings = [], ...records] = parse(text, {
    delimiter: [',', ';', '\t'],
    record_delimiter: ['\r\n', '\n'],
    relax_column_count: true,
    skip_records_with_empty_values: true,
    skip_records_with_error: true,
  });
  const columnOf = (name: string): number => headings.findIndex((own) => own.trim().toLowerCase() === name);
  const [pathAt, hashAt] = [columnOf('file_path'), columnOf('file_hash')];
  if (pathAt < 0 || hashAt < 0) return { rows: [], isWhole: false };
  const rows = records
    .map((cells) => ({
      path: cells[pathAt]?.trim() ?? '',
      sha256: cells[hashAt]?.trim().toLowerCase() ?? '',
    }))
    .filter(({ path }) => formatOf(path))
    .map(({ path, sha256 }) => ({
      inside: path.split(/[\\/]/).filter((name) => !/^\.*$/.test(name)),
      sha256,
    }));
  const sound = rows.filter(({ sha256 }) => SHA_256.test(sha256));
  return { rows: sound, isWhole: sound.length === rows.length };
}
