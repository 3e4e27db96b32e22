/** A policy may arrive after work was queued, so its locked options are checked again just before sending. */
import type { Draft } from '../../shared/draft';
import { LIMIT_KEYS } from '../../shared/limits';
import { describeLocks, OPTION_LOCKED, unmet, type LockedOptions } from '../../shared/locked-options';
import type { ChosenOptions } from '../../shared/options';
import { draftOf, remade } from '../intake/plan/draft';
import { standingFailures } from '../intake/plan/limits';
import { Failure } from '../support/errors';
import { keptInputs } from './accept/inputs';
import { optionsSent } from './accept/reopened-inputs';
import type { Work } from './ports';

/** The locks that each sealed submission last passed. Reading its plan again before every part would be slow. */
const lastMet = new WeakMap<Work, LockedOptions>();

/** Asked before each upload and in the transaction of the post. */
export function confirmLocks(work: Work): void {
  const locked = work.settings.policy.current.options;
  if (!locked || lastMet.get(work) === locked) return;
  const submission = work.store.get(work.id);
  const sent = optionsSent(work, submission);
  const labs = sent.lab ? [{ id: sent.lab, name: submission.labName }] : [];
  const keys = unmet({ ...sent, ...limitsOf(work, locked) }, locked, labs);
  if (keys.length > 0)
    throw new Failure(
      OPTION_LOCKED,
      `${describeLocks(keys, locked)} since this was queued, so nothing more of it is sent. Take it back to a draft, or cancel it and submit it again.`,
    );
  if (submission.status.sealed) lastMet.set(work, locked);
}

/** The limits that the submission's samples were judged by. A growing run has yet to be judged, so it passes. */
function limitsOf(work: Work, locked: LockedOptions): ChosenOptions {
  if (LIMIT_KEYS.every((key) => locked[key] === undefined)) return {};
  const { sealed } = work.store.get(work.id).status;
  const inputs = sealed ? keptInputs(work, work.id) : null;
  const draft = inputs && draftOf(inputs);
  const limits = draft && !overridesLock(draft, locked) ? draft.chosen : sealed ? {} : locked;
  return Object.fromEntries(LIMIT_KEYS.map((key) => [key, limits[key]]));
}

/** Whether a person overrode a limit that the policy has locked since. */
function overridesLock(draft: Draft, locked: LockedOptions): boolean {
  const overridden = new Set(
    draft.verdict?.failures.flatMap(({ id, override }) => (override === null ? [] : id)),
  );
  if (overridden.size === 0) return false;
  const underLock = remade(draft, { rules: { ...draft.inputs.rules, locked } });
  return standingFailures(underLock).some(({ id }) => overridden.has(id));
}
