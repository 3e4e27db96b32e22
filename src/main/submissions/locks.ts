/** A policy may arrive after work was queued, so its locks are held against what is about to be sent. */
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

/** A runner's plan changes only with its watched run's rules, and reading it before each part would be slow. */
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

/** Those that its samples were held to. A growing run has yet to be judged. */
function limitsOf(work: Work, locked: LockedOptions): ChosenOptions {
  if (LIMIT_KEYS.every((key) => locked[key] === undefined)) return {};
  const { sealed } = work.store.get(work.id).status;
  const inputs = sealed ? keptInputs(work, work.id) : null;
  const draft = inputs && draftOf(inputs);
  const limits = draft && !overridesLock(draft, locked) ? draft.chosen : sealed ? {} : locked;
  return Object.fromEntries(LIMIT_KEYS.map((key) => [key, limits[key]]));
}

/** An override may be older than the lock. */
function overridesLock(draft: Draft, locked: LockedOptions): boolean {
  const overridden = new Set(
    draft.verdict?.failures.flatMap(({ id, override }) => (override === null ? [] : id)),
  );
  if (overridden.size === 0) return false;
  const underLock = remade(draft, { rules: { ...draft.inputs.rules, locked } });
  return standingFailures(underLock).some(({ id }) => overridden.has(id));
}
