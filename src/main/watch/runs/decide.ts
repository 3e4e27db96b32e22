/** A run's state machine. It is pure: `observe.ts` reads the world for it, and `apply.ts` carries out its effects. */
import { FAILED_QC } from '../../../shared/limits';
import { isDeepStrictEqual } from 'node:util';
import { keepDismissed, meetClaim } from './claims/decide';
import { cannotFollow } from './claims/follow';
import { followMoves, meetCopies } from './copies';
import {
  ASK_AGAIN_MS,
  finalsAt,
  giveUp,
  isAllCancelled,
  isPlanCurrent,
  noting,
  planAgain,
  REVISABLE,
  stay,
  whenAllCancelled,
  withEffects,
} from './decision';
import { handOver, handOverNothing } from './hand-over';
import type { Decision, DraftFacts, Effect, FirstSight, Look, Observation, RunRules } from './observation';
import {
  abandonment,
  finishedAt,
  finishedUnread,
  isOld,
  patienceMs,
  whyNotReady,
  type NotReady,
} from './readiness';
import { holdsWork, isDormant, submissionsOf, type WatchedRun } from './run';
import { codeOf, isQueued, stateOf, type RunStatus } from './status';

type Seen<Type> = Extract<Observation, { type: Type }>;

/** A sequencer's clock, or a share's, may be this far behind the workstation's. */
const CLOCK_SKEW_MS = 24 * 3600 * 1000;

export function decide(run: WatchedRun, seen: Observation, rules: RunRules, now: number): Decision {
  const decision = withWaitingSamples(next(run, seen, rules, now), run, seen);
  const [before, after] = [run.record.status, decision.run.record.status];
  const state = stateOf(after);
  const isNews = state !== stateOf(before) || codeOf(after) !== codeOf(before);
  return isNews && (state === 'waiting' || state === 'attention')
    ? { ...decision, effects: [...decision.effects, { type: 'tell' }] }
    : decision;
}

/** A run that needs a person before it has a submission must still be found by its samples' names. */
function withWaitingSamples(decision: Decision, before: WatchedRun, seen: Observation): Decision {
  const { run, effects } = decision;
  const isDue =
    seen.type === 'look' &&
    seen.draft !== undefined &&
    stateOf(run.record.status) === 'attention' &&
    !isDeepStrictEqual(run.record.status, before.record.status) &&
    run.parked === null &&
    !holdsWork(run) &&
    !effects.some(({ type }) => type === 'record-samples');
  return isDue ? { ...decision, effects: [...effects, { type: 'record-waiting-samples' }] } : decision;
}

function next(run: WatchedRun, seen: Observation, rules: RunRules, now: number): Decision {
  switch (seen.type) {
    case 'first-sight':
      return onFirstSight(run, seen, rules, now);
    case 'look':
      return takeBackOutdated(onLook(run, seen, rules, now), seen, rules);
    case 'gone':
      return onGone(run, seen, rules);
    case 'stir':
      return { run: isDormant(run) ? { ...run, parked: null } : run, effects: [] };
    case 'trouble':
      return onTrouble(run, seen, rules, now);
    case 'change':
      return onChange(keepDismissed(run, seen.claimKey, rules), seen, now);
    case 'queue':
      return onQueue(run, seen, rules);
    case 'dismissal':
      return onDismissal(run, seen);
  }
}

function onTrouble(
  before: WatchedRun,
  { status, ending }: Seen<'trouble'>,
  { config }: RunRules,
  now: number,
): Decision {
  const run = noting(before, { finishedAt: before.record.finishedAt ?? finishedUnread(ending, config, now) });
  return stay(run, status, stateOf(status) === 'waiting' ? ASK_AGAIN_MS : undefined);
}

/** Whether a run is old is decided here, once. */
function onFirstSight(run: WatchedRun, seen: FirstSight, rules: RunRules, now: number): Decision {
  const { config } = rules;
  if (!isOld(seen, rules)) {
    const live = noting(run, { ...seen.known?.identity, seenAtStart: seen.isStart, bytes: seen.look.bytes });
    const abandoned = abandonment(seen, config, now);
    const canRest = abandoned !== null && run.kind === 'instrument';
    return stay({ ...live, parked: canRest ? seen.look : null }, abandoned ?? { code: 'new' });
  }
  const batchMs = config.batchSeconds * 1000;
  const isProven = seen.isStart && seen.ending.state === 'finished';
  const mayBeGrowing =
    !isProven && run.kind !== 'loose' && (seen.endedAt ?? 0) + batchMs + CLOCK_SKEW_MS > now;
  const sentAs = seen.known?.sentAs;
  const status = sentAs ? ({ code: 'already-sent', ...sentAs } as const) : ({ code: 'old' } as const);
  const parked = { ...seen.look, provisionalUntil: mayBeGrowing && !sentAs ? now + batchMs : null };
  return { run: { ...noting(run, { ...seen.known?.identity, status }), parked }, effects: [] };
}

