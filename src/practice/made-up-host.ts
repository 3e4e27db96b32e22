/** The animal that practice samples were taken from, so that its reads can be removed with no download. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { seededRandom } from './seeded-random';

export const PRACTICE_HOST = 'practice-host';

const random = seededRandom(20);
const GENOME = Array.from({ length: 60_000 }, () =>
  (random() < 0.41 ? 'GC' : 'AT').charAt(Math.floor(random() * 2)),
).join('');
const COMPLEMENTS: Record<string, string> = { A: 'T', C: 'G', G: 'C', T: 'A' };

/** `where` is from 0 to under 1. */
export function hostFragment(where: number, length: number): string {
  const start = Math.floor(where * (GENOME.length - length));
  return GENOME.slice(start, start + length);
}

export function otherStrand(bases: string): string {
  return Array.from(bases, (base) => COMPLEMENTS[base])
    .reverse()
    .join('');
}

/** Writes its genome as a FASTA file inside `dir`, and returns the path. */
export async function writeHostGenome(dir: string): Promise<string> {
  const path = join(dir, `${PRACTICE_HOST}.fasta`);
  await mkdir(dir, { recursive: true });
  await writeFile(path, `>${PRACTICE_HOST}\n${GENOME}\n`);
  return path;
}
