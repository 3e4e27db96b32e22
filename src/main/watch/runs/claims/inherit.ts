/** A standby makes the plan that it found in a claim its own. Call it in the transaction of the takeover. */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSameIndexName } from '../../../../shared/host-indexes';
import type { Edit, Found } from '../../../../shared/inputs';
import type { ClaimedPlan } from '../../../lab-folder/claims';
import type { WatchTools } from '../../ports';
import { hasFile } from '../parts';
import type { InForce } from '../rules';
import type { WatchedRun } from '../run';

export function inherit(
  { rules, drafts }: WatchTools,
  before: WatchedRun,
  plan: ClaimedPlan,
  found: readonly Found[],
): WatchedRun {
  const own = rules.of({ ...before, requests: { ...before.requests, inherited: undefined } });
  const base = { workstation: plan.author.name, rules: plan.rules, recipe: plan.recipe };
  if (plan.witness !== null && !hasFile(found, plan.witness)) {
    const obstacle = 'The reads here are not the ones that it had, so its sheet and changes were not taken.';
    const inherited = { ...base, sheet: null, settled: [], obstacle };
    return { ...before, requests: { ...before.requests, inherited }, plannedUnder: [] };
  }

  const parts = Object.entries(plan.edits).map(
    ([part, edits]) => [part, edits.map((edit) => movedHere(edit, plan.path, before.path))] as const,
  );
  const edits = Object.fromEntries(
    parts.map(([part, moved]) => [part, moved.filter((edit) => edit !== null)]),
  );
  const isAnyLost = parts.some(([, moved]) => moved.includes(null));
  const obstacle =
    plan.obstacle ??
    (isAnyLost ? 'A top-up, or another change made there, rests on what only that computer has.' : null) ??
    clashOf(before, own, plan, edits);
  const kept = Object.entries(edits).map(([part, list]) => [part, drafts.keepEdits(list)] as const);
  const run: WatchedRun = {
    ...before,
    plannedUnder: [],
    requests: {
      ...before.requests,
      approval: null,
      submitNow: plan.submitNow,
      sheet: plan.sheet ? null : before.requests.sheet,
      drafts: { ...before.requests.drafts, ...Object.fromEntries(kept) },
      inherited: { ...base, sheet: plan.sheet, settled: plan.settled, obstacle },
    },
  };
  // An approval was given for what the person saw, so it lapses where this folder's own rules add to that.
  const { config, stamps, edits: inForce } = rules.of(run);
  const isAsSeen = isDeepStrictEqual([config.options, inForce], [plan.rules.options, edits]);
  const approval = plan.approval && isAsSeen ? { ...plan.approval, stamp: stamps[0], only: null } : null;
  return { ...run, requests: { ...run.requests, approval } };
}

/** Another workstation's edit, with its paths moved to this one's mount. Null if it cannot be made here. */
function movedHere(edit: Edit, from: string, to: string): Edit | null {
  if (edit.type === 'top-up' || edit.type === 'carried-over') return null;
  if (edit.type !== 'put-back') return edit;
  // The other workstation may have another system, with the other slash.
  const stepsOf = (path: string): string[] => path.split(/[\\/]+/).filter(Boolean);
  const root = stepsOf(from);
  const all = edit.paths.map(stepsOf);
  if (!all.every((steps) => root.every((step, at) => steps[at] === step) && !steps.includes('..')))
    return null;
  return { ...edit, paths: all.map((steps) => join(to, ...steps.slice(root.length))) };
}

/** What was chosen here, and would be lost by following the plan. */
function clashOf(
  { record, requests }: WatchedRun,
  own: InForce,
  plan: ClaimedPlan,
  edits: Record<string, Edit[]>,
): string | null {
  const [host, ownHost] = [plan.rules.options.removeHost, own.config.options.removeHost];
  if (host && ownHost && !isSameIndexName(host, ownHost))
    return `It removed reads of the host “${host}”, and this folder removes those of “${ownHost}”.`;
  if (requests.sheet !== null && plan.sheet && plan.sheet.fingerprint !== record.sheet?.fingerprint)
    return `Its sheet is ${plan.sheet.content.path}, and ${requests.sheet} was attached here. Attach the right one.`;
  const isLost = ([part, list]: [string, Edit[]]): boolean =>
    part in edits && !isDeepStrictEqual(list, edits[part]?.slice(0, list.length));
  return Object.entries(own.edits).some(isLost) ? 'The run was edited both there and here.' : null;
}
