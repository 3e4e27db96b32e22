import { strFromU8, unzipSync } from 'fflate';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { bodyFor } from '../../../src/main/notices/remote/body';
import { systemClock } from '../../../src/main/support/clock';
import { runStatus, stateOf } from '../../../src/main/watch/runs/status';
import { NOTICE_TYPES } from '../../../src/shared/notice';
import { WAITS } from '../../../src/shared/submission';
import { runCli } from '../../support/cli';
import { textsUnder } from '../../support/data-folder';
import { startLab, submitIn } from '../../support/lab';
import { writePair } from '../../support/reads';
import { SECRET, startReceiver } from '../../support/receiver';
import { writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { QUICK } from '../watch/rig';

const TIME = '2026-03-01T02:03:04.000Z';

/** A watched folder that comes and goes, and engines whose clock the test moves on. */
async function workstation(env = {}) {
  const lab = await startLab({ analyse: false, env });
  let aheadMs = 0;
  const clock = {
    ...systemClock,
    now: () => Date.now() + aheadMs,
    monotonic: () => performance.now() + aheadMs,
  };
  const folder = join(lab.reads, 'sequencer');
  mkdirSync(folder, { recursive: true });
  const alerts = (engine) =>
    engine.notices
      .list({ offset: 0, limit: 100 })
      .items.map(({ type }) => type)
      .reverse();
  const move = async (engine, from: string, to: string, type: string) => {
    renameSync(from, to);
    await expect.poll(() => alerts(engine).at(-1)).toBe(type);
  };
  return {
    lab,
    alerts,
    async start() {
      const engine = await lab.engine({ clock });
      engine.start('A test');
      return engine;
    },
    add: (engine) => engine.folders.add(folder, QUICK, { includeExisting: false }),
    lose: (engine) => move(engine, folder, `${folder}-away`, 'folder-lost'),
    restore: (engine) => move(engine, `${folder}-away`, folder, 'folder-back'),
    skip(engine, ms: number) {
      aheadMs += ms;
      engine.remoteAlerts.changed.emit();
    },
  };
}

test('no text of a notice of any type reaches a body, and each chat gets the shape that it documents', () => {
  const planted = { code: 'PLANTED', title: 'PLANTED', message: 'PLANTED', path: '/PLANTED', time: TIME };
  for (const type of NOTICE_TYPES) {
    const body = bodyFor('https://chat.example.org/hooks/key', { ...planted, type });
    expect(JSON.stringify(body)).not.toContain('PLANTED');
    expect(body).toMatchObject({
      type,
      time: TIME,
      text: expect.stringMatching(/^Readlift on [^<>&@*_]+\.$/),
    });
    expect(body).toMatchObject({ attachments: [{ fallback: expect.any(String) }] });
  }
  for (const host of [
    'lab.webhook.office.com',
    'prod-1.westeurope.logic.azure.com:443',
    'x.environment.api.powerplatform.com',
  ]) {
    const text = expect.stringContaining('has no sample sheet');
    const content = {
      type: 'AdaptiveCard',
      body: [{ text }, { text: expect.stringContaining('02:03 UTC') }],
    };
    expect(
      bodyFor(`https://${host}/key`, { type: 'overdue', code: 'needs-sheet', time: TIME }),
    ).toMatchObject({
      text,
      type: 'message',
      event: 'overdue',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
    });
  }
});

test('an overdue post names whatever keeps a finished run back', () => {
  const ofRuns = runStatus.options
    .flatMap(({ shape }) => [...shape.code.values])
    .filter((code) => ['waiting', 'attention'].includes(stateOf({ code, isFinal: true })));
  const neverOverdue = ['other-folder', 'late-files', 'problem', 'sign-in', 'approval'];
  const unexplained = [...ofRuns, ...WAITS].filter(
    (code) => bodyFor('https://chat.example.org/key', { type: 'overdue', code, time: TIME }).code !== code,
  );
  expect(unexplained.sort()).toEqual(neverOverdue.sort());
});

test('a mistyped call does not print the address', async () => {
  const url = `http://127.0.0.1/hooks/${SECRET}`;
  for (const args of [
    ['watch', `--notify-uri=${url}`],
    ['alerts', url],
  ]) {
    const { code, stdout, stderr } = await runCli([...args, '--json']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Unknown')]);
    expect(stdout + stderr).not.toContain(SECRET);
  }
});

test('watch posts its alerts with no name, path or token, beats at the start, and keeps no address', async () => {
  const lab = await startLab({ analyse: false });
  const [chat, monitor] = [await startReceiver(), await startReceiver()];
  const folder = join(lab.reads, 'PLANTED-folder');
  const run = writeMinknowRun(folder, { flowCell: 'FAX77777' });
  const watch = lab.start(
    ...['watch', folder, '--include-existing', '--sample-type', 'stool', '--name', 'PLANTED {run}', '--json'],
    ...['--quiet-seconds', '0.2', '--rescan-seconds', '0.3'],
    ...['--notify-url', chat.url, '--heartbeat-url', monitor.url],
  );
  await expect.poll(chat.types).toEqual(['submitted', 'finished']);
  renameSync(folder, `${folder}-away`);
  await expect.poll(chat.types).toEqual(['submitted', 'finished', 'folder-lost']);
  chat.refuse({ status: 404 });
  renameSync(`${folder}-away`, folder);
  await watch.untilStdout(/"notify-failing"/);
  const needs = async () =>
    JSON.parse((await lab.run('status', '--json')).stdout).needsYou.map(({ code }) => code);
  expect(await needs()).toContain('notify-failing');
  watch.child.kill();
  const { stdout, stderr } = await watch.done;

  expect(await needs()).not.toContain('notify-failing');
  expect(stdout).toContain('PLANTED');
  const sent = JSON.stringify([chat.requests, monitor.requests]);
  for (const word of ['PLANTED', 'FAX77777', 'barcode', 'authorization', lab.reads, basename(run.files[0])])
    expect(sent).not.toContain(word);
  expect(chat.taken()[0]).toMatchObject({
    problem: false,
    text: expect.stringMatching(/It has \d+ samples?\./),
  });
  expect(monitor.requests[0]).toMatchObject({ method: 'GET', path: `/hooks/${SECRET}?sig=${SECRET}` });
  expect(JSON.stringify([stdout, stderr, textsUnder(lab.env.READLIFT_HOME)])).not.toContain(SECRET);
});

test('a saved address is in one private file, and in nothing that is printed, logged or bundled', async () => {
  const lab = await startLab({ analyse: false });
  const chat = await startReceiver();
  const home = lab.env.READLIFT_HOME;
  mkdirSync(lab.reads);
  const add = (url) =>
    lab.run(
      'folders',
      'add',
      lab.reads,
      '--sample-type',
      'stool',
      '--notify-url',
      url,
      '--notify-problems-only',
      '--json',
    );
  const refused = await add(`ftp://${chat.host}/${SECRET}`);
  expect([refused.code, refused.stdout]).toEqual([2, expect.stringContaining('beginning with https://')]);
  const added = await add(chat.url);
  const tested = await lab.run('alerts', 'test', '--json');
  expect([added.code, tested.code, chat.types()]).toEqual([0, 0, ['test']]);
  expect(JSON.parse(tested.stdout)).toEqual({
    hosts: { notifyUrl: chat.host, heartbeatUrl: null },
    problemsOnly: true,
    failure: null,
  });
  chat.refuse({ status: 404, body: `No hook at ${chat.url}` });
  const failed = await lab.run('alerts', 'test');
  expect([failed.code, failed.stderr]).toEqual([
    1,
    expect.stringContaining(`${chat.host} answered with status 404`),
  ]);
  const bundle = join(scratchDir(), 'support.zip');
  const doctor = await lab.run('doctor', '--bundle', bundle);
  const bundled = Object.values(unzipSync(readFileSync(bundle))).map((bytes) => strFromU8(bytes));

  expect(JSON.stringify([refused, added, tested, failed, doctor, bundled])).not.toContain(SECRET);
  const file = join(home, 'alerts.json');
  expect(textsUnder(home).flatMap(([path, text]) => (text.includes(SECRET) ? path : []))).toEqual([file]);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o077).toBe(0);

  const { remoteAlerts } = await lab.engine();
  await expect(remoteAlerts.save({ heartbeatUrl: 'http://monitor.example.org/x' })).rejects.toThrow(
    'plain http',
  );
  await expect(remoteAlerts.save({ notifyUrl: `http://a:b@${chat.host}` })).rejects.toThrow('user name');
  await Promise.all([
    remoteAlerts.save({ heartbeatUrl: chat.url }),
    remoteAlerts.save({ problemsOnly: false }),
  ]);
  expect(remoteAlerts.view()).toMatchObject({ hosts: { heartbeatUrl: chat.host }, problemsOnly: false });
  writeFileSync(file, `{"notifyUrl": "${chat.url}`);
  expect(remoteAlerts.view().failure).toBe(
    `${file} cannot be used because it is damaged. Enter the alert addresses again.`,
  );
});

test('alerts wait in order through a pause, a restart and refusals, which are told once', async () => {
  const { alerts, start, add, lose, restore, skip } = await workstation();
  const [chat, other] = [await startReceiver(), await startReceiver()];
  const first = await start();
  await add(first);
  await lose(first);
  await first.remoteAlerts.save({ notifyUrl: chat.url });
  chat.refuse({ status: 429, headers: { 'retry-after': '200' } });
  await restore(first);
  await expect.poll(() => chat.requests).toHaveLength(1);
  await first.close();

  const [second, beside] = [await start(), await start()];
  await lose(second);
  await restore(second);
  expect(chat.requests).toHaveLength(1);
  chat.refuse({ status: 200, body: 'Microsoft Teams endpoint returned HTTP error 410' });
  for (const count of [2, 3, 4, 5]) {
    skip(second, 200_000);
    await expect.poll(() => chat.requests.length).toBeGreaterThanOrEqual(count);
  }
  await expect
    .poll(() => beside.remoteAlerts.view().failure)
    .toContain(`${chat.host} answered with status 410`);

  await second.remoteAlerts.save({ notifyUrl: other.url });
  await lose(second);
  await expect.poll(other.types).toEqual(['folder-back', 'folder-lost', 'folder-back', 'folder-lost']);
  expect(alerts(second).filter((type) => type === 'notify-failing')).toHaveLength(1);
  expect(beside.remoteAlerts.view().failure).toBeNull();
});

test('an outage is told only after five minutes, and is over when an alert gets through', async () => {
  const { alerts, start, add, lose, skip } = await workstation();
  const chat = await startReceiver();
  const engine = await start();
  await engine.remoteAlerts.save({ notifyUrl: chat.url });
  chat.refuse({ status: 503 });
  await add(engine);
  await lose(engine);
  const tries = () => (skip(engine, 1000), chat.requests.length);
  await expect.poll(tries).toBeGreaterThan(4);
  expect(alerts(engine)).toEqual(['folder-lost']);
  skip(engine, 300_000);
  await expect.poll(() => (tries(), alerts(engine))).toEqual(['folder-lost', 'notify-failing']);
  chat.refuse(null);
  await expect.poll(() => (skip(engine, 60_000), engine.remoteAlerts.view().failure)).toBeNull();
  expect(chat.types()).toEqual(['folder-lost']);
});

test('a webhook that hangs holds up neither work nor closing, and problems only leaves out the routine', async () => {
  const { lab, alerts, start, add, lose, restore } = await workstation();
  const chat = await startReceiver();
  const first = await start();
  await first.remoteAlerts.save({ notifyUrl: chat.url, problemsOnly: true });
  chat.refuse('hang');
  await add(first);
  await lose(first);
  await expect.poll(() => chat.requests).toHaveLength(1);
  await submitIn(lab, writePair(lab.reads, 'S1'));
  await expect.poll(() => alerts(first)).toContain('finished');
  await first.close();

  chat.refuse(null);
  await restore(await start());
  await expect.poll(chat.types).toEqual(['folder-lost', 'folder-back']);
});

test('the heartbeat comes each minute, and not while a folder is missing', async () => {
  const { start, add, lose, restore, skip } = await workstation();
  const [chat, monitor] = [await startReceiver(), await startReceiver()];
  const engine = await start();
  await engine.remoteAlerts.save({ notifyUrl: chat.url, heartbeatUrl: monitor.url });
  await add(engine);
  await expect.poll(() => monitor.requests).toHaveLength(1);
  skip(engine, 60_000);
  await expect.poll(() => monitor.requests).toHaveLength(2);
  await lose(engine);
  skip(engine, 60_000);
  await engine.remoteAlerts.test('notifyUrl');
  expect(monitor.requests).toHaveLength(2);
  await restore(engine);
  await expect.poll(() => monitor.requests).toHaveLength(3);
});

test('a post goes through the proxy in Settings, and follows no redirect', async () => {
  const lab = await startLab({ env: { NO_PROXY: '', no_proxy: '' } });
  const [chat, proxy] = [await startReceiver(), await startReceiver()];
  const { remoteAlerts, settings } = await lab.engine();
  await remoteAlerts.save({ notifyUrl: chat.url });
  chat.refuse({ status: 307, headers: { location: proxy.url } });
  await expect(remoteAlerts.test('notifyUrl')).rejects.toThrow('status 307');
  await settings.save({ proxyUrl: `http://${proxy.host}` });
  await remoteAlerts.test('notifyUrl');
  expect([chat.requests.length, proxy.requests.map(({ path }) => path)]).toEqual([1, [chat.url]]);
});
