import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  markInHeaders,
  marksInName,
  runEnding,
  strayEnding,
} from '../../../../src/main/intake/find/run-folders';
import { writeBam } from '../../../support/bam';
import { writeMinknowRun, writeReads } from '../../../support/runs';
import { scratchDir } from '../../../support/scratch';
import { readOne } from '../reading';

const style = 'nanopore';
const RUN = '20250304_1015_MN40001_FAX12345_1234abcd';

test('a Nanopore run is known under its acquisition id and its protocol id', async () => {
  const { folder, files } = writeMinknowRun(scratchDir(), { finished: false });
  const [, protocol, acquisition] = /_(\w{8})_(\w{8})_\d+\.fastq/.exec(files[0]);
  expect((await readOne(folder)).run.marks).toEqual([acquisition, protocol]);
  expect(marksInName(files[0])).toEqual([acquisition, protocol]);
  const headers = [`read runid=${protocol}-0a0a-4b4b-8c8c-123456789abc`];
  expect(markInHeaders({ headers, bamHeader: null })).toBe(protocol);
});

test.each([
  ['UNKNOWN', '00000000', { id: null, marks: [], flowCell: null }],
  ['FAX12345', '00000000', { id: null, marks: [], flowCell: 'FAX12345' }],
  ['UNKNOWN', '1234abcd', { id: '1234abcd', marks: ['1234abcd'], flowCell: null }],
])('a placeholder is no identity: flow cell %s, protocol %s', async (cell, protocol, facts) => {
  const folder = join(scratchDir(), `19700101_0000_0_${cell}_${protocol}`);
  const tags = `\tRG:Z:00000000-0000-0000-0000-000000000000_sup\tPU:Z:${cell}`;
  writeReads(folder, `fastq_pass/barcode01/${cell}_pass_barcode01_${protocol}_00000000_0.fastq`, {
    style,
    tags,
  });
  expect((await readOne(folder)).run).toMatchObject(facts);
  expect(markInHeaders({ headers: [`read${tags}`], bamHeader: null })).toBeNull();
});

const bam = (program) => (folder, name) => {
  const path = join(folder, 'bam_pass', `${name}.bam`);
  return writeBam(path, { header: `@HD\tVN:1.6\n@PG\tID:basecaller\tPN:${program}\n` });
};
const fastq = (extension, tags) => (folder, name) =>
  writeReads(folder, `fastq_pass/${name}${extension}`, { style, tags });

test.each([
  ['Dorado’s BAM', bam('dorado'), 0, 'no-marker'],
  ['Dorado’s FASTQ', fastq('.fastq', '\tRG:Z:1234abcd_sup'), 0, 'no-marker'],
  ['MinKNOW’s first BAM', bam('minknow'), 0, 'waiting'],
  ['MinKNOW’s first plain FASTQ', fastq('.fastq', ' runid=1234abcd'), 0, 'waiting'],
  ['MinKNOW’s first compressed FASTQ', fastq('.fastq.gz', '\tRG:Z:1234abcd_sup'), 0, 'waiting'],
  ['a later batch', fastq('.fastq', '\tRG:Z:1234abcd_sup'), 1, 'waiting'],
])('only MinKNOW’s output waits for a summary: %s', async (_, write, batch, state) => {
  const folder = join(scratchDir(), RUN);
  const path = write(folder, `barcode01/FAX12345_pass_barcode01_1234abcd_5678ef01_${batch}`);
  expect(await runEnding(folder)).toMatchObject({ state, growsInBatches: state === 'waiting' });
  expect(await strayEnding([path])).toMatchObject({ state });
});
