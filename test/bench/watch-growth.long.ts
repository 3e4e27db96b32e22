/** What the size of a run and of a folder's backlog costs. Linux only. */
import { mkdirSync, readdirSync, readFileSync, readlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { cliPath } from '../support/built';
import { startProcess } from '../support/cli';
import { posting, postingForm } from '../support/faults';
import { startLab, type TestLab } from '../support/lab';
import { seedCredits } from '../support/practice';
import { writeMinknowRun } from '../support/runs';
import { barcodesUpTo, untilIdle, usageOf } from './usage';

const [SMALL, LARGE] = [30, 300];
const MORE_BATCHES = 3;
const ABANDONED_RUNS = 500;
const WATCH = ['--sample-type', 'stool', '--quiet-seconds', '2', '--json'];
const PATIENT = { timeout: 1_800_000, interval: 250 };

const barcodes = barcodesUpTo(96);
const seconds = (value: number) => `${value.toFixed(2)} s`;
const jobsPosted = (lab: TestLab) => lab.api.count(posting('/v1/jobs/'));

function startRichLab() {
  const credits = seedCredits().map((credit) => ({ ...credit, initial_count: 1e6, remaining_count: 1e6 }));
  return startLab({ analyse: false, credits });
}

/** Runs a command to its end. */
async function measure(lab: TestLab, ...args: string[]) {
  const file = join(lab.env.READLIFT_HOME, 'usage');
  const hook = fileURLToPath(new URL('../support/note-usage.js', import.meta.url));
  const env = { ...lab.env, USAGE_FILE: file };
  const result = await startProcess(process.execPath, ['--import', hook, cliPath(), ...args], { env }).done;
  expect(result).toMatchObject({ code: 0 });
  return { ...result, ...JSON.parse(readFileSync(file, 'utf8')) };
}

async function watchGrowing(batches: number) {
  const lab = await startRichLab();
  const run = writeMinknowRun(lab.reads, { barcodes, batches, finished: false });
  const files = [...run.files];
  const watch = lab.start('watch', lab.reads, ...WATCH);
  const { pid } = watch.child;
  async function costOf(change: () => unknown, isDone: () => boolean) {
    const before = usageOf(pid).cpuSeconds;
    change();
    await expect.poll(isDone, PATIENT).toBe(true);
    await untilIdle(pid);
    return usageOf(pid).cpuSeconds - before;
  }
  const isUploaded = () => lab.storage.count(postingForm) === files.length;

  await costOf(() => undefined, isUploaded);
  let batchSeconds = 0;
  for (let more = 0; more < MORE_BATCHES; more++)
    batchSeconds +=
      (await costOf(() => files.push(...run.writeBatch(batches + more)), isUploaded)) / MORE_BATCHES;
  const markerSeconds = await costOf(run.finish, () => jobsPosted(lab) === 1);
  console.info(
    `${batches} batches: one more for each barcode ${seconds(batchSeconds)}, marker to job ${seconds(markerSeconds)}, peak ${usageOf(pid).peakMib.toFixed(0)} MiB`,
  );
  watch.child.kill();
  expect((await lab.service.jobs()).map(({ inputs }) => inputs.length)).toEqual([files.length]);
  return batchSeconds;
}

test('a growing run: one more batch, marker to job, peak memory', async () => {
  const [small, large] = [await watchGrowing(SMALL), await watchGrowing(LARGE)];
  console.info(`One more batch costs the larger run ${(large / small).toFixed(2)} times the smaller`);
});

test('peak memory of submit', async () => {
  const lab = await startRichLab();
  const run = writeMinknowRun(lab.reads, { barcodes, batches: LARGE });
  const { peakMib, cpuSeconds } = await measure(lab, 'submit', run.folder, '--sample-type', 'stool');
  console.info(`submit of ${LARGE} batches: peak ${peakMib.toFixed(0)} MiB, ${seconds(cpuSeconds)}`);
  expect((await lab.service.jobs()).map(({ inputs }) => inputs.length)).toEqual([run.files.length]);
});

/** Whether the process has anything in this folder open. */
function isReading(pid: number, folder: string) {
  return readdirSync(`/proc/${pid}/fd`).some((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith(folder);
    } catch {
      // It was closed meanwhile.
      return false;
    }
  });
}

test('abandoned runs in a folder just added', async () => {
  const lab = await startRichLab();
  mkdirSync(lab.reads);
  for (let number = 0; number < ABANDONED_RUNS; number++) {
    const options = { barcodes: barcodesUpTo(12), batches: 4, reads: 1, finished: false };
    writeMinknowRun(join(lab.reads, `library-${number}`), { ...options, flowCell: `FAX${10_000 + number}` });
  }
  const lastMonth = new Date(Date.now() - 30 * 86_400_000);
  for (const path of readdirSync(lab.reads, { recursive: true, encoding: 'utf8' }))
    utimesSync(join(lab.reads, path), lastMonth, lastMonth);

  const watch = lab.start('watch', lab.reads, ...WATCH);
  const { pid } = watch.child;
  // The run arrives as the first scan begins.
  await expect.poll(() => isReading(pid, lab.reads), { interval: 1 }).toBe(true);
  const run = writeMinknowRun(join(lab.reads, 'today'), { barcodes: barcodesUpTo(12) });
  await watch.untilStdout(/"watching"/);
  const atStart = usageOf(pid).cpuSeconds;
  await expect.poll(() => jobsPosted(lab)).toBe(1);
  const toJob = usageOf(pid).cpuSeconds;
  await watch.untilStdout(/"type":"held"/);
  await untilIdle(pid);
  const events = watch.stdout().match(/(?<="type":")(held|submitted)/g);
  console.info(
    `${ABANDONED_RUNS} abandoned runs: events ${events.join(', ')}; from the start, ${seconds(atStart)} to begin watching, ${seconds(toJob)} to a new run's job, ${seconds(usageOf(pid).cpuSeconds)} in all`,
  );
  expect(events.filter((type) => type === 'held')).toHaveLength(1);
  await lab.expectOneJobWith(run.files);
});
