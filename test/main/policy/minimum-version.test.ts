import { expect, test } from 'vitest';
import { parsePolicy } from '../../../src/main/settings/policy-text';
import { VERSION } from '../../../src/main/settings/release';
import { runCli, startCli } from '../../support/cli';
import { afterForwarding, posting } from '../../support/faults';
import { FLAGS, OPTIONS, startLab } from '../../support/lab';
import { policyFile } from '../../support/policy';
import { writePair } from '../../support/reads';
import { startReceiver } from '../../support/receiver';
import { emptyFolder, workstationOn } from '../lab-folder/rig';

const CHOICES = { options: OPTIONS, again: false, checks: 'full' } as const;
const TOO_OLD = { code: 'too-old' };
const parse = (policy: object) => parsePolicy(JSON.stringify(policy));

test.for([
  [{ minimumVersion: 1.2 }, '"minimumVersion" must be a version'],
  [{ minimumVersion: '>=1.2.0' }, '"minimumVersion" must be a version'],
  [{ updateUrl: 'http://updates.example.org' }, '"updateUrl" must start with https://'],
  [{ minimumVersion: VERSION, later: true }, '"later" is misspelt'],
  [{ minimumVersion: '99', locked: { proxyUrl: ['a', 'b'] } }, 'is too old to read it'],
] as const)('a policy of %j is refused', ([policy, words]) => {
  expect(() => parse(policy)).toThrow(words);
});

test('of a policy for a later release, what is needed to settle and to update is kept', () => {
  const [updateUrl, proxyUrl] = ['https://updates.example.org/readlift', 'http://proxy.example.org:8080'];
  const locked = { proxyUrl, transport: 'later', options: { later: 1 }, folders: [{ later: 1 }], later: 1 };
  expect(parse({ minimumVersion: 'v99.1', updateUrl, locked, later: {} })).toEqual({
    ...{ minimumVersion: '99.1.0', updateUrl },
    ...{ locked: { proxyUrl }, defaults: {}, presets: [], folders: [] },
  });
});

test('too old, it settles its post in doubt, starts nothing, and carries on once it is allowed', async () => {
  const lab = await startLab({ analyse: false });
  const file = policyFile({ minimumVersion: VERSION });
  const engine = await lab.engine({ policyPlaces: file.places });
  const { submissions, settings } = engine;
  const accept = async (name: string) =>
    (await submissions.submitPaths(writePair(lab.reads, name), CHOICES)).submissions[0].id;
  const [doubtful, queued] = [await accept('A'), await accept('B')];
  lab.api.fail(posting('/v1/jobs/'), async (post) => {
    file.write({ minimumVersion: '99.0.0', later: true });
    await settings.refresh();
    return afterForwarding('reset')(post);
  });
  expect(await submissions.follow([doubtful])).toMatchObject([{ state: 'submitted' }]);

  const uploads = lab.storage.seen.length;
  await expect(submissions.follow([queued])).rejects.toMatchObject(TOO_OLD);
  await expect(accept('C')).rejects.toMatchObject(TOO_OLD);
  expect(await engine.overview.needs()).toMatchObject([TOO_OLD]);
  expect((await engine.diagnostics.run()).checks[0]).toMatchObject({ ...TOO_OLD, status: 'failed' });
  expect([
    lab.storage.seen.slice(uploads).filter(({ size }) => size > 0),
    await lab.service.jobs(),
  ]).toMatchObject([[], [{}]]);

  file.write({ minimumVersion: '0.0.9' });
  await settings.refresh();
  expect(await submissions.follow([queued])).toMatchObject([{ state: 'submitted' }]);
});

test('too old, it has no heartbeat, so that a standby takes its runs', async () => {
  const folder = emptyFolder();
  const old = await workstationOn(folder, { policyPlaces: policyFile({ minimumVersion: '99' }).places });
  const { labFolder } = await workstationOn(folder);
  for (const each of [old.labFolder, labFolder]) {
    await each.confirm();
    each.heartbeats.start(50);
  }
  const heard = async () => (await labFolder.heartbeats.workstations()).workstations;
  await expect.poll(heard).toMatchObject([{ isMe: true }]);
  await old.labFolder.heartbeats.stop();
  expect(await heard()).toHaveLength(1);
});

test('the command line refuses to submit, and a watcher stays to raise the alert', async () => {
  const lab = await startLab({ analyse: false });
  const env = { ...lab.env, ...policyFile({ minimumVersion: '99.0.0' }).env };
  writePair(lab.reads, 'A');
  const { code, json } = await runCli(['submit', lab.reads, ...FLAGS], { env });
  expect([code, json().error]).toEqual([
    1,
    { ...TOO_OLD, message: expect.stringContaining('99.0.0 or later') },
  ]);
  const chat = await startReceiver();
  const watcher = startCli(['watch', lab.reads, '--include-existing', '--notify-url', chat.url, ...FLAGS], {
    env,
  });
  await watcher.untilStdout(/"held".*is too old/);
  await expect.poll(() => JSON.stringify(chat.requests)).toContain('must be updated');
  const status = await runCli(['status', '--json'], { env });
  expect([status.code, status.json().needsYou, lab.storage.seen]).toMatchObject([1, [TOO_OLD], []]);
  expect(watcher.child.exitCode).toBeNull();
});
