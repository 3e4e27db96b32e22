/** Decides whether a run's plan goes to the queue: batch by batch while it grows, and for good when it has finished. */
import { FAILED_QC } from '../../../shared/limits';
import type { WatchMode } from '../../../shared/watch';
import { cannotFollow, withoutObstacle } from './claims/follow';
import { finalsAt, giveUp, isPlanCurrent, noting, REVISABLE, stay, withEffects } from './decision';
import type { CheckFacts, Decision, DraftFacts, Effect, Look, PlanFacts, RunRules } from './observation';
import type { NotReady } from './readiness';
import { holdsWork, type Approval, type RunRecord, type WatchedRun } from './run';
import type { RunStatus } from './status';

/** While a run grows, only wrong options are worth a person's time: the rest may mend itself. */
const WRONG_OPTIONS = /^(enforced|unknown-lab|sample-type|platform|host-)/;

/** What an approval is given for, besides the rules. */
export function contentOf({ bytes, sheet }: Pick<RunRecord, 'bytes' | 'sheet'>): string {
  return `${String(bytes)} ${sheet?.fingerprint ?? ''}`;
}

export function approvalInForce(
  { record, requests: { approval } }: WatchedRun,
  { stamps }: RunRules,
): Approval | null {
  const isSame = approval?.content === null || approval?.content === contentOf(record);
  return approval && isSame && stamps.includes(approval.stamp) ? approval : null;
}

/** A person approves the run as it is now, or `only` one of its submissions. */
export function withApproval(
  run: WatchedRun,
  rules: RunRules,
  {
    only,
    content = contentOf(run.record),
    waives = [],
  }: { only?: string; content?: string | null; waives?: string[] },
): WatchedRun {
  const before = approvalInForce(run, rules);
  const approval = {
    stamp: rules.stamps[0],
    content,
    only: only === undefined || before?.only === null ? null : [...(before?.only ?? []), only],
    waived: [...new Set([...(before?.waived ?? []), ...waives])],
  };
  // An outdated plan is not what the person approved, so it must not become current again if the rules change back.
  const plannedUnder = isPlanCurrent(run, rules) ? run.plannedUnder : [];
  const { inherited } = run.requests;
  const answered = waives.includes('cannot-follow') && { inherited: withoutObstacle(inherited) };
  return { ...run, requests: { ...run.requests, approval, ...answered }, plannedUnder };
}

export function modeOf({ config: { mode }, isEdited, wasWithheld }: RunRules): WatchMode {
  if (wasWithheld) return 'ask-before-upload';
  return isEdited && mode === 'automatic' ? 'ask-before-submit' : mode;
}

/** `unready` is null for a run that has finished. */
export function handOver(
  run: WatchedRun,
  seen: Look & { checks: CheckFacts; plan: PlanFacts },
  rules: RunRules,
  unready: NotReady | null,
): Decision {
  const { errors, repeat, analyses } = seen.plan;
  const holdFor = (status: RunStatus): Decision =>
    unready ? stay(run, unready.status, unready.dueInMs) : stay(run, status);

  const [error] = errors;
  if (error && errors.every(({ code }) => code === FAILED_QC)) return holdForLimits(run, seen);
  if (error) {
    const cause = errors.slice(0, 3).map(({ message }) => message);
    const status = { code: 'problem', problem: error.code, cause: cause.join(' ') } as const;
    return WRONG_OPTIONS.test(error.code) ? stay(run, status) : holdFor(status);
  }

  const astray = cannotFollow(run, seen.plan.recipe);
  if (astray) return stay(run, astray);

  // Once a run has a submission, a part of it that someone sends by hand counts as an interim analysis, not a repeat.
  if (repeat && !(repeat.extent === 'part' && holdsWork(run))) {
    if (unready) return stay(run, unready.status, unready.dueInMs);
    const { name, submissionIds, extent, runFolder } = repeat;
    const status: RunStatus =
      extent === 'all'
        ? { code: 'already-sent', name, submissionIds }
        : { code: 'partly-sent', name, fromRun: extent === 'derived' ? runFolder : null };
    const moves = run.kind === 'loose' ? submissionIds.map((id): Effect => ({ type: 'relocate', id })) : [];
    return withEffects(giveUp(run, status, seen), ...moves);
  }

  const approval = approvalInForce(run, rules);
  const isWaived = (code: RunStatus['code']): boolean => approval?.waived.includes(code) === true;
  const uncontrolled = analyses.find(({ hasControl }) => !hasControl);
  if (!unready && seen.checks.mismatch !== null && !isWaived('sheet-mismatch'))
    return stay(run, { code: 'sheet-mismatch', cause: seen.checks.mismatch });
  if (!unready && seen.checks.mixed !== null && !isWaived('mixed-reads'))
    return stay(run, { code: 'mixed-reads', cause: seen.checks.mixed });
  if (!unready && rules.config.requireControl && uncontrolled && !isWaived('needs-control'))
    return stay(run, { code: 'needs-control', analysis: uncontrolled.name });
  const mode = modeOf(rules);
  if (mode === 'ask-before-upload' && !approval) return holdFor({ code: 'needs-approval' });

  const isApproved = (id: string | null): boolean =>
    mode === 'automatic' || (approval !== null && (approval.only?.some((own) => own === id) ?? true));
  const { run: planned, effects } = collect(run, seen, isApproved, !unready);
  const next = { ...planned, plannedUnder: rules.stamps };
  if (unready) return withEffects(stay(next, unready.status, unready.dueInMs), ...effects);
  const status = { code: run.requests.submitNow ? 'queued-as-it-was' : 'queued' } as const;
  return { run: { ...noting(next, { status }), parked: seen.look }, effects };
}

