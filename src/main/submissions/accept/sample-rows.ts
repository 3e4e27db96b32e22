/** Gives every sample of a plan, or of a run that has none, its row in the ledger. */
import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../../../shared/draft';
import { included } from '../../../shared/draft-sample';
import { asHeld } from '../../intake/plan/limits';
import type { Plan } from '../../intake/plan/plan';
import { plannedSample, unsentOf } from '../../intake/plan/planned-samples';
import { nameSamples } from '../../intake/plan/remote-names';
import { everythingLeftOut } from '../../intake/plan/review';
import { runKeyOfFound, type Manifest } from '../../samples/manifest';
import type { SampleStore } from '../../samples/store';
import type { Tools } from '../ports';

/** Only a dismissal leaves a sample unsent that has no reason of its own. */
const DISMISSED = { code: 'dismissed', reason: 'Its run was dismissed.' };

/** Belongs in the transaction that stores or revises the submission. */
export function recordSamples({ samples, ledger }: Tools, id: string, plan: Plan, interim = false): void {
  const earlierId = plan.reopens ?? plan.follows?.submissionId;
  const runKey = earlierId ? samples.runKey(earlierId) : runKeyOfFound(plan.inputs.found);
  // Running an interim analysis again gives another interim one.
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
  const noneSent = asHeld(draft).samples.map((sample) => ({
    ...sample,
    exclusion: sample.exclusion ?? DISMISSED,
  }));
  const unsent = unsentOf({ ...draft, samples: noneSent });
  samples.recordWithoutSubmission({ ...provenanceOf(draft), sent: [], unsent });
}

/** For a run that needs a person before it can make one. No lab is settled yet, so no metadata is kept. */
export function recordWaitingRun(samples: SampleStore, draft: Draft): void {
  const chosen = included(draft.samples);
  const sent = nameSamples(chosen, draft.join).map((named) => plannedSample(named, []));
  samples.recordWithoutSubmission({ ...provenanceOf(draft), sent, unsent: unsentOf(draft) });
}

function provenanceOf(draft: Draft): Omit<Manifest, 'sent' | 'unsent'> {
  const { run, roots, sheets, edits, inputs } = draft;
  return {
    runKey: runKeyOfFound(inputs.found),
    run,
    roots,
    sheets: sheets.map(({ path }) => path),
    leftOut: everythingLeftOut(draft),
    edits,
  };
}
