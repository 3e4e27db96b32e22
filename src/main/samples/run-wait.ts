/** Why a submission that is not sealed has not got its last file. */
import { z } from 'zod';
import { flag } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';

const runWait = z.object({ needsPerson: flag, hasEnded: flag });
type RunWait = z.infer<typeof runWait>;

export const RUN_NEEDS_PERSON = 'Its run needs a person.';

export function runWaitOf(ledger: Ledger, submissionId: string): RunWait | null {
  const sql =
    'SELECT needs_person AS needsPerson, has_ended AS hasEnded FROM run_waits WHERE submission_id = ?';
  return ledger.get(runWait, sql, submissionId);
}

/** Null while the run is simply being written. */
export function runWaitInWords(wait: RunWait | null): string | null {
  if (wait?.needsPerson) return RUN_NEEDS_PERSON;
  return wait?.hasEnded ? 'Its run has ended, and has yet to be submitted.' : null;
}
