/** The cells of a sheet, tidied so that every way of saving it looks the same. */
import { unguard } from '../../../shared/csv';
import { formatCount } from '../../../shared/format';
import type { Problem } from '../../../shared/problem';
import { tooLarge } from './messages';

export const MAX_ROWS = 50_000;
const MAX_COLUMNS = 500;
const MAX_CELL = 32_767;

/** A row that is not empty, without its trailing empty cells. */
export interface Line {
  row: number;
  cells: string[];
}

export interface Grid {
  lines: Line[];
  problems: Problem[];
}

export function linesOf(path: string, records: string[][]): Line[] {
  const lines = records.flatMap((record, index) => {
    const cells = record.slice(0, record.findLastIndex((cell) => cell.trim() !== '') + 1);
    if (cells.length > MAX_COLUMNS) throw tooLarge(path, `${formatCount(MAX_COLUMNS)} columns`);
    if (cells.some((cell) => cell.length > MAX_CELL)) {
      throw tooLarge(path, `${formatCount(MAX_CELL)} characters in a cell`);
    }
    const tidied = cells.map(tidy);
    return tidied.some(Boolean) ? [{ row: index + 1, cells: tidied }] : [];
  });
  if ((lines.at(-1)?.row ?? 0) > MAX_ROWS) throw tooLarge(path, `${formatCount(MAX_ROWS)} rows`);
  return lines;
}

export function tidy(cell: string): string {
  return unguard(cell)
    .replace(/[\u200B\u200E\u200F\u2060\uFEFF\u00AD]|[^\P{Cc}\s]/gu, '')
    .replace(/\r\n?/g, '\n')
    .replace(/[^\S\n]+/g, ' ')
    .trim()
    .normalize('NFC');
}

export function filledCells({ cells }: Line): string[] {
  return cells.filter(Boolean);
}
