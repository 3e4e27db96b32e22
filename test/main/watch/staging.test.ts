import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { policyFile } from '../../support/policy';
import { writeMinknowRun } from '../../support/runs';
import { addHost, basesIn, stagedFiles, storedReads, writeMixed } from '../../support/staging';
import { outcomesOf, QUICK, samplesIn, startWatching } from './rig';

const ALL = { offset: 0, limit: 100 };
const GROWING = { batches: 2, finished: false, barcodes: { barcode01: 'Jane-Doe' } };
const basesOf = (paths: string[]) => paths.flatMap((path) => basesIn(gunzipSync(readFileSync(path))));

test('batches are prepared while the run is sequenced, and joined in their order', async () => {
  const watch = await startWatching({
    config: { join: true, options: { ...QUICK.options, codedNames: true } },
  });
  const run = writeMinknowRun(watch.root, GROWING);
  await expect.poll(() => stagedFiles(watch.lab).filter((path) => path.endsWith('.staged'))).toHaveLength(2);
  await watch.restart();
  const files = [...run.files, ...run.writeBatch(2)];
  await expect.poll(() => stagedFiles(watch.lab).filter((path) => path.endsWith('.staged'))).toHaveLength(3);
  run.finish();

  const [job] = await watch.jobs(1);
  const stored = Object.values(storedReads(watch.lab, job));
  expect(stored.map(basesIn)).toEqual([basesOf(files)]);
  expect(JSON.stringify(job) + stored.join()).not.toMatch(/Jane|Ward-7|FAX12345/);
  expect(stagedFiles(watch.lab)).toEqual([]);
});

test('options that change in mid-run wait for their index, begin the uploads again and say what had left', async () => {
  const watch = await startWatching();
  const engine = watch.engine();
  const run = writeMinknowRun(watch.root, GROWING);
  await expect.poll(() => engine.submissions.list(ALL).items).toMatchObject([{ filesStored: 2 }]);

  await watch.hurry({ options: { ...QUICK.options, codedNames: true, removeHost: 'cow' } });
  const files = [...run.files, ...run.writeBatch(2)];
  await watch.run({ state: 'attention', code: 'host-index-missing' });
  expect(watch.lab.storage.seen).toHaveLength(2);

  await addHost(engine);
  run.finish();
  const [job] = await watch.jobs(1);
  const stored = Object.values(storedReads(watch.lab, job));
  expect(stored.flatMap(basesIn).sort()).toEqual(basesOf(files).sort());
  expect(JSON.stringify(job) + stored.join()).not.toMatch(/Jane|Ward-7/);
  expect(engine.notices.list(ALL).items.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/2 files .* of Jane-Doe had already left, under your own names and with no host/),
  );
});

test('a policy that comes in mid-run applies to all of the run, and a control that it empties is still its control', async () => {
  const policy = policyFile();
  const watch = await startWatching({ env: policy.env, config: { requireControl: true } });
  await addHost(watch.engine());
  const barcodes = { barcode01: 'P1', barcode02: 'Blank' };
  const run = await watch.restart(() => {
    const made = writeMinknowRun(watch.root, { batches: 1, finished: false, barcodes });
    const blank = made.files[1];
    writeMixed(blank, { host: 4 });
    writeFileSync(blank, gzipSync(readFileSync(blank)));
    return made;
  });
  await expect.poll(() => watch.engine().submissions.list(ALL).items).toMatchObject([{ filesStored: 2 }]);

  policy.write({ locked: { options: { removeHost: 'cow' } } });
  await watch.engine().settings.refresh();
  run.finish();
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['P1']]);
  expect(watch.lab.storage.seen).toHaveLength(3);
  await expect
    .poll(() => outcomesOf(watch, 'Blank'))
    .toMatchObject([{ role: 'negative-control', outcome: 'no-reads', hostReads: 4, jobId: null }]);
});

test('a run whose index is removed in mid-run sends nothing more, and ends unasked once it is back', async () => {
  const watch = await startWatching({ config: { options: { ...QUICK.options, removeHost: 'cow' } } });
  const engine = watch.engine();
  await addHost(engine);
  const run = writeMinknowRun(watch.root, GROWING);
  await expect.poll(() => engine.submissions.list(ALL).items).toMatchObject([{ filesStored: 2 }]);

  await engine.hostIndexes.remove('cow');
  const files = [...run.files, ...run.writeBatch(2)];
  run.finish();
  await watch.run({ state: 'attention' });
  expect(watch.lab.storage.seen).toHaveLength(2);

  await addHost(engine);
  const [job] = await watch.jobs(1);
  expect(Object.values(storedReads(watch.lab, job)).flatMap(basesIn).sort()).toEqual(basesOf(files).sort());
  expect(watch.lab.storage.seen).toHaveLength(3);
});
