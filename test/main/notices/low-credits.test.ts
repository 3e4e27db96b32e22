import { expect, test } from 'vitest';
import { OPTIONS, startLab, submitIn } from '../../support/lab';
import { seedCredits } from '../../support/practice';
import { writeReads } from '../../support/runs';

test('low credits are told of once until they recover, whichever process submitted', async () => {
  const [, batch] = seedCredits();
  const metagenomic = { ...batch, remaining_count: 21 };
  const credits = [metagenomic, { ...batch, id: 'other', sample_type: 'isolate', remaining_count: 500 }];
  const lab = await startLab({ analyse: false, jobStepMs: Infinity, credits });
  const watcher = await lab.engine();
  const warnings = () =>
    watcher.notices
      .list({ offset: 0, limit: 50 })
      .items.filter(({ type }) => type === 'credits-low')
      .map(({ message }) => /has (\d+) credits/.exec(message)[1]);
  const owner = await watcher.auth.requireOwner();
  const saved = watcher.account.credits;
  let lastSeen;
  // Only overhears, so that the test knows when a check has been made.
  watcher.account.credits = async (...args) => (lastSeen = await saved(...args));
  watcher.notices.start();

  async function submitLeaving(name, left) {
    const paths = [writeReads(lab.reads, `${name}.fastq`)];
    const { engine, done } = await submitIn(lab, paths, { options: { ...OPTIONS, name } });
    await done;
    await engine.close();
    watcher.notices.nudge();
    await expect.poll(() => lastSeen?.find(({ id }) => id === batch.id).remaining_count).toBe(left);
    return warnings();
  }

  expect(await submitLeaving('A', 20)).toEqual([]);
  expect(await submitLeaving('B', 19)).toEqual(['19']);
  expect(await submitLeaving('C', 18)).toEqual(['19']);
  await watcher.settings.save({ lowCredits: 17 });
  expect(await submitLeaving('D', 17)).toEqual(['19']);
  expect(await submitLeaving('E', 16)).toEqual(['16', '19']);
  expect(watcher.notices.list({ offset: 0, limit: 1 }).items[0].message).toContain(owner.email);
});
