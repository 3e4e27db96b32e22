/** What the service last said of each job, kept in the ledger for reading offline. */
import { z } from 'zod';
import { nameWithCode } from '../../shared/codebook';
import type { JobListRequest } from '../../shared/jobs';
import { job, jobResults, parseServiceTime, type Job, type JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { ENDED } from '../ledger/sql-lists';
import { withLocalNames } from '../samples/coded-names';

const statusRow = z.object({ status: z.string() });
const copyRow = z.object({ listing: json(job).nullable(), results: json(jobResults).nullable() });
const listingRow = z.object({ listing: json(job) });
const liveRow = ownerRow.extend({ jobId: z.string(), status: z.string().nullable() });

const VISIBLE = `FROM job_viewers AS viewer JOIN jobs ON jobs.service = viewer.service AND jobs.id = viewer.job_id
  WHERE viewer.service = ? AND viewer.user_id = ?`;

export class JobCache {
  constructor(private readonly ledger: Ledger) {}

  track(owner: Owner, jobId: string): void {
    this.addViewer(owner, jobId, 1);
  }

  isTracked(service: string, jobId: string): boolean {
    return this.ledger.has(
      'SELECT 1 FROM job_viewers WHERE service = ? AND job_id = ? AND tracked',
      service,
      jobId,
    );
  }

  /** Tracked jobs that are not known to have ended. */
  live(): { owner: Owner; jobId: string; status: string | null }[] {
    return this.ledger
      .all(
        liveRow,
        `SELECT viewer.service, user_id AS userId, email, job_id AS jobId, status
         FROM job_viewers AS viewer LEFT JOIN jobs ON jobs.service = viewer.service AND jobs.id = viewer.job_id
         WHERE tracked AND (status IS NULL OR status NOT IN ${ENDED})`,
      )
      .map(({ jobId, status, ...owner }) => ({ owner, jobId, status }));
  }

  statusOf(service: string, jobId: string): string | null {
    return (
      this.ledger.get(statusRow, 'SELECT status FROM jobs WHERE service = ? AND id = ?', service, jobId)
        ?.status ?? null
    );
  }

  /** Saves one of the service's two accounts of a job, and gives the status that it replaces. */
  save(owner: Owner, column: 'listing' | 'results', found: Job | JobResults): string | null {
    const { service } = owner;
    const { id, job_status: status } = found;
    return this.ledger.transaction(() => {
      const previous = this.statusOf(service, id);
      this.ledger.run(
        `INSERT INTO jobs (service, id, status, created_ms, ${column}) VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET status = excluded.status, ${column} = excluded.${column}
         WHERE status IS NOT excluded.status OR ${column} IS NOT excluded.${column}`,
        service,
        id,
        status,
        parseServiceTime(found.created).getTime() || 0,
        JSON.stringify(found),
      );
      this.addViewer(owner, id, 0);
      if (previous !== status) {
        this.ledger.run(
          `UPDATE jobs SET listing = json_set(listing, '$.job_status', status, '$.end_time', ?),
             results = json_set(results, '$.job_status', status, '$.end_time', ?) WHERE service = ? AND id = ?`,
          found.end_time ?? null,
          found.end_time ?? null,
          service,
          id,
        );
        if (this.isTracked(service, id))
          this.ledger.record({ type: 'job-status', data: { service, jobId: id, status, previous } });
        else if (status === 'marked_in_error' && this.isSaved(service, id)) {
          const [name] = withLocalNames(this.ledger, [found]).map(nameWithCode);
          const message = `The service has withdrawn the analysis ${name ?? id}, marking it in error. Do not rely on the results saved from it.`;
          this.ledger.record({ type: 'results-withdrawn', data: { service, jobId: id, message } });
        }
      }
      return previous;
    });
  }

  copyOf({ service, userId }: Owner, jobId: string): z.infer<typeof copyRow> | null {
    return this.ledger.get(
      copyRow,
      `SELECT listing, results ${VISIBLE} AND jobs.id = ?`,
      service,
      userId,
      jobId,
    );
  }

  /** Newest first. */
  page(
    { service, userId }: Owner,
    { offset, limit, name, labId, mine, ownerId: chosen }: JobListRequest,
  ): { items: Job[]; hasMore: boolean } {
    const ownerId = mine ? userId : (chosen ?? null);
    const rows = this.ledger.all(
      listingRow,
      `SELECT listing ${VISIBLE} AND listing IS NOT NULL
         AND instr(lower(coalesce(listing ->> 'user_provided_name', '')), lower(?))
         AND (? = '' OR listing ->> 'org_id' = ?)
         AND (? IS NULL OR listing ->> 'owner_id' = ?)
       ORDER BY created_ms DESC, jobs.id LIMIT ? OFFSET ?`,
      service,
      userId,
      name ?? '',
      labId ?? '',
      labId ?? '',
      ownerId,
      ownerId,
      limit + 1,
      offset,
    );
    return { items: rows.slice(0, limit).map(({ listing }) => listing), hasMore: rows.length > limit };
  }

  private isSaved(service: string, jobId: string): boolean {
    const sql = 'SELECT 1 FROM saved_outputs WHERE service = ? AND job_id = ? LIMIT 1';
    return this.ledger.has(sql, service, jobId);
  }

  private addViewer({ service, userId, email }: Owner, jobId: string, tracked: 0 | 1): void {
    this.ledger.run(
      `INSERT INTO job_viewers (service, user_id, job_id, email, tracked) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET tracked = 1 WHERE excluded.tracked`,
      service,
      userId,
      jobId,
      email,
      tracked,
    );
  }
}
