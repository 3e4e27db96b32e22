import type { Ledger } from '../../ledger/ledger';
import { foldersAbove } from '../../support/paths';
import type { Folder } from '../folders/store';
import type { Location, WatchedRun } from './run';

/** Runs that a folder was keeping back when it was removed. No folder around it may send them unasked. */
export class WithheldRuns {
  constructor(private readonly ledger: Ledger) {}

  add({ service, path: folder }: Folder, { path, key, kind }: Location): void {
    // An enclosing watched folder would see these reads as a run at one of the folders above, so those are withheld
    // too.
    const paths = kind === 'instrument' ? [path] : [path, ...foldersAbove(path)];
    for (const own of paths) {
      const ownKey = own === path ? key : null;
      this.ledger.run(
        'INSERT INTO withheld_runs VALUES (?, ?, ?, ?, ?)',
        service,
        folder,
        own,
        ownKey,
        Number(own === path),
      );
    }
  }

  has(service: string, { path, kind, record: { key } }: WatchedRun): boolean {
    const sql = `SELECT 1 FROM withheld_runs WHERE service = ?1 AND (key = ?3 OR (path = ?2 AND (is_own_path OR ?4 = 'plain')))`;
    return this.ledger.has(`${sql} LIMIT 1`, service, path, key, kind);
  }

  /** The folder is watched again, and its own rules say what may go. */
  release({ service, path }: Folder): void {
    this.ledger.run('DELETE FROM withheld_runs WHERE service = ? AND folder = ?', service, path);
  }
}
