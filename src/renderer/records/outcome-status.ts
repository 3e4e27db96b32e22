import Ban from '@lucide/svelte/icons/ban';
import type { Outcome, OutcomeKind } from '../../shared/outcome';
import { outcomeInWords } from '../../shared/receipt-wording';
import { jobStatus, SUPERSEDED } from '../analyses/job-status';
import type { Status } from '../components/appearance';

export const NOT_SENT: Status = { tone: 'warning', icon: Ban, label: 'Not sent' };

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
