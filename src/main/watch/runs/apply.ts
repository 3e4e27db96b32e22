/** Carries out a decision. Call it in the transaction in which the decision was made. */
import type { Draft } from '../../../shared/draft';
import type { Found } from '../../../shared/inputs';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import type { ClaimedPlan } from '../../lab-folder/claims';
import { recordRunWithoutSubmission, recordWaitingRun } from '../../submissions/accept/sample-rows';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { inherit } from './claims/inherit';
import { noting } from './decision';
import type { Decision, Effect } from './observation';
import { allFiles } from './parts';
import type { WatchedRun } from './run';
import { codeOf, stateOf } from './status';
import { CANCEL_CAUSES, describe } from './wording';

/** The files and plans that effects refer to, which are too large to pass through `decide`. */
export type Material = {
  found: readonly Found[];
  drafts?: Draft[];
  planned?: { plans: Map<string, Plan>; owner: Owner };
  /** The other workstation's plan, from a claim that was taken over. */
  leftPlan?: ClaimedPlan | null;
  /** Given by a look that has only some of the run's files. `isCollected` says that the rest are in its submissions. */
  partial?: { isNew: (file: { path: string }) => boolean; isCollected: boolean } | undefined;
};

/** A partial look has found something that needs a full one. It is thrown so that the transaction is undone. */
export class NeedsFullLook extends Error {}

/** Gives the run as it is saved, and whether anything that a screen shows has changed. */
export function apply(
  tools: WatchTools,
  folder: Folder,
  decision: Decision,
  material: Material = { found: [] },
): { run: WatchedRun; isChanged: boolean } {
  const { runs, submissions } = tools;
  const { collector } = submissions;
  let { run } = decision;
  if (material.partial && !onlyGrows(decision)) throw new NeedsFullLook();
  for (const effect of decision.effects) {
    switch (effect.type) {
      case 'collect':
        run = collect(tools, run, effect, material);
        break;
      case 'unseal':
        collector.unseal(effect.id);
        break;
      case 'relocate':
        collector.relocate(effect.id, allFiles(material.found));
        break;
      case 'cancel':
        collector.unseal(effect.id);
        collector.abandon(effect.id, CANCEL_CAUSES[effect.cause]);
        break;
      case 'forget':
        runs.remove(effect.runId);
        break;
      case 'save-other':
        runs.save(effect.run);
        break;
      case 'record-samples':
        for (const draft of material.drafts ?? []) recordRunWithoutSubmission(tools.samples, draft);
        break;
      case 'record-waiting-samples':
        for (const draft of material.drafts ?? []) recordWaitingRun(tools.samples, draft);
        break;
      case 'inherit':
        if (material.leftPlan) run = inherit(tools, run, material.leftPlan, material.found);
        break;
      case 'tell':
        tell(tools, folder, run);
        break;
    }
  }
  return { run, isChanged: runs.save(run) || decision.effects.some(({ type }) => type === 'forget') };
}

function onlyGrows({ run, effects }: Decision): boolean {
  const isWaiting = run.parked === null && stateOf(run.record.status) === 'waiting';
  return (
    isWaiting &&
    effects.every((effect) => effect.type === 'tell' || (effect.type === 'collect' && !effect.sealed))
  );
}

export function tell(
  { ledger }: WatchTools,
  folder: Folder,
  { id, path, record: { name, status } }: WatchedRun,
): void {
  ledger.record({
    type: stateOf(status) === 'waiting' ? 'run-waiting' : 'run-attention',
    data: {
      folderId: folder.id,
      owner: folder.owner,
      runId: id,
      path,
      name,
      code: codeOf(status),
      message: describe(status, folder),
    },
  });
}

function collect(
  { submissions, deliveries }: WatchTools,
  run: WatchedRun,
  { slot, id, approved, sealed }: Extract<Effect, { type: 'collect' }>,
  { planned, partial }: Material,
): WatchedRun {
  const plan = planned?.plans.get(slot);
  if (!planned || !plan) throw new Error(`There is no plan for ${slot}.`);
  const { rules, edits } = plan.inputs;
  const joined = edits.reduce(
    (join, edit) => (edit.type === 'options' ? (edit.join ?? join) : join),
    rules.join,
  );
  if (partial) {
    const uploads = plan.uploads
      .map((upload) => ({ ...upload, sources: upload.sources.filter(partial.isNew) }))
      .filter(({ sources }) => sources.length > 0);
    if (id === null || !partial.isCollected || !submissions.collector.append(id, uploads, joined))
      throw new NeedsFullLook();
    return run;
  }
  const sheet = edits.some(({ type }) => type === 'import-sheet') ? null : run.record.sheet;
  const own = submissions.collector.collect(id ?? undefined, plan, {
    owner: planned.owner,
    approved,
    joined,
    sealed,
    sheet,
  });
  if (sealed && plan.resultsDir !== null) deliveries.want(own, plan.resultsDir);
  return noting(run, { submissions: { ...run.record.submissions, [slot]: own } });
}