/** Holds a run that failed the limits. Its uploads are kept for an override, unless no sample is left to send. */
function holdForLimits(run: WatchedRun, { plan, stages }: Look & { plan: PlanFacts }): Decision {
  const cause = `${plan.errors.map(({ message }) => message).join(' ')} Review it to do so.`;
  const spare = plan.isEmpty ? finalsAt(run, stages, ...REVISABLE) : [];
  const held = plan.isEmpty ? noting(run, { submissions: fixedSubmissions(run, stages) }) : run;
  return withEffects(
    stay(held, { code: 'problem', problem: FAILED_QC, cause }),
    ...spare.map((id): Effect => ({ type: 'cancel', id, cause: 'failed' })),
    { type: 'record-samples' },
  );
}

/** Gives each analysis its submission, keeping what has been uploaded wherever that can be. */
function collect(
  run: WatchedRun,
  { stages, plan: { analyses } }: Look & { plan: PlanFacts },
  isApproved: (id: string | null) => boolean,
  sealed: boolean,
): Decision {
  const revisable = finalsAt(run, stages, ...REVISABLE);
  const usable = Object.entries(run.record.submissions).filter(
    ([, id]) => revisable.includes(id) && stages[id]?.isOwners,
  );
  const bySlot = new Map(usable);
  // A change of options alone changes the slot, but not the files.
  const only = analyses.length === 1 && usable.length === 1 ? usable[0]?.[1] : undefined;
  const slots = analyses.map(({ slot }) => ({ slot, id: bySlot.get(slot) ?? only ?? null }));
  const spare = revisable.filter((own) => !slots.some(({ id }) => id === own));
  return {
    run: noting(run, {
      submissions: {
        ...fixedSubmissions(run, stages),
        ...Object.fromEntries(slots.flatMap(({ slot, id }) => (id === null ? [] : [[slot, id]]))),
      },
    }),
    effects: [
      ...spare.map((id): Effect => ({ type: 'cancel', id, cause: 'regrouped' })),
      ...slots.flatMap(({ slot, id }): Effect[] => [
        ...(id === null || stages[id]?.stage === 'growing' ? [] : [{ type: 'unseal', id } as const]),
        { type: 'collect', slot, id, approved: isApproved(id), sealed },
      ]),
    ],
  };
}

/** Those that have a job or that a person cancelled, filed under their ids so that their slots are free. */
export function fixedSubmissions(run: WatchedRun, stages: Look['stages']): Record<string, string> {
  return Object.fromEntries(finalsAt(run, stages, 'sent', 'cancelled').map((id) => [id, id]));
}

/** For a run that has finished with no sample to send. */
export function handOverNothing(
  run: WatchedRun,
  seen: Look & { draft: DraftFacts; checks: CheckFacts },
  rules: RunRules,
): Decision {
  const { error, mismatch, exclusion } = seen.checks;
  const submissions = fixedSubmissions(run, seen.stages);
  const park = (status: RunStatus): Decision => {
    const { run: parked, effects } = giveUp(run, status, seen);
    return { run: { ...noting(parked, { submissions }), plannedUnder: rules.stamps }, effects };
  };
  const unsent = (decision: Decision): Decision => ({
    ...decision,
    effects: [...decision.effects, { type: 'record-samples' }],
  });

  if (seen.draft.leftToOthers === 'taken')
    return park({ code: 'nothing-chosen', cause: 'Another watched folder sends it.', isSentElsewhere: true });
  if (rules.isEdited && !approvalInForce(run, rules)) return stay(run, { code: 'needs-approval' });
  if (finalsAt(run, seen.stages, 'sent').length > 0) return park({ code: 'queued' });
  if (error) return stay(run, { code: 'problem', problem: error.code, cause: error.message });
  if (mismatch !== null && !approvalInForce(run, rules)?.waived.includes('sheet-mismatch'))
    return stay(run, { code: 'sheet-mismatch', cause: mismatch });
  if (exclusion !== null) return unsent(park({ code: 'nothing-chosen', cause: exclusion }));
  return run.kind === 'loose'
    ? park({ code: 'nothing-new' })
    : unsent(stay(run, { code: 'nothing-to-send' }));
}
