import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { startLab, submitIn } from '../support/lab';
import { fastqText } from '../support/reads';
import { writeReads } from '../support/runs';
import { deepFolder, respelt } from './long-path';
import { lock } from './locks';

/** A finished analysis of a file with a device's name, which a Linux instrument can put on a share. */
async function analysis() {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const path = writeReads(lab.reads, 'aux.fastq');
  const { engine, done } = await submitIn(lab, [path], {
    options: { platform: 'NANOPORE', sampleType: 'STOOL' },
  });
  const { jobId } = await done;
  await lab.expectOneJobWith([path]);
  const [owner, dir] = [await engine.auth.requireOwner(), deepFolder('r\u00e9sultats')];
  async function download(outputs: Record<string, string>) {
    const list = Object.entries(outputs).map(([filename, body]) => ({ filename, body }));
    await lab.service.setJobOutputs(jobId, list);
    return engine.jobs.download(owner, jobId, { dir });
  }
  return { engine, dir, download };
}

test('results with reserved names, or that differ only in case, each get a file of their own', async () => {
  const { download } = await analysis();
  const names = ['nul.txt', 'CON/prn', 'a:b?.tsv', 'dot.', 'dot', 'Report.tsv', 'report.TSV'];
  const { saved, failed } = await download(Object.fromEntries(names.map((name) => [name, `of ${name}`])));
  expect(failed).toEqual([]);
  expect(saved.map(({ path }) => readFileSync(path, 'utf8'))).toEqual(names.map((name) => `of ${name}`));
  for (const { path } of saved) expect(readdirSync(dirname(path))).toContain(basename(path));
});

test('results that are reads are not taken for a run, however their folder is spelt', async () => {
  const { engine, dir, download } = await analysis();
  await download({ 'kept/classified.fastq': fastqText({ reads: 5 }).toString() });
  writeReads(join(dir, 'new'), 'a.fastq');
  const runs = await engine.folders.preview(respelt(dir));
  expect(runs.filter(({ files }) => files > 0)).toMatchObject([{ name: 'new' }]);
});

/** Elsewhere an open file can be replaced. */
test.runIf(process.platform === 'win32')(
  'a result that is held open is left whole and named, and is replaced once it is let go',
  async () => {
    const { download } = await analysis();
    const [{ path }] = (await download({ 'report.tsv': 'first' })).saved;
    const viewer = (file = openSync(path, 'r')) => Promise.resolve(() => closeSync(file));

    for (const hold of [viewer, () => lock([path])]) {
      const release = await hold();
      const { saved, failed } = await download({ 'report.tsv': 'corrected', 'other.tsv': 'free' });
      await release();
      expect(saved).toMatchObject([{ filename: 'other.tsv' }]);
      expect(failed).toMatchObject([
        { message: expect.stringMatching(/"report.tsv".* another program has/) },
      ]);
      expect(readFileSync(path, 'utf8')).toBe('first');
    }

    await lock([path], { brief: true });
    expect((await download({ 'report.tsv': 'corrected' })).failed).toEqual([]);
    expect(readFileSync(path, 'utf8')).toBe('corrected');
    expect(readdirSync(dirname(path)).sort()).toEqual(['other.tsv', 'report.tsv']);
  },
);
