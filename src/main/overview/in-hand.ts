/** The submissions that have something left to do. */
import { z } from 'zod';
import { ownerRow } from '../auth/owner';
import { FAILED, OPEN_STATES } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';

const inHand = ownerRow
  .extend({ id: z.string(), state: z.string() })
  .transform(({ id, state, ...owner }) => ({ id, state, owner }));
export type InHand = z.infer<typeof inHand>;

const COLUMNS = 'own.seq, own.id, own.service, user_id AS userId, email, own.state';

export function submissionsInHand(ledger: Ledger): InHand[] {
  return ledger.all(
    inHand,
    `SELECT ${COLUMNS} FROM submission_facts AS own WHERE state IN ${OPEN_STATES}
     UNION SELECT ${COLUMNS} FROM jobs INDEXED BY jobs_without_success
       CROSS JOIN submission_facts AS own ON own.service = jobs.service AND job_id = jobs.id
       WHERE jobs.status != 'success' AND jobs.status NOT IN ${FAILED}
     UNION SELECT ${COLUMNS} FROM last_changes INDEXED BY changes_before_job
       CROSS JOIN submission_facts AS own ON own.id = submission_id
       WHERE job_changed_at IS NULL AND job_id IS NOT NULL AND job_status IS NULL
     UNION SELECT ${COLUMNS} FROM deliveries INDEXED BY deliveries_unsaved
       CROSS JOIN submission_facts AS own ON own.id = submission_id
       WHERE deliveries.state != 'saved' AND job_status = 'success'
     ORDER BY 1`,
  );
}
