/** Runs that share a folder, lie in one another, or have names that other things have too. */
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writePair } from '../../support/reads';
import { writeIlluminaRun, writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from './rig';

const named = (library, number, more = {}) => ({
  library,
  flowCell: `FAX0000${number}`,
  batches: 1,
  ...more,
});
const librariesOf = (jobs) => jobs.map(({ name }) => name.split(' ')[0]).sort();

test.each([
  ['a library’s folder', 'Routine/no_sample'],
  ['the watched folder itself', '.'],
])('each run inside a run in %s is judged by its own age and marker', async (_, place) => {
  const watch = await startWatching({
    before: (root) => {
      const folder = join(root, place);
      writeMinknowRun(folder, named('Old', 1));
      writePair(join(folder, 'research'), 'old');
      return writeMinknowRun(folder, named('Outer', 2, { pooled: true, finished: false }));
    },
  });
  const outer = watch.made;
  const inner = writeMinknowRun(outer.folder, named('Inner', 3, { finished: false }));
  outer.finish();
  await watch.jobs(1);
  await watch.run({ path: inner.folder, code: 'marker' });
  await watch.moreScans();
  await watch.lab.expectOneJobWith(outer.files);

  inner.finish();
  await watch.jobs(2);
  writeIlluminaRun(join(outer.folder, 'later'), { name: 'Later' });
  await watch.jobs(3);
  await watch.moreScans();
  expect(librariesOf(await watch.jobs(3))).toEqual(['Inner', 'Later', 'Outer']);
});

test('runs that MinKNOW pools in one folder each make one job, and an unfinished one blocks no other', async () => {
  const pooled = (root, library, number, more = {}) =>
    writeMinknowRun(join(root, 'Routine', 'Ward'), named(library, number, { pooled: true, ...more }));
  const watch = await startWatching({ before: (root) => pooled(root, 'Old', 1) });
  const slow = pooled(watch.root, 'Slow', 2, { finished: false });
  await expect.poll(() => watch.runs().flatMap(({ submissions }) => submissions)[0]?.filesStored).toBe(2);
  const quick = pooled(watch.root, 'Quick', 3);
  await watch.jobs(1);
  await watch.lab.expectOneJobWith(quick.files);

  await watch.restart(() => (slow.writeBatch(1), slow.finish(), pooled(watch.root, 'Last', 4)));
  await watch.jobs(3);
  await watch.moreScans();
  const jobs = await watch.jobs(3);
  expect(jobs.map(({ name, inputs }) => [name.split(' ')[0], inputs.length]).sort()).toEqual([
    ['Last', 2],
    ['Quick', 2],
    ['Slow', 4],
  ]);
  expect(watch.runs().map(({ state }) => state)).toEqual(['queued', 'queued', 'queued', 'old']);

  quick.writeBatch(1);
  await watch.run({ name: expect.stringContaining('Quick'), code: 'late-files' });
});

test('a run that had its folder to itself keeps its uploads when another is pooled there', async () => {
  const watch = await startWatching();
  const folder = join(watch.root, 'Ward');
  const first = writeMinknowRun(folder, named('First', 1, { pooled: true, finished: false }));
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(2);
  const [{ submissions }] = watch.runs();
  writeMinknowRun(folder, named('Second', 2, { pooled: true, finished: false }));
  first.finish();
  await watch.jobs(1);
  const job = await watch.lab.expectOneJobWith(first.files);
  await expect.poll(() => watch.engine().submissions.get(submissions[0].id).jobId).toBe(job.id);
});

test('a library or experiment named like a folder of raw data is watched like any other', async () => {
  const watch = await startWatching();
  writeMinknowRun(join(watch.root, 'Routine', 'L042'), named('L042', 1));
  writeMinknowRun(join(watch.root, 'pod5_validation', 'lib'), named('lib', 2));
  expect(librariesOf(await watch.jobs(2))).toEqual(['L042', 'lib']);
});

test('alias folders copied straight into the watched folder make one job, at the marker', async () => {
  const watch = await startWatching({ config: { batchSeconds: 0.1 } });
  const run = writeMinknowRun(scratchDir(), {
    barcodes: { barcode01: 'CSF-1', barcode02: 'CSF-2' },
    batches: 1,
    finished: false,
  });
  const copyReads = () =>
    cpSync(join(run.folder, 'fastq_pass'), watch.root, { recursive: true, force: false });
  copyReads();
  await watch.run({ name: 'CSF-2', code: 'marker' });
  await watch.moreScans();
  await watch.jobs(0);

  const last = run.writeBatch(1);
  run.finish();
  copyReads();
  for (const name of readdirSync(run.folder).filter((own) => /\.(csv|txt)$/.test(own)))
    cpSync(join(run.folder, name), join(watch.root, name));
  await watch.jobs(1);
  await watch.lab.expectOneJobWith([...run.files, ...last]);
  expect(watch.runs()).toHaveLength(1);

  writeIlluminaRun(watch.root);
  await watch.jobs(2);
});

test('two Dorado outputs with placeholder ids and no summary are two runs, and go after the batch time', async () => {
  const watch = await startWatching({ config: { batchSeconds: 0.3 } });
  for (const [index, day] of ['monday', 'tuesday'].entries()) {
    writeReads(
      join(watch.root, day, '19700101_0000_0_UNKNOWN_00000000'),
      'fastq_pass/barcode01/UNKNOWN_pass_barcode01_00000000_00000000_0.fastq',
      { style: 'nanopore', tags: '\tRG:Z:00000000-0000-0000-0000-000000000000_sup' },
    );
    await watch.jobs(index + 1);
  }
  expect(watch.runs().map(({ state }) => state)).toEqual(['queued', 'queued']);
});
