/** From a sheet's cells to its rows. Pure, so that another mapping needs no file. */
import { errorProblem, errorsIn, type Problem, warningProblem } from '../../../shared/problem';
import type { SheetCells, Sheet, SheetRow } from '../../../shared/sheet';
import { keyOf, type Mapping } from '../../../shared/sheet-mapping';
import { basename } from 'node:path';
import { bestOf, columnsOf, findsSamples, hasHeading, headerScore, MINKNOW_MARKS } from './columns';
import { filledCells, type Line } from './grid';
import { readIllumina } from './illumina';
import { abridged, NOT_A_SHEET, notASheet, quoted } from './messages';
import { readMinknow } from './minknow';
import { isAside, type Reading, readRows } from './rows';
import { blankSheet, placeOf } from './sheet';
import { type Vocabulary, vocabularyOf } from './vocabulary';

const MAX_TITLE_LINES = 50;

/** A sheet with no heading that finds samples has no rows, and a problem that says so. */
export function interpret(path: string, cells: SheetCells, mapping: Mapping): Reading {
  const vocabulary = vocabularyOf(mapping);
  const known = cells.worksheets.map((lines) => fromLines(path, lines, vocabulary)).find(Boolean);
  const reading = known ?? unheaded(path, cells, vocabulary);
  const problems = [
    ...reading.sheet.problems,
    ...(known ? [...cells.problems, ...absentColumns(known, mapping, vocabulary)] : []),
  ];
  const sheet = {
    ...reading.sheet,
    problems: abridged(problems),
    cells: { ...cells, readWith: mappingKey(mapping) },
  };
  return { ...reading, sheet };
}

export function isUnheaded({ problems }: Pick<Sheet, 'problems'>): boolean {
  return problems.some(({ code }) => code === NOT_A_SHEET);
}

const lastRemapped = new WeakMap<Sheet, Sheet>();

/** The sheet as this mapping reads it. One that was stored without its cells stays as it is. */
export function remapped(sheet: Sheet, mapping: Mapping): Sheet {
  const key = mappingKey(mapping);
  if (!sheet.cells || sheet.cells.readWith === key) return sheet;
  const last = lastRemapped.get(sheet);
  if (last?.cells?.readWith === key) return last;
  const fresh = interpret(sheet.path, sheet.cells, mapping).sheet;
  const result = sheet.shared ? { ...fresh, shared: stillShared(sheet, sheet.shared, fresh) } : fresh;
  lastRemapped.set(sheet, result);
  return result;
}

/**
 * Updates `shared` after a new mapping. The other runs' drafts are not available here, so a row whose
 * barcode, name or files changed counts as fitting all of them, unless it names a flow cell or position.
 */
function stillShared(before: Sheet, shared: NonNullable<Sheet['shared']>, after: Sheet): Sheet['shared'] {
  const finder = (row: SheetRow): string =>
    JSON.stringify([row.row, row.barcode ?? row.name, placeOf(row), row.files]);
  const unchanged = new Set(before.rows.map(finder));
  const changed = after.rows.filter((row) => !unchanged.has(finder(row)));
  const numbers = new Set(changed.map(({ row }) => row));
  return {
    ...shared,
    withReads: shared.withReads.filter((row) => !numbers.has(row)),
    contested: [
      ...shared.contested.filter(({ row }) => !numbers.has(row)),
      ...changed
        .filter(({ flowCell, position }) => (flowCell ?? position) === null)
        .map(({ row }) => ({ row, runs: shared.runs ?? [] })),
    ],
  };
}

function mappingKey({ columns = {}, values = {} }: Mapping): string {
  return JSON.stringify([columns, values]);
}

export function fromLines(path: string, lines: Line[], vocabulary: Vocabulary): Reading | null {
  const illumina = readIllumina(path, lines, vocabulary);
  if (illumina) return illumina;
  const top = lines.slice(0, MAX_TITLE_LINES);
  const score = (line: Line): number => headerScore(line, vocabulary.fields);
  const header = bestOf(
    top.filter((line) => findsSamples(line, vocabulary) && (score(line) > 3 || !isOfValues(line, top))),
    score,
  );
  if (!header) return null;
  const body = lines.slice(lines.indexOf(header) + 1);
  return hasHeading(header, MINKNOW_MARKS)
    ? readMinknow(path, header, body, vocabulary)
    : readRows(blankSheet(path, 'table'), header, body, vocabulary);
}

/**
 * Whether a line that looks like a header is really data: its known heading, such as "Sample", also stands in
 * the same column of another row.
 */
function isOfValues(line: Line, lines: Line[]): boolean {
  const at = line.cells.findIndex((cell) => headerScore({ row: 0, cells: [cell] }) > 0);
  const isFull = (other: Line): boolean => filledCells(other).length >= filledCells(line).length;
  return (
    at >= 0 &&
    lines.some((other) => other.row < line.row && isFull(other)) &&
    lines.some((other) => isFull(other) && !isAside(other, line) && other.cells[at] === line.cells[at])
  );
}

/** For a person to look at, the header is taken to be the first of the fullest lines of the fullest worksheet. */
function unheaded(path: string, { worksheets, isSweptUp }: SheetCells, vocabulary: Vocabulary): Reading {
  const all = bestOf(worksheets, (lines) => lines.flatMap(filledCells).length) ?? [];
  const header = bestOf(all.slice(0, MAX_TITLE_LINES), (line) => filledCells(line).length);
  const lines = header ? all.slice(all.indexOf(header) + 1).filter((line) => !isAside(line, header)) : [];
  const problem = (isSweptUp ? warningProblem : errorProblem)(NOT_A_SHEET, notASheet(path).message, path);
  return {
    sheet: { ...blankSheet(path, 'table'), problems: [problem] },
    columns: header ? columnsOf('table', header, lines, vocabulary) : [],
    lines,
    words: [],
  };
}

/** A mistyped heading in a mapping would otherwise lose a sample's type without a word. */
function absentColumns({ sheet, columns }: Reading, mapping: Mapping, { fields }: Vocabulary): Problem[] {
  if (sheet.kind !== 'table' || errorsIn(sheet.problems).length > 0) return [];
  const absent = Object.keys(mapping.columns ?? {}).filter((heading) => {
    const field = fields.get(keyOf(heading));
    return field !== 'metadata' && field !== 'ignore' && !columns.some(({ role }) => role === field);
  });
  if (absent.length === 0) return [];
  const message = `${basename(sheet.path)} has no column headed ${absent.map(quoted).join(' or ')}, which the mapping names. Check the spelling, and that this is the right sheet.`;
  return [warningProblem('sheet-lacks-column', message, sheet.path)];
}
