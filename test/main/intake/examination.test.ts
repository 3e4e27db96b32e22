import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Examination } from '../../../src/main/intake/drafts/examination';
import type { CheckDepth } from '../../../src/main/reads/report';
import type { DraftSample } from '../../../src/shared/draft-sample';
import { bamData, bgzf } from '../../support/bam';
import { fileOf, sampleOf } from '../../support/drafts';
import { fastqText } from '../../support/reads';
import { checkerRig, crlf, record } from '../reads/rig';

const REAL = '/usr/share/doc/seqkit-examples/tests';
const { checker, write } = checkerRig();

const single = (...paths: string[]) => sampleOf('s', { files: paths.map((path) => fileOf(path)) });
const pair = (first: string, second: string) =>
  sampleOf('s', { files: [fileOf(first, { mate: 1, unit: 'u' }), fileOf(second, { mate: 2, unit: 'u' })] });
const withIds = (ids: string[], bases: string) => write('a.fq', ...ids.map((id) => record(id, bases)));

async function examined(samples: DraftSample[], depth: CheckDepth = 'full') {
  const examination = new Examination(checker, depth);
  onTestFinished(() => examination.close());
  examination.examine(samples);
  await examination.done();
  return examination;
}
const messagesOf = async (samples: DraftSample[], depth?: CheckDepth) =>
  (await examined(samples, depth)).problemsOf(samples).map(({ message }) => message);

test.each([
  [['Illimina1.8.fq.gz']],
  [['reads_1.fq.gz', 'reads_2.fq.gz']],
  [['nanopore.fq.gz']],
  [['pcs109_5k.fq.gz']],
  [['nanopore.fq.gz', 'pcs109_5k.fq.gz', 'Illimina1.8.fq.gz']],
])('statistics of %j equal those of seqkit', async (names) => {
  const paths = names.map((name) => `${REAL}/${name}`);
  const input = Buffer.concat(paths.map((path) => readFileSync(path)));
  const table = execFileSync('seqkit', ['stats', '-a', '-T'], { input, encoding: 'utf8' });
  const [titles, values] = table.split('\n').map((line) => line.split('\t'));
  const theirs = (title: string) => Number(values[titles.indexOf(title)]);

  const sample = single(...paths);
  const stats = (await examined([sample])).statsOf(sample)!;
  expect([stats.reads, stats.bases, stats.n50, Number(stats.gcPercent.toFixed(2))]).toEqual(
    ['num_seqs', 'sum_len', 'N50', 'GC(%)'].map(theirs),
  );
  for (const { edges, counts } of [stats.lengths, stats.qualities]) {
    expect(counts.reduce((sum, count) => sum + count)).toBe(stats.reads);
    expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
    expect([edges.length, counts.length]).toEqual([25, 24]);
  }
  const lengths = gunzipSync(input)
    .toString()
    .split('\n')
    .filter((_, line) => line % 4 === 1);
  const { edges, counts } = stats.lengths;
  expect(counts).toEqual(
    counts.map(
      (_, bin) => lengths.filter(({ length }) => length >= edges[bin] && length < edges[bin + 1]).length,
    ),
  );
});

test('mean quality comes from error rates, and is null without scores', async () => {
  const scored = single(write('a.fq', record('a', 'ACG', '+++'), record('b', 'ACG', '???')));
  const unscored = single(
    write('a.bam', bgzf(bamData({ reads: [{ name: 'a', bases: 'GCA', qualities: null }] }))),
  );
  const examination = await examined([scored, unscored]);
  const { meanQuality, qualities } = examination.statsOf(scored)!;
  expect(meanQuality).toBeCloseTo(-10 * Math.log10((0.1 + 0.001) / 2));
  expect(qualities.edges.filter((_, bin) => qualities.counts[bin] === 1)).toEqual([10, 30]);
  expect(examination.statsOf(unscored)).toMatchObject({ bases: 3, meanQuality: null });
});

