/** What a sample takes from its row. An empty cell changes nothing. */
import type { DraftSample } from '../../../shared/draft-sample';
import type { Sheet } from '../../../shared/sheet';
import { standardBarcode } from './barcodes';
import type { Match } from './match';

export const NOT_IN_SHEET = 'not-in-sheet';

export function takeRow(sample: DraftSample, match: Match, sheet: Sheet): DraftSample {
  const { row } = match;
  const name = givenName(match, sheet);
  const names = [name, row.id, match.byBarcode || match.byFiles ? row.name : null].filter(
    (known) => known !== null,
  );
  return {
    ...sample,
    name: name ?? sample.name,
    knownAs: [...new Set([...sample.knownAs, ...names])],
    // MinKNOW names a folder by its alias, and only the sheet knows the barcode.
    barcode: sample.barcode ?? (sheet.kind === 'minknow' ? standardBarcode(row.barcode ?? '') : null),
    exclusion: sample.exclusion?.code === NOT_IN_SHEET ? null : sample.exclusion,
    negativeControl: row.negativeControl ?? sample.negativeControl,
    ...(row.positiveControl !== undefined && { positiveControl: row.positiveControl }),
    project: row.project ?? sample.project,
    sampleType: row.sampleType ?? sample.sampleType,
    moleculeType: row.moleculeType ?? sample.moleculeType,
    lab: row.lab ?? sample.lab,
    metadata: mergeMetadata(sample.metadata, row.metadata),
  };
}

function givenName({ row, byBarcode, byFiles }: Match, { kind, rows }: Sheet): string | null {
  if (row.alias !== null) return row.alias;
  if (kind !== 'illumina') return byBarcode || byFiles ? row.name : null;
  const isShared = rows.some((other) => other !== row && other.name === row.name);
  return isShared ? (row.id ?? row.name) : row.name;
}

/** Headings that differ only in case are one key. A true or false value stays one when it is read back. */
function mergeMetadata(old: DraftSample['metadata'], added: Record<string, string>): DraftSample['metadata'] {
  const entries = new Map(Object.entries(old).map((entry) => [entry[0].toLowerCase(), entry]));
  for (const [heading, text] of Object.entries(added)) {
    const [key = heading, before] = entries.get(heading.toLowerCase()) ?? [];
    const isFlag = typeof before === 'boolean' && /^(true|false)$/i.test(text);
    entries.set(heading.toLowerCase(), [key, isFlag ? text.toLowerCase() === 'true' : text]);
  }
  return Object.fromEntries(entries.values());
}
