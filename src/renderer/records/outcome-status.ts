import Ban from '@lucide/svelte/icons/ban';
import Send from '@lucide/svelte/icons/send';
import { plural } from '../../shared/format';
import { wasLeftToOther, type Outcome, type OutcomeKind } from '../../shared/outcome';
import { outcomeInWords } from '../../shared/outcome-wording';
import { SENT_ELSEWHERE } from '../../shared/submission';
import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';

export const NOT_SENT: Status = { tone: 'warning', icon: Ban, label: 'Not sent' };
export const LEFT_TO_OTHER: Status = { tone: 'neutral', icon: Send, label: SENT_ELSEWHERE };

/** An analysis's own status, and beside it the samples of its run that went in none. */
export function analysisStatuses(job: Status | null, notSent: number): Status[] {
  return [
    ...(job ? [greenIfAllSent(job, notSent)] : []),
    ...(notSent > 0 ? [{ ...NOT_SENT, label: `${plural(notSent, 'sample')} not sent` }] : []),
  ];
}

const LOOKS: Record<OutcomeKind, Status> = {
  waiting: jobStatus('pending'),
  analysing: jobStatus('running'),
  analysed: jobStatus('success'),
  'analysis-failed': jobStatus('failure'),
  superseded: SUPERSEDED,
  cancelled: NOT_SENT,
  'no-reads': NOT_SENT,
  'failed-qc': NOT_SENT,
  'left-out': NOT_SENT,
};

export function outcomeStatus(outcome: Outcome): Status {
  const look = wasLeftToOther(outcome) ? LEFT_TO_OTHER : LOOKS[outcome.outcome];
  // An interim result leaves the final one to come.
  const tone = outcome.interim && look.tone === 'success' ? 'info' : look.tone;
  return { ...look, tone, label: outcomeInWords(outcome) };
}
