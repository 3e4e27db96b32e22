import { describe, expect, test } from 'vitest';
import { applySheet, sharedAmong } from '../../../../src/main/intake/sheets/apply-sheet';
import { sheetTemplate } from '../../../../src/main/intake/sheets/template';
import type { Draft } from '../../../../src/shared/draft';
import type { DraftSample } from '../../../../src/shared/draft-sample';
import { draftOf, fileOf, sampleOf } from '../../../support/drafts';
import { sheetOf } from './saving';

const barcoded = (...barcodes: string[]) => barcodes.map((barcode) => sampleOf(barcode, { barcode }));
const named = (...names: string[]) => names.map((name) => sampleOf(name));
const runOf = (samples: DraftSample[], flowCell: string | null = 'F1', position: string | null = 'X1') =>
  draftOf(samples, {
    run: { id: null, name: 'run', folder: '/reads', instrument: 'GridION', flowCell, position, date: null },
  });
const apply = async (draft: Draft, text: string, path = '/sheets/s.csv') =>
  applySheet(draft, { ...(await sheetOf(text)), path });
const applySheetToAll = (drafts: Draft[], sheet) =>
  drafts.map((draft) => applySheet(draft, sharedAmong(drafts, sheet)));
const names = ({ samples }: Draft) => samples.map(({ name }) => name);
const exclusions = ({ samples }: Draft) => samples.map(({ exclusion }) => exclusion?.code ?? null);
const problems = ({ sheets }: Draft) =>
  sheets.flatMap((sheet) => sheet.problems).map(({ severity, code }) => `${severity} ${code}`);

describe('matching', () => {
  test('a sample takes its row, an empty cell changes nothing, and the draft given is untouched', async () => {
    const before = draftOf([
      sampleOf('barcode01', { barcode: 'barcode01', lab: 'Old', metadata: { ward: '1', bed: '2' } }),
    ]);
    const copy = structuredClone(before);
    const after = await apply(
      before,
      'barcode,sample,type,sample_type,molecule_type,lab,WARD,bed\nNB01,A,negative_control,stool,rna,,7,',
    );
    expect(after.samples).toEqual([
      {
        ...copy.samples[0],
        name: 'A',
        knownAs: ['barcode01', 'A'],
        negativeControl: true,
        sampleType: 'STOOL',
        moleculeType: 'RNA',
        metadata: { ward: '7', bed: '2' },
      },
    ]);
    expect(after.sheets).toEqual([
      { path: '/sheets/s.csv', namesSamples: true, listed: ['barcode01'], problems: [] },
    ]);
    expect(before).toEqual(copy);
  });

  test.each([
    ['bc2023', 'barcode,alias\nbc2023--bc2023,A'],
    ['IonXpress_033', 'barcode,alias\nionxpress 33,A'],
    ['IonXpress_033', 'barcode,alias\n33,A'],
    ['barcode07', 'sample,alias\nRB07,A'],
    ['barcode02_internal01', 'internal_barcode,external_barcode,alias\ninternal01,external02,A'],
  ])('%s is found by %j', async (barcode, text) => {
    expect(names(await apply(draftOf(barcoded(barcode)), text))).toEqual(['A']);
  });

  test('an exact name comes before a normalised one', async () => {
    const draft = await apply(
      draftOf(named('a-1', 'a_1', 'Ko\u0308ln-5')),
      'sample,alias\na_1,X\nA.1,Y\nköln 5,Z',
    );
    expect([names(draft), problems(draft)]).toEqual([['Y', 'X', 'Z'], []]);
  });

  test.each([
    [named('a-1', 'a_1'), 'sample,alias\nA 1,X'],
    [[sampleOf('S1'), sampleOf('S1', { id: 'other' })], 'sample,alias\nS1,X'],
  ])('a name that fits two samples is an error', async (samples, text) => {
    const draft = await apply(draftOf(samples), text);
    expect([draft.samples, problems(draft)]).toEqual([samples, ['error sheet-ambiguous-sample']]);
  });

  test('two rows for one sample are an error', async () => {
    expect(problems(await apply(draftOf(named('a-1')), 'sample\na_1\na.1'))).toEqual([
      'error sheet-ambiguous-sample',
    ]);
  });

  test('a folder named by its alias learns its barcode', async () => {
    const draft = await apply(runOf(named('CSF_1')), 'flow_cell_id,barcode,alias\nF1,barcode04,CSF_1');
    expect(names(await apply(draft, 'barcode,sample\n4,Renamed', '/b.csv'))).toEqual(['Renamed']);
  });

  test('a sheet moves a name that the run’s own gave to the right barcode', async () => {
    const wrong = await apply(draftOf(barcoded('barcode01', 'barcode02')), 'barcode,alias\n1,A\n2,B');
    const right = await apply(wrong, 'barcode,alias\n1,B\n2,A');
    const draft = await apply(right, 'sample,lab\nA,La\nB,Lb', '/b.csv');
    expect(draft.samples.map(({ name, lab }) => [name, lab])).toEqual([
      ['B', 'Lb'],
      ['A', 'La'],
    ]);
    expect(problems(draft)).toEqual([]);
  });

  test("an Illumina sheet gives its own spelling, whatever Local Run Manager's suffix", async () => {
    const draft = await apply(
      runOf(named('csf-1', 'b')),
      '[Data]\nSample_ID,Sample_Name\nx-3003,CSF_1\nb-3003,',
    );
    expect([names(draft), problems(draft)]).toEqual([['CSF_1', 'b-3003'], []]);
  });

  test("the files' numbers tell apart ids that share a name in the run's own sheet", async () => {
    const samples = ['2', '1'].map((id) =>
      sampleOf('P', { id, files: [fileOf(`/reads/P_S${id}_L001_R1_001.fastq.gz`)] }),
    );
    const text = '[Data]\nSample_ID,Sample_Name\nfirst,P\nsecond,P';
    expect(names(await apply(runOf(samples), text, '/reads/SampleSheet.csv'))).toEqual(['second', 'first']);
    expect(problems(await apply(runOf(samples), text))).toContain('error sheet-ambiguous-sample');
  });
});

