import { z } from 'zod';
import { POLICY_RULES } from '../../../shared/settings';
import { folderConfig } from '../../../shared/watch';
import { ownerRow } from '../../auth/owner';
import { flag, json } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';
import { isSamePath } from '../../support/paths';
import { isRunning } from '../../support/processes';

const scan = z.object({
  at: z.number(),
  /** The process that is watching; null once it has stopped. */
  pid: z.number().nullable(),
  health: z.enum(['watching', 'scanning', 'lost']),
  detail: z.string().nullable(),
  /** Why a part of it cannot be read. */
  unreadable: z.string().optional(),
  /**
   * The folder's device and inode when it last held runs. An unmounted share shows as an empty folder with different
   * ones.
   */
  identity: z.string().nullable(),
  /** The overdue time with the watching process's flags applied, so that other processes agree on what is overdue. */
  overdueSeconds: z.number().optional(),
});

const folder = z.object({
  id: z.string(),
  service: z.string(),
  path: z.string(),
  owner: json(ownerRow).nullable(),
  saved: flag,
  addedAt: z.number(),
  includeExisting: flag,
  config: json(folderConfig),
  scan: json(scan).nullable(),
  /** Null for a person's own. `declined` is a default of the policy that a person removed. */
  policy: z.enum([...POLICY_RULES, 'declined']).nullable(),
});

export type Scan = z.infer<typeof scan>;
export type Folder = z.infer<typeof folder>;

/** Whether some process is watching it now. */
export const isWatched = ({ scan }: Pick<Folder, 'scan'>): boolean => isRunning(scan?.pid ?? null);

/** Whether it is saved or is being watched now. One that a finished command named is neither. */
export const isInUse = (folder: Folder): boolean => folder.saved || isWatched(folder);

/** Runs that finished before this time are not sent. Null where those are wanted too. */
export const oldBefore = ({ includeExisting, addedAt }: Folder): number | null =>
  includeExisting ? null : addedAt;

const SELECT =
  'SELECT id, service, path, owner, saved, added_at AS addedAt, include_existing AS includeExisting, config, scan, policy FROM folders';

/** The ledger's record of watched folders. */
export class FolderStore {
  constructor(private readonly ledger: Ledger) {}

  all(): Folder[] {
    return this.ledger.all(folder, `${SELECT} ORDER BY rowid`);
  }

  get(id: string): Folder | null {
    return this.ledger.get(folder, `${SELECT} WHERE id = ?`, id);
  }

  at(service: string, path: string): Folder | null {
    return this.all().find((own) => own.service === service && isSamePath(own.path, path)) ?? null;
  }

  /** Leaves the last scan alone, which only the watcher writes. */
  save({
    id,
    service,
    path,
    owner,
    saved,
    addedAt,
    includeExisting,
    config,
    policy,
  }: Omit<Folder, 'scan'>): void {
    this.ledger.run(
      `INSERT INTO folders VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, NULL, ?9)
       ON CONFLICT (id) DO UPDATE SET owner = ?4, saved = ?5, include_existing = ?7, config = ?8, policy = ?9`,
      id,
      service,
      path,
      owner && JSON.stringify(owner),
      Number(saved),
      addedAt,
      Number(includeExisting),
      JSON.stringify(config),
      policy,
    );
  }

  /** Runs that finished before `addedAt` are old from now on. */
  restart(id: string, addedAt: number): void {
    this.ledger.run('UPDATE folders SET added_at = ?, include_existing = 0 WHERE id = ?', addedAt, id);
  }

  saveScan(id: string, found: Scan): void {
    this.ledger.run('UPDATE folders SET scan = ? WHERE id = ?', JSON.stringify(found), id);
  }

  remove(id: string): void {
    this.ledger.run('DELETE FROM folders WHERE id = ?', id);
  }
}
