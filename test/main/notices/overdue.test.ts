import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { CAN_LOCK, lock } from '../../portability/locks';
import { anyRequest, apiError, posting } from '../../support/faults';
import { OPTIONS, startLab } from '../../support/lab';
import { writeIlluminaRun, writeMinknowRun, writeReads } from '../../support/runs';
import { QUICK } from '../watch/rig';

const MINUTE_MS = 60_000;

/** Engines on one data folder, whose clock the test moves on. */
async function workstation() {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  let aheadMs = 0;
  const clock = { ...systemClock, now: () => Date.now() + aheadMs };
  async function start() {
    const engine = await lab.engine({ clock });
    engine.start('A test');
    return engine;
  }
  /** A folder with one finished run of its own. */
  let flowCells = 10_000;
  async function addRun(engine, name: string, config = {}, run = {}, includeExisting = true) {
    const path = join(lab.reads, name);
    const made = writeMinknowRun(path, { flowCell: `FAX${String(++flowCells)}`, ...run });
    const { id } = await engine.folders.add(path, { ...QUICK, ...config }, { includeExisting });
    return { ...made, id, path, view: () => engine.folders.runs(id, { offset: 0, limit: 1 }).items[0] };
  }
  return { lab, start, addRun, skip: (ms: number) => (aheadMs += ms) };
}

const alerts = (engine, ...types: string[]) =>
  engine.notices
    .list({ offset: 0, limit: 100 })
    .items.filter(({ type }) => types.includes(type))
    .reverse();
const codes = (list) => list.map(({ code }) => code).sort();

test('a finished run with no job is told once with its cause, across processes and restarts', async () => {
  const { lab, start, addRun, skip } = await workstation();
  const [engine, beside] = [await start(), await start()];
  const add = async (name, code, ...rest) => {
    const run = await addRun(engine, name, ...rest);
    await expect.poll(() => run.view()?.code).toBe(code);
    return run;
  };
  const sheetless = await add('a', 'needs-sheet', { requireSheet: true });
  const unapproved = await add('b', 'needs-approval', { mode: 'ask-before-submit' });
  await add('c', 'nothing-chosen', { filters: { barcode: ['barcode77'] } });
  await add('old', 'old', {}, {}, false);
  await add('growing', 'marker', {}, { finished: false });
  const patient = await add('patient', 'needs-sheet', { requireSheet: true, overdueSeconds: 3000 });
  const dismissed = await add('dismissed', 'needs-sheet', { requireSheet: true });
  await engine.folders.actions.dismiss(dismissed.view().id);
  await expect.poll(() => dismissed.view().code).toBe('dismissed');
  lab.storage.fail(anyRequest, apiError(503), Infinity);
  const down = await add('d', 'queued');
  await expect.poll(() => down.view().submissions[0].waitingFor).toBe('service');
  const paused = await add('e', 'queued');
  engine.submissions.ask(paused.view().submissions[0].id, 'pause');
  const cancelled = await add('cancelled', 'queued');
  engine.submissions.ask(cancelled.view().submissions[0].id, 'cancel');
  await expect.poll(() => paused.view().submissions[0].state).toBe('paused');
  await expect.poll(() => cancelled.view().code).toBe('cancelled');

  skip(28 * MINUTE_MS);
  expect(engine.notices.overdue()).toEqual([]);
  skip(2 * MINUTE_MS);
  const causes = ['needs-approval', 'needs-sheet', 'nothing-chosen', 'paused', 'service'];
  await expect.poll(() => codes(alerts(engine, 'overdue'))).toEqual(causes);
  expect(alerts(beside, 'overdue').find(({ code }) => code === 'needs-sheet')).toMatchObject({
    path: sheetless.folder,
    message: expect.stringMatching(/finished 3\d min ago, and has no analysis yet\. .*sample sheet/),
  });
  const { id: runId } = unapproved.view();
  await Promise.all([engine.close(), beside.close()]);

  const later = await start();
  skip(20 * MINUTE_MS);
  await expect.poll(() => alerts(later, 'overdue').at(-1).path).toBe(patient.folder);
  expect(alerts(later, 'overdue')).toHaveLength(6);
  expect(later.notices.overdue()).toHaveLength(6);
  await later.folders.actions.dismiss(runId);
  await expect.poll(() => later.notices.overdue()).toHaveLength(5);
});

