/** Which rows of a sheet are for one run. */
import { basename } from 'node:path';
import type { RunFacts } from '../../../shared/draft-sample';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { keyOf } from '../../../shared/sheet-mapping';
import { quoted } from './messages';
import { placeOf } from './sheet';

const NANOPORE_FLOW_CELL = /^[A-Z]{3}\d{3,5}$/i;

export function rowsForRun({ path, kind, rows }: Sheet, run: RunFacts | null): SheetRow[] | Problem {
  const placed = rows.filter(({ flowCell, position }) => (flowCell ?? position) !== null);
  if (placed.length === 0) return rows;
  const atPosition = (row: SheetRow) => same(row.position, run?.position);
  const fits = (row: SheetRow) => same(row.flowCell, run?.flowCell) ?? atPosition(row);

  let own = placed.filter(fits);
  // A washed flow cell can be listed at two positions.
  if (own.some(atPosition)) own = own.filter((row) => atPosition(row) !== false);
  // A lab's "Flow cell" may be a mere note, such as R10, in a sheet that needs no rows chosen.
  const isOfAnother = run?.flowCell && placed.some(({ flowCell }) => NANOPORE_FLOW_CELL.test(flowCell ?? ''));
  const isEachOnce = new Set(rows.map(({ barcode, name }) => barcode ?? name)).size === rows.length;
  if (own.length === 0 && kind !== 'minknow' && isEachOnce && !isOfAnother) return rows;
  if (own.length === 0) {
    own = placed.filter((row) => fits(row) === null);
    if (new Set(own.map(placeOf)).size > 1) {
      const message = `${basename(path)} covers several flow cells (${listed(own)}), and nothing shows which one these reads are from. Drop the whole run folder, or keep only its rows in the sheet.`;
      return errorProblem('sheet-several-flow-cells', message, path);
    }
  }
  if (own.length === 0) {
    const here = [run?.flowCell, run?.position].filter(Boolean).join(' at ');
    const message = `${basename(path)} is for ${listed(placed)}, but this run is on ${here}. Choose this run's sheet, or correct its flow cell.`;
    return errorProblem('sheet-other-flow-cell', message, path);
  }
  const others = new Set(placed);
  for (const row of own) others.delete(row);
  return rows.filter((row) => !others.has(row));
}

/** Null when either is not known. */
function same(written: string | null, actual: string | null | undefined): boolean | null {
  return written && actual ? keyOf(written) === keyOf(actual) : null;
}

function listed(rows: SheetRow[]): string {
  const places = [...new Set(rows.map(({ flowCell, position }) => flowCell ?? position ?? ''))];
  return places.slice(0, 5).map(quoted).join(', ') + (places.length > 5 ? ' and others' : '');
}
