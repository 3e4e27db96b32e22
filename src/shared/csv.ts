/** CSV for files that people open in a spreadsheet. */

// Apostrophes count too, so that a cell which already looks guarded reads back as it was.
const FORMULA = /^'*(?:[\t\r\n]|[^\S\t\r\n]*[=+\-@＝＋－＠])/;
// Where semicolons separate cells, a spreadsheet starts a new cell after one, even inside these quotes.
const INNER_FORMULA = /([;\t\r\n])(?='*[ "]*[=+\-@＝＋－＠])/g;
const INNER_GUARD = /([;\t\r\n])'(?='*[ "]*[=+\-@＝＋－＠])/g;

/** With a byte order mark and CRLF, as Excel expects. No cell is ever taken for a formula. */
export function toCsv(rows: string[][]): string {
  return `\uFEFF${rows.map((row) => `${row.map(toField).join(',')}\r\n`).join('')}`;
}

/** Takes off the apostrophes with which `toCsv` guards a cell. */
export function unguard(cell: string): string {
  const text = cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
  return text.replace(INNER_GUARD, '$1');
}

/** Keeps a spreadsheet from taking a cell for a formula. */
export function guard(cell: string): string {
  return (FORMULA.test(cell) ? `'${cell}` : cell).replace(INNER_FORMULA, "$1'");
}

export function toField(cell: string): string {
  const text = guard(cell);
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
