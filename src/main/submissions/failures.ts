/** Refusals that carry their facts, so that each shell can word the way forward. */
import type { Problem } from '../../shared/problem';
import { describeRepeats, type RepeatQuestion } from '../../shared/repeats';
import { Failure } from '../support/errors';

export class ProblemsFailure extends Failure {
  constructor(readonly problems: readonly [Problem, ...Problem[]]) {
    super(problems[0].code, [...new Set(problems.map(({ message }) => message))].join('\n'), 'input');
  }
}

export function refuse([first, ...others]: readonly Problem[]): void {
  if (first) throw new ProblemsFailure([first, ...others]);
}

export class RepeatFailure extends Failure {
  constructor(readonly question: RepeatQuestion) {
    super('needs-again', describeRepeats(question, String).join('\n'));
  }
}
