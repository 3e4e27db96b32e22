/** The lines under a header, as one row for each sample. */
import { firstFew } from '../../../shared/format';
import { errorProblem, type Problem, warningProblem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { keyOf, type LabWord } from '../../../shared/sheet-mapping';
import { groupBy } from '../../support/collections';
import { type Column, columnsOf, type Role } from './columns';
import { filledCells, type Line } from './grid';
import { atRow, atRows, NAMED_IN_A_MESSAGE, quoted, rowError } from './messages';
import { mergeRepeats } from './repeats';
import { namesSample } from './sheet';
import { type Cell, type Cells, type Notes, valuesOf } from './values';
import type { Vocabulary } from './vocabulary';

/** A sheet, and how its columns and words were taken. */
export type Reading = { sheet: Sheet; columns: Column[]; lines: Line[]; words: LabWord[] };

type Unknown = Cell & { row: number; advice: string };

export function readRows(blank: Sheet, header: Line, body: Line[], vocabulary: Vocabulary): Reading {
  const { path, kind } = blank;
  const lines = body.filter((line) => !isAside(line, header));
  const columns = columnsOf(kind, header, lines, vocabulary);
  const problems = repeatedHeadings(path, header, columns);
  const has = (...roles: Role[]): boolean => columns.some(({ role }) => roles.includes(role));
  const describesFlowCells = kind === 'minknow' && !has('sample', 'barcode', 'internal');
  // If samples are named under the manual's or the instrument's own heading, a column that was recognised by
  // a common heading is kept as metadata too, since the lab may have enabled it as such.
  const keepsCommon = columns.some(
    ({ role, by }) => ['sample', 'alias', 'id'].includes(role) && (by === 'named' || by === 'fixed'),
  );

  const unknown: Unknown[] = [];
  const words = new Map<string, LabWord>();
  const unheaded = new Set<number>();
  const rows = lines.flatMap((line): SheetRow[] => {
    const faultsBefore = problems.length + unknown.length;
    const notes: Notes = {
      complain: (code, text) => problems.push(rowError(code, path, line.row, text)),
      notUnderstood: (cell, advice) => unknown.push({ ...cell, row: line.row, advice }),
      labWord({ text }, field) {
        const key = keyOf(text);
        const word = words.get(key) ?? { text, field, rows: 0, value: vocabulary.values.get(key) ?? null };
        words.set(key, { ...word, rows: word.rows + 1 });
      },
    };
    const extra = line.cells.slice(columns.length).find(Boolean);
    if (extra !== undefined) {
      notes.complain(
        'sheet-extra-cells',
        `there are more cells than headings, from ${quoted(extra)} on. Give the column a heading, or put quotes round a value that holds the separator.`,
      );
      return [];
    }

    const cells: Cells = {};
    const metadata: [string, string][] = [];
    columns.forEach(({ heading, role, by }, column) => {
      const text = line.cells[column];
      if (!text || role === 'ignore') return;
      if (role !== 'metadata') cells[role] ??= { heading, text };
      const isMetadata = role === 'metadata' || (by === 'common' && keepsCommon && !role.startsWith('fastq'));
      if (isMetadata && heading) metadata.push([heading, text]);
      else if (isMetadata && !unheaded.has(column)) {
        unheaded.add(column);
        const message = `column ${String(column + 1)} has no heading, so it is not used. Give it one if it is needed.`;
        problems.push(warningProblem('sheet-no-heading', atRow(path, line.row, message), path));
      }
    });

    const values = valuesOf(kind, cells, vocabulary, notes);
    const row = { row: line.row, ...values, metadata: Object.fromEntries(metadata) };
    if (namesSample(row) || describesFlowCells) return [row];
    const saysSomething =
      metadata.length > 0 || Object.keys(cells).some((role) => !/flow_cell|position/.test(role));
    if (saysSomething && problems.length + unknown.length === faultsBefore)
      notes.complain('sheet-no-sample', 'it names no sample or barcode. Fill that in, or delete the row.');
    return [];
  });

  const merged = mergeRepeats(path, rows);
  const isNameless =
    rows.some(({ barcode }) => barcode !== null) && rows.every(({ name, alias }) => (name ?? alias) === null);
  const unexplained = columns.flatMap(({ heading, by }) => (by === 'nothing' && heading ? heading : []));
  const sheet = {
    ...blank,
    rows: merged.rows,
    problems: [...problems, ...notUnderstood(path, unknown), ...merged.problems],
    ...(isNameless && (has('sample', 'alias') ? { hasBlankNames: true } : { noNames: { unexplained } })),
  };
  return { sheet, columns, lines, words: [...words.values()] };
}

function repeatedHeadings(path: string, header: Line, columns: Column[]): Problem[] {
  const used = columns.filter(({ heading, role }) => heading && role !== 'ignore');
  const alike = groupBy(used, ({ heading, role }) =>
    role === 'metadata' ? ` ${heading.toLowerCase()}` : role,
  );
  return [...alike.values()].flatMap(([first, second]) => {
    if (!first || !second) return [];
    const text =
      keyOf(first.heading) === keyOf(second.heading)
        ? `two columns are headed ${quoted(second.heading)}. Rename or remove one.`
        : `${quoted(first.heading)} and ${quoted(second.heading)} are both mapped to ${first.role}. Map only one of them.`;
    return [rowError('sheet-repeated-heading', path, header.row, text)];
  });
}

/** One message for each column, however many of its cells are at fault. */
function notUnderstood(path: string, unknown: Unknown[]): Problem[] {
  return [...groupBy(unknown, ({ heading }) => heading)].map(([heading, cells]) => {
    const texts = [...groupBy(cells, ({ text }) => keyOf(text)).values()].map(([cell]) =>
      quoted(cell?.text ?? ''),
    );
    const text = `${firstFew(texts, NAMED_IN_A_MESSAGE)} under ${quoted(heading)} ${texts.length > 1 ? 'are' : 'is'} not understood. ${cells[0]?.advice ?? ''}`;
    return errorProblem('sheet-unknown-value', atRows(path, cells, text), path);
  });
}

/** A comment, a rule, a total, or the header again where two tables were pasted together. */
export function isAside(line: Line, header: Line): boolean {
  const cells = filledCells(line);
  if (/^totals?:?$/i.test(cells[0] ?? '') && cells.slice(1).every((cell) => /^[\d.,]+$/.test(cell)))
    return true;
  if (cells.every((cell) => /^[-–—=_*`]+$/.test(cell))) return true;
  if (/^#(\s|#|$)/.test(cells[0] ?? '') && cells.length === 1) return true;
  return (
    line.cells.length === header.cells.length && line.cells.every((cell, at) => cell === header.cells[at])
  );
}
