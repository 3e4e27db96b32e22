import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath, lacks } from '../support/built';
import { startProcess } from '../support/cli';
import { FLAGS, startLab } from '../support/lab';
import { startMinio } from '../support/peers/minio';
import { MIB, sha256Of, writeFastq } from '../support/reads';
import { s3Storage } from '../support/s3-storage';

const REAL_READS = '/usr/share/doc/seqkit-examples/tests';

const minioTest = test.skipIf(lacks('minio'));

async function labOnMinio() {
  const minio = await startMinio();
  onTestFinished(() => minio.close());
  return startLab({ storage: s3Storage(minio), analyse: false });
}

minioTest('real Illumina and Nanopore reads arrive in MinIO with the same SHA-256', async () => {
  const lab = await labOnMinio();
  mkdirSync(lab.reads);
  const names = ['Illimina1.8.fq.gz', 'pcs109_5k.fq.gz'];
  for (const name of names) copyFileSync(join(REAL_READS, name), join(lab.reads, name));
  for (const [name, platform] of [
    [names[0], 'illumina_single_end'],
    [names[1], 'nanopore'],
  ]) {
    expect(
      await lab.run('submit', join(lab.reads, name), '--platform', platform, '--sample-type', 'stool'),
    ).toMatchObject({ code: 0 });
  }
  const arrived = (await lab.service.jobs()).flatMap(({ inputs }) => inputs.map(({ sha256 }) => sha256));
  expect(arrived).toEqual(await Promise.all(names.map((name) => sha256Of(join(REAL_READS, name)))));
});

minioTest(
  'a 1 GiB file arrives in MinIO with the same SHA-256, in under 300 MiB of memory',
  { timeout: 600_000 },
  async () => {
    const lab = await labOnMinio();
    const path = writeFastq(join(lab.reads, 'large.fastq'), { bytes: 1024 * MIB });
    const peakFile = join(lab.reads, 'peak');
    const noteUsage = new URL('../support/note-usage.js', import.meta.url).href;
    const args = ['--import', noteUsage, cliPath(), 'submit', path, ...FLAGS];
    const env = { ...lab.env, USAGE_FILE: peakFile };
    expect(await startProcess(process.execPath, args, { env }).done).toMatchObject({ code: 0 });
    await lab.expectOneJobWith([path]);
    const { peakMib } = JSON.parse(readFileSync(peakFile, 'utf8'));
    console.info(`Peak memory: ${peakMib.toFixed(0)} MiB`);
    expect(peakMib).toBeLessThan(300);
  },
);
