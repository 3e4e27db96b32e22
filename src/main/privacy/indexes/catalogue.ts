/** Which indexes this computer has. It lies beside their tables, so a restored ledger never claims one that is not here. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { hostIndexView } from '../../../shared/host-indexes';
import { writeFileAtomic } from '../../support/atomic-file';
import { systemCode } from '../../support/errors';
import { isGone } from '../../support/files';

const digest = z.string().regex(/^[0-9a-f]{64}$/);
const entry = hostIndexView.extend({ sha256: digest, tableSha256: digest });
export type Entry = z.infer<typeof entry>;

const pathIn = (folder: string): string => join(folder, 'indexes.json');

export const tableIn = (folder: string, sha256: string): string => join(folder, `${sha256}.table`);

/** One that is missing or damaged lists nothing, so work that needs an index waits. */
export function readCatalogue(folder: string): Entry[] {
  try {
    return z.array(entry).parse(JSON.parse(readFileSync(pathIn(folder), 'utf8')));
  } catch (error) {
    if (isGone(error) || systemCode(error) === undefined) return [];
    throw error;
  }
}

export function writeCatalogue(folder: string, entries: Entry[]): Promise<void> {
  const sorted = [...entries].sort((a, b) => a.name.localeCompare(b.name));
  return writeFileAtomic(pathIn(folder), `${JSON.stringify(sorted, null, 2)}\n`);
}
