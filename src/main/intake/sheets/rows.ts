/** The lines under a header, as one row for each sample. */
import { type Problem, warningProblem } from '../../../shared/problem';
import type { Columns } from './columns';
import { filledCells, keyOf, type Line } from './grid';
import { atRow, quoted, rowError } from './messages';
import { mergeRepeats } from './repeats';
import { namesSample, type Sheet, type SheetRow } from './sheet';
import { type Cells, type Complain, valuesOf } from './values';

export function readRows(
  { path, kind }: Pick<Sheet, 'path' | 'kind'>,
  { roles, standard }: Columns,
  header: Line,
  body: Line[],
): Pick<Sheet, 'rows' | 'problems' | 'hasBlankNames'> {
  const problems: Problem[] = [];
  const columns = header.cells.map((text) => {
    const key = keyOf(text);
    return { heading: text.replace(/\s+/g, ' '), key, role: roles.get(key) };
  });

  const seen = new Set<string>();
  for (const { heading, key, role } of columns) {
    const identity = role ? key : heading.toLowerCase();
    if (heading && !standard.has(key) && seen.has(identity)) {
      const text = `two columns are headed ${quoted(heading)}. Rename or remove one.`;
      problems.push(rowError('sheet-repeated-heading', path, header.row, text));
    }
    seen.add(identity);
  }

  const describesFlowCells =
    kind === 'minknow' && !columns.some(({ role }) => role && ['name', 'barcode', 'internal'].includes(role));
  const unheaded = new Set<number>();
  const rows = body.flatMap((line): SheetRow[] => {
    if (isAside(line, header)) return [];
    const faultsBefore = problems.length;
    const complain: Complain = (code, text) => problems.push(rowError(code, path, line.row, text));
    const extra = line.cells.slice(columns.length).find(Boolean);
    if (extra !== undefined) {
      complain(
        'sheet-extra-cells',
        `there are more cells than headings, from ${quoted(extra)} on. Give the column a heading, or put quotes round a value that holds the separator.`,
      );
      return [];
    }

    const cells: Cells = {};
    const metadata: [string, string][] = [];
    columns.forEach(({ heading, key, role }, column) => {
      const text = line.cells[column];
      if (!text || standard.has(key)) return;
      if (role) cells[role] ??= { heading, text };
      else if (heading) metadata.push([heading, text]);
      else if (!unheaded.has(column)) {
        unheaded.add(column);
        const message = `column ${String(column + 1)} has no heading, so it is not used. Give it one if it is needed.`;
        problems.push(warningProblem('sheet-no-heading', atRow(path, line.row, message), path));
      }
    });

    const row = { row: line.row, ...valuesOf(kind, cells, complain), metadata: Object.fromEntries(metadata) };
    if (namesSample(row) || describesFlowCells) return [row];
    const saysSomething =
      metadata.length > 0 || Object.keys(cells).some((role) => !/flowCell|position/.test(role));
    if (saysSomething && problems.length === faultsBefore) {
      complain('sheet-no-sample', 'it names no sample or barcode. Fill that in, or delete the row.');
    }
    return [];
  });

  const merged = mergeRepeats(path, rows);
  const hasBlankNames =
    columns.some(({ role }) => role === 'name' || role === 'alias') &&
    rows.some(({ barcode }) => barcode !== null) &&
    rows.every(({ name, alias }) => (name ?? alias) === null);
  return {
    rows: merged.rows,
    problems: [...problems, ...merged.problems],
    ...(hasBlankNames && { hasBlankNames }),
  };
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
