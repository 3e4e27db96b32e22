import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startLab } from '../../support/lab';
import { mountShare } from '../../support/peers/share';
import { writePair } from '../../support/reads';
import { QUICK, samplesIn } from './rig';

const env = { READLIFT_STALL_SECONDS: '5' };

test('five folders on a share that hangs are told of, another goes on, and the command still ends', async (context) => {
  const [share, lab] = [await mountShare(context), await startLab({ analyse: false, env })];
  const folders = [...'abcde'].map((name) => join(share.path, name));
  const engine = await lab.engine();
  for (const path of [...folders, lab.reads]) {
    mkdirSync(path);
    await engine.folders.add(path, QUICK, { includeExisting: true });
  }
  const healths = async () => (await engine.folders.list()).map(({ health }) => health).sort();
  const watching = lab.start('watch');
  await expect.poll(healths).toEqual(Array(6).fill('watching'));

  share.hang();
  writePair(join(lab.reads, 'Run 1'), 'Local');
  await expect.poll(async () => (await lab.service.jobs()).map(samplesIn)).toEqual([['Local']]);
  await expect.poll(healths).toEqual([...Array(5).fill('lost'), 'watching']);
  const alerts = engine.ledger.events(['folder-lost'], { after: 0 });
  expect(alerts.map(({ data }) => data.path).sort()).toEqual(folders);
  expect(alerts[0].data.message).toContain('does not answer');

  watching.child.kill('SIGTERM');
  await watching.done;
});
