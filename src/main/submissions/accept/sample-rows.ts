/** Gives every sample of a plan its row in the ledger. */
import type { Plan } from '../../intake/plan/plan';
import { runKeyOf } from '../../samples/manifest';
import type { Tools } from '../ports';

/** Belongs in the transaction that stores or revises the submission. */
export function recordSamples({ samples }: Tools, id: string, plan: Plan, interim = false): void {
  const { provenance, follows, uploads } = plan;
  const runKey = follows
    ? samples.runKey(follows.submissionId)
    : runKeyOf(
        provenance.run,
        uploads.flatMap(({ sources }) => sources),
        provenance.roots.join('\n'),
      );
  samples.record(id, { ...provenance, runKey, sent: plan.samples, unsent: plan.unsent }, interim);
}
