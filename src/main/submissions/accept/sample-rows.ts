/** Gives every sample of a plan, or of a run that has none, its row in the ledger. */
import type { Draft } from '../../../shared/draft';
import type { Plan } from '../../intake/plan/plan';
import { unsentOf } from '../../intake/plan/planned-samples';
import { everythingLeftOut } from '../../intake/plan/review';
import { runKeyOfFound } from '../../samples/manifest';
import type { SampleStore } from '../../samples/store';
import type { Tools } from '../ports';

/** Belongs in the transaction that stores or revises the submission. */
export function recordSamples({ samples }: Tools, id: string, plan: Plan, interim = false): void {
  const earlierId = plan.reopens ?? plan.follows?.submissionId;
  const runKey = earlierId ? samples.runKey(earlierId) : runKeyOfFound(plan.inputs.found);
  // It holds the same share of its run as the one that it comes from.
  const isInterim = interim || (earlierId !== undefined && samples.isInterim(earlierId));
  samples.record(id, { ...plan.provenance, runKey, sent: plan.samples, unsent: plan.unsent }, isInterim);
}

/** For a watched run that makes no submission. `why` is given to each sample that has no reason of its own. */
export function recordRunWithoutSubmission(
  samples: SampleStore,
  draft: Draft,
  why: { code: string; reason: string },
): void {
  const { run, roots, sheets, edits, inputs } = draft;
  const noneSent = draft.samples.map((sample) => ({ ...sample, exclusion: sample.exclusion ?? why }));
  samples.recordWithoutSubmission({
    runKey: runKeyOfFound(inputs.found),
    run,
    roots,
    sheets: sheets.map(({ path }) => path),
    leftOut: everythingLeftOut(draft),
    edits,
    unsent: unsentOf({ ...draft, samples: noneSent }),
  });
}
