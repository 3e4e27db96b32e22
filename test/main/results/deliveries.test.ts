import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { saveResultSet } from '../../../src/main/results/result-set';
import { getting } from '../../support/faults';
import { startLab, submitIn } from '../../support/lab';
import { sha256Of } from '../../support/reads';
import { writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { QUICK, startWatching } from '../watch/rig';

const COMPLETE = 'READLIFT_COMPLETE.json';

async function wanting(lab, results: string, name = 'A') {
  const { engine, id, done } = await submitIn(lab, [writeReads(join(lab.reads, name), `${name}.fastq`)]);
  engine.deliveries.want(id, results);
  const view = await done;
  await engine.close();
  return view;
}

test('a kill in mid-download leaves a marked, incomplete folder, which the next start completes once', async () => {
  const lab = await startLab({ analyse: false });
  const results = join(lab.reads, 'results');
  mkdirSync(results, { recursive: true });
  const { id, jobId } = await wanting(lab, results);
  const { hit } = lab.storage.fail(({ method }) => method === 'GET', 'hang');
  const watch = lab.start('watch');
  await hit;
  watch.child.kill('SIGKILL');
  await watch.done;

  const engine = await lab.engine();
  const { dir, state } = engine.deliveries.stateOf(id);
  expect([state, existsSync(join(dir, COMPLETE))]).toEqual(['waiting', false]);
  expect(engine.deliveries.isResultsFolder(readdirSync(dir))).toBe(true);
  engine.start('A test');
  await expect.poll(() => engine.deliveries.stateOf(id).state).toBe('saved');

  const complete = JSON.parse(readFileSync(join(dir, COMPLETE), 'utf8'));
  const { outputs } = (await engine.jobs.results(await engine.auth.requireOwner(), jobId)).results;
  expect(complete).toMatchObject({ jobId, files: outputs.map(({ filename, size }) => ({ filename, size })) });
  for (const { path, sha256 } of complete.files) expect(await sha256Of(join(dir, path))).toBe(sha256);
  expect(readdirSync(dir).filter((name) => name.startsWith('.'))).toEqual([]);

  rmSync(dir, { recursive: true });
  const next = await wanting(lab, results, 'B');
  await expect.poll(() => engine.deliveries.stateOf(next.id).state).toBe('saved');
  expect(existsSync(dir)).toBe(false);
});

test('a missing results folder gives one alert, is not made, and is waited for', async () => {
  const lab = await startLab({ analyse: false });
  const results = join(lab.reads, 'share');
  const ids = [(await wanting(lab, results, 'A')).id, (await wanting(lab, results, 'B')).id];
  const engine = await lab.engine();
  const states = () => ids.map((id) => engine.deliveries.stateOf(id).state);
  engine.start('A test');
  await expect.poll(states).toEqual(['failing', 'failing']);
  expect(existsSync(results)).toBe(false);
  mkdirSync(results);
  await expect.poll(states).toEqual(['saved', 'saved']);
  const alerts = engine.notices.list({ offset: 0, limit: 50 }).items.filter(({ type }) => type === 'held');
  expect(alerts).toMatchObject([{ message: expect.stringContaining(results) }]);
});

test('a successful job is waited for until its outputs are listed', async () => {
  const lab = await startLab({ analyse: false });
  const results = join(lab.reads, 'results');
  mkdirSync(results, { recursive: true });
  const { id, jobId } = await wanting(lab, results);
  const unlisted = lab.api.fail(
    (request) => getting('')(request) && request.url.pathname.includes(jobId),
    async (exchange) => {
      const reply = await exchange.forward();
      return { ...reply, body: JSON.stringify({ ...JSON.parse(String(reply.body)), outputs: [] }) };
    },
    Infinity,
  );
  const engine = await lab.engine();
  engine.start('A test');
  await expect
    .poll(() => engine.deliveries.stateOf(id))
    .toEqual({ dir: results, state: 'waiting', detail: expect.stringContaining('not listed') });
  expect(readdirSync(results)).toEqual([]);
  unlisted.remove();
  await expect.poll(() => engine.deliveries.stateOf(id).state).toBe('saved');
});

test('outputs saved a few at a time get the marker with the last of them, unless the analysis is in error', async () => {
  const lab = await startLab({ analyse: false });
  const { engine, done } = await submitIn(lab, [writeReads(lab.reads, 'A.fastq')]);
  const [{ jobId }, owner] = [await done, await engine.auth.requireOwner()];
  const job = await engine.jobs.waitUntilEnded(owner, jobId, { forOutputs: true });
  const [first, ...rest] = job.outputs.map(({ filename }) => filename);
  async function marksAfter(filenames?: string[]) {
    const { results } = await engine.jobs.results(owner, jobId);
    const { dir, saved } = await saveResultSet(engine.jobs, owner, results, { parent: lab.reads, filenames });
    expect(saved).toHaveLength((filenames ?? job.outputs).length);
    return readdirSync(dir).filter((name) => /readlift/i.test(name));
  }
  expect(await marksAfter(rest)).toEqual(['.readlift-incomplete']);
  expect(await marksAfter([first])).toEqual([COMPLETE, 'READLIFT_SAMPLES.csv']);
  expect(await marksAfter([first])).toEqual([COMPLETE, 'READLIFT_SAMPLES.csv']);
  await lab.service.setJobStatus(jobId, 'marked_in_error');
  expect(await marksAfter()).toEqual(['.readlift-incomplete']);
});

test('choosing another results folder redirects the results that are stuck', async () => {
  const [lost, other] = [scratchDir(), scratchDir()];
  const watching = await startWatching({ config: { resultsDir: lost } });
  const { deliveries, jobs, folders } = watching.engine();
  rmSync(lost, { recursive: true });
  jobs.startPolling();
  deliveries.start();
  writeMinknowRun(watching.root);
  await watching.jobs(1);
  const [{ id }] = watching.runs()[0].submissions;
  await expect.poll(() => deliveries.stateOf(id).state).toBe('failing');

  await folders.update(watching.folder.id, { ...QUICK, resultsDir: other });
  await expect.poll(() => deliveries.stateOf(id).state).toBe('saved');
  expect(existsSync(join(other, readdirSync(other)[0], COMPLETE))).toBe(true);
  expect(existsSync(lost)).toBe(false);
});