test.each([
  [
    ['a/1', 'b/1'],
    ['a/2', 'b/2'],
  ],
  [
    ['a 1:N:0:1', 'b\tx'],
    ['a 2:N:0:1', 'b\ty'],
  ],
  [
    ['SRR9.1.1 x', 'SRR9.2.1 x'],
    ['SRR9.1.2 y', 'SRR9.2.2 y'],
  ],
])('%j and %j are mates', async (first, second) => {
  expect(await messagesOf([pair(withIds(first, 'AC'), withIds(second, 'GT'))])).toEqual([]);
});

test.each([
  [['a', 'b', 'c'], ['a', 'c', 'b'], 'record 2 is "b" in the first and "c" in the second'],
  [['a', 'b'], ['a'], 'the first has 2 reads and the second has 1; record 2 is "b" in the first and missing'],
  [['SRR9.1'], ['SRR9.2'], 'record 1 is "SRR9.1" in the first'],
])('%j and %j are not mates', async (first, second, cause) => {
  const paths = [withIds(first, 'AC'), withIds(second, 'GT')];
  const [message] = await messagesOf([pair(paths[0], paths[1])]);
  expect(message).toContain(`${paths.join(' and ')} do not match as mates: ${cause}`);
});

test('a quick examination compares first ids and gives no statistics', async () => {
  const mate = (options: object) => write('a.fq', fastqText({ reads: 100, ...options }));
  const good = pair(mate({}), mate({ mate: 2 }));
  const bad = pair(mate({}), mate({ mate: 2, from: 7 }));
  const examination = await examined([good, bad], 'quick');
  expect(examination.problemsOf([good, bad])).toMatchObject([
    { code: 'mates-differ', path: bad.files[1].path },
  ]);
  expect(examination.statsOf(good)).toBeNull();
});

test('the same reads in other bytes are an error while both are sent', async () => {
  const text = fastqText();
  const samples = [write('a.fq', text), write('a.fq.gz', gzipSync(text)), write('a.fq', crlf(text))].map(
    (path) => single(path),
  );
  const twin = sampleOf('twin', {
    files: [fileOf(write('a.fq', text), { fingerprint: samples[0].files[0].path })],
  });
  const other = single(write('a.fq', fastqText({ seed: 'other' })));
  const examination = await examined([...samples, twin, other]);
  expect(examination.problemsOf([...samples, twin, other])).toMatchObject(
    samples.slice(1).map(({ files }) => ({ code: 'same-reads', path: files[0].path })),
  );
  expect(examination.problemsOf([samples[1], other])).toEqual([]);
});

test('a damaged or missing file is an error, and its sample has no statistics', async () => {
  const sample = single(write('a.fq', '@a\nAC'), write('a.fq', record('a')), '/no/such/reads.fq');
  const examination = await examined([sample]);
  expect(examination.problemsOf([sample]).map(({ code }) => code)).toEqual(['cut-off', 'unreadable']);
  expect(examination.statsOf(sample)).toBeNull();
});

test('statistics follow splits and merges, and a merge reads nothing again', async () => {
  const paths = [withIds(['a'], 'A'), withIds(['b', 'c'], 'GGG')];
  const [whole, parts] = [single(...paths), paths.map((path) => single(path))];
  const examination = await examined([]);
  examination.examine([whole]);
  examination.examine(parts);
  expect(examination.progress()).toEqual({ bytesDone: 0, bytes: 2000 });
  await new Promise((resolve) => examination.changed.on(resolve));
  await examination.done();
  expect(parts.map((part) => examination.statsOf(part)?.bases)).toEqual([1, 6]);

  for (const path of paths) rmSync(path);
  examination.examine([whole]);
  expect(examination.progress()).toBeNull();
  expect(examination.statsOf(structuredClone(whole))).toMatchObject({ reads: 3, bases: 7, n50: 3 });
});
