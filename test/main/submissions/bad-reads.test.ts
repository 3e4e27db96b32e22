import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../../src/main/ledger/ledger';
import { snapshot } from '../../../src/main/reads/snapshot';
import { checkSources } from '../../../src/main/submissions/send/check-sources';
import { compareSources } from '../../../src/main/submissions/send/compare-sources';
import type { Work } from '../../../src/main/submissions/ports';
import { UploadStore } from '../../../src/main/transfer/upload-store';
import { startLab, submitIn } from '../../support/lab';
import { fastqText, writePair } from '../../support/reads';
import { scratchDir } from '../../support/scratch';
import { checkerRig, record } from '../reads/rig';

const { checker, write } = checkerRig();

test('mates that disagree make no job, even after a restart, until they are put right', async () => {
  const lab = await startLab();
  const paths = writePair(lab.reads, 'S1', { bytes: 400_000 });
  appendFileSync(paths[0], fastqText({ reads: 1, from: 999 }));
  const held = { state: 'held', reasonCode: 'bad-reads', reason: expect.stringMatching(/record 195 is/) };
  const { engine, id, done } = await submitIn(lab, paths);
  expect(await done).toMatchObject(held);
  await engine.close();

  const { submissions } = await lab.engine();
  submissions.ask(id, 'retry');
  expect(await submissions.follow([id])).toMatchObject([held]);
  expect(await lab.service.jobs()).toEqual([]);

  appendFileSync(paths[1], fastqText({ reads: 1, from: 999, mate: 2 }));
  submissions.ask(id, 'retry');
  expect(await submissions.follow([id])).toMatchObject([{ state: 'submitted' }]);
  await lab.expectOneJobWith(paths);
});

test('the same reads under two compressions make no job', async () => {
  const lab = await startLab();
  const dir = scratchDir();
  writeFileSync(join(dir, 'a.fastq'), fastqText());
  writeFileSync(join(dir, 'b.fastq.gz'), gzipSync(fastqText()));
  const { done } = await submitIn(lab, [dir]);
  expect(await done).toMatchObject({ reasonCode: 'bad-reads', reason: expect.stringMatching(/same reads/) });
  expect(await lab.service.jobs()).toEqual([]);
});

/** Joined uploads that are still growing, in a ledger that holds nothing else. */
async function growing(...uploads: string[][]) {
  const ledger = openLedger(join(scratchDir(), 'ledger.sqlite'));
  onTestFinished(() => ledger.close());
  ledger.all(z.unknown(), 'PRAGMA foreign_keys = OFF');
  const store = new UploadStore(ledger);
  for (const [index, paths] of uploads.entries()) {
    const sources = await Promise.all(paths.map(snapshot));
    store.add(
      's',
      {
        remoteName: `r${index}`,
        sample: 's',
        sampleId: 's',
        mate: index ? 2 : 1,
        pairKey: uploads.length > 1 ? 's' : null,
        sources,
      },
      false,
    );
  }
  const work = { id: 's', checker, transfer: { store }, store: { get: () => ({ checks: 'full' }) } };
  const { signal } = new AbortController();
  const checkNew = () => checkSources(work as Work, () => undefined, signal);
  return {
    store,
    check: async () => compareSources(work as Work, signal, await checkNew()),
    compareAll: () => compareSources(work as Work, signal),
  };
}

test('one mate may be ahead of the other only until the submission is sealed', async () => {
  const ahead = write('a.fq', record('b/1'));
  const { store, check, compareAll } = await growing(
    [write('a.fq', record('a/1')), ahead],
    [write('a.fq', record('a/2', 'GG'))],
  );
  await check();
  store.sealAll('s');
  await expect(compareAll()).rejects.toThrow(`${ahead} has no mate`);
  store.append(store.of('s')[1].id, [await snapshot(write('a.fq', record('c/2')))]);
  await expect(check()).rejects.toThrow('record 1 is "b" in the first and "c" in the second');
});

test('blank lines at the end matter only once a file is joined on', async () => {
  const blank = write('a.fq', record('a'), '\n');
  const { store, check, compareAll } = await growing([blank]);
  await check();
  store.append(store.of('s')[0].id, [await snapshot(write('a.fq', record('b')))]);
  for (const judge of [check, compareAll])
    await expect(judge()).rejects.toMatchObject({ code: 'bad-reads', paths: [blank] });
});

test('a new file is compared with those checked before it, and the failure holds just the two', async () => {
  const [first, other] = [write('a.fq', record('a')), write('a.fq', record('b', 'GG'))];
  const { store, check, compareAll } = await growing([first, other]);
  await check();
  const packed = write('a.fq.gz', gzipSync(record('a')));
  const sources = [await snapshot(packed)];
  store.add('s', { remoteName: 'r', sample: 't', sampleId: 't', mate: null, pairKey: null, sources }, true);
  for (const judge of [check, compareAll])
    await expect(judge()).rejects.toMatchObject({ code: 'bad-reads', paths: [first, packed] });
});

test('totals follow uploads that grow, are stored, begin again and go', async () => {
  const { store } = await growing([write('a.fq', 'x'.repeat(10))], [write('a.fq', 'x'.repeat(20))]);
  const [first, second] = store.of('s');
  store.append(first.id, [await snapshot(write('a.fq', 'x'.repeat(5)))]);
  store.markStored(second.id, store.contentOf(store.get(second.id)), {
    fileId: 'f',
    sha256: 'h',
    verified: true,
  });
  expect(store.totals('s')).toEqual({ files: 2, filesStored: 1, bytes: 35, bytesStored: 20 });
  store.restart(second.id);
  store.remove(first.id);
  expect(store.totals('s')).toEqual({ files: 1, filesStored: 0, bytes: 20, bytesStored: 0 });
});
