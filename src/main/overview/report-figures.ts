/** The sums of a month's report. Pure. */
import { isUnsent, wasLeftToOther } from '../../shared/outcome';
import type { MonthReport, ReportOutcome, SampleCount } from '../../shared/report';
import { REPORT_OUTCOMES } from '../../shared/report-wording';
import { groupBy } from '../support/collections';
import type { CountedSample, Entry } from './report-samples';

const ORDER = Object.keys(REPORT_OUTCOMES);

const isControl = ({ current }: CountedSample): boolean => current.outcome.role !== 'sample';

export function countsOf(samples: CountedSample[]): SampleCount[] {
  return [...groupBy(samples.map(kindOf), (kind) => JSON.stringify(kind)).values()]
    .flatMap((alike) => (alike[0] ? { ...alike[0], samples: alike.length } : []))
    .sort(
      (a, b) =>
        byName(a.lab, b.lab) ||
        Number(a.control) - Number(b.control) ||
        byName(a.sampleType, b.sampleType) ||
        ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome),
    );
}

function byName(a: string | null, b: string | null): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : a.localeCompare(b);
}

function kindOf(sample: CountedSample): Omit<SampleCount, 'samples'> {
  const { current, plans } = sample;
  const control = isControl(sample);
  // Each analysis of a mixed run lists all that was not sent, so none of them tells such a sample's type.
  const rivals = isUnsent(current.outcome) ? plans.filter(({ isCancelled }) => !isCancelled) : [];
  const isMixed = rivals.some(({ sampleType }) => sampleType !== current.plan.sampleType);
  return {
    lab: current.plan.lab,
    sampleType: control || isMixed ? null : current.plan.sampleType,
    control,
    outcome: outcomeOf(current),
  };
}

function outcomeOf({ outcome, plan }: Entry): ReportOutcome {
  if (outcome.interim) return 'waiting';
  if (wasLeftToOther(outcome)) return 'sent-elsewhere';
  return outcome.outcome === 'analysis-failed' && plan.isWithdrawn ? 'withdrawn' : outcome.outcome;
}

export function repeatsOf(
  samples: CountedSample[],
  isOfMonth: (entry: Entry) => boolean,
): MonthReport['repeats'] {
  const repeats = { again: 0, corrected: 0, toppedUp: 0, interim: 0 };
  for (const { entries } of samples.filter((sample) => !isControl(sample))) {
    const sent = entries.filter(({ outcome }) => outcome.jobId !== null);
    const first = sent.find(({ outcome }) => !outcome.interim);
    for (const entry of sent.filter(isOfMonth)) {
      if (entry.outcome.interim) repeats.interim++;
      else if (entry.manifest !== first?.manifest) repeats[entry.plan.isCorrection ? 'corrected' : 'again']++;
      else if (entry.plan.toppedUp.includes(entry.id)) repeats.toppedUp++;
    }
  }
  return repeats;
}

/** A sample's time is that of its first final result which still stands. */
export function turnaroundOf(
  samples: CountedSample[],
  secondsOf: (submissionId: string) => number | null,
): MonthReport['turnaround'] {
  const analysed = samples
    .filter((sample) => !isControl(sample))
    .map(({ entries }) => entries.filter(({ outcome }) => outcome.outcome === 'analysed' && !outcome.interim))
    .filter((standing) => standing.length > 0);
  const times = analysed
    .map((standing) =>
      Math.min(...standing.map(({ submissionId }) => secondsOf(submissionId ?? '') ?? Infinity)),
    )
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  return {
    samples: times.length,
    notSaved: analysed.length - times.length,
    medianSeconds: percentile(times, 0.5),
    p90Seconds: percentile(times, 0.9),
  };
}

/** As a spreadsheet's PERCENTILE gives it. */
function percentile(sorted: number[], share: number): number | null {
  const at = (sorted.length - 1) * share;
  const [low, high] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
  return low === undefined || high === undefined ? null : Math.round(low + (high - low) * (at % 1));
}
