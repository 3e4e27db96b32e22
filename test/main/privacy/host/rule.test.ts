import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { buildTable } from '../../../../src/main/privacy/host/build-table';
import { HostJudge } from '../../../../src/main/privacy/host/judge';
import { keysOf } from '../../../../src/main/privacy/host/rule';
import { loadTable, tableBytes } from '../../../../src/main/privacy/host/table';
import { scratchDir } from '../../../support/scratch';

const fixture = (name: string) =>
  readFileSync(new URL(`../../../fixtures/host-reads/${name}`, import.meta.url));
const indexKeys = (name: string) => new BigUint64Array(Uint8Array.from(fixture(name).subarray(11)).buffer);
const lines = (name: string) => fixture(name).toString().trimEnd().split('\n');
const genome = fixture('genome.fa')
  .toString()
  .split(/>.*\n/)
  .slice(1)
  .map((text) => text.replaceAll('\n', ''));

function reads(name: string) {
  const all = lines(name);
  return all.flatMap((line, at) => (at % 4 ? [] : { name: line.slice(1).split(' ')[0], bases: all[at + 1] }));
}

async function tableOf(keys: BigUint64Array) {
  const path = join(scratchDir(), 'table');
  const kept = await buildTable(() => [keys.subarray(0, 7), keys.subarray(7)], keys.length, path);
  return { path, kept };
}

async function judgeOf(keys: BigUint64Array) {
  const judge = new HostJudge(await loadTable((await tableOf(keys)).path));
  // Bases on either side show that nothing outside the range is read.
  const padded = (bases: string) => [Buffer.from(`ACGT${bases}ACGT`), 4, 4 + bases.length] as const;
  return (bases: string, mate?: string) =>
    mate === undefined ? judge.isHost(...padded(bases)) : judge.isHost(...padded(bases), ...padded(mate));
}

/** The rule as it is stated, with nothing rolled. */
function plainKeys(text: string): bigint[] {
  const seeds = [0x95c60474, 0x62a02b4c, 0x82572324, 0x4be24456];
  const hash = (codes: number[]) =>
    codes.reduce((sum, code, at) => sum ^ ((seeds[code] << (30 - at)) | (seeds[code] >>> (2 + at))), 0);
  const pack = (codes: number[]) => codes.reduceRight((key, code) => key * 4n + BigInt(code), 0n);
  return text.split(/[^ACGT]/i).flatMap((stretch) => {
    const codes = [...stretch.toUpperCase()].map((base) => 'ACTG'.indexOf(base));
    const strands = (at: number) => {
      const kmer = codes.slice(at, at + 31);
      return [kmer, kmer.map((code) => code ^ 2).reverse()];
    };
    const hashes = codes
      .slice(30)
      .map((_, at) => strands(at).reduce((sum, one) => sum + hash(one), 0) >>> 16);
    const chosen = codes.slice(44).map((_, at) => {
      const window = hashes.slice(at, at + 15);
      const isLeft = codes.slice(at, at + 45).filter((code) => code >= 2).length >= 23;
      return at + window[isLeft ? 'indexOf' : 'lastIndexOf'](Math.min(...window));
    });
    return chosen
      .filter((position, at) => position !== chosen[at - 1])
      .map((position) =>
        strands(position)
          .map(pack)
          .reduce((a, b) => (a < b ? a : b)),
      );
  });
}

describe('against Deacon', () => {
  const rows = lines('expected.tsv')
    .map((line) => line.split('\t'))
    .filter(([index]) => index === 'genome-0.8.idx');
  const mates = reads('pairs_R2.fq');
  const all = [
    ...reads('single.fq').map((read) => ({ ...read, mate: undefined })),
    ...reads('pairs_R1.fq').map((read, at) => ({ ...read, mate: mates[at].bases })),
  ];

  it('finds the keys of its index, and keeps those that it kept', async () => {
    expect([...keysOf('ACGTTGCATGCCGATAGCTAGGCTTAACGGATCCATGCAAGTCTAGGC')]).toEqual([0x07858f429f27235en]);
    expect(new Set(genome.flatMap((bases) => [...keysOf(bases)]))).toEqual(new Set(indexKeys('genome.idx')));
    const complex = indexKeys('genome-0.8.idx');
    expect((await tableOf(indexKeys('genome.idx'))).kept).toBe(complex.length);
    expect((await tableOf(BigUint64Array.of(...complex, ...complex))).kept).toBe(complex.length);
  });

  it('counts the same minimizers, and gives every read the same verdict', async () => {
    const isHost = await judgeOf(indexKeys('genome.idx'));
    const counts = new Map(
      all.map(({ name, bases, mate }) => [name, keysOf(`${bases}N${mate ?? ''}`).length]),
    );
    expect(rows.map(([, name]) => counts.get(name))).toEqual(rows.map((row) => Number(row[3])));
    const removed = rows.filter((row) => row[4] === 'removed').map(([, name]) => name);
    expect(removed.length).toBeGreaterThan(100);
    expect(all.filter(({ bases, mate }) => isHost(bases, mate)).map(({ name }) => name)).toEqual(removed);
  });
});

