import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inspect } from '../../../src/main/intake/drafts/inspect';
import { createChecker } from '../../../src/main/reads/checker';
import { MATCHES_CHECKSUMS } from '../../../src/shared/receipt';
import { factsOf } from '../../../src/shared/receipt-wording';
import { workerPath } from '../../support/built';
import { writeHashList } from '../../support/hash-list';
import { startLab, submitIn } from '../../support/lab';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from '../watch/rig';

const options = { sampleType: 'STOOL' };

function listedRun(parent = scratchDir()) {
  const run = writeMinknowRun(parent, { batches: 3 });
  return { ...run, list: writeHashList(run.folder) };
}
type Run = ReturnType<typeof listedRun>;

/** Sound reads in other bytes. */
function alter(path: string) {
  writeFileSync(
    path,
    gzipSync(gunzipSync(readFileSync(path)).toString().replace('III', 'III'.toLowerCase())),
  );
}
const remove = (...names: string[]) => rmSync(join(...names), { recursive: true });

function writePool(folder: string, name = 'calls.fastq') {
  const parts = [1, 2, 3].map((number) =>
    readFileSync(
      writeReads(scratchDir(), 'a.fastq', { style: 'nanopore', tags: ` barcode=barcode0${number}` }),
    ),
  );
  return writeFileIn(folder, name, Buffer.concat(parts));
}

test.each<[string, (run: Run) => unknown, string[]]>([
  ['is whole', () => undefined, []],
  ['lacks its last batch', ({ files }) => remove(files[5]), ['error incomplete-run']],
  ['lacks a barcode', ({ files }) => remove(dirname(files[1])), ['error incomplete-run']],
  [
    'has a batch with no bytes yet',
    ({ files }) => writeFileSync(files[0], ''),
    ['error incomplete-run', 'warning no-reads'],
  ],
  ['has an altered batch', ({ files }) => alter(files[0]), ['error incomplete-run']],
  ['was copied without unclassified reads', ({ folder }) => remove(folder, 'fastq_pass', 'unclassified'), []],
  [
    'has a list that is cut off',
    ({ list }) => writeFileSync(list, readFileSync(list).subarray(0, -9)),
    ['warning damaged-hash-list'],
  ],
  ['has only a count', ({ list }) => remove(list), ['warning files-in-doubt']],
  ['is dropped in part', ({ files }) => (remove(files[5]), [dirname(files[0]), files[1]]), []],
])('inspect of a run without its failed reads that %s', async (_, change, expected) => {
  const run = listedRun();
  remove(run.folder, 'fastq_fail');
  const paths = (change(run) as string[] | undefined) ?? [run.folder];
  const checker = createChecker(workerPath());
  const { drafts } = await inspect(checker, paths, { options: {}, checks: 'full' }).finally(() =>
    checker.close(),
  );
  const problems = drafts[0].problems.filter(({ code }) => code !== 'unfinished-run');
  expect(problems.map(({ severity, code }) => `${severity} ${code}`)).toEqual(expected);
});

test('a missing batch stops submit until a person allows it, and the receipt says which', async () => {
  const lab = await startLab({ analyse: false });
  const { folder, files } = listedRun(lab.reads);
  remove(files[5]);
  const refused = await lab.run('submit', folder, '--sample-type', 'stool');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining(files[5])]);
  const allowed = await lab.run('submit', folder, '--sample-type', 'stool', '--allow-incomplete');
  expect(allowed.code).toBe(0);
  await lab.expectOneJobWith(files.slice(0, 5));
  const { records } = await lab.engine();
  const receipt = records.receipt(
    records.history('barcode01', { offset: 0, limit: 1 }).items[0].submissionId,
  );
  expect(receipt.checksums).toBeNull();
  expect(receipt.edits.join()).toMatch(new RegExp(`incomplete.*${basename(files[5])}`));
});

