import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunFolder, runEnding } from '../../../../src/main/intake/find/run-folders';
import { writeFileIn, writeMinknowRun, writeReads } from '../../../support/runs';
import { scratchDir } from '../../../support/scratch';
import { codesOf, leftOutOf, pathsOf, readAll, readOne, shapeOf } from '../reading';

const style = 'nanopore';
const barcodes = { barcode01: 'CSF_1', barcode02: 'Blank' };

test('a run gives its samples, kit and control, and leaves the rest out', async () => {
  const run = writeMinknowRun(scratchDir(), { barcodes, bam: true });
  const draft = await readOne(run.folder);
  expect(draft.samples).toMatchObject([
    { name: 'Blank', barcode: 'barcode02', negativeControl: true },
    { name: 'CSF_1', barcode: 'barcode01', files: [{ batch: 0 }, { batch: 1 }] },
  ]);
  expect(pathsOf(draft).sort()).toEqual(run.files.sort());
  expect(draft.detected).toEqual({ platform: 'NANOPORE', kit: 'MINION_R10_4_1' });
  expect(draft).toMatchObject({
    defaultName: 'Ward-7 2025-03-04',
    run: { id: run.id, flowCell: 'FAX12345' },
  });
  expect(leftOutOf(draft, run.folder)).toMatchObject({
    bam_pass: 'bam-twin',
    fastq_fail: 'failed',
    'fastq_pass/unclassified': 'unclassified',
    pod5: 'signal',
  });
  expect(codesOf(draft)).toEqual([]);
});

test.each([
  ['FLO-FLG114', 'SQK-LSK114', { kit: 'MINION_R10_4_1' }],
  ['FLO-FLG001', 'SQK-LSK109', { kit: 'FLONGLE_R9_4_1' }],
  ['FLO-PRO002', 'SQK-RNA002', { kit: 'PROMETHION_R9_4_1', moleculeType: 'RNA' }],
  ['FLO-NEW999', 'SQK-PCS114', {}],
])('%s with %s', async (productCode, kit, detected) => {
  const draft = await readOne(writeMinknowRun(scratchDir(), { barcodes: {}, productCode, kit }).folder);
  expect(draft.detected).toEqual({ platform: 'NANOPORE', ...detected });
  expect(shapeOf(draft)).toEqual(['Ward-7: --']);
});

test('ids hold from the first batch to the end, and after a move', async () => {
  const dir = scratchDir();
  const run = writeMinknowRun(dir, { barcodes, batches: 1, finished: false });
  const idsOf = ({ run, samples }) => [run.id, ...samples.map(({ id }) => id)];
  const early = await readOne(run.folder);
  expect(codesOf(early)).toEqual(['unfinished-run']);
  run.writeBatch(1);
  run.finish();
  renameSync(run.folder, join(dir, 'archived'));
  expect(idsOf(await readOne(join(dir, 'archived')))).toEqual(idsOf(early));
});

test('a part of a run is sent alone, with the facts and sheet above it', async () => {
  const run = writeMinknowRun(scratchDir(), { barcodes });
  const draft = await readOne(join(run.folder, 'fastq_pass', 'Blank'));
  expect(draft).toMatchObject({ run: { id: run.id }, samples: [{ negativeControl: true }], leftOut: [] });
  expect(codesOf(draft)).toEqual([]);
  expect(pathsOf(await readOne(run.files[0]))).toEqual([run.files[0]]);
  expect(await readOne(join(run.folder, 'fastq_fail', 'Blank'))).toMatchObject({
    samples: [],
    leftOut: [{ code: 'failed' }],
  });
});

test('pooled runs are separate drafts, each with its own sheet and ending', async () => {
  const dir = scratchDir();
  const first = writeMinknowRun(dir, { pooled: true, barcodes });
  const second = writeMinknowRun(dir, { pooled: true, flowCell: 'FAY00002', finished: false });
  const drafts = await readAll(dir);
  const of = ({ id }) => drafts.find(({ run }) => run.id === id);
  expect([shapeOf(of(first)), codesOf(of(first))]).toEqual([['Blank: --', 'CSF_1: --'], []]);
  expect([shapeOf(of(second)), codesOf(of(second))]).toEqual([
    ['barcode01: --', 'barcode02: --'],
    ['unfinished-run'],
  ]);
  expect((await runEnding(dir)).state).toBe('waiting');
  second.finish();
  expect((await runEnding(dir)).state).toBe('finished');
});