test('a drop with no job and an analysis that has not ended in a day are told, but not one that ended unseen', async () => {
  const { lab, start, skip } = await workstation();
  const engine = await start();
  async function drop(name: string) {
    const choices = { options: { ...OPTIONS, name }, again: false, checks: 'full' } as const;
    const paths = [writeReads(lab.reads, `${name}.fastq`)];
    return (await engine.submissions.submitPaths(paths, choices)).submissions[0].id;
  }
  const [slow, ended] = await engine.submissions.follow([await drop('Slow'), await drop('Ended')]);
  lab.storage.fail(anyRequest, 'hang', Infinity);
  const stuck = await drop('Stuck');
  await expect.poll(() => lab.storage.count(anyRequest)).toBe(3);
  skip(31 * MINUTE_MS);
  await expect
    .poll(() => alerts(engine, 'overdue'))
    .toMatchObject([{ code: 'uploading', path: null, submission: { id: stuck } }]);
  await engine.close();

  await lab.service.setJobStatus(ended.jobId, 'success');
  skip(24 * 60 * MINUTE_MS);
  const later = await start();
  await expect
    .poll(() => alerts(later, 'overdue').slice(1))
    .toMatchObject([{ code: 'analysis-slow', submission: { id: slow.id } }]);

  await lab.service.setJobStatus(slow.jobId, 'marked_in_error');
  await expect
    .poll(() => alerts(later, 'failed'))
    .toMatchObject([{ code: 'withdrawn', message: expect.stringMatching(/withdrawn .*Slow.*saved none/) }]);
});

test('a run is not overdue in a folder that skips it when another sends it, and is when nobody is signed in', async () => {
  const { lab, start, addRun, skip } = await workstation();
  const engine = await start();
  const sent = await addRun(engine, join('all', 'own'));
  const config = { ...QUICK, filters: { barcode: ['barcode77'] } };
  await expect.poll(() => sent.view()?.submissions[0]?.jobId).toBeTruthy();
  const outer = await engine.folders.add(join(lab.reads, 'all'), config, { includeExisting: true });
  await expect
    .poll(() => engine.folders.runs(outer.id, { offset: 0, limit: 1 }).items[0]?.state)
    .toMatch(/skipped|queued/);
  const late = await addRun(engine, 'late', {}, { finished: false });
  await engine.auth.signOut();
  late.finish();
  await expect
    .poll(() => engine.folders.awaited().some(({ path, finishedAt }) => path === late.folder && finishedAt))
    .toBe(true);
  await expect.poll(() => late.view()?.code).not.toBe('marker');
  skip(31 * MINUTE_MS);
  await expect
    .poll(() => alerts(engine, 'overdue'))
    .toMatchObject([{ code: 'signed-out', path: late.folder }]);
});

test('a run is told when the service was down from the start, when a path filter skips it, and when it is held', async () => {
  const { lab, start, addRun, skip } = await workstation();
  const engine = await start();
  lab.api.fail(posting('/v1/jobs/'), apiError(402));
  const held = await addRun(engine, 'held');
  await expect.poll(() => held.view()?.submissions[0]?.state).toBe('held');
  const skipped = await addRun(engine, 'skipped', { filters: { path: ['**/elsewhere/**'] } });
  await expect.poll(() => skipped.view()?.code).toBe('nothing-chosen');
  const late = join(lab.reads, 'late');
  mkdirSync(late);
  const { id } = await engine.folders.add(late, QUICK, { includeExisting: true });
  await engine.close();

  await lab.api.close();
  writeMinknowRun(late, { flowCell: 'FAY00001' });
  const later = await start();
  await expect
    .poll(() => later.folders.runs(id, { offset: 0, limit: 9 }).items)
    .toMatchObject([{ code: 'network' }]);
  skip(31 * MINUTE_MS);
  await expect.poll(() => codes(alerts(later, 'overdue'))).toEqual(['held', 'network', 'nothing-chosen']);
});

