/** A month's report in words, for the window and the command line alike. */
import { EXPIRES_SOON_DAYS } from './credits';
import { formatCount, formatDuration, plural } from './format';
import { CREDIT_TYPE_LABELS, labelOf, SAMPLE_TYPE_LABELS, type Labels } from './labels';
import {
  REPEAT_KINDS,
  type MonthReport,
  type RepeatKind,
  type ReportOutcome,
  type SampleCount,
} from './report';
import { SENT_ELSEWHERE } from './submission';

/** In the order in which they are listed. */
export const REPORT_OUTCOMES: Labels<ReportOutcome> = {
  analysed: 'Analysed',
  analysing: 'Being analysed',
  waiting: 'Waiting',
  'analysis-failed': 'Analysis failed',
  withdrawn: 'Analysis withdrawn',
  superseded: 'Superseded',
  'sent-elsewhere': SENT_ELSEWHERE,
  cancelled: 'Cancelled',
  'failed-qc': 'Not sent: failed a limit',
  'no-reads': 'Not sent: no reads',
  'left-out': 'Not sent: left out',
};

const REPEATS: Labels<RepeatKind> = {
  again: 'Analysed again',
  corrected: 'In a correction',
  toppedUp: 'Topped up',
  interim: 'In an interim analysis',
};

export const STALE_OUTCOMES = 'The service could not be asked, so outcomes are the last ones known.';

/** The last column holds the figures. A part with no rows is its note alone. */
export type ReportPart = { title: string; note: string; columns: string[]; rows: string[][] };

export function monthInWords(month: string): string {
  return new Date(`${month}-15T12:00`).toLocaleDateString('en-GB', { month: 'long', year: 'numeric' });
}

export function reportParts(report: MonthReport, timeInWords: (time: string) => string): ReportPart[] {
  const ofSamples = report.samples > 0 ? [turnaroundPart(report)] : [];
  const hasRepeats = REPEAT_KINDS.some((kind) => report.repeats[kind] > 0);
  return [
    samplesPart(report),
    ...ofSamples,
    {
      title: 'Repeats',
      note: hasRepeats ? 'Queued in this month. Controls are not counted.' : 'None in this month.',
      columns: ['Kind', 'Samples'],
      rows: hasRepeats ? REPEAT_KINDS.map((kind) => [REPEATS[kind], formatCount(report.repeats[kind])]) : [],
    },
    creditsPart(report, timeInWords),
  ];
}

function typeInWords({ control, sampleType }: SampleCount): string {
  if (control) return 'Control';
  return sampleType === null ? 'Not known' : labelOf(SAMPLE_TYPE_LABELS, sampleType);
}

function samplesPart({ month, samples, counts }: MonthReport): ReportPart {
  const controls = counts.reduce((sum, count) => sum + (count.control ? count.samples : 0), 0);
  const among = controls > 0 ? `, including ${plural(controls, 'control')}` : '';
  return {
    title: `Samples of ${monthInWords(month)}`,
    note:
      samples === 0
        ? 'No sample was first queued on this computer in this month.'
        : `${plural(samples, 'sample')}${among}. Each counts once, in the month in which it was first queued on this computer.`,
    columns: ['Lab', 'Type', 'Outcome', 'Samples'],
    rows: counts.map((count) => [
      count.lab ?? 'No lab',
      typeInWords(count),
      REPORT_OUTCOMES[count.outcome],
      formatCount(count.samples),
    ]),
  };
}

function turnaroundPart({ turnaround }: MonthReport): ReportPart {
  const { samples, notSaved, medianSeconds, p90Seconds } = turnaround;
  const part = { title: 'From a run’s end to saved results', columns: ['Measure', 'Time'] };
  if (medianSeconds === null || p90Seconds === null)
    return { ...part, note: 'No sample of this month has its results saved.', rows: [] };
  const rest = notSaved > 0 ? ` Not counted: ${formatCount(notSaved)} analysed but not saved.` : '';
  return {
    ...part,
    note: `Over ${plural(samples, 'sample')}, without controls.${rest}`,
    rows: [
      ['Median', formatDuration(medianSeconds)],
      ['90th percentile', formatDuration(p90Seconds)],
    ],
  };
}

function creditsPart({ credits }: MonthReport, timeInWords: (time: string) => string): ReportPart {
  const { state, email, seenAt, expiring } = credits;
  const part = {
    title: `Credits that expire in the next ${String(EXPIRES_SOON_DAYS)} days`,
    columns: ['For', 'Expires', 'Credits'],
  };
  if (email === null) return { ...part, note: 'Unknown: nobody is signed in.', rows: [] };
  if (expiring === null) return { ...part, note: 'Unknown: the service could not be asked.', rows: [] };
  const total = expiring.reduce((sum, { left }) => sum + left, 0);
  const age =
    state === 'last-seen' && seenAt !== null
      ? `, as last seen (${timeInWords(seenAt)}): the service could not be asked`
      : '';
  return {
    ...part,
    note: `${total === 0 ? 'None' : formatCount(total)} for ${email}${age}.`,
    rows: expiring.map(({ sampleType, expiresAt, left }) => [
      labelOf(CREDIT_TYPE_LABELS, sampleType),
      timeInWords(expiresAt),
      formatCount(left),
    ]),
  };
}
