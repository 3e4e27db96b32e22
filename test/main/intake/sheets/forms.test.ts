import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applySheet } from '../../../../src/main/intake/sheets/apply-sheet';
import { readSheet } from '../../../../src/main/intake/sheets/read-sheet';
import { Failure } from '../../../../src/main/support/errors';
import { sheet } from '../../../../src/shared/sheet';
import { draftOf, sampleOf } from '../../../support/drafts';
import { delimited, saved, sheetOf, workbook } from './saving';

const cells = (text: string) => text.split('\n').map((line) => line.trim().split('|'));
const WARD = 'Süd – 2, bed 5; "left"';
const BLANK = {
  name: null,
  id: null,
  barcode: null,
  alias: null,
  flowCell: null,
  position: null,
  project: null,
  negativeControl: null,
  sampleType: null,
  moleculeType: null,
  lab: null,
  metadata: {},
};
const NO_FACTS = { runName: null, paired: null, productCode: null, kit: null };
const SPECIMEN = { ...BLANK, sampleType: 'CEREBROSPINAL_FLUID', metadata: { Ward: WARD } };
const CONTROL = { ...BLANK, negativeControl: true };

const KINDS = {
  'Illumina v1': {
    rows: cells(`[Header]
      Experiment Name|Week 12
      [Reads]
      151
      151
      [Data]
      Sample_ID|Sample_Name|Sample_Well|index|Sample_Project|negative_control|sample_type|Ward
      K1|Köln 5|A01|ACGT|Neuro||CEREBROSPINAL_FLUID|${WARD}
      Blank||A02|TTGA||yes`),
    facts: { ...NO_FACTS, kind: 'illumina', runName: 'Week 12', paired: true },
    samples: [
      { ...SPECIMEN, id: 'K1', name: 'Köln 5', project: 'Neuro' },
      { ...CONTROL, id: 'Blank', name: 'Blank' },
    ],
  },
  'Illumina v2': {
    rows: cells(`[Header]
      FileFormatVersion|2
      RunName|Week 12
      [Reads]
      Read1Cycles|101
      Index1Cycles|8
      [BCLConvert_Settings]
      OverrideCycles|Y101;I8
      [BCLConvert_Data]
      Lane|Sample_ID|Index|negative_control|sample_type|Ward
      1|Köln 5|ACGT||CEREBROSPINAL_FLUID|${WARD}
      1|Blank|TTGA|yes
      2|Köln 5|ACGT
      [Cloud_Data]
      Sample_ID|ProjectName|LibraryName
      Köln 5|Neuro|L1`),
    facts: { ...NO_FACTS, kind: 'illumina', runName: 'Week 12', paired: false },
    samples: [
      { ...SPECIMEN, id: 'Köln 5', name: 'Köln 5', project: 'Neuro' },
      { ...CONTROL, id: 'Blank', name: 'Blank' },
    ],
  },
  MinKNOW: {
    rows: cells(`flow_cell_id|experiment_id|flow_cell_product_code|kit|barcode|alias|type|sample_type|Ward
      FBA1|Week 12|FLO-MIN114|SQK-RBK114-24|barcode01|Köln 5|na|CEREBROSPINAL_FLUID|${WARD}
      FBA1|Week 12|FLO-MIN114|SQK-RBK114-24|barcode02|Blank|no_template_control`),
    facts: {
      ...NO_FACTS,
      kind: 'minknow',
      runName: 'Week 12',
      productCode: 'FLO-MIN114',
      kit: 'SQK-RBK114-24',
    },
    samples: [
      { ...SPECIMEN, flowCell: 'FBA1', barcode: 'barcode01', alias: 'Köln 5' },
      { ...CONTROL, flowCell: 'FBA1', barcode: 'barcode02', alias: 'Blank' },
    ],
  },
  "a lab's table": {
    rows: cells(`sample|barcode|negative_control|sample_type|molecule_type|lab|Ward
      Köln 5|barcode01||CEREBROSPINAL_FLUID|TNA|Virology|${WARD}
      Blank|barcode02|yes`),
    facts: { ...NO_FACTS, kind: 'table' },
    samples: [
      { ...SPECIMEN, name: 'Köln 5', barcode: 'barcode01', moleculeType: 'TNA', lab: 'Virology' },
      { ...CONTROL, name: 'Blank', barcode: 'barcode02' },
    ],
  },
};

type Form = (rows: string[][]) => string | Uint8Array;
const edited =
  (edit: (cell: string) => string): Form =>
  (rows) =>
    delimited(rows.map((row) => row.map(edit)));
