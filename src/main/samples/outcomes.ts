/** The rules that give a sample its outcome. Pure. */
import { isUnsent, type Outcome, type Sender } from '../../shared/outcome';
import type { SubmissionState } from '../../shared/submission';

export const EMPTIED = {
  outcome: 'no-reads',
  code: 'all-host',
  reason: 'All of its reads were the host’s, so none was left to send.',
} as const;

/** What has come of the submission that a sample is in. */
type Analysis = {
  state: SubmissionState;
  holdMessage: string | null;
  /** The workstation that had sent its reads, when it was cancelled for that. */
  sentFrom?: Sender | null;
  awaitsApproval: boolean;
  /** What its watched run is waiting for, unless that is just the sequencer. */
  runWait: string | null;
  jobId: string | null;
  jobStatus: string | null;
  /** Why a correction has superseded it, if one has. */
  correction: string | null;
};

/** A sample as one manifest lists it. */
export type SampleRow = {
  manifest: number;
  submissionId: string | null;
  runKey: string;
  id: string;
  /** It is in no analysis, though a sheet names it or only a limit kept it back. */
  isMissed: boolean;
  outcome: Outcome;
};

export function fateOf(analysis: Analysis): Pick<Outcome, 'outcome' | 'reason'> {
  const { state, jobId, jobStatus, correction, sentFrom } = analysis;
  if (sentFrom)
    return { outcome: 'cancelled', reason: `It was sent from ${sentFrom.workstation}, so not from here.` };
  if (state === 'cancelled') return { outcome: 'cancelled', reason: 'Its submission was cancelled.' };
  if (jobId === null) return { outcome: 'waiting', reason: waitOf(analysis) };
  if (correction !== null) return { outcome: 'superseded', reason: correction };
  if (jobStatus === 'failure')
    return { outcome: 'analysis-failed', reason: 'The analysis failed at the service.' };
  if (jobStatus === 'marked_in_error')
    return {
      outcome: 'analysis-failed',
      reason: 'The service has withdrawn the analysis, marking it in error. Do not rely on its results.',
    };
  return { outcome: jobStatus === 'success' ? 'analysed' : 'analysing', reason: null };
}

function waitOf({ state, holdMessage, awaitsApproval, runWait }: Analysis): string {
  if (state === 'held') return holdMessage ?? 'Its submission needs a person.';
  if (state === 'paused') return 'Its submission is paused.';
  if (state === 'collecting') return runWait ?? 'Its run is still being written.';
  return awaitsApproval ? 'Its submission awaits approval.' : 'It is being sent.';
}

/** Among rows of equal weight the newest decides. */
function weightOf({ outcome, interim }: Outcome): number {
  if (interim) return 0;
  if (outcome === 'analysing' || outcome === 'analysed') return 4;
  if (outcome === 'waiting') return 3;
  return outcome === 'analysis-failed' ? 2 : 1;
}

/** For each sample among these rows of one run, the row that gives its outcome: that of its current final analysis, if any. */
export function deciding<Row extends SampleRow>(rows: readonly Row[]): Row[] {
  const best = new Map<string, Row>();
  for (const row of rows) {
    const rival = best.get(row.id);
    if (!rival || (weightOf(row.outcome) - weightOf(rival.outcome) || row.manifest - rival.manifest) > 0)
      best.set(row.id, row);
  }
  const decided = [...best.values()];
  return decided.filter(
    (row) => row.outcome.outcome !== 'no-reads' || !decided.some((other) => gaveReads(other, row)),
  );
}

/** A sheet's row without reads has an identity of its own, which ends when a later plan finds reads for its name. */
function gaveReads(later: SampleRow, row: SampleRow): boolean {
  return (
    later.outcome.sample === row.outcome.sample &&
    !isUnsent(later.outcome) &&
    !later.outcome.interim &&
    (row.outcome.interim || later.manifest > row.manifest)
  );
}

export function inNoAnalysis(rows: readonly SampleRow[]): SampleRow[] {
  return deciding(rows).filter(({ outcome }) => isUnsent(outcome));
}
