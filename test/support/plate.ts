import { join } from 'node:path';
import { fastqText } from './reads';
import { writeFileIn } from './runs';

/** A folder with one file for each sample, of this many reads of 100 bases. Those in `poor` are all Q4. */
export function writePlate(parent: string, reads: Record<string, number>, poor: string[] = []) {
  const folder = join(parent, 'Plate 1');
  for (const [index, [name, count]] of Object.entries(reads).entries()) {
    const text = fastqText({ seed: name, reads: count, length: 100, from: 0 })
      .toString()
      .replaceAll('@M01234:42:000000000-TESTS:1:1101:', `@${name}-`)
      .replaceAll(' 1:N:0:1', ` sample=${String(index)}`);
    writeFileIn(
      folder,
      `${name}.fastq`,
      poor.includes(name) ? text.replace(/^\+\n.*/gm, `+\n${'%'.repeat(100)}`) : text,
    );
  }
  return folder;
}
