/** Readlift beside rclone, s5cmd and the interface's own procedure, each with its default settings. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../src/main/ledger/ledger';
import { fastqText, MIB, sha256Of, writeFastq } from '../support/reads';
import { scratchDir } from '../support/scratch';
import { startRig, type Link } from './rig';

const LONG_LINK = { megabits: 200, connectionMegabits: 20, roundTripMs: 80 };
const SLOW_LINK = { megabits: 10, roundTripMs: 80 };
/** A peer that would need minutes has shown its rate by then, and a quick one has sent all the small files. */
const PEER_SECONDS = 22;

function oneFile(bytes) {
  const path = join(scratchDir(), 'sample.fastq');
  // One block over and over is quick to write, and its length keeps any two parts different.
  const block = fastqText({ reads: 499 });
  for (let written = 0; written < bytes; written += block.length) appendFileSync(path, block);
  return settled({ path, isFolder: false, bytes: statSync(path).size });
}

function manyFiles(count, bytes) {
  const path = scratchDir();
  const files = Array.from({ length: count }, (_, index) =>
    writeFastq(join(path, `sample-${index}.fastq`), { bytes }),
  );
  return settled({ path, isFolder: true, bytes: files.reduce((sum, file) => sum + statSync(file).size, 0) });
}

/** Nobody is timed while the disk is still catching up with the turn before. */
function settled(value = undefined) {
  execFileSync('sync');
  return value;
}

function fieldOf({ racers }) {
  const peers = { s5cmd: racers.s5cmd, rclone: racers.rclone, 'One part at a time': racers.oneAtATime };
  const all = {
    Readlift: racers.readlift(),
    'Readlift, full checks': racers.readlift('full'),
    'The window, Electron’s transport': racers.window('electron'),
    ...peers,
  };
  return Object.entries(all)
    .filter(([name]) => !process.env.ONLY || new RegExp(process.env.ONLY).test(name))
    .map(([name, prepare]) => ({ name, prepare, isPeer: name in peers }));
}

async function raceOver(link: Link, { path, isFolder, bytes }) {
  const rig = await startRig(link);
  for (const { name, prepare, isPeer } of fieldOf(rig)) {
    const start = settled(await prepare(path, isFolder));
    const { seconds, share, carried, isStopped } = await rig.time(
      start,
      bytes,
      isPeer ? PEER_SECONDS : undefined,
    );
    const detail = isStopped
      ? `stopped after ${seconds.toFixed(0)} s`
      : `${seconds.toFixed(1)} s, ${((100 * carried) / bytes).toFixed(1)}% of the bytes sent`;
    const lag = start.delay ? `; event loop delay ${start.delay.p99Ms.toFixed(0)} ms` : '';
    console.info(`  ${name}: ${(100 * share).toFixed(1)}% of the link (${detail}${lag})`);
  }
  return rig;
}

test('unshaped', async () => {
  console.info('One 1 GiB file, no shaping; three turns in rotating order');
  const [rig, { path, bytes }] = [await startRig(), oneFile(1024 * MIB)];
  // The window has a case of its own.
  const field = fieldOf(rig)
    .filter(({ name }) => !name.includes('window'))
    .map((racer) => ({ ...racer, times: [] }));
  for (let round = 0; round < 3; round++) {
    for (const { prepare, times } of [...field.slice(round), ...field.slice(0, round)])
      times.push((await rig.time(settled(await prepare(path, false)), bytes)).seconds);
  }
  for (const { name, times } of field)
    console.info(
      `  ${name}: ${Math.min(...times).toFixed(2)} s (${times.map((time) => time.toFixed(2)).join(', ')})`,
    );
  if (!process.env.ONLY) expect((await rig.service.jobs())[0].inputs[0].sha256).toBe(await sha256Of(path));
});

test('the window', async () => {
  console.info('The window during a full-speed upload of 1 GiB');
  const [rig, { path, bytes }] = [await startRig(), oneFile(1024 * MIB)];
  for (const transport of ['node', 'electron']) {
    const start = settled(await rig.racers.window(transport)(path));
    const { seconds } = await rig.time(start, bytes);
    console.info(
      `  ${transport}: event loop delay ${start.delay.p99Ms.toFixed(1)} ms at the 99th percentile; ${seconds.toFixed(1)} s`,
    );
  }
});

test('long link, one file', async () => {
  console.info('200 Mbit/s, 80 ms, 20 Mbit/s a connection; 1 GiB');
  await raceOver(LONG_LINK, oneFile(1024 * MIB));
});

test('long link, small files', async () => {
  console.info('200 Mbit/s, 80 ms, 20 Mbit/s a connection; 2,000 files of 200 kB');
  await raceOver(LONG_LINK, manyFiles(2000, 200_000));
});

test('slow link', async () => {
  console.info('10 Mbit/s, 80 ms; 48 MiB');
  const file = oneFile(48 * MIB);
  const rig = await raceOver(SLOW_LINK, file);

  // The worst moment for a kill is just before the first part is stored.
  const start = await rig.racers.readlift()(file.path);

  const before = await rig.relay.carried();
  const { child, done } = start();
  let worst = 0;
  for (let isOver = false; !isOver; await delay(100)) {
    const [carried, safe] = [(await rig.relay.carried()) - before, storedBytes(start.env.READLIFT_HOME)];
    worst = Math.max(worst, carried - safe);
    isOver = safe > file.bytes / 2;
  }
  child.kill('SIGKILL');
  await done;
  const sent = (await rig.relay.cut()) - before + (await rig.time(start, file.bytes)).carried;
  const secondsOf = (bytes) => ((bytes * 8) / 1e6 / SLOW_LINK.megabits).toFixed(1);
  console.info(
    `  A kill half-way cost ${secondsOf(sent - file.bytes)} s of transfer; at the worst moment before it, ${secondsOf(worst)} s`,
  );
});

function storedBytes(home) {
  const ledger = openLedger(join(home, 'ledger.sqlite'));
  const { bytes } = ledger.one(
    z.object({ bytes: z.number() }),
    'SELECT total(stored_bytes) AS bytes FROM uploads',
  );
  ledger.close();
  return bytes;
}

test.each([
  ['a file of 2 GiB, then 20 GiB', (scale) => oneFile(scale * 2048 * MIB)],
  ['2,000 files of 20 kB, then 20,000', (scale) => manyFiles(scale * 2000, 20_000)],
])('memory: %s', async (title, write) => {
  console.info(`Memory and time, no shaping: ${title}`);
  for (const scale of [1, 10]) {
    const [rig, { path, bytes }] = [await startRig(), write(scale)];
    const start = await rig.racers.readlift()(path);
    const { seconds } = await rig.time(start, bytes);
    console.info(`  ${scale} times: ${seconds.toFixed(1)} s, ${start.usage().peakMib.toFixed(0)} MiB`);
  }
});