function onLook(before: WatchedRun, seen: Look, rules: RunRules, now: number): Decision {
  const { config } = rules;
  const { bytes, mayBeOld } = before.record;
  const run = noting(before, {
    ...seen.identity,
    growsInBatches: seen.growsInBatches,
    hasMarker: seen.ending.state === 'finished',
    bytes: seen.look.bytes,
    finishedAt: finishedAt(before, seen, config, now),
    mayBeOld: false,
    ...(bytes !== null && bytes !== seen.look.bytes && { grewAt: now }),
  });
  // A post that is out may yet make a job of the old plan.
  if (finalsAt(run, seen.stages, 'posting').length > 0)
    return { run: before, effects: [], dueInMs: ASK_AGAIN_MS };
  const met = meetCopies(run, seen, seen.stillMs >= config.quietSeconds * 1000);
  if (met && !met.run.parked) return { ...met, dueInMs: met.dueInMs ?? quietLeft(seen, rules) };
  if (met)
    return met.run.record.status.code === 'copy'
      ? { ...met, run: { ...met.run, plannedUnder: rules.stamps } }
      : met;
  if (isAllCancelled(run, seen.stages)) return giveUp(run, whenAllCancelled(run, seen.stages), seen);
  if (mayBeOld && isOld({ endedAt: seen.endedAt, isStart: false, hasGrown: false }, rules))
    return giveUp(run, { code: 'old' }, seen);
  const writtenAt = Math.max(seen.writtenAt, run.record.grewAt ?? -Infinity);
  const abandoned = run.requests.submitNow ? null : abandonment({ ...seen, writtenAt }, config, now);
  const claimed = meetClaim(run, seen, rules, abandoned !== null);
  return 'effects' in claimed ? claimed : onOwnRun(claimed, seen, rules, abandoned);
}

function onOwnRun(run: WatchedRun, seen: Look, rules: RunRules, abandoned: RunStatus | null): Decision {
  const stop = cannotFollow(run) ?? abandoned;
  if (stop) return stay(run, stop);

  if (!seen.draft) return { run, effects: followMoves(seen, run), wants: 'draft' };
  if (seen.draft.fixed.length !== finalsAt(run, seen.stages, 'sent', 'cancelled').length)
    return { run, effects: [], dueInMs: 0 };
  return onDraft(noting(run, { sheet: seen.draft.sheet }), seen, seen.draft, rules);
}

function quietLeft({ stillMs }: Look, { config }: RunRules): number | undefined {
  const leftMs = config.quietSeconds * 1000 - stillMs;
  return leftMs > 0 ? leftMs : undefined;
}

function onDraft(before: WatchedRun, seen: Look, draft: DraftFacts, rules: RunRules): Decision {
  const { config } = rules;
  const { checks, plan } = seen;
  const early = sheetWait(draft, rules) ?? whyNotReady(before, seen, config);
  if (early?.status.code === 'needs-sheet') return stay(before, early.status, early.dueInMs);
  if (draft.leftToOthers === 'pending') return stay(before, { code: 'other-folder' }, ASK_AGAIN_MS);
  // Only closed batches may go up before the run has finished.
  if (early && !seen.growsInBatches) return stay(before, early.status, early.dueInMs);

  if (!checks) return { run: before, effects: [], wants: 'checks' };
  const unready = whyNotReady(before, seen, config, checks);
  const run = noting(before, {
    samples: checks.samples,
    yield: checks.yield,
    finishedReads: unready ? null : seen.look.reads,
  });
  if (unready && (!seen.growsInBatches || checks.samples.length === 0))
    return stay(run, unready.status, unready.dueInMs);
  if (checks.samples.length === 0) return handOverNothing(run, { ...seen, draft, checks }, rules);

  if (plan?.isFinal !== !unready) return { run, effects: [], wants: unready ? 'plan' : 'final-plan' };
  if (plan.isOutdated) return stay(run, { code: 'quiet' }, 0);
  return handOver(run, { ...seen, checks, plan }, rules, unready);
}

export function lacksSheet(sheet: DraftFacts['sheet'], { config, hasImportedSheet }: RunRules): boolean {
  return sheet === null && !hasImportedSheet && (config.requireSheet || config.sheetsDir !== null);
}

