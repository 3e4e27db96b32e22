/** How soon a finished run becomes a job, and what watching 500 old runs costs. Reads /proc, so Linux only. */
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { posting, postingForm } from '../support/faults';
import { startLab } from '../support/lab';
import { writeMinknowRun } from '../support/runs';
import { barcodesUpTo, usageOf } from './usage';

const OLD_RUNS = 500;
const QUIET_SECONDS = 2;
/** Two rescans at the default interval. */
const IDLE_SECONDS = 120;

const barcodes = barcodesUpTo(12);

test('watching a full folder', async () => {
  const lab = await startLab({ analyse: false });
  for (let run = 0; run < OLD_RUNS; run++) {
    // 8 batches of 12 barcodes, passed and failed, and unclassified reads: 200 files.
    writeMinknowRun(join(lab.reads, `week-${run % 50}`, `library-${run}`), {
      barcodes,
      batches: 8,
      reads: 1,
      flowCell: `FAX${10_000 + run}`,
    });
  }
  const startedAt = performance.now();
  const watch = lab.start(
    'watch',
    lab.reads,
    '--sample-type',
    'stool',
    '--quiet-seconds',
    String(QUIET_SECONDS),
    '--json',
  );
  await watch.untilStdout(/"watching"/);
  console.info(`First scan of ${OLD_RUNS} runs: ${((performance.now() - startedAt) / 1000).toFixed(1)} s`);

  const run = writeMinknowRun(join(lab.reads, 'today', 'library'), {
    barcodes,
    batches: 20,
    finished: false,
  });
  await expect.poll(() => lab.storage.count(postingForm)).toBe(run.files.length);
  const last = run.writeBatch(20);
  run.finish();
  const markedAt = performance.now();
  await expect.poll(() => lab.api.count(posting('/v1/jobs/'))).toBe(1);
  console.info(
    `Marker to job: ${((performance.now() - markedAt) / 1000).toFixed(2)} s, with a quiet time of ${QUIET_SECONDS} s`,
  );
  await watch.untilStdout(/"finished"/);
  await lab.expectOneJobWith([...run.files, ...last]);

  const before = usageOf(watch.child.pid);
  await delay(IDLE_SECONDS * 1000);
  const after = usageOf(watch.child.pid);
  console.info(
    `Idle CPU: ${((100 * (after.cpuSeconds - before.cpuSeconds)) / IDLE_SECONDS).toFixed(2)}% of one core over ${IDLE_SECONDS} s`,
  );
  console.info(`Peak memory: ${after.peakMib.toFixed(0)} MiB`);
});
