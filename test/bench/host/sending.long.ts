/** The whole program with host reads removed: its time beside s5cmd's, and its memory. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startWorkstation } from '../../support/app';
import { scratchDir } from '../../support/scratch';
import { startRig } from '../rig';
import { usageOf } from '../usage';
import { addedIndex, addIndex, SIZES, type Size } from './indexes';
import { KINDS, sampleOf, type Kind } from './simulate';

const LINK = { megabits: 50, roundTripMs: 20 };
const MOST_GB = 2.3;
const IDLE_SECONDS = 20;

const runOf = (kind: Kind) => sampleOf({ human: 0.95, bacteria: 0.05 }, kind, 300, 'fastq.gz');
const sizeOf = (paths: string[]) => paths.reduce((sum, path) => sum + statSync(path).size, 0);
const gigabytesOf = (mib: number) => (mib * 2 ** 20) / 1e9;

async function giveIndex(size: Size, env: { READLIFT_HOME: string }) {
  symlinkSync((await addedIndex(size)).folder, join(env.READLIFT_HOME, 'host-indexes'));
}

async function submitting(rig, folder: string, size: Size) {
  const start = await rig.racers.readlift('full', '--remove-host', 'human')(folder);
  await giveIndex(size, start.env);
  execFileSync('sync');
  return start;
}

test.each(KINDS)('to the job: %s', async (kind) => {
  const [{ folder, paths }, rig] = [await runOf(kind), await startRig(LINK)];
  const bytes = sizeOf(paths);
  console.info(
    `A 95% human run of 300 Mbp, ${kind}, ${(bytes / 1e6).toFixed(0)} MB; 50 Mbit/s, 20 ms; median of three`,
  );
  const peer = await rig.time(await rig.racers.s5cmd(folder, true), bytes);
  console.info(`  s5cmd, unfiltered: ${peer.seconds.toFixed(1)} s, one turn`);
  for (const size of SIZES) {
    const turns = [];
    for (let turn = 0; turn < 3; turn++) {
      const start = await submitting(rig, folder, size);
      turns.push({ ...(await rig.time(start, bytes)), cpuSeconds: start.usage().cpuSeconds });
    }
    const { seconds, carried, cpuSeconds } = turns.toSorted((a, b) => a.seconds - b.seconds)[1];
    console.info(
      `  ${size}: ${seconds.toFixed(1)} s, ${(seconds / peer.seconds).toFixed(2)} of s5cmd's time (target 0.25); ` +
        `${turns.map((turn) => turn.seconds.toFixed(1)).join(', ')} s; processor ${cpuSeconds.toFixed(1)} s; ${(carried / 1e6).toFixed(1)} MB sent`,
    );
    expect(carried / bytes).toBeCloseTo(0.05, 1);
    expect.soft(seconds / peer.seconds, size).toBeLessThanOrEqual(0.25);
  }
  expect(await rig.service.jobs()).toHaveLength(3 * SIZES.length);
});

/** A folder with the run of pairs, so many times over. */
async function repeatedRun(times: number): Promise<string> {
  const folder = scratchDir();
  for (const path of (await runOf('pairs')).paths) {
    const member = readFileSync(path);
    for (let time = 0; time < times; time++) appendFileSync(join(folder, basename(path)), member);
  }
  return folder;
}

test('memory of the command line', async () => {
  console.info(`Peak memory of submit, with the full-size stand-in (target ${MOST_GB} GB)`);
  const rig = await startRig();
  for (const times of [1, 10]) {
    const start = await submitting(rig, await repeatedRun(times), 'full size');
    const { seconds } = await rig.time(start, 0);
    const peak = gigabytesOf(start.usage().peakMib);
    console.info(`  ${300 * times} Mbp: ${peak.toFixed(2)} GB; ${seconds.toFixed(0)} s`);
    expect.soft(peak).toBeLessThanOrEqual(MOST_GB);
  }
});

/** Pages that several processes share are divided among them. */
function gigabytesHeldBy(pids: number[]): number {
  const kib = pids.map((pid) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]),
  );
  return gigabytesOf(kib.reduce((sum, one) => sum + one) / 1024);
}

test.each([1, 10])('memory of the window: %i times the reads', async (times) => {
  console.info(
    `Memory of the app, with the full-size stand-in and ${300 * times} Mbp (target ${MOST_GB} GB)`,
  );
  const [rig, folder] = [await startRig(), await repeatedRun(times)];
  const { env, name } = await rig.workstation();
  await giveIndex('full size', env);
  const app = await (await startWorkstation({ keychain: false, env })).launch();
  const { pid } = app.electron.process();
  const ofAll = async () =>
    gigabytesHeldBy(await app.inMain(({ app }) => app.getAppMetrics().map((metric) => metric.pid)));
  const before = await ofAll();

  const [id] = await app.invoke('drafts:add', { paths: [folder] });
  const options = { sampleType: 'STOOL', name, removeHost: 'human' };
  await app.invoke('drafts:edit', { id, edit: { type: 'options', options } });
  let peak = 0;
  async function until(isDone: () => Promise<boolean>) {
    for (; !(await isDone()); await delay(500)) peak = Math.max(peak, await ofAll());
  }
  await until(async () => (await app.invoke('drafts:view', { id })).checking === null);
  const { version } = await app.invoke('drafts:view', { id });
  await app.invoke('drafts:submit', { id, version, again: false });
  await until(async () => {
    const [item] = (await app.invoke('queue:list', { page: { offset: 0, limit: 1 } })).items;
    expect(item).not.toMatchObject({ state: 'held' });
    return item.state === 'submitted';
  });

  const ofMain = gigabytesOf(usageOf(pid).peakMib);
  await delay(IDLE_SECONDS * 1000);
  const idle = await ofAll();
  console.info(
    `  Peak ${ofMain.toFixed(2)} GB in the main process, ${peak.toFixed(2)} GB in all; ` +
      `${before.toFixed(2)} GB before, and ${idle.toFixed(2)} GB ${IDLE_SECONDS} s after the job`,
  );
  expect.soft(Math.max(ofMain, peak)).toBeLessThanOrEqual(MOST_GB);
  expect.soft(idle - before).toBeLessThan(0.3);
});

test('adding the index', async () => {
  const { seconds, cpuSeconds, peakMib } = await addIndex('full size', scratchDir());
  const peak = gigabytesOf(peakMib);
  console.info(
    `Adding the full-size stand-in: ${seconds.toFixed(0)} s (processor ${cpuSeconds.toFixed(0)} s), ${peak.toFixed(2)} GB`,
  );
  expect(peak).toBeLessThanOrEqual(MOST_GB);
});
