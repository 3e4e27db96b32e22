import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { openLedger } from '../../../src/main/ledger/ledger';
import { snapshot } from '../../../src/main/reads/snapshot';
import { checkSources } from '../../../src/main/submissions/send/check-sources';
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
  ledger.run('PRAGMA foreign_keys = OFF');
  const store = new UploadStore(ledger);
  for (const [index, paths] of uploads.entries()) {
    const sources = await Promise.all(paths.map(snapshot));
    store.add(
      's',
      { remoteName: `r${index}`, sample: 's', mate: index ? 2 : 1, pairKey: 's', sources },
      false,
    );
  }
  const work = { id: 's', checker, transfer: { store }, store: { get: () => ({ checks: 'full' }) } };
  return { store, check: () => checkSources(work as Work, () => undefined, new AbortController().signal) };
}

test('one mate may be ahead of the other only until the submission is sealed', async () => {
  const ahead = write('a.fq', record('b/1'));
  const { store, check } = await growing(
    [write('a.fq', record('a/1')), ahead],
    [write('a.fq', record('a/2', 'GG'))],
  );
  await check();
  store.sealAll('s');
  await expect(check()).rejects.toThrow(`${ahead} has no mate`);
  store.append(store.of('s')[1].id, [await snapshot(write('a.fq', record('c/2')))]);
  await expect(check()).rejects.toThrow('record 1 is "b" in the first and "c" in the second');
});

test('blank lines at the end matter only once a file is joined on', async () => {
  const blank = write('a.fq', record('a'), '\n');
  const { store, check } = await growing([blank]);
  await check();
  store.append(store.of('s')[0].id, [await snapshot(write('a.fq', record('b')))]);
  await expect(check()).rejects.toMatchObject({ code: 'bad-reads', message: expect.stringContaining(blank) });
});
