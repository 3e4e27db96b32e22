/** The rules in force count until the post, and a run's state is its own. */
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { postingForm } from '../../support/faults';
import { startLab } from '../../support/lab';
import { writeFileIn, writeIlluminaRun, writeMinknowRun } from '../../support/runs';
import { outcomesOf, QUICK, samplesIn, startWatching } from './rig';

const ALL = { offset: 0, limit: 1000 };

function backdate(folder: string, hours: number) {
  const time = new Date(Date.now() - hours * 3_600_000);
  for (const entry of readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    utimesSync(join(folder, entry), time, time);
}

/** Keeps every upload in flight until it is let go. */
function holdUploads({ lab }) {
  const held = { count: 0, letGo: () => undefined as unknown };
  const promise = new Promise<void>((resolve) => (held.letGo = resolve));
  lab.storage.fail(postingForm, async ({ forward }) => (held.count++, await promise, forward()), Infinity);
  return held;
}

test.each([
  [{ mode: 'ask-before-upload' }, 'needs-approval'],
  [{ requireSheet: true }, 'needs-sheet'],
])('%o, set by another process, stops the uploads and the post of a finished run', async (stricter, code) => {
  const watch = await startWatching();
  const other = await watch.lab.engine();
  const held = holdUploads(watch);
  writeMinknowRun(watch.root, { batches: 60, reads: 1 });
  await watch.run({ code: 'queued' });
  await expect.poll(() => held.count).toBeGreaterThan(0);
  await other.folders.update(watch.folder.id, { ...QUICK, ...stricter });
  held.letGo();
  await watch.run({
    code,
    submissions: [expect.objectContaining({ state: 'collecting', waitingFor: 'rules' })],
  });
  expect(held.count).toBeLessThan(120);
  await watch.jobs(0);
});

test('a filter added while nothing watches stops a sealed run from being resumed, and it is planned again', async () => {
  const watch = await startWatching();
  const held = holdUploads(watch);
  writeIlluminaRun(watch.root);
  const [{ id }] = (await watch.run({ code: 'queued' })).submissions;
  await watch.restart(async () => {
    held.letGo();
    const { folders, submissions } = await watch.lab.engine();
    await folders.update(watch.folder.id, { ...QUICK, filters: { alias: ['!CSF-2'] } });
    expect(await submissions.follow([id])).toMatchObject([{ waitingFor: 'rules', filesStored: 0 }]);
  });
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['CSF-1', 'NTC']]);
  expect(outcomesOf(watch, 'CSF-2')).toMatchObject([{ outcome: 'left-out' }]);
});

test('a preset that is changed while the last file is in flight decides the post', async () => {
  const watch = await startWatching();
  const preset = (sampleType) =>
    watch.engine().presets.save({ name: 'Routine', options: { sampleType }, join: false }, { replace: true });
  preset('STOOL');
  await watch.hurry({ preset: 'Routine', options: {} });
  const held = holdUploads(watch);
  writeIlluminaRun(watch.root, { samples: ['A'], paired: false });
  await expect.poll(() => held.count).toBe(1);
  preset('URINE');
  held.letGo();
  expect(await watch.jobs(1)).toMatchObject([{ request: { run_options: { sample_type: 'URINE' } } }]);
});

test('a growing run sends no more batches once its folder asks first, and keeps what it has sent', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { batches: 1, finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(2);
  await watch.hurry({ mode: 'ask-before-upload' });
  run.writeBatch(1);
  run.finish();
  const { id } = await watch.run({ code: 'needs-approval' });
  expect(watch.lab.storage.count(postingForm)).toBe(2);
  watch.engine().folders.actions.approve(id);
  await watch.jobs(1);
  expect(watch.lab.storage.count(postingForm)).toBe(4);
});

test('the unapproved runs of a folder that is removed are not sent by the folder around it', async () => {
  const watch = await startWatching({ before: (root) => mkdirSync(join(root, 'sub')) });
  const sub = await watch.add(join(watch.root, 'sub'), { mode: 'ask-before-upload' });
  const waiting = (id) => watch.runs(id).filter(({ code }) => code === 'needs-approval');
  for (const number of [1, 2]) writeIlluminaRun(sub.path, { number, samples: [`S${number}`] });
  await expect.poll(() => waiting(sub.id)).toHaveLength(2);
  await watch.restart(async () => {
    writeIlluminaRun(sub.path, { number: 3, samples: ['S3'] });
    await (await watch.lab.engine()).folders.remove(sub.id);
  });
  await expect.poll(() => waiting(watch.folder.id)).toHaveLength(3);
  expect(watch.lab.storage.seen).toEqual([]);
});

