/** What the ledger knows of a job that was sent from here. */
import { z } from 'zod';
import type { Outcome } from '../../shared/outcome';
import type { Receipt } from '../../shared/receipt';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { SampleStore } from '../samples/store';

export type Origin = { submissionId: string; outcomes: Outcome[]; interim: boolean } & Pick<
  Receipt,
  'supersedes'
>;

const originRow = z.object({
  submissionId: z.string(),
  supersedes: json(
    z.object({ submissionId: z.string(), jobId: z.string().nullable(), reason: z.string() }),
  ).nullable(),
});

export function originOf(ledger: Ledger, service: string, jobId: string): Origin | null {
  const found = ledger.get(
    originRow,
    `SELECT id AS submissionId,
       (SELECT json_object('submissionId', id, 'jobId', job_id, 'reason', own.correction) FROM submission_facts
        WHERE id = own.follows AND own.correction IS NOT NULL) AS supersedes
     FROM submission_facts AS own WHERE service = ? AND job_id = ? ORDER BY seq LIMIT 1`,
    service,
    jobId,
  );
  if (!found) return null;
  const samples = new SampleStore(ledger);
  const id = found.submissionId;
  return { ...found, outcomes: samples.outcomes(id), interim: samples.isInterim(id) };
}
