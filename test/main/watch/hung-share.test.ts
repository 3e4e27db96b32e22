import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLedger } from '../../../src/main/ledger/ledger';
import { createPreparer } from '../../../src/main/privacy/prepare/preparer';
import { createChecker } from '../../../src/main/reads/checker';
import { guardFolders, setSharePatience } from '../../../src/main/support/shares/guard';
import { workerPath } from '../../support/built';
import { puttingPart } from '../../support/faults';
import { startLab } from '../../support/lab';
import { mountShare } from '../../support/peers/share';
import { MIB, sha256Of, writeFastq, writePair } from '../../support/reads';
import { scratchDir } from '../../support/scratch';
import { QUICK, samplesIn, startWatching } from './rig';

const env = { READLIFT_STALL_SECONDS: '5' };
const BATCH = { batchSeconds: 0.8 };

function eventsOf(lab, type) {
  const ledger = openLedger(join(lab.env.READLIFT_HOME, 'ledger.sqlite'));
  try {
    return ledger.events([type], { after: 0 });
  } finally {
    ledger.close();
  }
}

test('five folders on a share that hangs are told of, another goes on, and the command ends itself by its signal', async (context) => {
  const [share, lab] = [await mountShare(context), await startLab({ analyse: false, env })];
  const folders = [...'abcde'].map((name) => join(share.path, name));
  const engine = await lab.engine();
  for (const path of [...folders, lab.reads]) {
    mkdirSync(path);
    await engine.folders.add(path, { ...QUICK, ...BATCH }, { includeExisting: true });
  }
  const healths = async () => (await engine.folders.list()).map(({ health }) => health).sort();
  const watching = lab.start('watch');
  await expect.poll(healths).toEqual(Array(6).fill('watching'));

  share.hang();
  writePair(join(lab.reads, 'Run 1'), 'Local');
  await expect.poll(async () => (await lab.service.jobs()).map(samplesIn)).toEqual([['Local']]);
  await expect.poll(healths).toEqual([...Array(5).fill('lost'), 'watching']);
  const alerts = eventsOf(lab, 'folder-lost');
  expect(alerts.map(({ data }) => data.path).sort()).toEqual(folders);
  expect(alerts[0].data.message).toContain('does not answer');

  watching.child.kill('SIGTERM');
  await watching.untilStderr(/ends by SIGTERM/);
  // Linux keeps even a killed process until a FUSE server answers the requests that it had already taken.
  share.answer();
  await watching.done;
  expect(watching.child.signalCode).toBe('SIGTERM');
});

test('a run that is cut off in mid-upload gives way, as do results and receipts, and all end once it answers', async (context) => {
  const share = await mountShare(context);
  const [runs, resultsDir, receiptsFolder] = ['runs', 'results', 'receipts'].map((name) =>
    join(share.path, name),
  );
  for (const path of [runs, resultsDir, receiptsFolder]) mkdirSync(path);
  const watch = await startWatching({ env, analyse: true, jobStepMs: 50, config: { ...BATCH, resultsDir } });
  const { lab } = watch;
  const engine = watch.engine();
  await engine.settings.save({ receiptsFolder });
  engine.start('A test');
  await watch.add(runs, BATCH);

  const { hit } = lab.storage.fail(puttingPart(), () => (share.hang(), 'reset'));
  const files = writePair(join(share.behind, 'runs', 'Run 1'), 'Remote', { bytes: 9 * MIB });
  const sums = await Promise.all(files.map(sha256Of));
  await hit;
  writePair(join(watch.root, 'Run 2'), 'Local');
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['Local']]);
  const silent = expect.stringContaining('does not answer');
  await expect.poll(() => eventsOf(lab, 'results-failing')).toMatchObject([{ data: { message: silent } }]);
  await expect.poll(() => engine.records.copies.status().problem).toEqual(silent);

  share.answer();
  const remote = (await watch.jobs(2)).find((job) => samplesIn(job).includes('Remote'));
  expect(remote.inputs.map(({ sha256 }) => sha256).sort()).toEqual(sums.sort());
  await expect.poll(() => eventsOf(lab, 'results-saved')).toHaveLength(1);
  await expect.poll(() => engine.records.copies.status().waiting).toBe(0);
});

test('threads that check and prepare reads are replaced when they are stuck in a share', async (context) => {
  const share = await mountShare(context);
  const local = scratchDir();
  const [checker, preparer] = [createChecker(workerPath()), createPreparer(workerPath(), { threads: 1 })];
  onTestFinished(() => Promise.all([checker.close(), preparer.close()]).then(() => undefined));
  writeFastq(join(share.behind, 'reads.fastq'));
  const [far, near] = [join(share.path, 'reads.fastq'), writeFastq(join(local, 'reads.fastq'))];
  const prepare = (source: string) =>
    preparer.prepare({
      sources: [source],
      targets: [join(scratchDir(), 'out')],
      readNames: null,
      hostTable: null,
    });
  setSharePatience(() => 5);
  guardFolders(share.path);

  share.hang();
  const stuck = [1, 2].flatMap(() => [checker.firstDifference(far, far), checker.snapshots([far])]);
  const outcomes = await Promise.allSettled([
    ...stuck,
    prepare(far),
    prepare(near),
    checker.check(near, 'full'),
  ]);
  const failed = { reason: { code: 'ETIMEDOUT' } };
  expect(outcomes).toMatchObject([
    ...[1, 2].flatMap(() => [failed, { value: [null] }]),
    failed,
    { value: [{ readsIn: 20 }] },
    { value: { problems: [] } },
  ]);
  share.answer();
  await expect.poll(() => checker.snapshots([far])).toMatchObject([{ path: far }]);
});
