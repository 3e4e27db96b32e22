/** Finds the sample that each row of a sheet means, and never guesses between two. */
import { basename } from 'node:path';
import type { DraftSample } from '../../../shared/draft-sample';
import type { Problem } from '../../../shared/problem';
import type { Sheet, SheetRow } from '../../../shared/sheet';
import { barcodeInName, barcodeKey, barcodeNumber } from './barcodes';
import { tidy } from './grid';
import { quoted, rowError } from './messages';

export interface Match {
  row: SheetRow;
  byBarcode: boolean;
  byFiles?: boolean;
}

export interface Matching {
  matches: Map<DraftSample, Match>;
  /** Rows that have reads, and samples that have a row, the ambiguous ones too. */
  found: Set<SheetRow | DraftSample>;
  problems: Problem[];
}

interface Pass {
  byBarcode: boolean;
  /** A loose pass cannot take a sample that an earlier pass found. */
  loose: boolean;
  ofSample: (sample: DraftSample) => (string | null)[];
  ofRow: (row: SheetRow) => (string | null)[];
}

const namesOfSample = ({ name, knownAs }: DraftSample) => [name, ...knownAs].map(tidy);
const namesOfRow = ({ name, id, alias }: SheetRow) =>
  [name, id, name === null ? alias : null].filter((text) => text !== null);
const aliasOf = ({ alias }: SheetRow) => (alias === null ? [] : [alias]);
export const normalised = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.-]+/g, '-');
const barcodesOfSample = (sample: DraftSample) =>
  sample.barcode === null ? sample.knownAs.map(barcodeInName) : [barcodeKey(sample.barcode)];
const barcodeOfRow = ({ barcode }: SheetRow) => [barcode && barcodeKey(barcode)];
const looseNames = (sample: DraftSample) => namesOfSample(sample).map(normalised);

const PASSES: Pass[] = [
  { byBarcode: true, loose: false, ofSample: barcodesOfSample, ofRow: barcodeOfRow },
  {
    byBarcode: true,
    loose: true,
    ofSample: ({ barcode }) => [barcode && barcodeNumber(barcode)],
    ofRow: barcodeOfRow,
  },
  { byBarcode: false, loose: false, ofSample: namesOfSample, ofRow: namesOfRow },
  { byBarcode: false, loose: true, ofSample: namesOfSample, ofRow: aliasOf },
  {
    byBarcode: false,
    loose: true,
    ofSample: looseNames,
    ofRow: (row) => [...namesOfRow(row), ...aliasOf(row)].map(normalised),
  },
  {
    byBarcode: false,
    loose: true,
    ofSample: barcodesOfSample,
    ofRow: ({ name }) => [name && barcodeInName(name)],
  },
];

/** `isOwn` says that the instrument named the files from this very sheet. */
export function matchRows(sheet: Sheet, rows: SheetRow[], samples: DraftSample[], isOwn: boolean): Matching {
  const matching: Matching = { matches: new Map(), found: new Set(), problems: [] };
  const { matches, found, problems } = matching;
  const byName = indexBy(rows, ({ name }) => [name && normalised(name)]);
  const numbers = new Map(sheet.rows.map((row, index) => [row, index + 1]));

  for (const pass of [...PASSES, ...localRunManagerPass(sheet)]) {
    const index = indexBy(
      pass.loose ? samples.filter((sample) => !found.has(sample)) : samples,
      pass.ofSample,
    );
    for (const row of rows.filter((unmatched) => !found.has(unmatched))) {
      let fitting = [...new Set(pass.ofRow(row).flatMap((key) => index.get(key) ?? []))];
      // A row's barcode outranks its name, which an earlier sheet may have given to another barcode.
      if (!pass.byBarcode && row.barcode !== null)
        fitting = fitting.filter(({ barcode }) => barcode === null);
      const hasNamesake = (byName.get(normalised(row.name ?? ''))?.length ?? 0) > 1;
      if (isOwn && (fitting.length > 1 || hasNamesake)) {
        const numbered = fitting.filter((sample) => sampleNumber(sample) === numbers.get(row));
        const isNumbered = fitting.every((sample) => sampleNumber(sample) !== null);
        if (numbered.length > 0 || (hasNamesake && isNumbered)) fitting = numbered;
      }
      const [sample, second] = fitting;
      if (!sample) continue;
      for (const item of [row, ...fitting]) found.add(item);
      const rival = matches.get(sample);
      if (second) {
        const text = `${labelOf(row)} fits more than one sample: ${described(sample)} and ${described(second)}. Drop them separately, or rename one and use that name in the sheet.`;
        problems.push(rowError('sheet-ambiguous-sample', sheet.path, row.row, text));
      } else if (rival) {
        const text = `${labelOf(row)} and row ${String(rival.row.row)} both fit the sample ${quoted(sample.name)}. Correct or delete one of the rows.`;
        problems.push(rowError('sheet-ambiguous-sample', sheet.path, row.row, text));
      } else matches.set(sample, { row, byBarcode: pass.byBarcode });
    }
  }
  if (sheet.kind === 'minknow') matchAliasFiles(matching, samples);
  return matching;
}

/** Dorado can write some of a row's reads under its barcode, and others under its alias. */
function matchAliasFiles({ matches, found }: Matching, samples: DraftSample[]): void {
  const byAlias = new Map([...matches.values()].map(({ row }) => [row.alias, row]));
  for (const sample of samples) {
    const row = sample.barcode === null && !found.has(sample) ? byAlias.get(tidy(sample.name)) : undefined;
    if (!row) continue;
    found.add(sample);
    matches.set(sample, { row: { ...row, barcode: null }, byBarcode: false });
  }
}

export function labelOf({ barcode, alias, name }: SheetRow): string {
  const given = alias ?? name;
  if (given === null) return quoted(barcode ?? '');
  return barcode === null ? quoted(name ?? given) : `${quoted(given)} (${quoted(barcode).slice(1, -1)})`;
}

/** Local Run Manager ends every id with the number of its analysis, and leaves that out of file names. */
function localRunManagerPass({ kind, rows }: Sheet): Pass[] {
  const suffixes = new Set(rows.map(({ id }) => /-\d{4,}$/.exec(id ?? '')?.[0]));
  const [suffix] = suffixes;
  if (kind !== 'illumina' || suffixes.size !== 1 || suffix === undefined) return [];
  const ofRow = ({ id }: SheetRow) => [id && normalised(id.slice(0, -suffix.length))];
  return [{ byBarcode: false, loose: true, ofSample: looseNames, ofRow }];
}

/** Illumina numbers files by their sample's place in the sheet. */
function sampleNumber({ files }: DraftSample): number | null {
  const digits = /_S(\d+)_(?:L\d+_)?[RI]\d_\d+\./.exec(basename(files[0]?.path ?? ''))?.[1];
  return digits === undefined ? null : Number(digits);
}

function described({ name, files: [file] }: DraftSample): string {
  return file ? `${quoted(name)} (${file.path})` : quoted(name);
}

function indexBy<Item>(items: Item[], keysOf: (item: Item) => (string | null)[]): Map<string | null, Item[]> {
  const index = new Map<string | null, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!key) continue;
      const group = index.get(key) ?? [];
      group.push(item);
      index.set(key, group);
    }
  }
  return index;
}