test('results that wait for a sign-in are told once, and an analysis unseen for a day says why', async () => {
  const { lab, start, skip } = await workstation();
  const engine = await start();
  const choices = { options: OPTIONS, again: false, checks: 'full' } as const;
  const { submissions } = await engine.submissions.submitPaths([writeReads(lab.reads, 'A.fastq')], choices);
  const [{ id }] = await engine.submissions.follow([submissions[0].id]);
  engine.deliveries.want(id, lab.reads);
  await engine.auth.signOut();
  await engine.close();

  const next = await start();
  const once = [{ message: expect.stringMatching(/^Results are waiting for .* to sign in/) }];
  await expect.poll(() => alerts(next, 'signed-out')).toMatchObject(once);
  await next.close();
  skip(25 * 60 * MINUTE_MS);
  const later = await start();
  await expect
    .poll(() => alerts(later, 'overdue'))
    .toMatchObject([{ code: 'analysis-slow', message: expect.stringMatching(/could not be asked.*sign/i) }]);
  expect(alerts(later, 'signed-out')).toMatchObject(once);
});

test.runIf(CAN_LOCK)(
  'a run whose sheet or marker stays locked is told, even one never read before',
  async () => {
    const { lab, start, skip } = await workstation();
    const write = (number: number, finished = false) => writeIlluminaRun(lab.reads, { number, finished });
    const markerOf = ({ folder }) => join(folder, 'CompletedJobInfo.xml');
    const [a, b] = [write(1), write(2)];
    let engine = await start();
    const { id } = await engine.folders.add(lab.reads, QUICK, { includeExisting: true });
    const seen = () => codes(engine.folders.runs(id, { offset: 0, limit: 9 }).items);
    await expect.poll(seen).toEqual(['marker', 'marker']);
    await engine.close();

    for (const run of [a, b]) run.finish();
    const c = write(3, true);
    await lock([a.sheet, markerOf(b), markerOf(c)]);
    engine = await start();
    await expect.poll(seen, { timeout: 30_000 }).toEqual(['not-whole', 'not-whole']);
    await expect
      .poll(async () => (await engine.folders.list())[0].healthDetail, { timeout: 10_000 })
      .toContain(c.folder);
    skip(41 * MINUTE_MS);
    const locked = { code: 'not-whole', message: expect.stringContaining('has it locked') };
    await expect.poll(() => alerts(engine, 'overdue'), { timeout: 10_000 }).toMatchObject([locked, locked]);
    await expect
      .poll(() => alerts(engine, 'held'), { timeout: 15_000 })
      .toMatchObject([{ message: expect.stringContaining(c.folder) }]);
  },
);

test('a folder that stays missing is told once across a restart, and so is its return', async () => {
  const { lab, start } = await workstation();
  mkdirSync(lab.reads);
  let engine = await start();
  await engine.folders.add(lab.reads, QUICK, { includeExisting: false });
  const health = async () => (await engine.folders.list())[0].health;
  async function restartUntil(wanted: string) {
    await engine.close();
    engine = await start();
    await expect.poll(health).toBe(wanted);
  }
  await expect.poll(health).toBe('watching');
  renameSync(lab.reads, `${lab.reads}-away`);
  await expect.poll(health).toBe('lost');
  await restartUntil('lost');
  renameSync(`${lab.reads}-away`, lab.reads);
  await restartUntil('watching');
  await restartUntil('watching');
  expect(alerts(engine, 'folder-lost', 'folder-back')).toMatchObject([
    { type: 'folder-lost', path: lab.reads },
    { type: 'folder-back', path: lab.reads },
  ]);
});
