/** Looks into a data folder from outside, while Readlift may be working in it. */
import { DatabaseSync } from '@photostructure/sqlite';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIGRATIONS } from '../../src/main/ledger/migrations';
import { query } from '../fixtures/dump';

/** A part counts as sent only once the ledger has it, which is later than storage's answer. */
export function recordedParts(home: string) {
  const ledger = new DatabaseSync(join(home, 'ledger.sqlite'), { readOnly: true });
  try {
    ledger.exec('PRAGMA busy_timeout = 10000');
    return ledger
      .prepare('SELECT number FROM parts')
      .all()
      .map(({ number }) => number);
  } finally {
    ledger.close();
  }
}

/** The bytes of every file, by path. Locks and temporary files may go between the listing and the reading. */
export function textsUnder(folder: string): [path: string, text: string][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory()) return textsUnder(path);
      return entry.isFile() ? [[path, readFileSync(path, 'latin1')]] : [];
    } catch (error) {
      if (error.code === 'ENOENT') return [];
      throw error;
    }
  });
}

/** What a later release's migration leaves, as far as this one can tell. */
export function stampAsNewer(home: string) {
  query(join(home, 'ledger.sqlite'), `PRAGMA ledger.user_version = ${MIGRATIONS.length + 1}`);
}
