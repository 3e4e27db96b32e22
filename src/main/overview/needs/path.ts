import { z } from 'zod';
import type { Ledger } from '../../ledger/ledger';

const pathRow = z.object({ path: z.string().nullable() });

/** The folder of a submission's run, or the first thing that was dropped. */
export function pathOf(ledger: Ledger, submissionId: string): string | null {
  const sql = `SELECT coalesce((SELECT path FROM run_submissions JOIN runs ON id = run_id WHERE submission_id = ?1),
    run ->> 'folder', roots ->> 0) AS path FROM manifests WHERE submission_id = ?1`;
  return ledger.get(pathRow, sql, submissionId)?.path ?? null;
}
