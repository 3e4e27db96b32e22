/** What became of a sample, in words. */
import { firstFew, formatCount, plural } from './format';
import type { Labels } from './labels';
import { isUnsent, wasLeftToOther, type Outcome, type OutcomeKind, type SampleRole } from './outcome';
import { SENT_ELSEWHERE } from './submission';
import { qualityFigure } from './yields';

const OUTCOMES: Labels<OutcomeKind> = {
  waiting: 'Waiting',
  analysing: 'Being analysed',
  analysed: 'Analysed',
  'analysis-failed': 'Analysis failed',
  superseded: 'Superseded',
  cancelled: 'Cancelled',
  'no-reads': 'Not sent',
  'failed-qc': 'Not sent',
  'left-out': 'Not sent',
};

export const ROLE_LABELS: Labels<SampleRole> = {
  sample: '',
  'negative-control': 'Negative control',
  'positive-control': 'Positive control',
};

export function outcomeInWords(outcome: Outcome): string {
  if (wasLeftToOther(outcome)) return SENT_ELSEWHERE;
  return `${OUTCOMES[outcome.outcome]}${outcome.interim && !isUnsent(outcome) ? ' (interim)' : ''}`;
}

export function whyInWords({ outcome, reason }: Outcome): string {
  return outcome === 'superseded' ? `Corrected: ${reason ?? ''}` : (reason ?? '');
}

/** "P-7 (barcode07)", or the name alone where the barcode would only repeat it. */
export function sampleInWords({ sample, barcode }: Pick<Outcome, 'sample' | 'barcode'>): string {
  return barcode === null || barcode === sample ? sample : `${sample} (${barcode})`;
}

export function notSentInWords(unsent: readonly Outcome[]): string {
  return `${plural(unsent.length, 'sample')} not sent: ${firstFew(unsent.map(sampleInWords), 5)}.`;
}

/** Empty without host removal. */
export function removalInWords({ hostReads, readsSent, jobId }: Outcome): string[] {
  if (hostReads === null || readsSent === undefined) return [];
  return [
    `${formatCount(hostReads)} removed as host`,
    `${formatCount(readsSent)} ${jobId === null ? 'left' : 'sent'}`,
  ];
}

export function yieldInWords(outcome: Outcome): string[] {
  const { reads, bases, meanQuality } = outcome;
  return [
    reads === null ? [] : plural(reads, 'read'),
    bases === null ? [] : plural(bases, 'base'),
    meanQuality === null ? [] : `Mean quality ${qualityFigure(meanQuality)}`,
    removalInWords(outcome),
  ].flat();
}
