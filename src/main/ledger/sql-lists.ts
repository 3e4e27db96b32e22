/** Lists of jobs' statuses and submissions' states, to follow `IN` in a query. */
import { hasEnded, hasFailed, JOB_STATUSES } from '../../shared/service/enums';

const listOf = (statuses: readonly string[]): string => `('${statuses.join("', '")}')`;

export const ENDED = listOf(JOB_STATUSES.filter(hasEnded));
export const FAILED = listOf(JOB_STATUSES.filter(hasFailed));
/** Neither submitted nor cancelled. */
export const OPEN_STATES = listOf(['collecting', 'uploading', 'submitting', 'paused', 'held']);
