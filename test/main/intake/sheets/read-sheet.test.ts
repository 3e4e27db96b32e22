import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSheet } from '../../../../src/main/intake/sheets/read-sheet';
import { isSheetPath } from '../../../../src/main/intake/sheets/sheet';
import { scratchDir } from '../../../support/scratch';
import { sheetOf, workbook, worksheetXml } from './saving';

test.each([
  ['sample,sample_type\nA,Stool\nB,Spit', 'sheet-unknown-value', 'row 3: "Spit" under "sample_type"'],
  ['Title\n\nsample,negative_control\n\nA,maybe', 'sheet-unknown-value', 'row 5: "maybe"'],
  ['sample,note,type\nA,"two\nlines",\nB,,swab', 'sheet-unknown-value', 'row 3: "swab"'],
  ['barcode,sample\nNaN,A', 'sheet-unknown-value', 'row 2: "NaN" under "barcode"'],
  ['barcode,sample\n1,2.02501E+11', 'sheet-unknown-value', 'row 2: "2.02501E+11"'],
  ['flow_cell_id,barcode\nF1,barcodeO1', 'sheet-unknown-value', 'row 2: "barcodeO1"'],
  ['internal_barcode,external_barcode,alias\ninternal01,,A', 'sheet-unknown-value', 'row 2: a dual barcode'],
  [
    'barcode,alias\n1,A\nNB01,B',
    'sheet-repeated-sample',
    'row 3: "barcode01" is also on row 2, with a different alias',
  ],
  ['sample,Ward\nA,1\nA,2', 'sheet-repeated-sample', 'row 3: "A" is also on row 2, with a different "Ward"'],
  ['barcode,alias\n1,A\n2,a', 'sheet-repeated-alias', 'row 3: the name "a" is also given to another barcode'],
  ['barcode,sample\n1,A\n2,A', 'sheet-repeated-alias', 'row 3: the name "A"'],
  [
    'sample,sample_type,Sample Type\nA',
    'sheet-repeated-heading',
    'row 1: two columns are headed "Sample Type"',
  ],
  ['sample,Ward,ward\nA', 'sheet-repeated-heading', 'row 1: two columns are headed "ward"'],
  [
    'sample,negative_control,type\nA,no,negative_control',
    'sheet-control-conflict',
    'row 2: "negative_control" and "type"',
  ],
  ['sample,note\nA,ok\nB,"open\nC,ok', 'sheet-unclosed-quote', 'row 3: a quotation mark'],
  ['sample,note\nA,"open\nB,"closed"\nC,ok', 'sheet-unclosed-quote', 'row 2: a quotation mark'],
  ['sample,note\nA,left,right', 'sheet-extra-cells', 'row 2: there are more cells than headings'],
  ['sample,note\nA,ok\n,orphan', 'sheet-no-sample', 'row 3: it names no sample'],
  ['[Header]\n[Data]\nA,ACGT', 'sheet-no-sample', 'row 3: the samples have no column'],
])('%j is an error that names its row', async (text, code, cause) => {
  const { path, problems } = await sheetOf(text);
  expect(problems).toMatchObject([{ severity: 'error', code, path }]);
  expect(problems[0]?.message).toContain(`sheet.csv, ${cause}`);
});

test('a column with no heading is reported once and not used', async () => {
  const { rows, problems } = await sheetOf(',sample\n0,A\n1,B');
  expect(rows.map(({ name, metadata }) => [name, metadata])).toEqual([
    ['A', {}],
    ['B', {}],
  ]);
  expect(problems).toMatchObject([{ severity: 'warning', code: 'sheet-no-heading' }]);
});

test('quotes and line breaks within a value are kept', async () => {
  const { rows, problems } = await sheetOf('sample,note\nA,5" tube\nB,"""Cold""\r\non arrival"');
  expect(problems).toEqual([]);
  expect(rows.map(({ metadata }) => metadata)).toEqual([{ note: '5" tube' }, { note: '"Cold"\non arrival' }]);
});

