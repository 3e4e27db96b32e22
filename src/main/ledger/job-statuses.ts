/** Lists of a job's statuses, to follow `IN` in a query. */
import { hasEnded, hasFailed, JOB_STATUSES } from '../../shared/service/enums';

const listOf = (statuses: readonly string[]): string => `('${statuses.join("', '")}')`;

export const ENDED = listOf(JOB_STATUSES.filter(hasEnded));
export const FAILED = listOf(JOB_STATUSES.filter(hasFailed));
