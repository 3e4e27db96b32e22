/** What the queue asks of the watched folder that planned a submission. */
import { unlessAborted } from '../support/abort';
import { Failure } from '../support/errors';

export const RULES_CHANGED = 'rules-changed';

export type Planner = {
  /** False while the submission's plan was made under other rules, or other edits, than those in force. */
  isCurrent(submissionId: string): boolean;
  /** False once another workstation has its run. Rejects while the lab folder is out of reach. */
  holdsClaim(submissionId: string): Promise<boolean>;
  /** A person approved it in the queue. Joins that transaction. */
  approved(submissionId: string): void;
  /** A run's own draft is not accepted beside the run, but approves it. Gives the run's submissions so far. */
  approveDraft(draftId: string, version: string): Promise<string[]>;
};

/** Asked before each upload, and before the right to post is taken. */
export async function confirmClaim(work: {
  planner: Planner;
  id: string;
  signal: AbortSignal;
}): Promise<void> {
  if (await unlessAborted(work.planner.holdsClaim(work.id), work.signal)) return;
  throw new Failure(RULES_CHANGED, 'Another workstation may have its run: see Watched folders.');
}

/** Asked before each upload and in the transaction of the post. */
export function confirmRules(planner: Planner, submissionId: string): void {
  if (planner.isCurrent(submissionId)) return;
  throw new Failure(
    RULES_CHANGED,
    'Its run or its folder’s rules changed. It goes on when the watched folder allows it: see Watched folders.',
  );
}