test('a run that was seen growing is sent though its file times are an hour behind', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { batches: 1, finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(2);
  await watch.restart(() => {
    const earlier = new Date(Date.now() - 3_600_000);
    for (const path of [...run.writeBatch(1), run.finish()]) utimesSync(path, earlier, earlier);
  });
  expect((await watch.jobs(1))[0].inputs).toHaveLength(4);
});

test('a corrected filter brings back the run that it skipped, and after Remove and add that is listed as sent', async () => {
  const watch = await startWatching({ config: { filters: { barcode: ['barcode91'] } } });
  writeMinknowRun(watch.root);
  await watch.run({ state: 'skipped', code: 'nothing-chosen' });
  expect(outcomesOf(watch, 'barcode01')).toMatchObject([{ outcome: 'left-out' }]);
  await watch.hurry({ filters: { barcode: ['BC01'] } });
  const [job] = await watch.jobs(1);
  expect(outcomesOf(watch, 'barcode01')).toHaveLength(1);
  await watch.run({ submissions: [expect.objectContaining({ jobId: job.id })] });

  await watch.engine().folders.remove(watch.folder.id);
  const { id, counts } = await watch.add(watch.root);
  expect(counts).toMatchObject({ queued: 1, old: 0 });
  expect(watch.runs(id)).toMatchObject([{ code: 'already-sent', submissions: [{ jobId: job.id }] }]);
});

test('filtered reads whose headers hold the protocol run id are known as their run’s', async () => {
  const watch = await startWatching({ config: { batchSeconds: 0.3 } });
  const run = writeMinknowRun(watch.root, { batches: 1 });
  await watch.jobs(1);
  const summary = readdirSync(run.folder).find((name) => name.startsWith('final_summary')) ?? '';
  const [, protocol] = /protocol_run_id=(.+)/.exec(readFileSync(join(run.folder, summary), 'utf8')) ?? [];
  const reads = gunzipSync(readFileSync(run.files[0]))
    .toString()
    .replaceAll(/runid=\w+/g, `runid=${protocol}`);
  writeFileIn(watch.root, 'filtered/barcode01.fastq', reads.split('\n').slice(4).join('\n'));
  await watch.run({ state: 'attention', code: 'partly-sent', detail: expect.stringContaining(run.folder) });
});

test('abandoned runs in a folder just added give one alert, and one that ends after all is sent', async () => {
  const watch = await startWatching({
    before: (root) => {
      const runs = Array.from({ length: 20 }, (_, n) =>
        writeMinknowRun(root, { batches: 1, finished: false, flowCell: `FAA${10_000 + n}` }),
      );
      backdate(root, 48);
      return runs;
    },
  });
  const { notices, folders } = watch.engine();
  notices.start();
  await expect.poll(async () => (await folders.list())[0].counts.attention).toBe(20);
  watch.made[7].finish();
  await watch.jobs(1);
  await watch.lab.expectOneJobWith(watch.made[7].files);
  const alerts = () => notices.list(ALL).items.map(({ type, message }) => [type, message]);
  await expect.poll(alerts).toEqual([
    ['submitted', expect.anything()],
    ['held', expect.stringContaining('20 runs')],
  ]);
  expect((await folders.list())[0].counts).toMatchObject({ attention: 19, queued: 1 });
});

test.each(['is there already', 'ends while the folder is added'])(
  'a finished run that %s goes before the abandoned ones',
  async (when) => {
    const lab = await startLab({ analyse: false });
    const write = (flowCell: string) => writeMinknowRun(lab.reads, { batches: 1, finished: false, flowCell });
    const [revived] = Array.from({ length: 40 }, (_, n) => write(`FAA${10_000 + n}`));
    backdate(lab.reads, 48);
    const run = write('FAZ99999');
    const marker = run.finish();
    const includeExisting = when === 'is there already';
    let isAdding = !includeExisting;
    // While the folder is added, the marker is always a little newer than the last reading of the clock.
    function now() {
      const time = Date.now();
      while (isAdding && statSync(marker).mtimeMs < time + 1) utimesSync(marker, new Date(), new Date());
      return isAdding ? time : Date.now();
    }
    const { folders, submissions } = await lab.engine({ clock: { ...systemClock, now } });
    const { id } = await folders.add(lab.reads, QUICK, { includeExisting });
    isAdding = false;
    // One of the backlog ends before it is read, by a clock that is far behind.
    utimesSync(revived.finish(), 1e9, 1e9);

    const judged = new Set<string>();
    folders.changed.on(() => {
      for (const { path, code } of folders.runs(id, ALL).items) if (code !== 'new') judged.add(path);
    });
    submissions.work();
    folders.watchWhenFree('A test');
    await expect
      .poll(async () => (await folders.list())[0].counts)
      .toMatchObject({ attention: 39, queued: 2 });
    expect([...judged][0]).toBe(run.folder);
  },
);
