/** A lab's own worksheet: its headings, its words, its files and its controls. */
import { expect, test } from 'vitest';
import { withSheets } from '../../../../src/main/intake/drafts/read-inputs';
import { draftOf } from '../../../../src/main/intake/plan/draft';
import { reviewDraft } from '../../../../src/main/intake/plan/review';
import { roleOf } from '../../../../src/shared/draft-sample';
import { inputs, NO_RULES } from '../../../../src/shared/inputs';
import { chosenOptions } from '../../../../src/shared/options';
import { fileOf, inputsOf, sampleOf } from '../../../support/drafts';
import { delimited, sheetOf, workbook } from './saving';

const barcoded = (count: number) =>
  Array.from({ length: count }, (_, at) => `barcode${String(at + 1).padStart(2, '0')}`).map((barcode) =>
    sampleOf(barcode, { barcode }),
  );
const paired = (name: string, lanes = ['']) =>
  sampleOf(name, {
    files: lanes.flatMap((lane) =>
      ([1, 2] as const).map((mate) =>
        fileOf(`/reads/${name}${lane}_R${mate}.fq`, { mate, unit: name + lane }),
      ),
    ),
  });
const runOn = (flowCell: string, position: string | null = null) => ({
  run: { id: null, name: 'run', folder: '/reads', instrument: 'GridION', flowCell, position, date: null },
});

/** By way of the ledger's form, so that nothing rests on the file. */
async function read(samples, content, options = {}, found = {}) {
  const given = inputsOf(samples, found, { sheet: await sheetOf(content), rules: { ...NO_RULES, options } });
  const draft = draftOf(inputs.parse(JSON.parse(JSON.stringify(given))));
  const { problems, analyses } = reviewDraft(draft, null);
  const sent = draft.samples.filter(({ exclusion }) => !exclusion);
  return {
    problems,
    codes: problems.map(({ code }) => code),
    names: sent.map(({ name }) => name),
    kinds: sent.map((sample) => `${sample.name} ${sample.sampleType ?? roleOf(sample)}`),
    files: sent.map(({ name, files }) => `${name}: ${files.map(({ path }) => path.slice(7)).join(' ')}`),
    analyses: analyses.map((analysis) => analysis.samples.map(({ sample }) => sample.name)),
  };
}

test('a LIMS export needs no mapping, and both controls join each analysis', async () => {
  const { kinds, codes, analyses } = await read(
    barcoded(4),
    `Accession No,Patient Name,MRN,DOB,Specimen Type,Ward,Barcode
    A1,Ann Lee,77,1970-01-02,CSF,ICU,NB01
    A2,Bo Ek,78,1980-01-02,BAL,ICU,NB02
    A3,,,,NTC,,NB03
    A4,,,,Positive control,,NB04`,
    { sampleType: 'STOOL' },
  );
  expect(kinds).toEqual([
    'A1 CEREBROSPINAL_FLUID',
    'A2 RESPIRATORY_BAL',
    'A3 negative-control',
    'A4 positive-control',
  ]);
  expect([codes, analyses]).toEqual([
    [],
    [
      ['A1', 'A3', 'A4'],
      ['A2', 'A3', 'A4'],
    ],
  ]);
});

test('a patient’s name is not taken, and the lack of names is told', async () => {
  const { names, problems } = await read(barcoded(1), 'Patient Name,MRN,DOB,Name,Barcode\nAnn,7,1970,Ann,1');
  expect(names).toEqual(['barcode01']);
  expect(problems).toMatchObject([{ code: 'sheet-mismatch', message: expect.stringContaining('No column') }]);
});

const GERMAN = [
  ['Labornummer', 'Art', 'Index-Nr'],
  ['L1', 'Liquor', '1'],
  ['L2', 'Wasser', '2'],
];
const MAPPING = {
  columns: { labornummer: 'sample', Art: 'sample_type', 'Index Nr': 'barcode' },
  values: { LIQUOR: 'CEREBROSPINAL_FLUID', Wasser: 'negative_control' },
};

test.each([
  ['commas', delimited(GERMAN)],
  ['semicolons and a title', delimited([['Lauf 12, März'], ...GERMAN], ';')],
  [
    'tabs, in another order',
    delimited(
      GERMAN.map((row) => row.toReversed()),
      '\t',
    ),
  ],
  ['a workbook', workbook([['Hinweise']], GERMAN)],
])('a sheet with no known heading is read by its mapping: %s', async (_, content) => {
  expect((await read(barcoded(2), content)).codes).toEqual(['not-a-sheet']);
  const { kinds, codes } = await read(barcoded(2), content, MAPPING);
  expect([kinds, codes]).toEqual([['L1 CEREBROSPINAL_FLUID', 'L2 negative-control'], []]);
});

test('a mapping made after a drop of two runs does not give both the same specimens', async () => {
  const found = ['F1', 'F2'].map((cell) => inputsOf(barcoded(2), runOn(cell)).found);
  const [first] = withSheets(found, [await sheetOf(delimited(GERMAN))]);
  const { sheets } = draftOf({ ...first, edits: [{ type: 'options', set: MAPPING, cleared: [] }] });
  expect(sheets[0]?.problems).toMatchObject([{ code: 'sheet-several-runs' }]);
});

