/** How a sheet's faults are worded. */
import { basename } from 'node:path';
import { firstFew } from '../../../shared/format';
import { errorProblem, type Problem } from '../../../shared/problem';
import { groupBy } from '../../support/collections';
import { Failure } from '../../support/errors';

const MAX_QUOTED = 60;
const ROWS_NAMED = 5;
export const NAMED_IN_A_MESSAGE = 12;
export const NOT_A_SHEET = 'not-a-sheet';

/** Its row is kept until `abridged` has gathered the faults of one kind. */
type RowProblem = Problem & { row?: number };

export function quoted(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return `"${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line}"`;
}

export function atRow(path: string, row: number, text: string): string {
  return atRows(path, [{ row }], text);
}

export function atRows(path: string, rows: readonly { row: number }[], text: string): string {
  return `${basename(path)}, ${rowsInWords(rows.map(({ row }) => row))}: ${text}`;
}

export function rowError(code: string, path: string, row: number, text: string): RowProblem {
  return { ...errorProblem(code, atRow(path, row, text), path), row };
}

export function unreadable(path: string, cause: string, next: string): Failure {
  return new Failure(
    'unreadable-sheet',
    `${basename(path)} cannot be read because ${cause}. ${next}`,
    'input',
  );
}

export function tooLarge(path: string, limit: string): Failure {
  const message = `${basename(path)} is too large for a sample sheet: the limit is ${limit}. Save only this run's samples as a new sheet.`;
  return new Failure('sheet-too-large', message, 'input');
}

export function notASheet(path: string): Failure {
  const message = `${basename(path)} is not a sample sheet as it stands: no column is headed "sample" or "barcode". Say which column is which, with Columns… in the window or with --column 'HEADING=sample', or start from the template.`;
  return new Failure(NOT_A_SHEET, message, 'input');
}

/** One fault on many rows is one message: the first row's, and the numbers of the others. */
export function abridged(problems: readonly RowProblem[]): Problem[] {
  const kinds = groupBy(problems, (problem) => (problem.row === undefined ? problem : problem.code));
  return [...kinds.values()].flatMap((alike) => {
    const [, ...others] = new Set(alike.flatMap(({ row }) => row ?? []));
    const plain = alike.map(({ severity, code, message, path }) => ({ severity, code, message, path }));
    if (others.length === 0) return plain;
    return plain
      .slice(0, 1)
      .map((first) => ({ ...first, message: `${first.message} The same goes for ${rowsInWords(others)}.` }));
  });
}

function rowsInWords(rows: readonly number[]): string {
  return `${rows.length > 1 ? 'rows' : 'row'} ${firstFew(rows.map(String), ROWS_NAMED)}`;
}
