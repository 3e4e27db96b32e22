/** A growing run is followed by partial looks, which must end as full ones would. */
import { copyFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../../src/main/ledger/ledger';
import { NO_KEY_YET } from '../../../src/main/submissions/repeats/identity';
import { systemClock } from '../../../src/main/support/clock';
import type { WatchTools } from '../../../src/main/watch/ports';
import { Growth } from '../../../src/main/watch/runs/growth';
import { listRun, parkedLookOf } from '../../../src/main/watch/scan/listing';
import { endingOf } from '../../../src/main/watch/scan/read-run';
import { RunFiles } from '../../../src/main/watch/scan/run-files';
import { postingForm } from '../../support/faults';
import { OPTIONS } from '../../support/lab';
import { writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { checkerRig } from '../reads/rig';
import { startWatching } from './rig';

const { checker } = checkerRig();

/** A run whose second and third batches were added without a whole plan. */
async function grown(config = {}) {
  const watch = await startWatching({ config });
  const run = writeMinknowRun(watch.root, { batches: 1, finished: false });
  const ledger = openLedger(join(watch.lab.env.READLIFT_HOME, 'ledger.sqlite'));
  onTestFinished(() => ledger.close());
  const column = (sql) => ledger.all(z.object({ value: z.string() }), sql).map(({ value }) => value);
  const files = [...run.files];
  const holds = (paths) =>
    expect.poll(() => column('SELECT path AS value FROM sources').sort()).toEqual(paths.toSorted());
  await holds(files);
  for (const batch of [1, 2]) {
    files.push(...run.writeBatch(batch));
    await holds(files);
  }
  expect(column('SELECT content_key AS value FROM submissions')).toEqual([NO_KEY_YET]);
  return { watch, run, files, holds };
}

const numbered = (path, batch) => path.replace(/_\d+\.fastq/, `_${batch}.fastq`);
const writeAt = (path, reads) => writeReads(dirname(path), basename(path), { style: 'nanopore', reads });

test.each([false, true])('batches are added, counted and sent once; joined: %s', async (join) => {
  const { watch, run } = await grown({ join });
  const { samples, yield: points } = await watch.run({ code: 'marker' });
  expect(samples).toMatchObject([{ files: 3 }, { files: 3 }]);
  expect(points.map(({ reads }) => reads)).toEqual([5, 10, 15, 20, 25, 30]);
  run.finish();
  const [{ inputs }] = await watch.jobs(1);
  expect(inputs).toHaveLength(join ? 2 : 6);
  expect(watch.lab.storage.count(postingForm)).toBe(inputs.length);
});

test('a new barcode, and batches that go or are rewritten, are met while the run grows', async () => {
  const { watch, run, files, holds } = await grown();
  files.push(writeAt(files[0].replaceAll('barcode01', 'barcode03'), 5));
  await holds(files);
  rmSync(files.pop());
  await holds(files);
  writeAt(files[0], 7);
  await expect.poll(() => watch.runs()[0].yield.at(-1).reads).toBe(32);
  run.finish();
  await watch.jobs(1);
  await watch.lab.expectOneJobWith(files);
});

test('a copy of an earlier batch is not added, though the look does not see that batch', async () => {
  const { watch, run, files, holds } = await grown();
  copyFileSync(files[2], numbered(files[2], 3));
  await expect.poll(() => watch.runs()[0].samples[0].files).toBe(4);
  await holds(files);
  run.finish();
  await watch.run({ code: 'duplicate-content' });
});

test('a new filter reaches the batches that were added before it', async () => {
  const { watch, files, holds } = await grown();
  await watch.hurry({ filters: { barcode: ['barcode02'] } });
  await holds(files.filter((path) => path.includes('barcode02')));
});

test('a drop of all that has come so far is known for the same submission', async () => {
  const { watch, run } = await grown();
  const choices = { options: { sampleType: OPTIONS.sampleType }, again: false, checks: 'full' } as const;
  const { submissions } = await watch.engine().submissions.submitPaths([run.folder], choices);
  expect(submissions.map(({ id }) => id)).toEqual(watch.runs()[0].submissions.map(({ id }) => id));
});

test('a marker that comes between the look for it and the listing is not missed', async () => {
  const tools = { checker, clock: systemClock } as WatchTools;
  const run = writeMinknowRun(scratchDir(), { finished: false });
  const ending = await endingOf(run.folder, null);
  run.finish();
  const listing = await listRun({ path: run.folder, kind: 'instrument' }, () => false);
  const sight = { ending, listing, pooled: null };
  const growth = Growth.after(tools, run.folder, 0, {
    sight,
    found: [],
    look: parkedLookOf(listing),
    openPaths: new Set(),
  });
  const files = new RunFiles(checker, systemClock, new Map());
  expect(await growth.read(files, 0, new AbortController().signal)).toBeNull();
});
