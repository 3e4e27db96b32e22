import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../src/main/support/clock';
import { getting } from '../support/faults';
import { FLAGS, startLab, submitIn } from '../support/lab';
import { writePair } from '../support/reads';
import { scratchDir } from '../support/scratch';

const COMPLETE = 'READLIFT_COMPLETE.json';
const hurried = { ...systemClock, sleep: (ms, signal) => systemClock.sleep(ms / 100, signal) };

async function withOutputs(outputs) {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const first = await submitIn(lab, writePair(lab.reads, 'S1'));
  const { jobId } = await first.done;
  await first.engine.close();
  await lab.service.setJobOutputs(jobId, outputs);
  return { lab, id: first.id, jobId, engine: await lab.engine({ clock: hurried }) };
}

test.each([
  ['an outage', (lab) => lab.storage.goOffline(), (lab) => lab.storage.comeBack()],
  ['a sign-out', (_, engine) => engine.auth.signOut(), (lab) => lab.signIn()],
  ['a revoked sign-in', (lab) => lab.service.revokeSignIns(), (lab) => lab.signIn()],
])('%s in mid-delivery is a wait, with nothing marked complete until it is', async (_, breakIt, mend) => {
  const { lab, id, engine } = await withOutputs([{ filename: 'report.txt', body: 'findings' }]);
  // The address is refused as expired, so that a new one must be asked for.
  lab.storage.fail(getting(''), async () => {
    await breakIt(lab, engine);
    return { status: 400, body: '<Error><Code>ExpiredToken</Code></Error>' };
  });
  engine.deliveries.want(id, scratchDir());
  engine.start('A test');
  const delivery = () => engine.deliveries.stateOf(id);
  await expect.poll(delivery).toMatchObject({ state: 'waiting', detail: expect.any(String) });
  const { dir } = delivery();
  expect(readdirSync(dir)).toEqual(['.readlift-incomplete']);
  await mend(lab);
  await expect.poll(delivery).toMatchObject({ state: 'saved', dir });
  expect(readdirSync(dir).sort()).toEqual([COMPLETE, 'READLIFT_SAMPLES.csv', 'report.txt']);
  expect(readFileSync(join(dir, 'report.txt'), 'utf8')).toBe('findings');
});

test('submit --download waits for a successful job to list its outputs', async () => {
  const lab = await startLab({ analyse: false });
  const results = scratchDir();
  const succeeded = async ({ forward }) => {
    const reply = await forward();
    return {
      ...reply,
      body: JSON.stringify({ ...JSON.parse(reply.body), job_status: 'success', outputs: [] }),
    };
  };
  lab.api.fail(getting('/results'), succeeded, 2);
  const { code } = await lab.run('submit', ...writePair(lab.reads, 'S1'), ...FLAGS, '--download', results);
  expect(code).toBe(0);
  expect(existsSync(join(results, readdirSync(results)[0], COMPLETE))).toBe(true);
});

test('outputs that are never listed are not waited for without end, nor at all when none are wanted', async () => {
  const { lab, jobId, engine } = await withOutputs([]);
  const owner = await engine.auth.requireOwner();
  await engine.jobs.waitUntilEnded(owner, jobId);
  expect(lab.api.count(getting('/results'))).toBe(1);
  expect(await engine.jobs.waitUntilEnded(owner, jobId, { forOutputs: true })).toMatchObject({ outputs: [] });
  expect(lab.api.count(getting('/results'))).toBeGreaterThan(10);
});
