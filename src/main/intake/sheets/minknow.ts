/** The sheet that is loaded into MinKNOW, and the one that it writes into a run. */
import { keyOf } from '../../../shared/sheet-mapping';
import type { Line } from './grid';
import { isAside, type Reading, readRows } from './rows';
import { blankSheet } from './sheet';
import type { Vocabulary } from './vocabulary';

export function readMinknow(path: string, header: Line, body: Line[], vocabulary: Vocabulary): Reading {
  const keys = header.cells.map(keyOf);
  const lines = body.filter((line) => !isAside(line, header));
  /** The value that all rows have in this column; null if they differ. */
  const shared = (key: string) => {
    const values = new Set(lines.map(({ cells }) => cells[keys.indexOf(key)]).filter(Boolean));
    return values.size === 1 ? ([...values][0] ?? null) : null;
  };
  const sheet = {
    ...blankSheet(path, 'minknow'),
    runName: shared('experimentid'),
    productCode: shared('flowcellproductcode')?.toUpperCase() ?? null,
    kit: shared('kit')?.toUpperCase() ?? null,
  };
  return readRows(sheet, header, body, vocabulary);
}
