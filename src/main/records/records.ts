/** Receipts and history: what this workstation sent, and what came of it. */
import { join } from 'node:path';
import { z } from 'zod';
import { pageOf, WHOLE_LIST, type Page, type PageRequest } from '../../shared/page';
import type { DayRange, History, Receipt, ReceiptFormat, ReceiptSummary } from '../../shared/receipt';
import { hasEnded } from '../../shared/service/enums';
import type { Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import { saveExport } from '../support/export-file';
import { findMatches, historyOf } from './history';
import { receiptOf } from './receipt';
import { ReceiptCopies, type CopyPorts } from './receipt-copies';
import { indexCsv } from './receipt-csv';
import { receiptFileName, saveAllFormats, saveReceipt } from './receipt-files';
import { findId, idsWithin, summaryOf } from './summaries';

const REFRESH_WITHIN_MS = 3000;
/** Only a search's newest matches are asked after although they have ended. Thousands would not be answered in time. */
const ENDED_REFRESHED = 100;

type RecordPorts = CopyPorts & {
  /** Asks the service about these jobs, and keeps its answer in the ledger. */
  refreshJobs: (owner: Owner, jobIds: string[], signal: AbortSignal) => Promise<unknown>;
};

export class Records {
  readonly copies: ReceiptCopies;

  constructor(private readonly ports: RecordPorts) {
    this.copies = new ReceiptCopies(ports);
  }

  /** By a submission's id or a job's. */
  receipt(id: string): Receipt {
    const { ledger, clock } = this.ports;
    return receiptOf(ledger, findId(ledger, id), clock.now());
  }

  /** Asks briefly how these submissions' jobs are. False when the service could not say for all. */
  async refresh(ids: string[]): Promise<boolean> {
    const owners = this.ports.ledger.all(
      ownerRow.extend({ jobIds: z.string() }),
      `SELECT service, user_id AS userId, email, group_concat(job_id, char(10)) AS jobIds FROM submission_facts
       WHERE job_id IS NOT NULL AND id IN (SELECT value FROM json_each(?)) GROUP BY service, user_id`,
      JSON.stringify(ids),
    );
    const signal = AbortSignal.timeout(REFRESH_WITHIN_MS);
    const answers = await Promise.allSettled(
      owners.map(({ jobIds, ...owner }) => this.ports.refreshJobs(owner, jobIds.split('\n'), signal)),
    );
    return answers.every(({ status }) => status === 'fulfilled');
  }

  list(range: DayRange, page: PageRequest): Page<ReceiptSummary> {
    const { items, total } = pageOf(idsWithin(this.ports.ledger, range), page);
    return { items: items.map((id) => summaryOf(this.ports.ledger, id)), total };
  }

  history(text: string, page: PageRequest): History {
    return historyOf(this.ports.ledger, text, findMatches(this.ports.ledger, text), page);
  }

  /** All that matches, after asking the service how those analyses are. `isFresh` is false when it could not say for all. */
  async freshHistory(text: string): Promise<{ history: History; isFresh: boolean }> {
    const { ledger } = this.ports;
    const matches = findMatches(ledger, text);
    const asked = matches.filter(
      ({ jobStatus }, index) => index < ENDED_REFRESHED || !hasEnded(jobStatus ?? ''),
    );
    const isFresh = await this.refresh(asked.flatMap(({ submissionId }) => submissionId ?? []));
    return { history: historyOf(ledger, text, matches, WHOLE_LIST), isFresh };
  }

  fileName(id: string, format: ReceiptFormat): string {
    return receiptFileName(this.receipt(id), format);
  }

  save(id: string, format: ReceiptFormat, path: string): Promise<void> {
    return saveReceipt(this.receipt(id), format, path);
  }

  /** Saves each receipt of these days in every format, and a list of them. */
  async export(range: DayRange, folder: string, signal?: AbortSignal): Promise<ReceiptSummary[]> {
    const { ledger } = this.ports;
    const ids = idsWithin(ledger, range);
    await this.refresh(ids.filter((id) => !summaryOf(ledger, id).job?.ended));
    const summaries: ReceiptSummary[] = [];
    for (const id of ids) {
      signal?.throwIfAborted();
      summaries.push(summaryOf(ledger, id));
      await saveAllFormats(this.receipt(id), folder);
    }
    const days = `${range.from ? `-from-${range.from}` : ''}${range.to ? `-to-${range.to}` : ''}`;
    await saveExport('receipt', join(folder, `receipts${days}.csv`), indexCsv(summaries));
    return summaries;
  }
}
