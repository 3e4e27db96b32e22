import Ban from '@lucide/svelte/icons/ban';
import { plural } from '../../shared/format';
import type { Outcome, OutcomeKind } from '../../shared/outcome';
import { outcomeInWords } from '../../shared/receipt-wording';
import { greenIfAllSent, jobStatus, SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';

export const NOT_SENT: Status = { tone: 'warning', icon: Ban, label: 'Not sent' };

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
  const look = LOOKS[outcome.outcome];
  // An interim result leaves the final one to come.
  const tone = outcome.interim && look.tone === 'success' ? 'info' : look.tone;
  return { ...look, tone, label: outcomeInWords(outcome) };
}
