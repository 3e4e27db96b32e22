/** Folders that were copied by hand, renamed, or whose read headers say nothing. */
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewDraft } from '../../../src/main/intake/plan/review';
import { isRunFolder, runEnding } from '../../../src/main/intake/find/run-folders';
import { discover } from '../../../src/main/watch/scan/discover';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { codesOf, leftOutOf, readAll, readOne, shapeOf } from './reading';

function folderOf(names, header = 'read1') {
  const dir = scratchDir();
  for (const [index, name] of names.entries()) {
    const bases = 'ACGT'.repeat(index + 1);
    writeFileIn(dir, name, name.match(/\.f(ast)?q$/) ? `@${header}\n${bases}\n+\n${bases}\n` : '');
  }
  return dir;
}

const batch = (label, number = 0) => `FAX1_pass_${label}_abcdef12_12345678_${number}.fastq`;
const SUMMARY = 'final_summary_FAX1_abcdef12_12345678.txt';
const counting = (files) => `fastq_files_in_final_dest=${files}\nfastq_files_in_fallback=0\n`;

test('a chosen long-read platform keeps _1 and _2 apart, and joins batches', async () => {
  const dir = folderOf(['p_1.fq', 'p_2.fq', 's_1_0.fq', 's_1_1.fq']);
  expect(shapeOf(await readOne(dir, { platform: 'NANOPORE' }))).toEqual(['p_1: -', 'p_2: -', 's_1: --']);
});

test.each([
  [['p_1.fq', 'p_2.fq'], [{ severity: 'error', code: 'false-pair' }]],
  [['p_R1.fq', 'p_R2.fq'], []],
])('%s as a pair on a long-read platform', async (names, expected) => {
  const draft = await readOne(folderOf(names));
  const { problems } = reviewDraft({ ...draft, chosen: { platform: 'NANOPORE' } }, null);
  expect(problems).toMatchObject(expected);
});

test('pairs are neither batches of a barcode folder nor part of a Nanopore draft', async () => {
  const pairs = ['a_R1.fq', 'a_R2.fq', 'b_R1.fq', 'b_R2.fq'].map((name) => `barcode01/${name}`);
  const drafts = await readAll(folderOf([...pairs, batch('barcode02')]));
  expect(drafts.map(shapeOf)).toEqual([['barcode02: -'], ['a: 12', 'b: 12']]);
});

test('MinKNOW names with other ids are still grouped and sifted', async () => {
  const kept = ['FAX1_pass_barcode01_x_0.fq', 'FAX1_pass_barcode01_x_1.fq', 'FAX1_pass_barcode02_x_1.fq'];
  const draft = await readOne(
    folderOf([...kept, 'FAX1_fail_barcode01_x_0.fq', 'FAX1_pass_unclassified_x_0.fq']),
  );
  expect(shapeOf(draft)).toEqual(['barcode01: --', 'barcode02: -']);
  expect(Object.values(leftOutOf(draft))).toEqual(['failed', 'unclassified']);
});

test('an alias’s folder names its sample, whatever its files are called', async () => {
  const dir = folderOf(['CSF1/x.fq', 'CSF1/y.fq', 'CSF2/x.fq'].map((name) => `fastq_pass/${name}`));
  expect(shapeOf(await readOne(dir))).toEqual(['CSF1: --', 'CSF2: -']);
});

test('an unnamed library takes its experiment’s name, from first batch to end', async () => {
  const inside = 'Ward 7/no_sample/20250101_1200_MN1_FAX1_abcdef12';
  const run = join(folderOf([`${inside}/fastq_pass/barcode01/${batch('barcode01')}`]), inside);
  expect((await readOne(run)).defaultName).toBe('Ward 7 2025-01-01');
  writeFileIn(run, SUMMARY, `sample_id=no_sample\nprotocol_group_id=Other\n${counting(1)}`);
  expect((await readOne(run)).defaultName).toBe('Ward 7 2025-01-01');
});

