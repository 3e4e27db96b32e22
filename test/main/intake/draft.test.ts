/** The pure function from inputs to a draft and its plan. */
import { describe, expect, test } from 'vitest';
import { inputsOfEdited } from '../../../src/main/intake/plan/carried-over';
import { draftOf } from '../../../src/main/intake/plan/draft';
import { refOf } from '../../../src/main/intake/plan/edits';
import { unsentOf } from '../../../src/main/intake/plan/planned-samples';
import { reviewDraft } from '../../../src/main/intake/plan/review';
import { fileOf, inputsOf, sampleOf } from '../../support/drafts';
import { sheetOf } from './sheets/saving';

const sized = (name, size = 1000, reads = undefined) =>
  sampleOf(name, {
    barcode: name.startsWith('barcode') ? name : null,
    files: [
      fileOf(`/reads/${name}.fastq`, {
        size,
        measure: reads && { reads, bases: 0, scoredBases: 0, errors: 0 },
      }),
    ],
  });
const withSheet = async (samples, text, rest = {}, found = {}) =>
  draftOf(inputsOf(samples, found, { sheet: await sheetOf(text), ...rest }));
const said = (draft, code) => reviewDraft(draft, null).problems.filter((own) => own.code === code);
const inFolder = (filters) => ({
  options: {},
  join: false,
  folder: {
    path: '/reads',
    resultsDir: null,
    filters: { path: [], barcode: [], alias: [], project: [], ...filters },
  },
});

describe('a row with no reads beside reads with no row', () => {
  const TYPO = 'barcode,sample\nbarcode01,Ann\nbarcode20,Bob\nbarcode03,Cy';
  const run = (size, reads = undefined) => [
    sized('barcode01', 1000, reads && 100),
    sized('barcode02', size, reads),
    sized('barcode03', 1000, reads && 100),
  ];

  test('names both, and gives both an outcome', async () => {
    const draft = await withSheet(run(1000), TYPO);
    expect(said(draft, 'sheet-mismatch')).toMatchObject([
      { message: expect.stringMatching(/Bob.*barcode20.*barcode02/) },
    ]);
    expect(unsentOf(draft)).toMatchObject([
      { name: 'barcode02', outcome: 'left-out', listed: false },
      { name: 'Bob', barcode: 'barcode20', outcome: 'no-reads', listed: true },
    ]);
    const byName = await withSheet([sized('CSF-1'), sized('CSF-2')], 'sample\nCSF-1\nCSF-22');
    expect(said(byName, 'sheet-mismatch')).toMatchObject([
      { message: expect.stringMatching(/"CSF-22".*"CSF-2"/) },
    ]);
  });

  test.each([
    [100, undefined, 1],
    [99, undefined, 0],
    [1, 10, 1],
    [5000, 9, 0],
  ])('needs a tenth of the median: %i bytes, %s reads', async (size, reads, count) => {
    expect(said(await withSheet(run(size, reads), TYPO), 'sheet-mismatch')).toHaveLength(count);
  });

  test('is no doubt where a filter or a person has decided', async () => {
    const samples = run(1000);
    const filtered = await withSheet(samples, TYPO, { rules: inFolder({ barcode: ['!BC02'] }) });
    const changes = [{ sample: refOf(samples[1]), name: 'Bob', excluded: false }];
    const mended = await withSheet(samples, TYPO, { edits: [{ type: 'samples', changes }] });
    expect([said(filtered, 'sheet-mismatch'), said(mended, 'sheet-mismatch'), unsentOf(mended)]).toEqual([
      [],
      [],
      [],
    ]);
  });

  test.each([
    ['barcode,sample\n1,\n2,', 1],
    ['barcode,alias,ward\n1,,North\n2, ,South', 1],
    ['barcode\n1\n2', 0],
  ])('names that are all blank: %j', async (text, count) => {
    expect(said(await withSheet(run(1000).slice(0, 2), text), 'sheet-mismatch')).toHaveLength(count);
  });
});

test('a barcode whose files are empty has one outcome, under the sheet’s name', async () => {
  const empty = {
    id: 'e',
    name: 'barcode02',
    barcode: 'barcode02',
    negativeControl: null,
    metadata: {},
    sheet: null,
  };
  const draft = await withSheet(
    [sized('barcode01')],
    'barcode,sample\n1,Ann\n2,Bob',
    {},
    { missing: [empty] },
  );
  expect(unsentOf(draft)).toMatchObject([{ name: 'Bob', outcome: 'no-reads' }]);
});

test.each([
  [['BC01'], ['barcode01']],
  [
    ['nb1', '12'],
    ['barcode01', 'barcode12'],
  ],
  [['BC0[1-2]'], ['barcode01', 'barcode02']],
  [['!RB02'], ['barcode01', 'barcode12']],
  [['barcode1*'], ['barcode12']],
])('the barcode filter %j is spelt as freely as a sheet', (barcode, chosen) => {
  const samples = ['barcode01', 'barcode02', 'barcode12'].map((name) => sized(name));
  const draft = draftOf(inputsOf(samples, {}, { rules: inFolder({ barcode }) }));
  expect(draft.samples.filter(({ exclusion }) => !exclusion).map(({ name }) => name)).toEqual(chosen);
});

test.each([
  ['Иванов 12', 1],
  ['李-7', 1],
  ['x'.repeat(101), 1],
  ['Müller & Søn (2)', 0],
  ['CON', 0],
])('a name that loses letters is marked: %s', (name, count) => {
  expect(said(draftOf(inputsOf([sampleOf(name)])), 'name-loses-letters')).toHaveLength(count);
});

test('a draft of format 1 keeps its edits when its files are found again, and its sheet gives way to a new one', async () => {
  const bare = [sized('barcode01'), sized('barcode02'), sized('barcode03')];
  const samples = [
    { ...bare[0], name: 'Both', files: [...bare[0].files, ...bare[2].files] },
    { ...bare[1], name: 'Water', negativeControl: true },
  ];
  const old = inputsOfEdited({
    ...inputsOf(samples).found,
    sheets: [{ path: '/old.csv', namesSamples: true, problems: [] }],
    chosen: {},
    join: false,
    shareControls: false,
    edits: ['Imported /old.csv'],
  });
  const again = { ...old, found: inputsOf(bare).found };
  for (const inputs of [old, again])
    expect(draftOf(inputs)).toMatchObject({ samples, shareControls: false, edits: ['Imported /old.csv'] });
  const sheet = await sheetOf('barcode,sample\n1,Both\n2,P-3');
  expect(
    draftOf({ ...again, edits: [...again.edits, { type: 'import-sheet', sheet }] }).samples[1],
  ).toMatchObject({
    name: 'P-3',
    negativeControl: null,
  });
});
