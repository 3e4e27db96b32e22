/** A policy may arrive after work was queued, so its locks are held against what is about to be sent. */
import { LIMIT_KEYS } from '../../shared/limits';
import { describeLocks, OPTION_LOCKED, unmet, type LockedOptions } from '../../shared/locked-options';
import type { ChosenOptions } from '../../shared/options';
import { draftOf } from '../intake/plan/draft';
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

/** Those that its samples were judged by. A growing run has yet to be judged. */
function limitsOf(work: Work, locked: LockedOptions): ChosenOptions {
  if (LIMIT_KEYS.every((key) => locked[key] === undefined)) return {};
  const { sealed } = work.store.get(work.id).status;
  const inputs = sealed ? keptInputs(work, work.id) : null;
  const limits = inputs ? draftOf(inputs).chosen : sealed ? {} : locked;
  return Object.fromEntries(LIMIT_KEYS.map((key) => [key, limits[key]]));
}