test('XLSX numbers, booleans and dates are read as text, and a failed formula is an error', async () => {
  const { rows, problems } = await sheetOf(
    workbook([
      ['sample', 'barcode', 'negative_control', 'Ct', 'Taken', 'Seen', 'Urgent'],
      [20250012345, 7, true, 0.1 + 0.2, new Date('2025-03-04'), new Date('2025-03-04T09:30Z'), false],
      ['#N/A', 8],
    ]),
    'sheet.xlsx',
  );
  expect(rows[0]).toMatchObject({
    name: '20250012345',
    barcode: 'barcode07',
    negativeControl: true,
    metadata: { Ct: '0.3', Taken: '2025-03-04', Seen: '2025-03-04 09:30', Urgent: 'FALSE' },
  });
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining('sheet.xlsx, row 3: "#N/A"'),
  ]);
});

test("DNA under an Illumina sheet's Sample_Type is the molecule", async () => {
  const { rows } = await sheetOf('[Data]\nSample_ID,Sample_Type\nA,RNA');
  expect(rows).toMatchObject([{ sampleType: null, moleculeType: 'RNA' }]);
});

test('a fault on every row is counted, not listed', async () => {
  const { problems } = await sheetOf(`sample,type\n${'A,swab\n'.repeat(150)}`);
  expect(problems).toHaveLength(1);
  expect(problems[0]?.message).toContain('rows 2, 3, 4, 5, 6 and 145 more: "swab" under "type"');
});

test('empty rows at the end do not count towards the limit', async () => {
  const { rows } = await sheetOf(`sample,note\nA,\n${',\n'.repeat(200_000)}`);
  expect(rows).toMatchObject([{ name: 'A' }]);
});

test.each([
  ['an empty file', () => '', 'not-a-sheet', 'no column is headed'],
  ['a line of text', () => 'Nothing to see', 'not-a-sheet', 'no column is headed'],
  ['an open quote in the header', () => '"sample,ward\nA,1', 'not-a-sheet', 'row 1: a quotation mark'],
  ['an old workbook', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'unreadable-sheet', 'old Excel format'],
  ['a cut-off workbook', () => workbook([['sample']]).subarray(0, 200), 'unreadable-sheet', 'damaged'],
  ['too many bytes', () => 'x'.repeat(5_000_001), 'sheet-too-large', '5.0 MB'],
  ['too many rows', () => `sample\n${'A\n'.repeat(50_000)}`, 'sheet-too-large', '50,000 rows'],
  ['too many columns', () => `sample${',x'.repeat(500)}`, 'sheet-too-large', '500 columns'],
  ['too long a cell', () => `sample\n${'x'.repeat(40_000)}`, 'sheet-too-large', 'characters in a cell'],
  ['a workbook that unpacks hugely', () => workbook(' '.repeat(30_000_001)), 'sheet-too-large', 'unpacked'],
  [
    'a cell in the far corner',
    () => workbook(worksheetXml([['x']]).replace('"A1"', '"XFD900000"')),
    'sheet-too-large',
    'cells',
  ],
])('%s is refused', async (_name, content, code, cause) => {
  const reading = sheetOf(content());
  await expect(reading).rejects.toMatchObject({ kind: 'input', code });
  await expect(reading).rejects.toThrow(cause);
});

test('a missing file or a folder is refused', async () => {
  await expect(readSheet(join(scratchDir(), 'gone.csv'))).rejects.toThrow(
    'gone.csv cannot be read because it is no longer there',
  );
  await expect(readSheet(scratchDir())).rejects.toThrow('it is not a file');
});

test('a sheet is known by its extension, in any case', () => {
  expect(['a.CSV', 'a.tsv', 'a.txt', 'a.Xlsx', 'a.fastq', 'csv'].filter(isSheetPath)).toEqual([
    'a.CSV',
    'a.tsv',
    'a.txt',
    'a.Xlsx',
  ]);
});
