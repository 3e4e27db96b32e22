import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Examination } from '../../src/main/intake/drafts/examination';
import { runEnding } from '../../src/main/intake/find/run-folders';
import { readSheet } from '../../src/main/intake/sheets/read-sheet';
import { createChecker } from '../../src/main/reads/checker';
import { mayBeLock, outlastLock } from '../../src/main/support/locked-files';
import { usingSource } from '../../src/main/transfer/source-failure';
import { codesOf, pathsOf, readOne } from '../main/intake/reading';
import { startWatching } from '../main/watch/rig';
import { workerPath } from '../support/built';
import { writeFileIn, writeIlluminaRun, writePacbioRun, writeReads } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { CAN_LOCK, lock } from './locks';

const errorOf = (code: string) => Object.assign(new Error(code), { code });

function testChecker() {
  const checker = createChecker(workerPath());
  onTestFinished(() => checker.close());
  return checker;
}

test.each([
  ['EBUSY', ['win32', 'darwin', 'linux']],
  ['EAGAIN', ['win32', 'darwin', 'linux']],
  ['EPERM', ['win32']],
  ['EACCES', ['win32']],
  ['ENOENT', []],
])('%s may be a lock on %j', (code, expected) => {
  for (const error of [errorOf(code), new Error('wrapped', { cause: errorOf(code) })])
    expect((['win32', 'darwin', 'linux'] as const).filter((os) => mayBeLock(error, os))).toEqual(expected);
});

test.runIf(process.platform !== 'win32')('a refused permission is not tried again', async () => {
  let tries = 0;
  await expect(outlastLock(() => (tries++, Promise.reject(errorOf('EACCES'))))).rejects.toThrow('EACCES');
  expect(tries).toBe(1);
});

test('a cancel ends the wait for a lock', async () => {
  const stop = new AbortController();
  const work = () => (stop.abort(new Error('cancelled')), Promise.reject(errorOf('EBUSY')));
  await expect(outlastLock(work, stop.signal)).rejects.toThrow('cancelled');
});

describe.runIf(CAN_LOCK)('under a real lock', () => {
  test('a drop waits out a brief lock on its reads, its sheet or its run’s own file', async () => {
    const run = writeIlluminaRun(scratchDir());
    for (const path of [run.files[0], run.sheet, join(run.folder, 'RunInfo.xml')]) {
      await lock([path], { brief: true });
      const draft = await readOne(run.folder);
      expect(pathsOf(draft).sort()).toEqual(run.files.toSorted());
      expect(codesOf(draft)).toEqual([]);
      expect(draft.run).toMatchObject({ name: 'Ward 7', flowCell: '000000000-TESTS' });
    }
  });

  // A wait for each would take ten minutes.
  test('200 files that stay locked share one wait, and each is named', async () => {
    const dir = scratchDir();
    const [free, ...held] = Array.from({ length: 201 }, (_, at) => writeReads(dir, `s${at}x.fastq`));
    await lock(held);
    const draft = await readOne(dir);
    expect(pathsOf(draft)).toEqual([free]);
    expect(draft.problems.map(({ message }) => message)).toEqual(
      held.map((path) => `${path} is left out. It cannot be read because another program has it locked.`),
    );
  });

  test('the checks of a draft wait out a brief lock', async () => {
    const path = writeReads(scratchDir(), 'a.fastq.gz');
    const { samples } = await readOne(path);
    const examination = new Examination(testChecker(), 'full');
    await lock([path], { brief: true });
    examination.examine(samples);
    await examination.done();
    expect(examination.problemsOf(samples)).toEqual([]);
    expect(examination.statsOf(samples[0])).toMatchObject({ reads: 5 });
  });

  test('a submission’s source that stays locked is waited for, not given up', async () => {
    const path = writeReads(scratchDir(), 'a.fastq');
    const checker = testChecker();
    const check = () => usingSource(path, () => checker.check(path, 'full'));
    const release = await lock([path]);
    await expect(check()).rejects.toMatchObject({ code: 'source-away' });
    await release();
    expect((await check()).whole?.reads).toBe(5);
  });

  test('a sheet that stays locked is named', async () => {
    const path = writeFileIn(scratchDir(), 'samples.csv', 'sample,alias\na,b\n');
    await lock([path]);
    await expect(readSheet(path)).rejects.toThrow(`${path} cannot be read because another program has it`);
  });

  test('a locked list of files does not make a run that lacks one look whole', async () => {
    const { folder } = writePacbioRun(scratchDir());
    const find = (inside: string, ending: string) => {
      const dir = join(folder, '1_A01', inside);
      return join(dir, readdirSync(dir).find((name) => name.endsWith(ending)) ?? '');
    };
    renameSync(find('hifi_reads', 'bc2002.bam'), join(scratchDir(), 'late.bam'));
    const release = await lock([find('metadata', '.transferdone')]);
    await expect(runEnding(folder)).rejects.toMatchObject({ code: 'file-locked' });
    await release();
    expect(await runEnding(folder)).toMatchObject({ state: 'waiting', hasMarker: true });
  });

  test('a watched run waits while its marker is locked, then goes whole', async () => {
    const watch = await startWatching();
    const run = writeIlluminaRun(watch.root, { finished: false });
    await watch.run({ code: 'marker' });
    const marker = join(run.folder, 'CompletedJobInfo.xml');
    const release = await watch.restart(() => (run.finish(), lock([marker])));
    await watch.run({ state: 'waiting', detail: expect.stringContaining('has it locked') });
    expect(await watch.lab.service.jobs()).toEqual([]);
    await release();
    await watch.jobs(1);
    await watch.lab.expectOneJobWith(run.files);
  });
});
