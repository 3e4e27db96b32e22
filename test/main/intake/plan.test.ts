import { expect, test } from 'vitest';
import { planDraft } from '../../../src/main/intake/plan/plan';
import { draftOf, fileOf, sampleOf } from '../../support/drafts';
import { practiceLab, SUBMITTER } from '../../support/practice';

const labs = [
  practiceLab({
    id: 'micro',
    name: 'Microbiology',
    metadata_keys: ['ward'],
    member_preferences: { is_default_for_submission: true },
  }),
  practiceLab({
    id: 'viro',
    name: 'Virology',
    metadata_keys: [],
    default_molecule_type: 'RNA',
    default_molecule_type_enforced: true,
  }),
];
const profile = {
  metadataSampleKey: 'sample',
  metadataControlKey: 'negative_control',
  storageRegion: null,
  cloudRegion: null,
};
const plan = (samples, fields = {}) =>
  planDraft(draftOf(samples, { chosen: { platform: 'NANOPORE', sampleType: 'STOOL' }, ...fields }), {
    account: { user: SUBMITTER, labs },
    profile,
    privacy: { hosts: [], recipeOf: () => null },
  });
const outline = ({ plans }) => plans.map(({ name, samples }) => [name, samples.map((sample) => sample.name)]);
const codes = ({ problems }) => problems.map(({ severity, code }) => `${severity} ${code}`);
const mates = (name, lane, numbers = [1, 2]) =>
  numbers.map((mate) =>
    fileOf(`/r/${name}_S1_L00${lane}_R${mate}_001.fastq.gz`, { mate, lane, unit: `${name}${lane}` }),
  );

const MIXED = [
  sampleOf('csf', { sampleType: 'CEREBROSPINAL_FLUID' }),
  sampleOf('stool'),
  sampleOf('swab', { lab: 'virology' }),
  sampleOf('blank', { negativeControl: true }),
  sampleOf('water', { negativeControl: true, lab: 'viro', moleculeType: 'DNA' }),
];

test('a mixed run is one analysis for each combination, and a control joins each of its lab', () => {
  const planned = plan(MIXED);
  expect(outline(planned)).toEqual([
    ['reads - Cerebrospinal fluid, DNA, Microbiology', ['csf', 'blank']],
    ['reads - Stool, DNA, Microbiology', ['stool', 'blank']],
    ['reads - Stool, RNA, Virology', ['swab', 'water']],
  ]);
  expect(planned.plans[2].request).toMatchObject({
    lab_id: 'viro',
    run_options: { molecule_type: 'RNA' },
    user_provided_metadata: [
      { sample: 'swab', negative_control: false },
      { sample: 'water', negative_control: true },
    ],
  });
});

test('controls can be kept to their own analysis', () => {
  expect(
    outline(plan([MIXED[0], MIXED[1], MIXED[3]], { shareControls: false })).map(([, names]) => names),
  ).toEqual([['csf'], ['stool', 'blank']]);
});

test.each([
  [{ lab: 'Virology', moleculeType: 'DNA' }, 'enforced-option'],
  [{ lab: 'Nowhere' }, 'unknown-lab'],
  [{ lab: 'Nowhere', negativeControl: true }, 'unknown-lab'],
])('a sample with %o is an error that names it', (fields, code) => {
  expect(plan([sampleOf('fine'), sampleOf('swab', fields)])).toMatchObject({
    plans: [],
    problems: [{ code, message: expect.stringMatching(/^swab: /) }],
  });
});

test('only enabled columns are sent, in the lab’s spelling, and the rest are named', () => {
  const planned = plan([sampleOf('P 1', { metadata: { Ward: '5', 'Patient name': 'secret' } })]);
  expect(planned.plans[0].request.user_provided_metadata).toEqual([
    { sample: 'P-1', negative_control: false, ward: '5' },
  ]);
  expect(planned.problems).toMatchObject([
    { code: 'columns-not-sent', message: expect.stringContaining('Patient name') },
  ]);
  expect(JSON.stringify({ ...planned.plans[0], inputs: null })).not.toContain('secret');
});

test('a lane without its R2 is an error that names the missing file, until its sample is excluded', () => {
  const broken = sampleOf('A', { files: [...mates('A', 1), ...mates('A', 3, [1])] });
  expect(plan([broken]).problems).toMatchObject([
    { code: 'missing-mate', message: expect.stringContaining('/r/A_S1_L003_R2_001.fastq.gz') },
  ]);
  expect(outline(plan([{ ...broken, exclusion: { code: 'excluded', reason: '' } }, sampleOf('B')]))).toEqual([
    ['reads', ['B']],
  ]);
});

test('an R1 alone is single-end, unless the run shows pairs', () => {
  const samples = [sampleOf('A', { files: mates('A', 1, [1]) })];
  expect(codes(plan(samples))).toEqual([]);
  expect(codes(plan(samples, { expectsMates: true }))).toEqual(['error missing-mate']);
});

test('the same content twice is an error; a platform that the reads contradict is a warning and drops their kit', () => {
  expect(
    codes(
      plan(
        ['A', 'B'].map((name) => sampleOf(name, { files: [fileOf(`/${name}.fq`, { fingerprint: 'same' })] })),
      ),
    ),
  ).toEqual(['error duplicate-content']);
  const planned = plan([sampleOf('A')], { detected: { platform: 'PACBIO', kit: 'HIFI' } });
  expect([codes(planned), planned.plans[0].request.run_options.kit]).toEqual([
    ['warning platform-mismatch'],
    undefined,
  ]);
});

test('with no sheet, barcodes with very few reads are flagged and still sent, even when they are the most', () => {
  const samples = [900_000, 500_000, 300, 200, 100].map((size, index) =>
    sampleOf(`bc${index}`, { barcode: `barcode0${index}`, files: [fileOf(`/${index}.fq`, { size })] }),
  );
  expect(codes(plan(samples))).toEqual(Array(3).fill('warning likely-stray'));
  expect(plan(samples).plans[0].samples).toHaveLength(5);
  expect(codes(plan(samples, { sheets: [{ path: '/s.csv', namesSamples: true, problems: [] }] }))).toEqual(
    [],
  );
});

test('only an unmistakable name makes a control, and a sheet or a person can overrule it', () => {
  const samples = [
    ...['NTC', 'neg-control2', 'Antc', 'negev'].map((name) => sampleOf(name)),
    sampleOf('NTC-b', { negativeControl: false }),
  ];
  expect(plan(samples).plans[0].samples.map(({ negativeControl }) => negativeControl)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
