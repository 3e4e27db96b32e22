/** Seeded reads from real genomes, with the qualities of real reads, which decide how well a file compresses. */
import { createWriteStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip, gunzipSync } from 'node:zlib';
import { cached, debianPackage, genomeOf, type Organism } from './genomes';

export const KINDS = ['pairs', 'long'] as const;
export type Kind = (typeof KINDS)[number];
/** Each organism's share of the reads. */
export type Mixture = Partial<Record<Organism, number>>;

const MATE = 150;
const LETTERS = Buffer.from('ACTG');
const codeOf = (letter: number) => (letter >> 1) & 3;
const reverseComplement = (bases: Uint8Array) => bases.map((letter) => LETTERS[codeOf(letter) ^ 2]).reverse();

/** Mulberry32. */
export function seeded(state: number) {
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * Pairs are 2 × 150 of a 300 to 500 base fragment, with 0.5% substitutions. Long reads are log-normal about
 * 4 kb, with 5% errors: substitutions, insertions and deletions alike.
 */
export async function simulator(mixture: Mixture, kind: Kind): Promise<() => Uint8Array[]> {
  const random = seeded(1);
  const below = (limit: number) => Math.floor(random() * limit);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const genomes = [];
  for (const [organism, share] of Object.entries(mixture))
    genomes.push({ share, bases: await genomeOf(organism as Organism) });

  function fragment(lengthOf: () => number): Uint8Array {
    let left = random();
    const { bases } = genomes.find(({ share }) => (left -= share) < 0) ?? genomes[0];
    for (;;) {
      const length = lengthOf();
      const start = below(bases.length);
      const piece = bases.subarray(start, start + length);
      if (piece.length === length && !piece.includes('N'))
        return random() < 0.5 ? piece : reverseComplement(piece);
    }
  }

  function misread(bases: Uint8Array, rate: number, kindsOfError: 1 | 3): Uint8Array {
    const read = Buffer.allocUnsafe(2 * bases.length);
    let size = 0;
    for (let at = 0; at < bases.length; at++) {
      const error = random() < rate ? below(kindsOfError) : null;
      if (error === 1) read[size++] = LETTERS[below(4)];
      if (error !== 2) read[size++] = error === 0 ? LETTERS[codeOf(bases[at]) ^ (1 + below(3))] : bases[at];
    }
    return read.subarray(0, size);
  }

  if (kind === 'long')
    return () => [
      misread(
        fragment(() => Math.round(4000 * Math.exp(0.7 * normal()))),
        0.05,
        3,
      ),
    ];
  return () => {
    const piece = fragment(() => 300 + below(201));
    return [piece.subarray(0, MATE), reverseComplement(piece.subarray(-MATE))].map((mate) =>
      misread(mate, 0.005, 1),
    );
  };
}

async function realQualities(kind: Kind): Promise<string> {
  const name = kind === 'pairs' ? 'Illimina1.8.fq.gz' : 'pcs109_5k.fq.gz';
  const path = join(await debianPackage('seqkit-examples'), 'usr/share/doc/seqkit-examples/tests', name);
  const lines = gunzipSync(readFileSync(path)).toString().split('\n');
  return lines.filter((_, at) => at % 4 === 3).join('');
}

function headerOf(kind: Kind, number: number, mate: number): string {
  if (kind === 'pairs')
    return `A00123:45:HXXXXDSXX:1:${1101 + (number >> 14)}:${1000 + ((number * 7919) % 30011)}:${1000 + (number & 16383)} ${mate + 1}:N:0:ACGTACGT`;
  const id = (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
  return `${id}-0000-4000-8000-${id}0000 runid=${'4567abcd'.repeat(5)} read=${number} ch=${1 + (number % 512)}`;
}

function* fastq(next: () => Uint8Array[], qualities: string, kind: Kind, mate: number, bases: number) {
  let text = '';
  for (let number = 0, done = 0, at = (mate * qualities.length) / 2; done < bases; number++) {
    const mates = next();
    const read = Buffer.from(mates[mate]).toString('latin1');
    if (at + read.length > qualities.length) at = 0;
    text += `@${headerOf(kind, number, mate)}\n${read}\n+\n${qualities.slice(at, (at += read.length))}\n`;
    done += read.length * mates.length;
    if (text.length < 1 << 20) continue;
    yield text;
    text = '';
  }
  yield text;
}

/** One sample's FASTQ files, alone in their folder. Gzip is at level 4, as bcl2fastq writes it. */
export async function sampleOf(
  mixture: Mixture,
  kind: Kind,
  megabases: number,
  ending: 'fastq' | 'fastq.gz',
) {
  const names = (kind === 'pairs' ? ['_R1', '_R2'] : ['']).map((mate) => `sample${mate}.${ending}`);
  const key = ['reads', ...Object.entries(mixture).flat(), kind, megabases, ending].join('-');
  const folder = await cached(key, async (into) => {
    const qualities = await realQualities(kind);
    const write = async (name: string, mate: number) => {
      const text = fastq(await simulator(mixture, kind), qualities, kind, mate, megabases * 1e6);
      const packing = ending === 'fastq' ? [] : [createGzip({ level: 4, chunkSize: 1 << 20 })];
      await pipeline([Readable.from(text), ...packing, createWriteStream(join(into, name))]);
    };
    await Promise.all(names.map(write));
  });
  return { folder, paths: names.map((name) => join(folder, name)) };
}