/** A sheet that is still being saved could lack its last rows. */
function sheetWait(draft: DraftFacts, rules: RunRules): NotReady | null {
  const { sheet, passedOver, sheetClosesInMs } = draft;
  if (sheet !== null) {
    if (sheetClosesInMs === null) return null;
    return {
      status: { code: 'needs-sheet', stillChanging: sheet.path, passedOver: null },
      dueInMs: sheetClosesInMs,
    };
  }
  if (!lacksSheet(sheet, rules)) return null;
  const dueInMs = rules.config.sheetsDir === null ? undefined : ASK_AGAIN_MS;
  return { status: { code: 'needs-sheet', stillChanging: null, passedOver }, dueInMs };
}

/** Where a look ends with no new plan, submissions that were sealed on the old one can no longer be approved. */
function takeBackOutdated(decision: Decision, { stages }: Look, rules: RunRules): Decision {
  const { run, wants } = decision;
  if (wants || run.parked || isQueued(run.record.status) || isPlanCurrent(run, rules)) return decision;
  const sealed = finalsAt(run, stages, 'unapproved', 'approved');
  return withEffects(decision, ...sealed.map((id): Effect => ({ type: 'unseal', id })));
}

/**
 * A run that has vanished is forgotten, unless it has submissions, a sheet or edits. Then it is kept in case it was
 * moved, and flagged if it does not turn up.
 */
function onGone(run: WatchedRun, { forMs }: Seen<'gone'>, { config, isEdited }: RunRules): Decision {
  if (submissionsOf(run).length === 0 && run.requests.sheet === null && !isEdited)
    return { run, effects: [{ type: 'forget', runId: run.id }] };
  const { status } = run.record;
  const leftMs = patienceMs(config) - forMs;
  const isOverdue = leftMs <= 0 || (status.code === 'gone' && status.isOverdue);
  return stay(run, { code: 'gone', isOverdue }, isOverdue ? undefined : leftMs);
}

/** What appears in a parked run is shown, never sent unasked. */
function onChange(
  before: WatchedRun,
  { look, earliestNewAt, late, stages }: Seen<'change'>,
  now: number,
): Decision {
  const until = before.parked?.provisionalUntil ?? null;
  if (until !== null && earliestNewAt !== null && earliestNewAt <= until)
    return stay({ ...noting(before, { grewAt: now }), parked: null }, { code: 'quiet' }, 0);
  const run = {
    ...before,
    parked: { ...look, provisionalUntil: until !== null && now < until ? until : null },
  };
  if (!late || run.record.status.code === 'dismissed') return { run, effects: [] };
  const isUnderReview =
    finalsAt(run, stages, 'unapproved').length > 0 &&
    finalsAt(run, stages, 'approved', 'posting', 'sent').length === 0;
  return isUnderReview ? planAgain(run) : stay(run, { code: 'late-files', ...late });
}

/**
 * Plans a parked run again if the rules have changed and that can still matter: a submission has no job yet, the
 * filters chose nothing, or it is a copy.
 */
function onQueue(run: WatchedRun, { stages, replacedBy }: Seen<'queue'>, rules: RunRules): Decision {
  const { status } = run.record;
  const canChange =
    status.code === 'nothing-chosen' ||
    status.code === 'copy' ||
    finalsAt(run, stages, ...REVISABLE, 'posting').length > 0;
  if (canChange) return isPlanCurrent(run, rules) ? { run, effects: [] } : planAgain(run);
  const isCancelled = isQueued(status) && isAllCancelled(run, stages);
  const done = { ...run, plannedUnder: null };
  if (isCancelled && replacedBy)
    return stay(noting(done, { submissions: {} }), { code: 'already-sent', ...replacedBy });
  return stay(done, isCancelled ? whenAllCancelled(run, stages) : status);
}

function onDismissal(run: WatchedRun, seen: Seen<'dismissal'>): Decision {
  const isSent = finalsAt(run, seen.stages, 'posting', 'sent').length > 0;
  const unapproved = finalsAt(run, seen.stages, 'unapproved');
  // For a run that has gone to the queue, dismissing only clears its need for attention.
  if (run.parked && holdsWork(run) && unapproved.length === 0) return stay(run, { code: 'queued' });
  const decision = giveUp(run, { code: isSent ? 'queued' : 'dismissed' }, seen);
  // The rows of a run that the limits held already say why, with their figures.
  return isSent || codeOf(run.record.status) === FAILED_QC
    ? decision
    : { ...decision, effects: [...decision.effects, { type: 'record-samples' }] };
}
