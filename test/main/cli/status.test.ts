import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { anyRequest, apiError } from '../../support/faults';
import { startLab } from '../../support/lab';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { QUICK } from '../watch/rig';

test('status tells of news, offline, until it is mended or seen', async () => {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const engine = await lab.engine();
  const { overview, submissions } = engine;
  const { folder } = writeMinknowRun(lab.reads, { barcodes: { barcode01: null, barcode02: null } });
  const sheet = writeFileIn(lab.reads, 'names.csv', 'barcode,alias\n1,Alice\n2,Bob\n3,Carol\n');
  const sent = await lab.run('submit', folder, '--sheet', sheet, '--sample-type', 'stool', '--json');
  const [{ id, jobId }] = sent.json().submissions;
  const codes = async () => (await overview.needs()).map(({ code }) => code);
  const stages = async (spanMs: number) => (await overview.status(spanMs)).runs.map(({ stage }) => stage);
  async function end(job: string, status: 'failure' | 'success' | 'marked_in_error') {
    await lab.service.setJobStatus(job, status);
    await engine.jobs.results(await engine.auth.requireOwner(), job);
  }
  await end(jobId, 'failure');

  const outage = lab.api.fail(anyRequest, apiError(503), Infinity);
  const status = await lab.run('status', '--since', '1h', '--json');
  outage.remove();
  expect(status.code).toBe(1);
  expect(status.json()).toMatchObject({
    needsYou: [
      { code: 'analysis-failed', path: folder },
      { code: 'samples-not-sent', path: folder, message: expect.stringContaining('Carol') },
    ],
    runs: [
      {
        stage: 'needs-you',
        outcomes: [
          { sample: 'Alice', outcome: 'analysis-failed' },
          { sample: 'Bob', outcome: 'analysis-failed' },
          { sample: 'Carol', outcome: 'no-reads' },
        ],
      },
    ],
  });

  const [again] = await submissions.submitDraft(submissions.reopen(id, null), { again: true });
  expect(await codes()).toEqual(['samples-not-sent']);
  const [{ jobId: second }] = await submissions.follow([again.id]);
  await end(second, 'success');
  const seen = await lab.run('status', '--acknowledge');
  expect(seen.stdout).toMatch(/1 thing needs you:\n\* 1 sample was not sent.*Needs you +2 of 3 +2 of 3/s);
  const calm = await lab.run('status');
  expect([calm.code, calm.stdout]).toEqual([
    0,
    expect.stringMatching(/Nothing needs you.*Done.*1 of 3 samples not sent/s),
  ]);
  expect(await stages(0)).toEqual([]);

  await end(second, 'marked_in_error');
  expect([await codes(), await stages(0)]).toEqual([['withdrawn'], ['needs-you']]);
  await overview.acknowledge((await overview.needs()).map((need) => need.id));
  expect(await stages(60_000)).toEqual(['failed']);
});

test('status works beside a watcher, tells when that was killed, and of its folder once that is gone', async () => {
  const lab = await startLab({ analyse: false });
  const engine = await lab.engine();
  const path = join(lab.reads, 'sequencer');
  mkdirSync(path, { recursive: true });
  await engine.folders.add(path, QUICK, { includeExisting: false });
  const watcher = lab.start('watch');
  await expect.poll(() => engine.overview.unwatched()).toEqual([]);
  expect(await lab.run('status')).toMatchObject({ code: 0, stdout: 'Nothing needs you.\n' });
  watcher.child.kill('SIGKILL');
  await watcher.done;
  expect((await lab.run('status', '--json')).json().needsYou).toMatchObject([{ code: 'unwatched', path }]);
  renameSync(path, `${path}-away`);
  engine.start('A test');
  await expect
    .poll(() => engine.overview.needs())
    .toMatchObject([{ code: 'folder-lost', canAcknowledge: false }]);
});

test('status needs no service, gives a damaged ledger as a need, and refuses a time with no unit', async () => {
  const home = scratchDir();
  const run = (...args: string[]) => runCli(['status', ...args], { env: { READLIFT_HOME: home } });
  const fresh = await run('--json');
  expect([fresh.code, fresh.json()]).toEqual([0, { needsYou: [], runs: [] }]);
  expect(await run('--since', '18')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('such as 90m'),
  });
  writeFileSync(join(home, 'ledger.sqlite'), 'not a ledger'.repeat(1000));
  const damaged = await run('--json');
  expect([damaged.code, damaged.json().needsYou]).toMatchObject([1, [{ code: 'ledger-damaged' }]]);
});
