/** A made-up host, reads of it, and what the practice service was left holding. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { TestLab } from './lab';
import { fastqText } from './reads';
import { writeFileIn } from './runs';
import { scratchDir } from './scratch';

export const randomBases = (seed: string, length = 150) =>
  fastqText({ seed, reads: 1, length }).toString().split('\n')[1];

const GENOME = randomBases('host', 20_000);

/** Another `variant` is another index, which finds the same reads. */
export function addHost({ hostIndexes }, variant = 'first') {
  const fasta = `>host\n${GENOME}\n>more\n${randomBases(variant, 500)}\n`;
  return hostIndexes.add('cow', writeFileIn(scratchDir(), 'cow.fa', fasta));
}

/** Writes the host's reads and then the others, and gives the others' bases. */
export function writeMixed(path: string, { host = 0, other = 0, mate = 1, seed = path }) {
  const hosts = Array.from({ length: host }, (_, n) => GENOME.slice(n * 37 + mate * 200).slice(0, 150));
  const others = Array.from({ length: other }, (_, n) => randomBases(`${seed} ${mate} ${n}`));
  const lane = parseInt(createHash('sha256').update(seed).digest('hex').slice(0, 4), 16);
  const records = [...hosts, ...others].map(
    (bases, n) => `@M01:42:FLOW:1:${lane}:${n}:1 ${mate}:N:0:1\n${bases}\n+\n${'I'.repeat(bases.length)}\n`,
  );
  writeFileIn(path, '', records.join(''));
  return others;
}

export const basesIn = (fastq: Buffer) =>
  fastq
    .toString()
    .split('\n')
    .filter((_, line) => line % 4 === 1);

export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}

export const stagedFiles = (lab: TestLab) => filesUnder(join(lab.env.READLIFT_HOME, 'staged'));

/** A job's inputs as they are stored, inflated, by file name. */
export function storedReads(lab: TestLab, { inputs }): Record<string, Buffer> {
  const stored = new Map(
    filesUnder(lab.service.dir).map((path) => {
      const bytes = readFileSync(path);
      return [createHash('sha256').update(bytes).digest('hex'), bytes];
    }),
  );
  return Object.fromEntries(
    inputs.map(({ filename, sha256 }) => [filename, gunzipSync(stored.get(sha256)!)]),
  );
}
