/** Gives every sample of a plan, or of a run that has none, its row in the ledger. */
import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../../../shared/draft';
import { asHeld } from '../../intake/plan/limits';
import type { Plan } from '../../intake/plan/plan';
import { unsentOf } from '../../intake/plan/planned-samples';
import { everythingLeftOut } from '../../intake/plan/review';
import { runKeyOfFound } from '../../samples/manifest';
import type { SampleStore } from '../../samples/store';
import type { Tools } from '../ports';

/** Only a dismissal leaves a sample unsent that has no reason of its own. */
const DISMISSED = { code: 'dismissed', reason: 'Its run was dismissed.' };

/** Belongs in the transaction that stores or revises the submission. */
export function recordSamples({ samples, ledger }: Tools, id: string, plan: Plan, interim = false): void {
  const earlierId = plan.reopens ?? plan.follows?.submissionId;
  const runKey = earlierId ? samples.runKey(earlierId) : runKeyOfFound(plan.inputs.found);
  // It holds the same share of its run as the one that it comes from.
  const isInterim = interim || (earlierId !== undefined && samples.isInterim(earlierId));
  samples.record(id, { ...plan.provenance, runKey, sent: plan.samples, unsent: plan.unsent }, isInterim);
  for (const { reason, failures } of plan.overrides) {
    const data = { reason, samples: failures.map(({ name }) => name) };
    // A watched run's submission is planned again after each edit.
    const earlier = ledger.events(['qc-overridden'], { submissionId: id });
    if (!earlier.some((event) => isDeepStrictEqual(event.data, data)))
      ledger.record({ type: 'qc-overridden', submissionId: id, data });
  }
}

/** For a run that makes no submission. */
export function recordRunWithoutSubmission(samples: SampleStore, draft: Draft): void {
  const { run, roots, sheets, edits, inputs } = draft;
  const noneSent = asHeld(draft).samples.map((sample) => ({
    ...sample,
    exclusion: sample.exclusion ?? DISMISSED,
  }));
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
