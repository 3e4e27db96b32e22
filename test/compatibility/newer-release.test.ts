/** A later release upgrades the ledger while a command of this one has it open. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { query } from '../fixtures/dump';
import { stampAsNewer } from '../support/data-folder';
import { postingForm } from '../support/faults';
import { FLAGS, startLab } from '../support/lab';
import { writeReads } from '../support/runs';

const SAYS_WHY = /A newer Readlift has upgraded the ledger .*ledger\.sqlite/;

test('submit stops before its job, and writes nothing more', async () => {
  const lab = await startLab({ analyse: false });
  const home = lab.env.READLIFT_HOME;
  const state = () =>
    ['events', 'uploads', 'submissions'].map((table) =>
      query(join(home, 'ledger.sqlite'), `SELECT * FROM ${table}`),
    );
  let left;
  lab.storage.fail(postingForm, (exchange) => {
    stampAsNewer(home);
    left = state();
    return exchange.forward();
  });
  const { code, stderr } = await lab.run('submit', writeReads(lab.reads, 'A.fastq'), ...FLAGS);
  expect([code, stderr]).toEqual([1, expect.stringMatching(SAYS_WHY)]);
  expect([await lab.service.jobs(), state()]).toEqual([[], left]);
});

test('watch ends with the reason, even while it has nothing to write', async () => {
  const lab = await startLab({ analyse: false });
  const watch = lab.start('watch');
  await watch.untilStderr(/No folder is saved yet/);
  stampAsNewer(lab.env.READLIFT_HOME);
  expect(await watch.done).toMatchObject({ code: 1, stderr: expect.stringMatching(SAYS_WHY) });
});