describe('what does not match', () => {
  test('a row with no reads is a warning and makes no sample', async () => {
    const draft = await apply(
      draftOf(barcoded('barcode01')),
      'barcode,alias,type\n1,A\n2,B\n3,Water,negative_control',
    );
    expect(names(draft)).toEqual(['A']);
    expect(problems(draft)).toEqual(['warning row-without-reads', 'warning control-without-reads']);
    expect(draft.sheets[0]?.problems[1]?.message).toContain(
      's.csv, row 4: the negative control "Water" (barcode03) has no reads',
    );
  });

  test('an unnamed barcode is left out until a later sheet names it', async () => {
    const samples = barcoded('barcode01', 'barcode02', 'barcode03');
    const draft = await apply(draftOf(samples), 'barcode\n1');
    expect(exclusions(draft)).toEqual([null, 'not-in-sheet', 'not-in-sheet']);
    expect(exclusions(await apply(draft, 'barcode\n1\n2', '/b.csv'))).toEqual([null, null, 'not-in-sheet']);
  });

  test("a person's exclusion stands", async () => {
    const samples = barcoded('barcode01', 'barcode02').map((sample) => ({
      ...sample,
      exclusion: { code: 'excluded', reason: '' },
    }));
    expect(exclusions(await apply(draftOf(samples), 'barcode\n1'))).toEqual(['excluded', 'excluded']);
  });

  test('an unnamed sample with no barcode is kept, with a warning', async () => {
    const draft = await apply(draftOf(named('A', 'B')), 'sample\nA');
    expect([exclusions(draft), problems(draft)]).toEqual([[null, null], ['warning sample-not-in-sheet']]);
  });

  test("matching nothing is an error, but the run's own Illumina sheet only warns", async () => {
    const [run, text] = [runOf(named('A')), '[Data]\nSample_ID\nZ'];
    expect(problems(await apply(run, text))).toEqual(['error sheet-matches-nothing']);
    expect(problems(await apply(run, text, '/reads/SampleSheet.csv'))).toEqual([
      'warning sheet-matches-nothing',
    ]);
    expect(problems(await apply(run, 'sample\nZ', '/reads/table.csv'))).toEqual([
      'error sheet-matches-nothing',
    ]);
  });

  test('a MinKNOW sheet with no barcodes leaves nothing out, and describes a lone sample', async () => {
    const text = 'flow_cell_id,sample_id,kit,lab\nF1,library,SQK-LSK114,';
    const draft = await apply(runOf(barcoded('barcode01', 'barcode02')), text);
    expect(exclusions(draft)).toEqual([null, null]);
    expect(draft.sheets).toMatchObject([{ namesSamples: false, problems: [] }]);
    expect((await apply(runOf(named('library')), `${text}Virology`)).samples).toMatchObject([
      { lab: 'Virology' },
    ]);
  });
});