test.each([false, true])('the stored bytes are held against the list (joined: %s)', async (join) => {
  const lab = await startLab({ analyse: false });
  const { folder, files } = listedRun(lab.reads);
  const sound = readFileSync(files[4]);
  alter(files[4]);
  // A quick check is not made before the plan is accepted, so only the gate can tell.
  const { engine, id, done, follow } = await submitIn(lab, [folder], { options, join, checks: 'quick' });
  expect(await done).toMatchObject({ state: 'held', reason: expect.stringContaining(files[4]) });
  expect([await lab.service.jobs(), engine.records.receipt(id).checksums]).toEqual([[], null]);

  writeFileSync(files[4], sound);
  engine.submissions.ask(id, 'retry');
  expect(await follow()).toMatchObject({ state: 'submitted' });
  expect(factsOf(engine.records.receipt(id))).toContainEqual([
    'Checksums',
    `Every file ${MATCHES_CHECKSUMS}.`,
  ]);
});

test('a named pool makes no job, whether it shows before or after it is accepted', async () => {
  const lab = await startLab({ analyse: false });
  const pool = writePool(lab.reads);
  const sheet = writeFileIn(scratchDir(), 'names.csv', 'barcode,sample\nbarcode01,Ann\n');
  const early = await lab.run('submit', pool, '--sample-type', 'stool', '--sheet', sheet);
  expect([early.code, early.stderr]).toEqual([2, expect.stringContaining('dorado demux')]);

  const { done, engine } = await submitIn(lab, [pool], { options, sheet, checks: 'quick' });
  expect(await done).toMatchObject({ state: 'held', reason: expect.stringContaining('is a pool') });
  expect(await lab.service.jobs()).toEqual([]);
  await engine.close();

  const unnamed = await lab.run('submit', writePool(scratchDir()), '--sample-type', 'stool');
  expect([unnamed.code, unnamed.stderr]).toEqual([0, expect.stringContaining('is a pool')]);
});

test('a watched run waits for a listed file, and for its right bytes', async () => {
  const watch = await startWatching();
  const aside = join(scratchDir(), 'batch');
  const { files } = await watch.restart(() => {
    const run = listedRun(watch.root);
    remove(run.folder, 'fastq_fail');
    renameSync(run.files[5], aside);
    return run;
  });
  const waitsFor = (text: string) => ({ state: 'waiting', detail: expect.stringContaining(text) });
  await watch.run(waitsFor(files[5]));
  // Longer than any wait for files that are merely expected.
  await watch.moreScans(10);
  writeFileSync(files[5], readFileSync(aside));
  alter(files[5]);
  await watch.run(waitsFor('does not match'));
  await watch.jobs(0);
  renameSync(aside, files[5]);
  await watch.lab.expectOneJobWith(await watch.jobs(1).then(() => files));
  const [{ id }] = watch.runs()[0].submissions;
  expect(watch.engine().records.receipt(id).checksums).toBe(MATCHES_CHECKSUMS);
});

test('a person can send a watched run that lacks a listed file', async () => {
  const watch = await startWatching();
  const { files } = await watch.restart(() => {
    const run = listedRun(watch.root);
    remove(run.files[5]);
    return run;
  });
  const { id } = await watch.run({ code: 'promised-files', detail: expect.stringContaining(files[5]) });
  watch.engine().folders.actions.submitNow(id);
  await watch.jobs(1);
  const receipt = watch.engine().records.receipt(watch.runs()[0].submissions[0].id);
  expect([receipt.checksums, receipt.edits.join()]).toEqual([null, expect.stringContaining(files[5])]);
});

test('a watched pool waits for a person', async () => {
  const watch = await startWatching({ config: { batchSeconds: 0.3 } });
  const pool = writePool(watch.root);
  const { id } = await watch.run({ state: 'attention', code: 'mixed-reads' });
  await watch.jobs(0);
  watch.engine().folders.actions.approve(id);
  await watch.jobs(1);
  await watch.lab.expectOneJobWith([pool]);
});
