/** Which of the analyses that were sent before go once more. Only a person can say so. */
import type { Repeat, RepeatAnswers } from '../../../shared/repeats';
import { RepeatFailure } from '../failures';
import type { Comparison } from './compare';

/** `again` is what a command's flag says. The window shows the question and gives an answer for each analysis. */
export type Consent = { again: boolean } | { answers: RepeatAnswers };

/** Gives the test of whether a repeat is to be sent. Throws the question while it is unanswered. */
export function consentTo(comparisons: readonly Comparison[], consent: Consent): (repeat: Repeat) => boolean {
  const repeats = comparisons.flatMap(({ repeat }) => repeat ?? []);
  const fresh = comparisons.filter(({ repeat }) => !repeat).map(({ plan }) => plan.name);
  if ('answers' in consent) {
    const { answers } = consent;
    if (repeats.some(({ key }) => !Object.hasOwn(answers, key))) throw new RepeatFailure({ repeats, fresh });
    return ({ key }) => answers[key] === true;
  }

  if (!consent.again) {
    // A script may make the very same request any number of times.
    const changed = repeats.filter(({ standing }) => standing === 'changed');
    if (changed.length > 0) throw new RepeatFailure({ repeats: changed, fresh });
    return () => false;
  }
  // An earlier `--again` that was interrupted before it reported its outcome is resumed, not repeated.
  const interrupted = new Set(
    comparisons
      .filter(({ sameRequest }) => sameRequest?.status.again && !sameRequest.acknowledged)
      .map(({ repeat }) => repeat),
  );
  // If only some of the analyses need `--again`, it applies to those alone.
  const isForAll = repeats.every((repeat) => repeat.standing === 'sent' && !interrupted.has(repeat));
  return (repeat) =>
    repeat.standing === 'queued' || (!interrupted.has(repeat) && (isForAll || repeat.standing === 'changed'));
}
