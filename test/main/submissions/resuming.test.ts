/** Nobody is there at night to press Retry. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { OPTIONS, startLab } from '../../support/lab';
import { addHost, basesIn, storedReads, writeMixed } from '../../support/staging';

const ASKED = { options: { ...OPTIONS, removeHost: 'cow' }, again: false, checks: 'full' } as const;
const clock = { ...systemClock, monotonic: () => systemClock.monotonic() * 5 };

async function startWithReads() {
  const lab = await startLab({ analyse: false });
  const memory = { free: 1e10 };
  const engine = await lab.engine({ clock, freeMemory: () => memory.free });
  await addHost(engine);
  const kept = writeMixed(join(lab.reads, 'A.fastq'), { host: 2, other: 3 });
  return { lab, engine, memory, kept, submit: () => engine.submissions.submitPaths([lab.reads], ASKED) };
}

test('too little memory is said before anything is queued', async () => {
  const { engine, memory, submit } = await startWithReads();
  memory.free = 1e6;
  await expect(submit()).rejects.toMatchObject({ code: 'too-little-memory' });
  expect(engine.submissions.unfinished()).toEqual([]);
});

test.each(['no-room', 'host-index-gone', 'too-little-memory'])(
  'one that is held with %s goes on by itself once that is put right',
  async (reasonCode) => {
    const { lab, engine, memory, kept, submit } = await startWithReads();
    const [{ id }] = (await submit()).submissions;
    if (reasonCode === 'host-index-gone') await engine.hostIndexes.remove('cow');
    if (reasonCode === 'too-little-memory') memory.free = 1e6;
    const first =
      reasonCode === 'no-room' ? await lab.engine({ stagingLimits: { reserveBytes: 1e18 } }) : engine;
    first.submissions.work();
    await expect.poll(() => engine.submissions.get(id)).toMatchObject({ state: 'held', reasonCode });

    engine.submissions.work();
    if (reasonCode === 'no-room') await first.close();
    if (reasonCode === 'host-index-gone') await addHost(engine, 'second');
    memory.free = 1e10;
    await expect.poll(() => engine.submissions.get(id).state).toBe('submitted');
    const [job] = await lab.service.jobs();
    expect(Object.values(storedReads(lab, job)).map(basesIn)).toEqual([kept]);
    const { items } = engine.notices.list({ offset: 0, limit: 100 });
    expect(items.filter(({ type }) => type === 'held')).toHaveLength(1);
  },
);