test.each(['', 'barcode01/'])(
  'batches copied to "%s" wait for the marker and what it counts',
  async (sub) => {
    const dir = folderOf([sub + batch('barcode01')]);
    expect(isRunFolder(dir, readdirSync(dir))).toBe(true);
    expect(await runEnding(dir)).toMatchObject({ state: 'waiting', hasMarker: false });
    writeFileIn(dir, SUMMARY, counting(3));
    writeFileIn(dir, sub + batch('barcode01', 2), '@r\nA\n+\nI\n');
    expect(await runEnding(dir)).toMatchObject({ state: 'waiting', hasMarker: true });
    writeFileIn(dir, sub + batch('barcode01', 1), '@r\nC\n+\nI\n');
    expect(await runEnding(dir)).toMatchObject({ state: 'finished' });
    expect(shapeOf(await readOne(dir))).toEqual(['barcode01: ---']);
  },
);

test('batches copied to folders named by alias are one run, which waits for the marker', async () => {
  const dir = folderOf(['P1', 'P2'].map((alias) => `copy/${alias}/${batch(alias)}`));
  const copy = join(dir, 'copy');
  const found = async () => (await discover(dir, new Map(), () => false)).locations;
  expect(await found()).toEqual([{ path: copy, kind: 'instrument', key: null }]);
  expect(await runEnding(copy)).toMatchObject({ state: 'waiting', hasMarker: false });
  const summary = writeFileIn(copy, SUMMARY, counting(2));
  expect(await runEnding(copy)).toMatchObject({ state: 'finished' });
  expect(shapeOf(await readOne(copy))).toEqual(['P1: -', 'P2: -']);

  rmSync(summary);
  writeFileIn(copy, 'Other/reads.fastq');
  expect(await found()).toEqual([{ path: copy, kind: 'plain', key: null }]);
});

test('a collection with a batch in it is no run, and a basecaller’s barcodes need no marker', async () => {
  expect(isRunFolder('/inbox', [batch('barcode01'), 'Monday'])).toBe(false);
  expect(await runEnding(folderOf(['barcode01/calls.fq']))).toMatchObject({ state: 'no-marker' });
});

test('a summary with other ids and few keys ends the run once it has settled', async () => {
  const dir = folderOf([`fastq_pass/barcode01/${batch('barcode01')}`]);
  const summary = writeFileIn(dir, 'final_summary_FAX1_x.txt', 'flow_cell_id=FAX1\n');
  expect(await runEnding(dir)).toMatchObject({ state: 'waiting' });
  utimesSync(summary, 1e9, 1e9);
  expect(await runEnding(dir)).toMatchObject({ state: 'finished' });
});

test('an Illumina run keeps its pairs, and an empty sheet only warns', async () => {
  const draft = await readOne(folderOf(['RunInfo.xml', 'SampleSheet.csv', 'a_R1.fq', 'a_R2.fq']));
  expect(draft.detected.platform).toBe('ILLUMINA');
  expect(draft.sheets[0].problems).toMatchObject([{ severity: 'warning', code: 'sheet-not-used' }]);
});

test('a run’s unreadable sheet is an error until another is given', async () => {
  const dir = folderOf(['RunInfo.xml', 'a_R1.fq', 'a_R2.fq']);
  writeFileIn(dir, 'SampleSheet.csv', 'nothing,useful\n');
  expect(codesOf(await readOne(dir))).toContain('not-a-sheet');
  const sheet = writeFileIn(scratchDir(), 'own.csv', 'sample\na\n');
  expect(codesOf(await readOne(dir, { sheet }))).toEqual(['unfinished-run', 'sheet-not-used']);
});

test('only the newest alignment is read, even without run files', async () => {
  const dir = folderOf([1, 2].map((n) => `Alignment_${n}/20250101_120000/Fastq/a_S1_L001_R1_001.fastq`));
  expect(leftOutOf(await readOne(dir))).toEqual({ Alignment_1: 'older-analysis' });
});

test('reads in another packing are not left out without a word', async () => {
  const draft = await readOne(folderOf(['a.fq', 'b.fastq.bz2', 'c.sra', 'notes.zip']));
  expect(codesOf(draft)).toEqual(['unsupported-format', 'unsupported-format']);
});

test('the SRA’s filtered mates are not MinKNOW’s batches', async () => {
  const draft = await readOne(folderOf(['SRR1234567_pass_1.fastq', 'SRR1234567_pass_2.fastq']));
  expect(shapeOf(draft)).toEqual(['SRR1234567_pass: 12']);
});