describe('several flow cells', () => {
  const BY_CELL = 'flow_cell_id,barcode,alias\nF1,barcode01,A\nF2,barcode01,B';
  const samples = barcoded('barcode01');

  test.each([
    [runOf(samples, 'f2'), BY_CELL, 'B', []],
    [runOf(samples, 'F9', 'X2'), 'position_id,barcode,alias\nX1,1,A\nX2,1,B', 'B', []],
    [draftOf(samples), 'flow_cell_id,barcode,alias\nF1,1,A', 'A', []],
    [runOf(samples, 'F9'), BY_CELL, 'barcode01', ['error sheet-other-flow-cell']],
    [draftOf(samples), BY_CELL, 'barcode01', ['error sheet-several-flow-cells']],
  ])('a run uses only its own rows (%#)', async (run, text, name, expected) => {
    const draft = await apply(run, text);
    expect([names(draft), problems(draft)]).toEqual([[name], expected]);
  });

  test('one sheet serves several runs when it names their flow cells, and not otherwise', async () => {
    const runs = [runOf(samples, 'F1'), runOf(samples, 'F2')];
    expect(applySheetToAll(runs, await sheetOf(BY_CELL)).map(names)).toEqual([['A'], ['B']]);
    for (const text of ['barcode,alias\n1,A', 'sample,alias\nbarcode01,A']) {
      const drafts = applySheetToAll(runs, await sheetOf(text));
      expect(drafts.flatMap(names)).toEqual(['barcode01', 'barcode01']);
      expect(drafts.map(problems)).toEqual([['error sheet-several-runs'], ['error sheet-several-runs']]);
    }
  });

  test.each([
    ['sample,alias\n1,Smith', ['error sheet-several-runs']],
    ['sample,ward\n1,North', ['error sheet-several-runs']],
    ['sample,sample_type\n1,stool', []],
    ['sample,alias,negative_control\n1,Water,yes', []],
  ])(
    'a name that two runs have is refused when its row tells of one specimen: %j',
    async (text, expected) => {
      const runs = [runOf(named('1'), 'F1'), runOf(named('1'), 'F2')];
      expect(applySheetToAll(runs, await sheetOf(text)).map(problems)).toEqual([expected, expected]);
    },
  );

  test('a row warns only if no run has its reads', async () => {
    const runs = [runOf(named('A')), runOf(named('B'))];
    expect(applySheetToAll(runs, await sheetOf('sample\nA\nB')).flatMap(problems)).toEqual([]);
    expect(applySheetToAll(runs, await sheetOf('sample\nA\nB\nC')).map(problems)).toEqual([
      ['warning row-without-reads'],
      ['warning row-without-reads'],
    ]);
  });
});

test('the template reads back as it is', async () => {
  const draft = draftOf([
    sampleOf('=1+1', {
      barcode: 'barcode01',
      sampleType: 'URINE_CATHETER',
      moleculeType: 'TNA',
      lab: '@lab',
      metadata: { ward: '-2; +3, "x"', urgent: true },
    }),
    sampleOf('Köln', { negativeControl: true }),
    sampleOf('half 1', { barcode: 'barcode02', negativeControl: false }),
    sampleOf('half 2', { barcode: 'barcode02' }),
    sampleOf('barcode09', { barcode: 'barcode09', exclusion: { code: 'not-in-sheet', reason: '' } }),
  ]);
  const template = sheetTemplate(draft, draft, ['Ward', 'Bed', 'lab']);
  expect(template.split('\r\n')[0]).toBe(
    '\uFEFFsample,barcode,negative_control,sample_type,molecule_type,lab,positive_control,Ward,Bed,urgent',
  );
  const after = await apply(draft, template);
  expect([after.samples, problems(after)]).toEqual([draft.samples, []]);
});
