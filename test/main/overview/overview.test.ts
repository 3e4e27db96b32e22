import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trayStateOf, workloadOf } from '../../../src/main/desktop/workload';
import type { Engine } from '../../../src/main/engine';
import { systemClock } from '../../../src/main/support/clock';
import type { RunRow } from '../../../src/shared/overview';
import { anyRequest, apiError } from '../../support/faults';
import { startLab } from '../../support/lab';
import { writeMinknowRun } from '../../support/runs';
import { QUICK } from '../watch/rig';

const PAGE = { offset: 0, limit: 50 };
const HOUR_MS = 3_600_000;

async function workstation(options?: Parameters<typeof startLab>[0]) {
  const lab = await startLab(options);
  let aheadMs = 0;
  const engine = await lab.engine({ clock: { ...systemClock, now: () => Date.now() + aheadMs } });
  engine.start('A test');
  let flowCells = 10_000;
  async function addRun(name: string, config = {}, run = {}, includeExisting = true) {
    const path = join(lab.reads, name);
    const made = writeMinknowRun(path, { flowCell: `FAX${String(++flowCells)}`, ...run });
    const { id } = await engine.folders.add(path, { ...QUICK, ...config }, { includeExisting });
    const view = () => engine.folders.runs(id, PAGE).items[0];
    await expect.poll(view).toBeDefined();
    const key = `watched:${String(view()?.id)}`;
    return { ...made, path, key, view, page: () => engine.overview.run(key) };
  }
  return { lab, engine, addRun, skip: (ms: number) => (aheadMs += ms) };
}

const codes = async ({ overview }: Engine) => (await overview.needs()).map(({ code }) => code).sort();
const states = ({ steps }: RunRow) => steps.map(({ state }) => state);

test('a watched run is one row from its approval to its saved results, with a repeat folded in', async () => {
  const { lab, engine, addRun } = await workstation();
  const { overview, submissions } = engine;
  const resultsDir = join(lab.reads, 'results');
  mkdirSync(resultsDir, { recursive: true });
  const run = await addRun('a', { mode: 'ask-before-submit', resultsDir });
  await expect.poll(() => codes(engine)).toEqual(['needs-approval']);
  const runId = run.view()?.id ?? 0;
  const [need] = await overview.needs();
  expect(need).toMatchObject({ path: run.folder, remedy: { type: 'approve', key: run.key, runId } });
  await expect(overview.acknowledge([need?.id ?? ''])).rejects.toThrow(/until it is put right/);
  expect(trayStateOf(await workloadOf([engine])).summary).toBe('1 thing needs you');
  await expect
    .poll(async () => states(await run.page()))
    .toEqual(['done', 'done', 'done', 'trouble', 'ahead']);

  await engine.folders.actions.approve(runId);
  await expect.poll(async () => (await run.page()).stage).toBe('done');
  const page = await run.page();
  expect(page.steps.map(({ state, samples }) => [state, samples])).toEqual(
    Array(5).fill(['done', page.sampleCount]),
  );
  expect(page.steps.filter(({ time }) => time === null).map(({ step }) => step)).toEqual([]);
  expect(page.analyses).toMatchObject([
    { credits: page.sampleCount, resultsDir: expect.stringContaining(resultsDir) },
  ]);
  for (const { remoteName, outputs } of page.samples) expect(outputs.join()).toContain(remoteName);
  await expect
    .poll(async () => (await run.page()).timeline.map(({ title }) => title))
    .toEqual(
      expect.arrayContaining(['Queued', 'Approved', 'Submitted', 'Analysis finished', 'Results saved']),
    );

  const first = page.analyses[0]?.submission.id ?? '';
  const [again] = await submissions.submitDraft(submissions.reopen(first, null), { again: true });
  expect((await run.page()).stage).not.toBe('done');
  await expect.poll(() => submissions.get(again?.id ?? '').jobStatus).toBe('success');
  expect(await overview.runs(PAGE)).toMatchObject({
    total: 1,
    items: [{ key: run.key, sampleCount: page.sampleCount }],
  });
  expect((await run.page()).analyses).toHaveLength(2);
  const mentions = [
    { runId },
    { submissionId: again?.id ?? '' },
    { jobId: submissions.get(first).jobId ?? '' },
    ...engine.notices
      .list(PAGE)
      .items.flatMap(({ id, type }) => (type === 'submitted' ? { noticeId: id } : [])),
  ];
  expect(new Set(mentions.map((mention) => overview.keyOf(mention)))).toEqual(new Set([run.key]));
  expect(overview.keyOf({ jobId: 'a colleague’s' })).toBeNull();
  await expect(overview.run('watched:x')).rejects.toThrow(/no longer listed/);
});

