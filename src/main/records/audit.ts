import { extname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import type { AuditEntryView, AuditVerdict } from '../../shared/audit';
import type { Page, PageRequest } from '../../shared/page';
import { chainEntry, type ChainEntry } from '../ledger/chain';
import type { Ledger } from '../ledger/ledger';
import { saveExport } from '../support/export-file';
import { auditText } from './audit-file';
import { cluesIn, FOLDER_ORIGINS, OwnerTrail, SUBMISSION_ORIGINS } from './audit-owners';
import { verifyChain, type Entries } from './audit-verify';
import { entryInWords } from './audit-wording';

const COLUMNS =
  'seq, time, type, submission_id AS submissionId, os_user AS osUser, user, data, previous, hash';
const ENTRIES_AT_ONCE = 200;

/** The ledger's events, as an auditor reads them. */
export class Audit {
  constructor(private readonly ledger: Ledger) {}

  /** Newest first. */
  list({ offset, limit }: PageRequest): Page<AuditEntryView> {
    const rows = this.ledger.all(
      chainEntry.extend({ name: z.string().nullable() }),
      `SELECT ${COLUMNS}, (SELECT name FROM submission_facts WHERE id = events.submission_id) AS name
       FROM events ORDER BY seq DESC LIMIT ? OFFSET ?`,
      limit,
      offset,
    );
    const owners = this.ownersOf(rows);
    return {
      items: rows.map(({ seq, time, type, submissionId, osUser, user, hash, data, name }) => {
        const summary = entryInWords(type, data, name);
        return { seq, time, type, submissionId, osUser, user, owner: owners.get(seq) ?? null, summary, hash };
      }),
      total: this.ledger.count('events'),
    };
  }

  verify(earlierHead?: string): Promise<AuditVerdict> {
    const length = this.ledger.eventsRecorded();
    return verifyChain(this.entries(length), { length, earlierHead });
  }

  /** CSV for a name that ends in .csv, else JSON lines. A broken log is exported as it is, and the verdict says so. */
  async export(given: string): Promise<{ path: string; verdict: AuditVerdict }> {
    const length = this.ledger.eventsRecorded();
    const text = auditText(this.pages(length), extname(given).toLowerCase() === '.csv');
    const path = await saveExport('audit', given, text);
    return { path, verdict: await verifyChain(this.entries(length), { length }) };
  }

  /** By entry number. Of the rest of the log, it reads only the entries that these take their owners from. */
  private ownersOf(entries: ChainEntry[]): Map<number, string | null> {
    const origins = this.ledger.all(
      chainEntry,
      `SELECT ${COLUMNS} FROM events WHERE type IN (SELECT value FROM json_each(?))
       UNION ALL
       SELECT ${COLUMNS} FROM events WHERE +type IN (SELECT value FROM json_each(?)) AND submission_id IN (
         SELECT value FROM json_each(?)
         UNION SELECT id FROM submission_facts WHERE job_id IN (SELECT value FROM json_each(?)))`,
      JSON.stringify(FOLDER_ORIGINS),
      JSON.stringify(SUBMISSION_ORIGINS),
      JSON.stringify(entries.map(({ submissionId }) => submissionId)),
      JSON.stringify(entries.flatMap((entry) => cluesIn(entry).jobId ?? [])),
    );
    const trail = new OwnerTrail();
    const inOrder = [...origins, ...entries].sort((a, b) => a.seq - b.seq);
    return new Map(inOrder.map((entry) => [entry.seq, trail.next(entry)]));
  }

  private async *entries(last: number): Entries {
    for await (const page of this.pages(last)) yield* page;
  }

  /** A little at a time, so that a long log neither fills memory nor holds up uploads. */
  private async *pages(last: number): AsyncGenerator<ChainEntry[]> {
    const query = `SELECT ${COLUMNS} FROM events WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ?`;
    for (let after = Number.MIN_SAFE_INTEGER; ;) {
      const page = this.ledger.all(chainEntry, query, after, last, ENTRIES_AT_ONCE);
      const final = page.at(-1);
      if (!final) return;
      after = final.seq;
      yield page;
      await nextTurn();
    }
  }
}
