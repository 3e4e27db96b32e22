/** Among workstations that share a lab folder, only the one that holds a run's claim goes on with it. Pure. */
import { isDeepStrictEqual } from 'node:util';
import type { ClaimedRules, ClaimEnding } from '../../../lab-folder/claims';
import { ASK_AGAIN_MS, finalsAt, giveUp, noting, REVISABLE, stay, withEffects } from '../decision';
import { fixedSubmissions, modeOf } from '../hand-over';
import type { ClaimFacts, ClaimKey, Decision, Effect, Look, RunRules } from '../observation';
import { whyNotReady } from '../readiness';
import { runRequests, type WatchedRun } from '../run';
import type { RunStatus } from '../status';

/** Gives the run where it may go on here, and otherwise the decision that ends this look. */
export function meetClaim(
  before: WatchedRun,
  seen: Look,
  rules: RunRules,
  isAbandoned: boolean,
): WatchedRun | Decision {
  const { claimKey, claim } = seen;
  if (!claimKey) return before;
  const { key, witness, isOfContent } = claimKey;
  const generation = before.record.claim?.key === key ? before.record.claim.generation : 0;
  const standing = { key, witness, generation, rules: claimedRulesOf(rules) };
  const met = before.record.claim?.met;
  const run = noting(before, { claim: { ...standing, ...(met && { met }) } });
  if (generation > 0) return run;

  // A run that is known by its content has no lasting key until it has finished.
  const unready = whyNotReady(run, seen, rules.config);
  if (isOfContent && unready && isDeepStrictEqual(run.requests, runRequests.parse({})))
    return seen.growsInBatches ? stay(run, unready.status, unready.dueInMs) : run;
  if (!claim) return { run, effects: [], wants: 'claim' };

  switch (claim.is) {
    case 'free':
      return { run, effects: [], wants: 'take-claim' };
    case 'contested':
      return { run, effects: [], dueInMs: claim.askAgainMs };
    case 'away':
      return stay(run, { code: 'lab-folder', cause: claim.cause }, ASK_AGAIN_MS);
    case 'unreadable':
      return stay(run, { code: 'claim-unreadable', cause: claim.cause }, ASK_AGAIN_MS);
    case 'mine': {
      const held = noting(run, { claim: { ...standing, generation: claim.generation } });
      if (claim.from === null) return held;
      return withEffects(stay(held, { code: 'taken-over', workstation: claim.from }, 0), { type: 'inherit' });
    }
    case 'theirs': {
      if (claim.isDeserted) return { run, effects: [], wants: 'take-claim' };
      const isMet = isOfContent && !claim.isOfFormer;
      const waiting = isMet ? noting(run, { claim: { ...standing, met: { key, look: seen.look } } }) : run;
      return standBy(waiting, seen, claim.workstation, claim.askAgainMs);
    }
    case 'ended': {
      // It is parked as it looked under the old key, so newer files count as late here, as they do for the holder.
      const look = claim.isOfFormer && met ? met.look : seen.look;
      return onEnded(run, { ...seen, look }, claim, !unready || isAbandoned);
    }
  }
}

/** A run with no id gets a new key when it grows. If it was dismissed here, that is published under the new key too. */
export function keepDismissed(run: WatchedRun, claimKey: ClaimKey | null, rules: RunRules): WatchedRun {
  const { status } = run.record;
  if (!claimKey?.isOfContent || status.code !== 'dismissed' || status.workstation !== undefined) return run;
  const { key, witness } = claimKey;
  return noting(run, { claim: { key, witness, generation: 0, rules: claimedRulesOf(rules) } });
}

function claimedRulesOf(rules: RunRules): ClaimedRules {
  const { options, join = false, requireSheet, sheetsDir, requireControl } = rules.config;
  return {
    options,
    join,
    mode: modeOf(rules),
    requireSheet: requireSheet || sheetsDir !== null,
    requireControl,
  };
}

/** Whatever was begun here, before the claim was lost, is given up. */
function standBy(run: WatchedRun, { stages }: Look, workstation: string, dueInMs: number): Decision {
  const left = { ...noting(run, { submissions: fixedSubmissions(run, stages) }), plannedUnder: null };
  return withEffects(
    stay(left, { code: 'with-other', workstation }, dueInMs),
    ...finalsAt(run, stages, ...REVISABLE).map((id): Effect => ({ type: 'cancel', id, cause: 'claimed' })),
  );
}

function onEnded(
  run: WatchedRun,
  seen: Look,
  { ending, hasWitness, askAgainMs }: Extract<ClaimFacts, { is: 'ended' }>,
  isOver: boolean,
): Decision {
  const { outcome, workstation, bytes } = ending;
  const isSame =
    seen.claimKey?.isOfContent || (hasWitness && (outcome !== 'sent' || bytes === seen.look.bytes));
  const waiting = standBy(run, seen, workstation, askAgainMs);
  // This workstation's copy of the run, or its view of the share, may lag.
  if (!isSame && !isOver) return waiting;
  const status: RunStatus = isSame ? statusAfter(ending) : { code: 'differs-from-other', workstation };
  return withEffects(giveUp(noting(waiting.run, { claim: undefined }), status, seen), ...waiting.effects);
}

function statusAfter({ outcome, workstation, jobIds }: ClaimEnding): RunStatus {
  return outcome === 'sent' ? { code: 'sent-by-other', workstation, jobIds } : { code: outcome, workstation };
}
