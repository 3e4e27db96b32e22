/** The main job on real reads, from Debian's seqkit-examples, with seqkit's own counts as the oracle. */
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startLab } from '../support/lab';
import { writeFileIn } from '../support/runs';
import { scratchDir } from '../support/scratch';

const REAL = '/usr/share/doc/seqkit-examples/tests';

function copyInto(folder: string, names: Record<string, string>) {
  mkdirSync(folder, { recursive: true });
  return Object.entries(names).map(
    ([from, to]) => (copyFileSync(join(REAL, from), join(folder, to)), join(folder, to)),
  );
}

function countedBySeqkit(paths: string[]) {
  const rows = execFileSync('seqkit', ['stats', '-T', ...paths], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .slice(1);
  const sum = (column: number) => rows.reduce((total, row) => total + Number(row.split('\t')[column]), 0);
  return { reads: sum(3), bases: sum(4) };
}

async function expectAnalysed(lab, results: string, paths: string[], sample: string) {
  const job = await lab.expectOneJobWith(paths);
  const [subfolder] = readdirSync(results);
  expect(readdirSync(join(results, subfolder))).toContain('READLIFT_COMPLETE.json');
  expect((await lab.run('history', 'P-', '--json')).json().outcomes).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ sample, outcome: 'analysed', jobId: job.id, ...countedBySeqkit(paths) }),
      expect.objectContaining({ sample: 'P-9', outcome: 'no-reads' }),
    ]),
  );
}

test('a drop of real Illumina pairs ends in saved results, and an outcome for each row of its sheet', async () => {
  const lab = await startLab({ analyse: false });
  const paths = copyInto(lab.reads, { 'reads_1.fq.gz': 'tube_F.fq.gz', 'reads_2.fq.gz': 'tube_R.fq.gz' });
  const [results, sheet] = [
    scratchDir(),
    writeFileIn(scratchDir(), 'names.csv', 'sample,alias\ntube,P-1\nother,P-9\n'),
  ];
  expect(
    await lab.run('submit', lab.reads, '--sample-type', 'stool', '--sheet', sheet, '--download', results),
  ).toMatchObject({ code: 0 });
  await expectAnalysed(lab, results, paths, 'P-1');
});

test('so do real Nanopore reads that arrive in a watched folder', async () => {
  const lab = await startLab({ analyse: false });
  const [results, sheets] = [scratchDir(), scratchDir()];
  mkdirSync(lab.reads);
  writeFileIn(sheets, 'Night 4.csv', 'barcode,sample\n1,P-1\n9,P-9\n');
  const quick = ['--quiet-seconds', '0.2', '--batch-seconds', '1', '--rescan-seconds', '0.3', '--json'];
  const watch = lab.start(
    'watch',
    lab.reads,
    '--sample-type',
    'stool',
    '--sheets',
    sheets,
    '--download',
    results,
    ...quick,
  );
  await watch.untilStdout(/"watching"/);
  const paths = copyInto(join(lab.reads, 'Night 4', 'barcode01'), { 'pcs109_5k.fq.gz': 'reads.fastq.gz' });
  await watch.untilStdout(/"finished"/);
  await expectAnalysed(lab, results, paths, 'P-1');
});