test('later basecalling stays out beside fastq_pass, and comes back apart', async () => {
  const { folder } = writeMinknowRun(scratchDir());
  const later = join(folder, 'basecalling');
  writeReads(later, `pass/barcode01/fastq_runid_${'ab'.repeat(20)}_0_0.fastq`, { style });
  expect(codesOf(await readOne(folder))).toEqual(['other-basecalling']);
  expect(shapeOf(await readOne(later))).toEqual(['barcode01: -']);
  const restored = await readOne(folder, { putBack: [later, join(folder, 'fastq_fail')] });
  expect(shapeOf(restored)).toEqual(['barcode01: -', 'barcode01: ----', 'barcode02: ----']);
});

test('older MinKNOW, Guppy and Dorado names', async () => {
  const dir = scratchDir();
  const run40 = 'c0ffee12'.repeat(5);
  const tags = '\tRG:Z:c0ffee12_dna_r10.4.1_e8.2_400bps_sup@v5.0.0\tPU:Z:PAQ00001';
  for (const name of [
    ...[0, 1].flatMap((n) => [
      `a/FAK00001_${run40}_${n}.fastq`,
      `b/PAG00001_pass_barcode07_c0ffee12_${n}.fastq`,
      `c/PAO00001_pass__12345678_c0ffee12_${n}.fastq.gz`,
      `d/barcode10/fastq_runid_${run40}_${n}_0.fastq`,
    ]),
    `d/barcode09/fastq_runid_${run40}_0_0.fastq`,
    'e/SQK-NBD114-24_barcode11.fastq',
    `e/${run40}_Liver_3.fastq`,
    'e/unclassified.fastq',
  ])
    writeReads(dir, name, { style });
  expect(shapeOf(await readOne(dir))).toEqual([
    'barcode07: --',
    'barcode09: -',
    'barcode10: --',
    'barcode11: -',
    'FAK00001: --',
    'Liver_3: -',
    'PAO00001: --',
  ]);
  const calls = writeReads(scratchDir(), 'calls_2025-03-04_T10-15-00.fastq', { style, tags });
  expect((await readOne(calls)).detected).toEqual({ platform: 'NANOPORE', kit: 'PROMETHION_R10_4_1' });
});

test('a run ends only with a whole marker and the files that it counts', async () => {
  const { folder, writeBatch, finish } = writeMinknowRun(scratchDir(), { batches: 0, finished: false });
  expect(isRunFolder(folder, [])).toBe(true);
  expect(await runEnding(folder)).toMatchObject({ state: 'waiting', hasMarker: false, growsInBatches: true });
  const [file] = [0, 1].flatMap(writeBatch);
  const marker = finish();
  const text = readFileSync(marker, 'utf8');
  const done = { state: 'finished', markers: [marker] };
  expect(await runEnding(folder)).toMatchObject(done);

  for (const end of [0, 100, text.indexOf('fastq_files'), text.indexOf('final_dest=') + 12]) {
    writeFileSync(marker, text.slice(0, end));
    expect(await runEnding(folder)).toMatchObject({ state: 'waiting', hasMarker: false });
  }
  writeFileSync(marker, text.replace('fallback=0', 'fallback=2'));
  expect(await runEnding(folder)).toMatchObject({
    state: 'waiting',
    reason: expect.stringContaining('fallback'),
  });
  writeFileSync(marker, text);
  renameSync(file, `${file}.part`);
  expect(await runEnding(folder)).toMatchObject({
    hasMarker: true,
    reason: expect.stringContaining('9 of the 10'),
  });
  rmSync(join(folder, 'fastq_fail'), { recursive: true });
  expect((await runEnding(folder)).state).toBe('waiting');
  renameSync(`${file}.part`, file);
  expect(await runEnding(folder)).toMatchObject(done);
});

test('Guppy writes no marker, and signal alone must be basecalled first', async () => {
  const dir = scratchDir();
  mkdirSync(join(dir, 'guppy/pass'), { recursive: true });
  writeFileIn(dir, 'guppy/sequencing_summary.txt');
  expect(await runEnding(join(dir, 'guppy'))).toEqual({ state: 'no-marker', growsInBatches: false });
  writeFileIn(dir, 'raw/pod5/a.pod5');
  expect((await readOne(join(dir, 'raw'))).problems).toMatchObject([
    { severity: 'error', message: expect.stringContaining('Dorado') },
  ]);
});
