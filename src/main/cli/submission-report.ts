/** How submissions are shown to scripts and to people. */
import { withCode } from '../../shared/codebook';
import { formatBytes, formatCount } from '../../shared/format';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import { FAILED_QC } from '../../shared/limits';
import { submissionJson } from '../../shared/notice';
import type { Outcome } from '../../shared/outcome';
import type { Problem } from '../../shared/problem';
import {
  SUBMISSION_STATE_LABELS,
  WAIT_LABELS,
  waitInWords,
  type SubmissionView,
} from '../../shared/submission';
import { sumOf } from '../support/collections';
import { withRemedy } from './remedies';
import type { Output } from './terminal/output';
import type { Task } from './terminal/progress';
import { shellWord } from './terminal/shell';
import { table } from './terminal/table';

/** What host removal did, which is known only once the reads have been prepared. */
export function hostLines({ name, state }: SubmissionView, outcomes: readonly Outcome[]): string[] {
  if (state !== 'submitted' || outcomes.length === 0) return [];
  const removed = sumOf(outcomes, ({ hostReads }) => hostReads ?? 0);
  const sent = sumOf(outcomes, ({ readsSent }) => readsSent ?? 0);
  return [
    `${name}: of ${formatCount(removed + sent)} reads, ${formatCount(removed)} were removed as the host’s and ${formatCount(sent)} were sent.`,
    ...outcomes
      .filter(({ outcome }) => outcome === 'no-reads')
      .map(({ sample, reason }) => `Warning: ${sample} was not sent. ${reason ?? ''}`),
  ];
}

export function printSubmissions(
  output: Output,
  views: SubmissionView[],
  whenNone = 'There are no submissions.',
): void {
  output.result(
    { submissions: views.map(submissionJson) },
    views.length > 0 ? submissionLines(views) : [whenNone],
  );
}

function submissionLines(views: SubmissionView[]): string[] {
  const rows = table<SubmissionView>(
    [
      { title: 'ID', cell: ({ id }) => id },
      { title: 'Name', cell: ({ name, codedName }) => withCode(name, codedName) },
      { title: 'State', cell: statusOf },
      { title: 'Files', cell: ({ fileCount }) => formatCount(fileCount), align: 'right' },
      { title: 'Sent', cell: sentOf, align: 'right' },
      { title: 'Analysis', cell: ({ jobId }) => jobId ?? '' },
      { title: 'Status', cell: ({ jobStatus }) => labelOf(JOB_STATUS_LABELS, jobStatus ?? '') },
    ],
    views,
  );
  return [...rows, ...views.flatMap(adviceOn)];
}

function statusOf(view: SubmissionView): string {
  if (view.sentBy) return `Sent from ${view.sentBy.workstation}`;
  return waitInWords(view) ?? SUBMISSION_STATE_LABELS[view.state];
}

function sentOf({ bytes, bytesSent }: SubmissionView): string {
  return bytesSent < bytes ? `${formatBytes(bytesSent)} of ${formatBytes(bytes)}` : formatBytes(bytes);
}

/** Why a submission stands still, and the commands that would move it on. */
function adviceOn({ id, name, state, reason, actions, candidateJobIds }: SubmissionView): string[] {
  if (state === 'paused') return ['', `${name} is paused.`, `  readlift queue resume ${id}`];
  if (actions.includes('approve'))
    return ['', `${name} waits for your approval.`, `  readlift queue approve ${id}`];
  if (state === 'cancelled' || !reason) return [];
  const calls = (state === 'held' ? actions : []).flatMap((action) => {
    if (action === 'link') return candidateJobIds.map((jobId) => `link ${id} ${shellWord(jobId)}`);
    return ['retry', 'send-anyway', 'cancel'].includes(action) ? [`${action} ${id}`] : [];
  });
  return ['', ...`${name}: ${reason}`.split('\n'), ...calls.map((call) => `  readlift queue ${call}`)];
}

export function submissionTask(view: SubmissionView): Task {
  const { id, name, state, bytes, bytesSent, bytesPerSecond, secondsLeft } = view;
  const transfer =
    state === 'uploading' ? { bytes, bytesDone: bytesSent, bytesPerSecond, secondsLeft } : null;
  // Uploads start and stop as files become ready, and each change of status would be a line in a log.
  if (view.preparing && [null, 'turn', 'preparing'].includes(view.waitingFor)) {
    const read = { ...view.preparing, bytesPerSecond: 0, secondsLeft: null };
    return { id, title: name, status: WAIT_LABELS.preparing, transfer: read };
  }
  return { id, title: name, status: statusOf(view), transfer };
}

export function problemLine(problem: Problem): string {
  // The way to override is said once, at the end, and not for each sample.
  const text = problem.code === FAILED_QC ? problem.message : withRemedy(problem);
  return `${problem.severity === 'error' ? 'Error' : 'Warning'}: ${text}`;
}
