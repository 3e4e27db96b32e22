import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLedger } from '../../../src/main/ledger/ledger';
import { systemClock } from '../../../src/main/support/clock';
import { OPTIONS, startLab, submitIn } from '../../support/lab';
import { writeReads } from '../../support/runs';

const PAGE = { offset: 0, limit: 50 };
const DAY_MS = 86_400_000;

async function listening(lab, ports = {}) {
  const engine = await lab.engine(ports);
  const heard = [];
  engine.notices.arrived.on(({ type }) => heard.push(type));
  engine.start('A test');
  return { ...engine, heard, listed: () => engine.notices.list(PAGE).items.map(({ type }) => type) };
}

async function submitted(lab, name: string) {
  const { engine, done } = await submitIn(lab, [writeReads(lab.reads, `${name}.fastq`)], {
    options: { ...OPTIONS, name },
  });
  const view = await done;
  await engine.close();
  return view;
}

test('the command runs once for each alert, across engines and restarts, and history is listed but not announced', async () => {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const file = join(lab.env.READLIFT_HOME, 'heard.txt');
  const script = 'fs.appendFileSync(process.argv[1], fs.readFileSync(0)); process.exit(3)';
  const flags = { notifyCommand: `"${process.execPath}" -e "${script}" "${file}"` };
  const ran = () =>
    (existsSync(file) ? readFileSync(file, 'utf8') : '')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .map(({ type, submission }) => `${type} ${submission.name}`);

  const both = [await listening(lab, { flags }), await listening(lab, { flags })];
  const first = await submitted(lab, 'Ward $5');
  await lab.service.setJobStatus(first.jobId, 'marked_in_error');
  for (const { heard } of both) await expect.poll(() => heard).toEqual(['submitted', 'failed']);
  await expect.poll(ran).toEqual(['submitted Ward $5', 'failed Ward $5']);
  for (const engine of both) await engine.close();

  const second = await submitted(lab, 'Later');
  const later = await listening(lab, { flags });
  await lab.service.setJobStatus(second.jobId, 'success');
  await expect.poll(() => ran().slice(2)).toEqual(['submitted Later', 'finished Later']);
  await expect.poll(() => later.heard).toEqual(['finished']);
  expect(later.listed()).toEqual(['finished', 'submitted', 'failed', 'submitted']);
  expect(later.notices.unread()).toBe(4);
  later.notices.markRead();
  expect(later.notices.unread()).toBe(0);
});

test('a command that hangs is stopped, and the next alert still has its turn', async () => {
  const lab = await startLab({ analyse: false });
  const notifyCommand = `"${process.execPath}" -e "setInterval(() => {}, 1000)"`;
  await listening(lab, { flags: { notifyCommand, notifySeconds: 0.2 } });
  await submitted(lab, 'A');
  const log = () => readFileSync(join(lab.env.READLIFT_HOME, 'logs', 'readlift.log'), 'utf8');
  await expect.poll(() => log().match(/out of time/g)).toHaveLength(2);
});

test('a lapse is one alert, however many folders and submissions wait for it', async () => {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const idle = await lab.engine();
  await idle.submissions.submitPaths([writeReads(lab.reads, 'A.fastq')], {
    options: OPTIONS,
    again: false,
    checks: 'full',
  });
  await idle.auth.signOut();
  const engine = await listening(lab);
  await expect.poll(engine.listed).toEqual(['signed-out']);
  await lab.signIn();
  await expect.poll(engine.listed).toEqual(['submitted', 'signed-out']);

  for (const name of ['one', 'two']) {
    mkdirSync(join(lab.reads, name));
    await engine.folders.add(join(lab.reads, name), { rescanSeconds: 0.2 }, { includeExisting: false });
  }
  await engine.auth.signOut();
  await expect.poll(engine.listed).toEqual(['signed-out', 'submitted', 'signed-out']);
  await engine.close();

  const restarted = await listening(lab);
  await expect.poll(() => restarted.heard.toSorted()).toEqual(['signed-out', 'watching', 'watching']);
  expect(restarted.listed()).toHaveLength(3);
});

test('the end of a sign-in is warned of daily, from five days before', async () => {
  const lab = await startLab();
  const startingAt = async (days: number) => {
    const clock = { ...systemClock, now: () => Date.now() + days * DAY_MS };
    const engine = await lab.engine({ clock });
    const owner = await engine.auth.requireOwner();
    engine.notices.start();
    await engine.auth.expectedEnd(owner);
    await engine.close();
    return (await lab.engine()).notices
      .list(PAGE)
      .items.map(({ message }) => /within \d days?/.exec(message)?.[0]);
  };
  expect(await startingAt(24.9)).toEqual([]);
  expect(await startingAt(25.1)).toEqual(['within 5 days']);
  expect(await startingAt(25.9)).toEqual(['within 5 days']);
  expect(await startingAt(26.2)).toEqual(['within 4 days', 'within 5 days']);
});

test('an alert names its run, also when the name is a word of the message', async () => {
  const lab = await startLab({ analyse: false });
  const ledger = openLedger(join(lab.env.READLIFT_HOME, 'ledger.sqlite'));
  const { notices } = await lab.engine({ ledger });
  const data = { folderId: 'f', path: join(lab.reads, 'run'), name: 'run', message: 'The run has stalled.' };
  ledger.record({ type: 'run-attention', data });
  expect(notices.list(PAGE).items).toMatchObject([{ message: 'run: The run has stalled.' }]);
});
