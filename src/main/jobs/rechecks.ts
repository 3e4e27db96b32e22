/** A success can be withdrawn, so those that a lab may be relying on are asked after daily for a while. */
import { z } from 'zod';
import type { Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import type { JobPorts } from './types';

const DAY_MS = 24 * 60 * 60_000;
const WATCHED_FOR_MS = 30 * DAY_MS;

const dueRow = ownerRow.extend({ ids: z.string() });

/** The days count from the job's end or its last saving. `abs` lets a clock that was set back do no harm. */
const DUE = `
  WITH saved AS (SELECT service, job_id, unixepoch(max(saved_at)) * 1000 AS saved_ms FROM saved_outputs GROUP BY 1, 2),
  relied_on AS (
    SELECT viewer.*, checked_ms, max(
      coalesce(unixepoch(coalesce(listing, results) ->> 'end_time') * 1000, created_ms), coalesce(saved_ms, 0)
    ) AS since_ms
    FROM job_viewers AS viewer LEFT JOIN saved USING (service, job_id) LEFT JOIN job_checks USING (service, job_id)
    JOIN jobs ON jobs.service = viewer.service AND jobs.id = viewer.job_id
    WHERE (tracked OR saved_ms IS NOT NULL) AND status = 'success'
  )
  SELECT service, user_id AS userId, email, json_group_array(job_id) AS ids FROM relied_on
  WHERE coalesce(checked_ms, since_ms) < since_ms + ?2 AND abs(?1 - coalesce(checked_ms, since_ms)) >= ?3
  GROUP BY service, user_id`;

/**
 * A job is left alone only once it has been seen after its last day, so a computer that was off catches up.
 * Gives the failures it met: those jobs stay due.
 */
export async function recheckDue(
  { ledger, clock }: Pick<JobPorts, 'ledger' | 'clock'>,
  ask: (owner: Owner, ids: string[]) => Promise<unknown>,
  everyMs = DAY_MS,
): Promise<unknown[]> {
  const now = Math.round(clock.now());
  const failures: unknown[] = [];
  for (const { ids, ...owner } of ledger.all(dueRow, DUE, now, WATCHED_FOR_MS, everyMs)) {
    try {
      await ask(owner, z.array(z.string()).parse(JSON.parse(ids)));
      ledger.run(
        'INSERT OR REPLACE INTO job_checks SELECT ?, value, ? FROM json_each(?)',
        owner.service,
        now,
        ids,
      );
    } catch (error) {
      failures.push(error);
    }
  }
  return failures;
}
