/** The rules that give a sample its outcome. Pure. */
import { isUnsent, type Outcome } from '../../shared/outcome';
import type { SubmissionState } from '../../shared/submission';

/** What has come of the submission that a sample is in. */
export type Analysis = {
  state: SubmissionState;
  holdMessage: string | null;
  awaitsApproval: boolean;
  jobId: string | null;
  jobStatus: string | null;
  supersededBy: { reason: string | null } | null;
};

/** A sample as one manifest lists it. */
export type SampleRow = {
  manifest: number;
  submissionId: string | null;
  runKey: string;
  id: string;
  /** A sheet names it, and it is in no analysis. */
  isMissed: boolean;
  outcome: Outcome;
};

export function fateOf(analysis: Analysis): Pick<Outcome, 'outcome' | 'reason'> {
  const { state, jobId, jobStatus, supersededBy } = analysis;
  if (state === 'cancelled') return { outcome: 'cancelled', reason: 'Its submission was cancelled.' };
  if (jobId === null) return { outcome: 'waiting', reason: waitOf(analysis) };
  if (supersededBy) return { outcome: 'superseded', reason: supersededBy.reason };
  if (jobStatus === 'failure')
    return { outcome: 'analysis-failed', reason: 'The analysis failed at the service.' };
  if (jobStatus === 'marked_in_error')
    return {
      outcome: 'analysis-failed',
      reason: 'The service has withdrawn the analysis, marking it in error. Do not rely on its results.',
    };
  return { outcome: jobStatus === 'success' ? 'analysed' : 'analysing', reason: null };
}

function waitOf({ state, holdMessage, awaitsApproval }: Analysis): string {
  if (state === 'held') return holdMessage ?? 'Its submission needs a person.';
  if (state === 'paused') return 'Its submission is paused.';
  if (state === 'collecting') return 'Its run is still being written.';
  return awaitsApproval ? 'Its submission awaits approval.' : 'It is being sent.';
}

/** Among rows of equal weight the newest decides. */
function weightOf({ outcome, interim }: Outcome): number {
  if (interim) return 0;
  if (outcome === 'analysing' || outcome === 'analysed') return 4;
  if (outcome === 'waiting') return 3;
  return outcome === 'analysis-failed' ? 2 : 1;
}

/** For each sample among these rows, the one that gives its outcome: that of its current final analysis, if it has one. */
export function deciding(rows: readonly SampleRow[]): SampleRow[] {
  const best = new Map<string, SampleRow>();
  for (const row of rows) {
    const key = `${row.runKey}\n${row.id}`;
    const rival = best.get(key);
    if (!rival || (weightOf(row.outcome) - weightOf(rival.outcome) || row.manifest - rival.manifest) > 0)
      best.set(key, row);
  }
  return [...best.values()];
}

/** The samples that these rows, which are all of one run's, leave in no analysis. */
export function inNoAnalysis(rows: readonly SampleRow[]): SampleRow[] {
  const decided = deciding(rows);
  // A sheet's row that had no reads has another identity than the sample whose reads came later.
  const sent = new Set(decided.flatMap(({ outcome }) => (isUnsent(outcome) ? [] : outcome.sample)));
  return decided.filter(
    ({ outcome }) => isUnsent(outcome) && !(outcome.outcome === 'no-reads' && sent.has(outcome.sample)),
  );
}
