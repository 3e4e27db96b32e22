/** Rows that repeat a sample, as lanes do, are one row, provided that they agree. */
import type { Problem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { barcodeKey } from './barcodes';
import { quoted, rowError } from './messages';
import { placeOf } from './sheet';

const FACTS = [
  ['name', 'sample name'],
  ['alias', 'alias'],
  ['project', 'project'],
  ['negativeControl', 'control flag'],
  ['positiveControl', 'control flag'],
  ['sampleType', 'sample type'],
  ['moleculeType', 'molecule type'],
  ['lab', 'lab'],
] as const;

/** Metadata columns that may differ between the rows of one sample, when each row lists its own files. */
const OF_A_LANE = /^(lane|run|run[ _]?(id|accession))$/i;

export function mergeRepeats(path: string, rows: SheetRow[]): Pick<Sheet, 'rows' | 'problems'> {
  const problems: Problem[] = [];
  const samples = new Map<string, SheetRow>();
  for (const row of rows) {
    const key = placeOf(row) + identityOf(row);
    const first = samples.get(key);
    const fact = first && disagreement(first, row);
    if (!first || !fact) {
      samples.set(key, first ? merge(first, row) : row);
      continue;
    }
    const label = quoted(
      row.barcode ?? row.id ?? row.name ?? row.alias ?? row.flowCell ?? row.position ?? '',
    );
    const text = `${label} is also on row ${String(first.row)}, with a different ${fact}. Correct or delete one of the rows.`;
    problems.push(rowError('sheet-repeated-sample', path, row.row, text));
  }

  const named = new Map<string, SheetRow>();
  for (const row of samples.values()) {
    const given = row.alias ?? (row.barcode === null ? null : row.name);
    if (given === null) continue;
    const key = placeOf(row) + given.toLowerCase();
    const first = named.get(key);
    if (first) {
      const text = `the name ${quoted(given)} is also given to another ${row.barcode === null ? 'sample' : 'barcode'}, on row ${String(first.row)}. Give each its own name.`;
      problems.push(rowError('sheet-repeated-alias', path, row.row, text));
    } else named.set(key, row);
  }
  return { rows: [...samples.values()], problems };
}

function identityOf({ barcode, id, name, alias }: SheetRow): string {
  return barcode === null ? `name ${id ?? name ?? alias ?? ''}` : `barcode ${barcodeKey(barcode)}`;
}

function disagreement(first: SheetRow, second: SheetRow): string | undefined {
  const fact = FACTS.find(
    ([key]) => (first[key] ?? second[key] ?? null) !== (second[key] ?? first[key] ?? null),
  );
  if (fact) return fact[1];
  const heading = Object.keys(second.metadata).find(
    (key) =>
      Object.hasOwn(first.metadata, key) &&
      first.metadata[key] !== second.metadata[key] &&
      !(second.files && OF_A_LANE.test(key)),
  );
  return heading === undefined ? undefined : quoted(heading);
}

function merge(first: SheetRow, second: SheetRow): SheetRow {
  const listed = [...(first.files ?? []), ...(second.files ?? [])];
  const files = [...new Map(listed.map((lane) => [JSON.stringify(lane), lane])).values()];
  return {
    ...second,
    ...first,
    ...(files.length > 0 && { files }),
    name: first.name ?? second.name,
    alias: first.alias ?? second.alias,
    project: first.project ?? second.project,
    negativeControl: first.negativeControl ?? second.negativeControl,
    sampleType: first.sampleType ?? second.sampleType,
    moleculeType: first.moleculeType ?? second.moleculeType,
    lab: first.lab ?? second.lab,
    metadata: { ...first.metadata, ...second.metadata },
  };
}
