/** Edits of many cells at once: a pasted block, or one value for several rows. */
import { parse } from 'csv-parse/browser/esm/sync';
import type { SampleChange, SampleView } from '../../../shared/draft-view';
import { plural } from '../../../shared/format';
import type { Column } from './columns';

export type Cell = { sample: SampleView; column: Column; text: string };
/** `unused` says, a sentence each, what could not be used. */
export type CellEdits = { changes: SampleChange[]; unused: string[] };

export function editCells(cells: Cell[]): CellEdits {
  const edits: CellEdits = { changes: [], unused: [] };
  for (const { sample, column, text } of cells) {
    const fields = column.parse(text.trim());
    if (fields) {
      edits.changes.push({ id: sample.id, ...fields });
    } else {
      const what = text.trim() ? `“${text.trim().slice(0, 40)}”` : 'An empty cell';
      edits.unused.push(`${what} does not fit ${column.label} of ${sample.name}.`);
    }
  }
  return edits;
}

/** `samples` and `columns` start at the cell pasted into. Lines stay level with rows, whatever is skipped. */
export function pasteBlock(clipboard: string, samples: SampleView[], columns: Column[]): CellEdits {
  const lines = linesOf(clipboard);
  const cells: Cell[] = [];
  const skipped: string[] = [];
  if (lines.length > samples.length)
    skipped.push(`${plural(lines.length - samples.length, 'line')} went past the last sample.`);
  if (lines.some((line) => line.slice(columns.length).some(Boolean)))
    skipped.push('Some values went past the last column.');
  for (const [row, sample] of samples.slice(0, lines.length).entries()) {
    if (sample.excluded) {
      skipped.push(`${sample.name} is excluded, so line ${String(row + 1)} was not used.`);
      continue;
    }
    for (const [place, column] of columns.entries()) {
      const text = lines[row]?.[place];
      if (text !== undefined) cells.push({ sample, column, text });
    }
  }
  const edits = editCells(cells);
  return { ...edits, unused: [...skipped, ...edits.unused] };
}

/** The selected rows or, with none, the empty cells below: nothing is overwritten unasked. */
export function rowsToFill(
  samples: SampleView[],
  from: SampleView,
  column: Column,
  selected: SampleView[],
): SampleView[] {
  const below = samples.slice(samples.indexOf(from) + 1).filter((sample) => column.read(sample) === '');
  return (selected.length > 0 ? selected : below).filter((sample) => !sample.excluded && sample !== from);
}

function linesOf(clipboard: string): string[][] {
  const options = { delimiter: '\t', record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true };
  try {
    return parse(clipboard, options);
  } catch {
    // Quotes that do not pair up are part of the text.
    return parse(clipboard, { ...options, quote: false });
  }
}
