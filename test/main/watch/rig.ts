import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { startLab } from '../../support/lab';
import { scratchDir } from '../../support/scratch';

export const QUICK = {
  quietSeconds: 0.2,
  rescanSeconds: 0.3,
  batchSeconds: 600,
  options: { sampleType: 'STOOL' },
};

/** Long enough that only the test ends a wait, through `skipQuietTime` or `hurry`. */
export const SLOW = { quietSeconds: 600 };

/** File times lag the clock by up to a tick, so a file written at once could seem older than its watch. */
async function untilFileTimesPass(ms: number) {
  const probe = join(scratchDir(), 'probe');
  await expect
    .poll(() => (writeFileSync(probe, 'x'), statSync(probe).mtimeMs), { interval: 2 })
    .toBeGreaterThan(ms);
}

/** A workstation that watches its reads folder in this process, and can be restarted. */
export async function startWatching({
  before = (() => undefined) as (root: string) => unknown,
  config = {},
  includeExisting = false,
  ...options
} = {}) {
  const lab = await startLab({ analyse: false, ...options });
  const root = lab.reads;
  mkdirSync(root);
  const made = before(root);
  let skippedMs = 0;
  const clock = { ...systemClock, monotonic: () => systemClock.monotonic() + skippedMs };
  const start = async () => {
    const engine = await lab.engine({ clock });
    engine.submissions.work();
    engine.folders.watchWhenFree('A test');
    return engine;
  };
  let engine = await start();
  async function add(path, more = {}, all = false) {
    const added = await engine.folders.add(path, { ...QUICK, ...more }, { includeExisting: all });
    await untilFileTimesPass(Date.parse(added.addedAt));
    return added;
  }
  const folder = await add(root, config, includeExisting);
  const runs = (id = folder.id) => engine.folders.runs(id, { offset: 0, limit: 100 }).items;
  const lastScan = async () => (await engine.folders.list()).map(({ lastScanAt }) => lastScanAt);

  /** Waits until some run matches, and gives it. */
  async function run(match, id = folder.id) {
    let seen;
    await expect.poll(() => (seen = runs(id))).toContainEqual(expect.objectContaining(match));
    return seen.find((each) => expect.objectContaining(match).asymmetricMatch(each));
  }

  return {
    lab,
    root,
    made,
    folder,
    add,
    runs,
    engine: () => engine,
    health: async () => (await engine.folders.list())[0].health,
    run,
    /** Waits for a `SLOW` run to be seen as it is now, and ends its quiet time but not the longer waits after it. */
    async skipQuietTime() {
      await run({ code: 'quiet' });
      skippedMs += SLOW.quietSeconds * 1000;
    },
    /** Shortens the folder's waits from now on. */
    hurry: (more = {}) => engine.folders.update(folder.id, { ...QUICK, ...more }),
    async jobs(count) {
      await expect.poll(async () => (await lab.service.jobs()).length).toBe(count);
      return lab.service.jobs();
    },
    /** Lets every folder be scanned several times, which is longer than the quiet time. */
    async moreScans(count = 4) {
      for (let scan = 0; scan < count; scan++) {
        const before = await lastScan();
        await expect
          .poll(async () => (await lastScan()).every((time, index) => time !== before[index]))
          .toBe(true);
      }
    },
    async restart(meanwhile = () => undefined as unknown) {
      await engine.close();
      const result = await meanwhile();
      engine = await start();
      return result;
    },
  };
}

/** The samples whose files a job holds. */
export function samplesIn({ inputs }): string[] {
  return [...new Set<string>(inputs.map(({ filename }) => filename.split('_')[0]))].sort();
}

export function outcomesOf(watch, sample: string) {
  return watch.engine().records.history(sample, { offset: 0, limit: 100 }).outcomes;
}