const isWord = (cell: string) =>
  /^\[|_|^(sample|barcode|alias|type|lab|kit|index|lane|yes|na|RunName|Read1Cycles)$/i.test(cell);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

const FORMS: Record<string, Form> = {
  clean: (rows) => delimited(rows),
  'UTF-8 with a BOM': (rows) => `\uFEFF${delimited(rows)}`,
  'UTF-16 with a BOM': (rows) => utf16(`\uFEFF${delimited(rows, '\t', '\r\n')}`),
  'UTF-16 with no BOM': (rows) => utf16(delimited(rows)),
  'big-endian UTF-16 with a BOM': (rows) => utf16(`\uFEFF${delimited(rows)}`).swap16(),
  'big-endian UTF-16 with no BOM': (rows) => utf16(delimited(rows)).swap16(),
  'Windows-1252': (rows) => Buffer.from(delimited(rows).replaceAll('–', '\x96'), 'latin1'),
  semicolons: (rows) => delimited(rows, ';'),
  tabs: (rows) => delimited(rows, '\t'),
  'sep=;': (rows) => `sep=;\r\n${delimited(rows, ';', '\r\n')}`,
  CR: (rows) => delimited(rows, ',', '\r'),
  CRLF: (rows) => delimited(rows, ',', '\r\n'),
  'no last newline': (rows) => delimited(rows).trimEnd(),
  'upper case': edited((cell) => (isWord(cell) ? cell.toUpperCase() : cell)),
  'lower case': edited((cell) => (isWord(cell) ? cell.toLowerCase() : cell)),
  'spaces for underscores': edited((cell) => cell.replaceAll('_', ' ')),
  'stray spaces': edited((cell) => `  ${cell} `),
  'spaces outside quotes': (rows) => delimited(rows, '|').replaceAll('|', ' ; '),
  'non-breaking spaces': edited((cell) => `\u00A0${cell.replaceAll(' ', '\u00A0')}\u200B`),
  'empty rows': (rows) => delimited(rows.flatMap((row) => [[], row, ['', '', '']])),
  'empty columns': (rows) => delimited(rows.map((row) => ['', ...row.toSpliced(1, 0, ''), '', ''])),
  'a title': (rows) => delimited([['Sample'], ['Barcode', 'rapid kit; 24'], [], ...rows]),
  'a title and semicolons': (rows) => delimited([['Run 12, March, bench 3'], ...rows], ';'),
  'a rule and a total': (rows) => delimited([...rows, ['---', '-'], ['Total', '2']]),
  'full-width barcodes': edited((cell) => cell.replace('barcode01', '１')),
  'decomposed Unicode': (rows) => delimited(rows).normalize('NFD'),
  'plain labels': edited((cell) =>
    cell.replace('CEREBROSPINAL_FLUID', 'Cerebrospinal fluid').replace('TNA', 'total nucleic acid'),
  ),
  ...Object.fromEntries(
    ['TRUE', '1', 'x', 'Y'].map((yes) => [`${yes} for yes`, edited((cell) => (cell === 'yes' ? yes : cell))]),
  ),
  ...Object.fromEntries(
    ['BC0$1', 'NB0$1', 'rb0$1', '$1', '$1.0', 'Barcode $1'].map((spelling) => [
      `barcodes as ${spelling}`,
      edited((cell) => cell.replace(/^barcode0(\d)$/, spelling)),
    ]),
  ),
  XLSX: (rows) => workbook(rows),
  'XLSX, on the second worksheet': (rows) =>
    workbook([['Read me first']], [['Week 12'], [], ...rows], [['sample'], ['other']]),
};

describe.each(Object.entries(KINDS))('%s', (_kind, { rows, facts, samples }) => {
  test.each(Object.entries(FORMS))('%s', async (_form, form) => {
    const sheet = await sheetOf(form(rows));
    expect(sheet).toEqual({
      ...facts,
      path: sheet.path,
      cells: sheet.cells,
      problems: [],
      rows: samples.map((sample, index) => ({ ...sample, row: sheet.rows[index]?.row })),
    });
  });
});

test('a mangled sheet is read or refused in words, and never crashes', async () => {
  const path = saved('');
  const reads = draftOf([sampleOf('Köln 5'), sampleOf('barcode02', { barcode: 'barcode02' })]);
  const piece = fc.oneof(
    fc
      .constantFrom('', '"', ',', ';', '\n', '\0', '[Data]', 'sample', '__proto__', 'sep="\n')
      .map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 6 }),
  );
  const outcomes = new Set<string>();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...Object.values(KINDS)),
      fc.oneof(fc.constantFrom(...Object.values(FORMS)), fc.constant<Form>(workbook)),
      fc.array(fc.tuple(fc.nat(), fc.nat(12), piece), { minLength: 1, maxLength: 5 }),
      async ({ rows }, form, splices) => {
        let bytes = Buffer.from(form(rows));
        for (const [where, length, inserted] of splices) {
          const at = where % (bytes.length + 1);
          bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + length)]);
        }
        writeFileSync(path, bytes);
        try {
          const { sheets } = applySheet(reads, sheet.parse(await readSheet(path)));
          for (const { message } of sheets.flatMap(({ problems }) => problems))
            expect(message).toMatch(/^sheet\.csv/);
          outcomes.add('read');
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          expect([error.kind, error.message.slice(0, 9)]).toEqual(['input', 'sheet.csv']);
          outcomes.add('refused');
        }
      },
    ),
    { seed: 3, numRuns: 600 },
  );
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
}, 60_000);