describe('against the plain rule', () => {
  const letters = (alphabet: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...alphabet), maxLength, size: 'max' });
  const repeats = fc.tuple(letters('ACGT', 9), fc.nat(300)).map(([unit, times]) => unit.repeat(times));
  const ofHost = fc.tuple(fc.nat(5000), fc.nat(90)).map(([at, length]) => genome[0].slice(at, at + length));
  const joined = (...parts: fc.Arbitrary<string>[]) =>
    fc.array(fc.oneof(...parts), { maxLength: 6 }).map((pieces) => pieces.join(''));

  it('finds the same keys through ties, other letters and long stretches', () => {
    const text = joined(letters('ACGTacgt', 2500), repeats, letters("NU-\n!#$'qé", 1));
    fc.assert(
      fc.property(text, (bases) => void expect([...keysOf(bases)]).toEqual(plainKeys(bases))),
      { seed: 1, numRuns: 60 },
    );
  });

  it('stops early only where looking up every key gives the same verdict', async () => {
    const index = new Set(indexKeys('genome-0.8.idx'));
    const isHost = await judgeOf(indexKeys('genome.idx'));
    const read = joined(ofHost, letters('ACGT', 1500), repeats);
    fc.assert(
      fc.property(read, fc.option(read, { nil: undefined }), (bases, mate) => {
        const keys = [...keysOf(bases), ...keysOf(mate ?? '')];
        const hits = new Set(keys.filter((key) => index.has(key))).size;
        expect(isHost(bases, mate)).toBe(hits >= Math.max(2, Math.round(keys.length / 100)));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('counts a key once, however many a long read needs', async () => {
    const bases = genome[0].slice(0, 1000);
    const keys = BigUint64Array.from(new Set(keysOf(bases)));
    const read = `${bases}N`.repeat(50);
    const needed = Math.round(keysOf(read).length / 100);
    expect(needed).toBeGreaterThan(50);
    expect((await judgeOf(keys.subarray(0, needed)))(read)).toBe(true);
    expect((await judgeOf(keys.subarray(0, needed - 1)))(read)).toBe(false);
  });
});

describe('a table', () => {
  it('is shared, and no larger than foretold', async () => {
    const { path, kept } = await tableOf(indexKeys('genome.idx'));
    expect(readFileSync(path).length).toBe(tableBytes(kept));
    expect(readdirSync(dirname(path))).toEqual(['table']);
    const table = await loadTable(path);
    structuredClone(table).shards[0][0] = -1;
    expect(table.shards[0][0]).toBe(-1);
  });

  it('is refused when it is cut, changed or gone', async () => {
    const { path } = await tableOf(indexKeys('genome.idx'));
    const whole = readFileSync(path);
    const flipped = [0, 4, 8, 12, 600, whole.length - 1].map((at) => whole.with(at, whole[at] ^ 1));
    for (const bytes of [whole.subarray(0, 0), whole.subarray(0, -4), ...flipped]) {
      writeFileSync(path, bytes);
      await expect(loadTable(path)).rejects.toThrow(`${path} cannot be used, because it is damaged`);
    }
    await expect(loadTable(`${path}-2`)).rejects.toThrow('no longer there');
  });

  it('leaves nothing behind when it cannot be built', async () => {
    const path = join(scratchDir(), 'table');
    const same = new BigUint64Array(5_000_000).fill(0x07858f429f27235en);
    await expect(buildTable(() => [same], same.length, path)).rejects.toThrow('the same keys many times');
    expect(existsSync(path)).toBe(false);
    expect(readdirSync(dirname(path))).toEqual([]);
  });

  it('may be empty', async () => {
    expect((await judgeOf(new BigUint64Array()))(genome[0])).toBe(false);
  });
});