test('each trouble is one need, however late it gets and however many runs it stops', async () => {
  const { lab, engine, addRun, skip } = await workstation({ analyse: false, jobStepMs: Infinity });
  const sheetless = await addRun('a', { requireSheet: true });
  const growing = await addRun('growing', { requireSheet: true }, { finished: false });
  const filtered = await addRun('filtered', { filters: { barcode: ['barcode77'] } });
  const old = await addRun('old', {}, {}, false);
  await expect.poll(() => [old.view()?.code, filtered.view()?.code]).toEqual(['old', 'nothing-chosen']);
  lab.storage.fail(anyRequest, apiError(503), Infinity);
  const down = await addRun('down');
  await expect.poll(() => down.view()?.submissions[0]?.waitingFor).toBe('service');
  await expect.poll(() => codes(engine)).toEqual(['needs-sheet']);
  expect((await sheetless.page()).needs).toMatchObject([{ remedy: { type: 'attach-sheet' } }]);
  expect(states(await sheetless.page())).toEqual(['done', 'trouble', 'ahead', 'ahead', 'none']);
  const { items, total } = await engine.overview.runs(PAGE);
  expect(items[0]?.key).toBe(sheetless.key);
  expect(Object.fromEntries(items.map(({ key, stage }) => [key, stage]))).toEqual({
    [sheetless.key]: 'needs-you',
    [growing.key]: 'sequencing',
    [filtered.key]: 'not-sent',
    [down.key]: expect.stringMatching(/checking|uploading/),
  });
  expect(total).toBe(4);
  expect((await engine.overview.runs({ offset: 3, limit: 2 })).items).toMatchObject([{ key: filtered.key }]);

  skip(HOUR_MS);
  expect(await codes(engine)).toEqual(['needs-sheet', 'overdue', 'overdue']);
  await engine.overview.acknowledge((await filtered.page()).needs.map(({ id }) => id));
  const recent = await engine.overview.status(HOUR_MS / 2);
  expect(recent.runs.map(({ key }) => key).sort()).toEqual([sheetless.key, growing.key, down.key].sort());

  renameSync(old.path, `${old.path}-away`);
  await engine.auth.signOut();
  await expect.poll(() => codes(engine)).toEqual(['folder-lost', 'needs-sheet', 'signed-out']);
  expect((await down.page()).needs).toMatchObject([{ remedy: { type: 'sign-in' } }]);
});

test('results that cannot be saved are a need until they are', async () => {
  const { lab, engine, addRun } = await workstation();
  const resultsDir = join(lab.reads, 'results');
  mkdirSync(resultsDir, { recursive: true });
  const run = await addRun('a', { resultsDir, mode: 'ask-before-upload' });
  await expect.poll(() => codes(engine)).toEqual(['needs-approval']);
  renameSync(resultsDir, `${resultsDir}-away`);
  writeFileSync(resultsDir, '');
  await engine.folders.actions.approve(run.view()?.id ?? 0);
  await expect.poll(() => codes(engine)).toEqual(['results-failing']);
  expect(states(await run.page())).toEqual(['done', 'done', 'done', 'done', 'trouble']);
  renameSync(resultsDir, `${resultsDir}-file`);
  mkdirSync(resultsDir);
  await expect.poll(async () => (await run.page()).stage).toBe('done');
});
