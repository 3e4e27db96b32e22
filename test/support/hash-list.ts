import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileIn } from './runs';

/** Lists the reads that are now in a MinKNOW run's folder, as MinKNOW does at its end. */
export function writeHashList(folder: string) {
  const rows = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.fastq.gz'))
    .map((path) => {
      const hash = createHash('sha256').update(readFileSync(join(folder, path)));
      return `Routine,${path.replaceAll('\\', '/')},${hash.digest('hex')}\n`;
    });
  return writeFileIn(
    folder,
    'output_hash_run.csv',
    `protocol_group_id,file_path,file_hash\n${rows.join('')}`,
  );
}
