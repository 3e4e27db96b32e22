/** What a workstation keeps about the lab folder in its own ledger. */
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { z } from 'zod';
import { idRow } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { realPathSync } from '../support/files';
import { digestOf } from './documents';

export type Identity = { id: string; name: string };

const seedRow = z.object({ seed: z.string() });

/**
 * The path and host name enter the id, so that a copy of the data folder or disk is another workstation. A Mac's host
 * name is left out, as it changes with the network.
 */
export function identityOf(ledger: Ledger, home: string): Identity {
  const query = 'SELECT seed FROM workstation';
  if (!ledger.get(seedRow, query))
    ledger.durably(() => ledger.run('INSERT OR IGNORE INTO workstation VALUES (1, ?)', randomUUID()));
  const name = hostname();
  const parts = [
    ledger.one(seedRow, query).seed,
    realPathSync(home),
    process.platform === 'darwin' ? '' : name,
  ];
  return { id: digestOf(JSON.stringify(parts)), name };
}

export function rememberedId(ledger: Ledger, path: string): string | null {
  return ledger.get(idRow, 'SELECT id FROM lab_folders WHERE path = ?', path);
}

export function rememberId(ledger: Ledger, path: string, id: string): void {
  ledger.durably(() => {
    const from = rememberedId(ledger, path);
    ledger.run('INSERT OR REPLACE INTO lab_folders VALUES (?, ?)', path, id);
    if (from !== null && from !== id)
      ledger.record({ type: 'setting-changed', data: { key: 'labFolderId', from, to: id } });
  });
}
