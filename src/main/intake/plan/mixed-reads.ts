import type { Draft } from '../../../shared/draft';
import { included } from '../../../shared/draft-sample';
import type { Problem } from '../../../shared/problem';
import { copyProblems } from './copies';
import { poolProblems } from './pools';

/** What only whole files show: specimens that are mixed, and reads that would go twice. */
export function mixedReadsProblems(draft: Draft): Problem[] {
  return [...poolProblems(draft), ...copyProblems(included(draft.samples))];
}
