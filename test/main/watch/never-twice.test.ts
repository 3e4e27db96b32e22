import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../../src/main/ledger/ledger';
import { postingForm } from '../../support/faults';
import { submitIn } from '../../support/lab';
import { writeFileIn, writeIlluminaRun, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from './rig';

const BY_HAND = { options: { sampleType: 'STOOL' } };

function eventCount({ lab }, type) {
  const ledger = openLedger(join(lab.env.READLIFT_HOME, 'ledger.sqlite'));
  const { length } = ledger.all(z.unknown(), 'SELECT 1 FROM events WHERE type = ?', type);
  ledger.close();
  return length;
}

test('finished runs already there are previewed and not sent, even renamed or copied; one still being written is taken', async () => {
  const watch = await startWatching({
    before: (root) => [writeIlluminaRun(root), writeMinknowRun(root, { finished: false })],
  });
  const [old, live] = watch.made;
  expect(
    (await watch.engine().folders.preview(watch.root)).map(({ path, finished }) => [path, finished]).sort(),
  ).toEqual([
    [live.folder, false],
    [old.folder, true],
  ]);
  cpSync(old.folder, join(watch.root, 'copy'), { recursive: true });
  renameSync(old.folder, join(watch.root, 'renamed'));
  live.finish();
  await watch.jobs(1);
  await watch.moreScans();
  await expect
    .poll(() => watch.runs().filter(({ state }) => state === 'waiting' || state === 'attention'))
    .toEqual([]);
  await watch.lab.expectOneJobWith(live.files);
});

test('finished runs are sent when that is asked, and nothing is written among them', async () => {
  const tree = (root) =>
    readdirSync(root, { recursive: true }).map((entry) => [entry, statSync(join(root, entry)).mtimeMs]);
  const watch = await startWatching({
    includeExisting: true,
    before: (root) => ({ run: writeIlluminaRun(root), tree: tree(root) }),
  });
  await watch.jobs(1);
  await watch.lab.expectOneJobWith(watch.made.run.files);
  expect(tree(watch.root)).toEqual(watch.made.tree);
});

test('a run that finishes while the app is off is taken; one that had finished before the folder was added is not', async () => {
  const elsewhere = writeIlluminaRun(scratchDir(), { number: 1 });
  const watch = await startWatching();
  const run = await watch.restart(() => {
    renameSync(elsewhere.folder, join(watch.root, 'late-mount'));
    return writeIlluminaRun(watch.root, { number: 2, samples: ['X'] });
  });
  await watch.jobs(1);
  await watch.run({ state: 'old' });
  await watch.lab.expectOneJobWith(run.files);
});

test('a run is sent once through moves during and after sequencing, a copy, a restart and a drop by hand', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(4);
  const [during, after] = [join(watch.root, 'during'), join(watch.root, 'archive', 'after')];
  await watch.restart(() => {
    run.finish();
    renameSync(run.folder, during);
  });
  const [job] = await watch.jobs(1);
  mkdirSync(join(watch.root, 'archive'));
  renameSync(during, after);
  await watch.run({ path: after, state: 'queued' });
  cpSync(after, join(watch.root, 'copy'), { recursive: true });
  await watch.run({ code: 'copy', state: 'skipped' });
  await watch.restart();
  await watch.moreScans();
  expect((await (await submitIn(watch.lab, [after], BY_HAND)).done).jobId).toBe(job.id);
  await watch.jobs(1);
  expect(watch.lab.storage.count(postingForm)).toBe(4);
});

test('a run dropped by hand first is not sent again; one dropped in part is shown to a person', async () => {
  const watch = await startWatching();
  const [whole, part] = [1, 2].map((number) =>
    writeIlluminaRun(watch.root, { number, finished: false, samples: [`A${number}`, `B${number}`] }),
  );
  await (
    await submitIn(watch.lab, [whole.folder], BY_HAND)
  ).done;
  await (
    await submitIn(watch.lab, part.files.slice(0, 2), BY_HAND)
  ).done;
  whole.finish();
  part.finish();
  await watch.run({ path: whole.folder, code: 'already-sent' });
  const { id } = await watch.run({ path: part.folder, state: 'attention', code: 'partly-sent' });
  await watch.jobs(2);

  const { folders, submissions } = watch.engine();
  const [draft] = await folders.actions.review(id);
  await submissions.submitDraft(draft, { again: false });
  expect((await watch.jobs(3))[2].inputs.map(({ filename }) => filename)).toEqual([
    'B2_R1.fastq.gz',
    'B2_R2.fastq.gz',
  ]);
});

test('overlapping folders make one job; with filters that divide a run, each sends its own samples', async () => {
  const watch = await startWatching({
    config: { filters: { barcode: ['barcode01'] } },
    before: (root) => mkdirSync(join(root, 'inner')),
  });
  const inner = join(watch.root, 'inner');
  mkdirSync(join(inner, 'most'));
  await watch.add(inner, { filters: { barcode: ['!barcode01'] }, options: { sampleType: 'URINE' } });
  await watch.add(join(inner, 'most'), {
    filters: { barcode: ['barcode0[23]'] },
    options: { sampleType: 'URINE' },
  });
  const run = writeMinknowRun(join(inner, 'most'), {
    barcodes: { barcode01: null, barcode02: null, barcode03: null },
    batches: 1,
    finished: false,
  });
  await expect.poll(() => watch.lab.storage.count(postingForm)).toBe(3);
  await watch.restart(() => (run.writeBatch(1), run.finish()));
  await watch.jobs(2);
  await watch.moreScans();
  const jobs = await watch.jobs(2);
  expect(jobs.map(({ request, inputs }) => [request.run_options.sample_type, inputs.length]).sort()).toEqual([
    ['STOOL', 2],
    ['URINE', 4],
  ]);
});

