import type { Problem } from '../../../shared/problem';
import type { ReadsReport } from '../../reads/report';
import { Failure } from '../../support/errors';

/** The sources cannot be prepared as they are. */
export class BadReads extends Failure {
  /** `report` is the failing check of the file at `problem.path`; null where the fault lies between mates. */
  constructor(
    readonly problem: Problem,
    readonly report: ReadsReport | null,
  ) {
    super(problem.code, problem.message, 'input');
  }
}