test('a mapping leaves the instrument’s own columns alone', async () => {
  const own = 'flow_cell_id,experiment_id,sample_id,barcode,alias\nF1,wk,pool,barcode01,A';
  const columns = { 'Sample ID': 'sample', Barcode: 'ignore' };
  expect((await read(barcoded(1), own, { columns })).names).toEqual(['A']);
});

test('a mapping to an unknown field or value is refused by name', () => {
  expect(chosenOptions.safeParse({ columns: { A: 'smaple' } }).error?.message).toContain('no field');
  expect(chosenOptions.safeParse({ values: { A: 'Spit' } }).error?.message).toContain('no role');
});

test.each([
  [48, (at) => `${at},S${at},${at % 2 ? 'Liquor' : 'Spit'}`, 'sheet-unknown-value'],
  [1, (at) => `${at},S${at},CSF`, 'row-without-reads'],
  [48, (at) => `${at},Same,CSF`, 'sheet-repeated-alias'],
])('one fault on many rows is one message (%#)', async (count, row, code) => {
  const text = ['barcode,sample,sample_type', ...Array.from({ length: 48 }, (_, at) => row(at + 1))].join(
    '\n',
  );
  expect((await read(barcoded(count), text)).codes).toEqual([code]);
});

test.each([
  [
    'files that are another’s by name',
    [paired('P1'), paired('P2')],
    'sample,fastq_1,fastq_2\nP1,reads/P2_R1.fq,reads/P2_R2.fq\nP2,reads/P1_R1.fq,reads/P1_R2.fq',
    ['P2: P1_R1.fq P1_R2.fq', 'P1: P2_R1.fq P2_R2.fq'],
    ['sheet-contradicts-files'],
  ],
  [
    'IRIDA’s list',
    [paired('a')],
    '[Data]\nSample_Name,Project_ID,File_Forward,File_Reverse\nIso-1,12,a_R1.fq,a_R2.fq',
    ['Iso-1: a_R1.fq a_R2.fq'],
    [],
  ],
  [
    'a row for each lane',
    [paired('K', ['1', '2'])],
    'sample,fastq_1,fastq_2\nK,K1_R1.fq,K1_R2.fq\nK,K2_R1.fq,K2_R2.fq',
    ['K: K1_R1.fq K1_R2.fq K2_R1.fq K2_R2.fq'],
    [],
  ],
  [
    'lanes that are two samples',
    [paired('K', ['1', '2'])],
    'sample,R1,R2\nA,K1_R1.fq,K1_R2.fq\nB,K2_R1.fq,K2_R2.fq',
    ['A: K1_R1.fq K1_R2.fq', 'B: K2_R1.fq K2_R2.fq'],
    [],
  ],
  [
    'an unlisted lane',
    [paired('K', ['1', '2'])],
    'sample,R1,R2\nK,K1_R1.fq,K1_R2.fq',
    ['K: K1_R1.fq K1_R2.fq'],
    ['sheet-contradicts-files'],
  ],
  [
    'a missing file',
    [paired('K')],
    'sample,R1,R2\nK,K_R1.fq,gone.fq',
    ['K: K_R1.fq K_R2.fq'],
    ['sheet-file-missing'],
  ],
])('file columns: %s', async (_, samples, text, files, codes) => {
  expect(await read(samples, text)).toMatchObject({ files, codes });
});

test.each([
  [
    barcoded(2),
    'Barcode,Sample ID,Control\nNB01,Ann,\nNB02,Water,negative',
    ['Ann sample', 'Water negative-control'],
  ],
  [
    [sampleOf('demux', { barcode: 'bc1005--bc1033' })],
    'Barcode,Bio Sample\nbc1005--bc1033,Reef1',
    ['Reef1 sample'],
  ],
  [barcoded(1), 'Flow cell,Barcode,Sample ID\nFAX00001,1,A\nFAX00002,1,B', ['B sample']],
  [barcoded(1), 'Flow Cell ID,Barcode,Sample ID\nFAX00001,1,A\nFAX00001,2,C\nFAX00002,1,B', ['B sample']],
  [barcoded(1), 'barcode,sample,Flow cell\n1,A,R10', ['A sample']],
  [barcoded(1), 'position_id,barcode,alias\n1B,barcode01,Eye-29', ['Eye-29 sample']],
])('common headings (%#)', async (samples, text, kinds) => {
  expect(await read(samples, text, {}, runOn('FAX00002'))).toMatchObject({ kinds, codes: [] });
});

test('a row names both the file of its barcode and the file of its alias', async () => {
  const text = 'flow_cell_id,alias,barcode\nF1,Liver1,barcode01';
  expect(await read([...barcoded(1), sampleOf('Liver1')], text)).toMatchObject({
    names: ['Liver1', 'Liver1'],
    codes: ['same-name'],
  });
});
