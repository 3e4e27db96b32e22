import stringWidth from 'string-width';
import { printable } from './printable';

type Column<Row> = { title: string; cell: (row: Row) => string; align?: 'right' };

const GAP = '  ';

/** Lines of aligned columns under their titles. Nothing is cut off, so an id can always be copied. */
export function table<Row>(columns: Column<Row>[], rows: readonly Row[]): string[] {
  return align(
    [columns.map(({ title }) => title), ...rows.map((row) => columns.map(({ cell }) => cell(row)))],
    (index) => columns[index]?.align === 'right',
  );
}

/** Labels and their values, leaving out those that have none. */
export function facts(pairs: [label: string, value: string | null | undefined][]): string[] {
  return align(pairs.flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

/** Measuring is slow, and a long history has tens of thousands of plain cells. */
const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

function align(rows: string[][], isRight: (column: number) => boolean = () => false): string[] {
  const cells = rows.map((row) => row.map(printable).map((text) => ({ text, width: widthOf(text) })));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach(({ width }, column) => (widths[column] = Math.max(widths[column] ?? 0, width)));
  }
  return cells.map((row) =>
    row
      .map(({ text, width }, column) => {
        const padding = ' '.repeat((widths[column] ?? 0) - width);
        return isRight(column) ? padding + text : text + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}

/** Cuts text down to a number of terminal cells. */
export function fit(text: string, cells: number): string {
  if (stringWidth(text) <= cells) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= cells) break;
    kept += segment;
  }
  return `${kept}…`;
}
