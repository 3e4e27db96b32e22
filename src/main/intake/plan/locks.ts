/** The policy's locked options have the last word in every draft, wherever it came from. */
import type { AccountDetails } from '../../../shared/account';
import type { Draft } from '../../../shared/draft';
import { contradicted, describeLocks, OPTION_LOCKED } from '../../../shared/locked-options';
import type { ChosenOptions } from '../../../shared/options';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';

/** What a preset, a folder or an earlier analysis chose gives way, so that the night's work goes on. */
export function withLocks(draft: Draft): Draft {
  const { locked } = draft.inputs.rules;
  if (!locked) return draft;
  // A lab's name cannot be told from its id here, and the lab in force is on show anyway.
  const keys = contradicted({ ...draft.chosen, lab: undefined }, locked);
  const message = `${describeLocks(keys, locked)}, which is used in place of what was chosen.`;
  return {
    ...draft,
    chosen: { ...draft.chosen, ...locked },
    problems: [...draft.problems, ...(keys.length > 0 ? [warningProblem(OPTION_LOCKED, message)] : [])],
  };
}

/** A sample's own type or lab is a fact about the specimen, so it is never overruled unseen. */
export function lockProblems(
  { inputs }: Draft,
  own: ChosenOptions,
  account: AccountDetails | null,
): Problem[] {
  const { locked = {} } = inputs.rules;
  const keys = contradicted(account ? own : { ...own, lab: undefined }, locked, account?.labs);
  const message = `${describeLocks(keys, locked)}, but the sheet or the table says otherwise. Correct it there, or leave the sample out.`;
  return keys.length > 0 ? [errorProblem(OPTION_LOCKED, message)] : [];
}