test.each([
  ['files that appear after submission', (root) => writeMinknowRun(root), (run) => run.writeBatch(2)],
  [
    'a new analysis of a run',
    (root) => writeIlluminaRun(root, { system: 'nextseq2000' }),
    (_, root) => writeIlluminaRun(root, { system: 'nextseq2000', analysis: 2, reads: 6 }),
  ],
])('%s: shown to a person, not sent', async (_, write, addTo) => {
  const watch = await startWatching();
  const run = write(watch.root);
  await watch.jobs(1);
  addTo(run, watch.root);
  const detail = expect.stringContaining('.fastq.gz');
  const { id } = await watch.run({ state: 'attention', code: 'late-files', detail });
  await watch.moreScans();
  await watch.jobs(1);
  await watch.engine().folders.actions.dismiss(id);
  await watch.run({ state: 'queued' });
});

test('another run at an old path is a new run', async () => {
  const watch = await startWatching();
  const place = join(watch.root, 'current');
  for (const number of [1, 2]) {
    rmSync(place, { recursive: true, force: true });
    renameSync(writeIlluminaRun(scratchDir(), { number, samples: [`S${number}`] }).folder, place);
    await watch.jobs(number);
  }
});

test.each([
  ['vanishes', () => undefined],
  ['leaves an empty mount point', (root) => mkdirSync(root)],
])('a share that %s gives one alert, recovers alone, and sends nothing twice', async (_, leave) => {
  const watch = await startWatching();
  writeIlluminaRun(watch.root);
  const live = writeMinknowRun(watch.root, { finished: false });
  await watch.jobs(1);
  await watch.moreScans(2);
  renameSync(watch.root, `${watch.root}-away`);
  leave(watch.root);
  await expect.poll(watch.health).toBe('lost');
  await watch.moreScans();
  rmSync(watch.root, { recursive: true, force: true });
  renameSync(`${watch.root}-away`, watch.root);
  await expect.poll(watch.health).toBe('watching');
  live.finish();
  await watch.jobs(2);
  await watch.moreScans();
  await watch.jobs(2);
  expect(eventCount(watch, 'folder-lost')).toBe(1);
});

test('a run that is sent by hand while it is being collected is not sent by the folder too', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(4);
  await watch.restart(async () => {
    run.finish();
    const { code } = await watch.lab.run('submit', run.folder, '--sample-type', 'stool', '--again');
    expect(code).toBe(0);
  });
  await watch.run({ code: 'already-sent', submissions: [expect.objectContaining({ state: 'cancelled' })] });
  await watch.lab.expectOneJobWith(run.files);
});

test('a part that is sent by hand while the run is being collected does not stop its final job', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(4);
  await watch.lab.run('submit', run.files[0], '--sample-type', 'stool', '--again');
  run.finish();
  expect((await watch.jobs(2)).map(({ inputs }) => inputs.length)).toEqual([1, 4]);
});

test.each([
  ['at once', renameSync],
  [
    'as a copy, with the first removed later',
    async (from, to, watch, other) => {
      cpSync(from, to, { recursive: true });
      await watch.run({ code: 'other-folder' }, other.id);
      rmSync(from, { recursive: true });
    },
  ],
])(
  'a run that is moved to another watched folder %s goes once, under that one’s options',
  async (_, move) => {
    const watch = await startWatching({ config: { requireControl: true } });
    const other = await watch.add(scratchDir(), { options: { sampleType: 'URINE' } });
    const run = writeMinknowRun(watch.root, { finished: false });
    await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(4);
    run.finish();
    await move(run.folder, join(other.path, 'moved'), watch, other);
    await watch.jobs(1);
    await watch.moreScans();
    expect(await watch.jobs(1)).toMatchObject([{ request: { run_options: { sample_type: 'URINE' } } }]);
    expect(watch.runs()).toEqual([]);
  },
);

test('a run that leaves before it is submitted is flagged, and carries on when it is back', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.filesStored).toBe(4);
  const away = join(scratchDir(), 'away');
  renameSync(run.folder, away);
  await watch.run({ state: 'attention', code: 'gone', actions: ['dismiss'] });
  renameSync(away, run.folder);
  run.finish();
  await watch.jobs(1);
  await watch.lab.expectOneJobWith(run.files);
});

test.each([
  ['Nanopore', writeMinknowRun],
  ['Illumina', (root) => writeIlluminaRun(root, { paired: false })],
])('%s reads that were merged from a run that was sent are shown to a person', async (_, write) => {
  const watch = await startWatching({ config: { batchSeconds: 0.5 } });
  const run = write(watch.root);
  await watch.jobs(1);
  const merged = Buffer.concat(run.files.map((path) => readFileSync(path)));
  writeFileIn(watch.root, 'merged/all.fastq.gz', merged);
  await watch.run({ state: 'attention', code: 'partly-sent', detail: expect.stringContaining(run.folder) });
  await watch.jobs(1);
});

test('a cancelled run is not begun again', async () => {
  const watch = await startWatching();
  const run = writeMinknowRun(watch.root, { finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions.length).toBe(1);
  watch.engine().submissions.ask(watch.runs()[0].submissions[0].id, 'cancel');
  run.finish();
  await watch.run({ state: 'skipped', code: 'cancelled' });
  await watch.jobs(0);
});
