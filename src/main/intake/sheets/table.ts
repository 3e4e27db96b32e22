/** A sheet as the window shows it when it asks which column is which. */
import type { Sheet } from '../../../shared/sheet';
import { fieldOf, type Mapping, type SheetTable } from '../../../shared/sheet-mapping';
import { interpret, isUnheaded } from './interpret';

const ROWS_SHOWN = 5;
const WORDS_SHOWN = 100;

export function tableOf({ path, cells }: Sheet, mapping: Mapping): SheetTable | null {
  if (!cells) return null;
  const { sheet, columns, lines, words } = interpret(path, cells, mapping);
  const findsNothing = !columns.some(({ role }) => ['sample', 'alias', 'barcode', 'id'].includes(role));
  const lacksColumns =
    isUnheaded(sheet) ||
    (sheet.kind === 'table' && findsNothing) ||
    Boolean(sheet.noNames?.unexplained.length);
  return {
    path,
    columns: columns
      .map(({ heading, role, by }, at) => ({
        heading,
        field: fieldOf(role) ?? 'ignore',
        isFixed: by === 'fixed' || !fieldOf(role),
        cells: lines.slice(0, ROWS_SHOWN).map((line) => line.cells[at] ?? ''),
      }))
      .filter(({ heading }) => heading !== ''),
    rowCount: lines.length,
    words: words.slice(0, WORDS_SHOWN),
    asks: lacksColumns ? 'columns' : words.some(({ value }) => value === null) ? 'values' : null,
  };
}
