/** Keeps a folder's copies of the receipts up to date. What is owed is in the ledger, so it outlasts a restart. */
import { z } from 'zod';
import type { CopyStatus } from '../../shared/receipt';
import { idRow } from '../ledger/columns';
import { ENDED } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';
import type { Settings } from '../settings/settings';
import { Chore } from '../support/chore';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { messageOf } from '../support/errors';
import type { Log } from '../support/log';
import { unlessAborted } from '../support/abort';
import { guardFolders } from '../support/shares/guard';
import { receiptOf } from './receipt';
import { saveAllFormats } from './receipt-files';
import { JOB, SAVED, SUPERSEDER } from './summaries';

const RETRY_MS = 30_000;

const STAMP = `json_array(iif(jobs.status IN ${ENDED}, jobs.status, NULL),
  (SELECT count(*) || ' ' || max(saved_at) FROM ${SAVED}), ${SUPERSEDER})`;

export type CopyPorts = { ledger: Ledger; settings: Settings; clock: Clock; log: Log };

export class ReceiptCopies {
  /** A receipt was copied, or could not be. */
  readonly changed = new Emitter();
  private readonly chore: Chore;
  private problem: string | null = null;
  private withJobs = 0;

  constructor(private readonly ports: CopyPorts) {
    this.chore = new Chore({ name: 'Copying receipts', everyMs: RETRY_MS, log: ports.log }, (signal) =>
      this.copy(signal),
    );
  }

  start(): void {
    this.chore.start();
  }

  nudge(): void {
    this.chore.nudge();
  }

  /** For news that mostly tells of progress: it looks only when there is a new job. */
  nudgeIfSubmitted(): void {
    if (this.folder === null) return;
    const count = this.ports.ledger.count(`submission_facts WHERE state = 'submitted'`);
    if (count !== this.withJobs) this.nudge();
    this.withJobs = count;
  }

  status(): CopyStatus {
    const { folder } = this;
    const waiting = folder === null ? 0 : this.owed(folder).length;
    return { folder, waiting, problem: waiting > 0 ? this.problem : null };
  }

  /** Writes what is owed. One that fails holds up no other, stays owed, and is thrown at the end. */
  async copy(signal: AbortSignal): Promise<void> {
    const { folder } = this;
    // A broken policy may lock another folder.
    if (folder === null || this.ports.settings.policy.breakage()) return;
    guardFolders(folder);
    const failures: unknown[] = [];
    const owed = this.owed(folder);
    for (const id of owed) {
      if (this.folder !== folder || failures.length >= 3) break;
      await this.copyOne(id, folder, signal).catch((error: unknown) => failures.push(error));
      signal.throwIfAborted();
    }
    this.problem = failures.length > 0 ? messageOf(failures[0]) : null;
    if (owed.length > 0) this.changed.emit();
    if (failures.length > 0) throw failures[0];
  }

  close(): Promise<void> {
    return this.chore.stop();
  }

  private get folder(): string | null {
    return this.ports.settings.current().receiptsFolder;
  }

  private owed(folder: string): string[] {
    return this.ports.ledger.all(
      idRow,
      `SELECT own.id FROM submission_facts AS own ${JOB} LEFT JOIN receipt_copies ON submission_id = own.id AND folder = ?
       WHERE own.job_id IS NOT NULL AND stamp IS NOT ${STAMP} ORDER BY seq DESC`,
      folder,
    );
  }

  private async copyOne(id: string, folder: string, signal: AbortSignal): Promise<void> {
    const { ledger, clock } = this.ports;
    const stampNow = (): string =>
      ledger.one(
        z.object({ stamp: z.string() }),
        `SELECT ${STAMP} AS stamp FROM submission_facts AS own ${JOB} WHERE own.id = ?`,
        id,
      ).stamp;
    let stamp: string;
    // Another process may have written newer news meanwhile, which this write would have replaced.
    do {
      stamp = stampNow();
      await unlessAborted(saveAllFormats(receiptOf(ledger, id, clock.now()), folder), signal);
    } while (stamp !== stampNow());
    ledger.run('INSERT OR REPLACE INTO receipt_copies VALUES (?, ?, ?)', id, folder, stamp);
  }
}
