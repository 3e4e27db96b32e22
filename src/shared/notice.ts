import type { SubmissionView } from './submission';

/** Worth a system notification, a place in the list and a run of the user's command. */
const ALERT_TYPES = [
  'submitted',
  'finished',
  'failed',
  'held',
  'samples-not-sent',
  'overdue',
  'disk-low',
  'folder-lost',
  'folder-back',
  'signed-out',
  'sign-in-ending',
  'credits-low',
  'notify-failing',
] as const;
export const NOTICE_TYPES = [...ALERT_TYPES, 'watching', 'waiting', 'results-saved'] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

/** Something that happened, as a person is told of it. */
export type Notice = {
  id: number;
  type: NoticeType;
  time: string;
  /** The run's folder, else the watched folder. */
  path: string | null;
  /** As it is now, which may be later than the notice. */
  submission: SubmissionView | null;
  /** The cause, where one type has several. */
  code: string | null;
  /** Holds no name and no path. */
  title: string;
  message: string;
  /** The analysis's own folder, for `results-saved`. */
  resultsDir?: string;
};

/** A finished run or a drop that still has no job, or an analysis that has not ended. */
export type Overdue = Pick<Notice, 'path' | 'title' | 'message'> & {
  runId: number | null;
  submissionId: string | null;
  name: string;
  code: string;
  since: string;
};

/** `path` is the first of Readlift's folders that lies on it. */
export type LowDisk = Pick<Notice, 'title' | 'message'> & {
  path: string;
  code: 'full' | 'nearly-full' | 'unwritable';
};

export function isAlert({ type }: Pick<Notice, 'type'>): boolean {
  return ALERT_TYPES.some((alert) => alert === type);
}

/** Scripts depend on exactly these fields. `codedName` is there only when names are coded. */
export function submissionJson({
  id,
  name,
  codedName,
  state,
  waitingFor,
  reasonCode,
  reason,
  jobId,
  jobStatus,
}: SubmissionView) {
  return {
    id,
    name,
    state,
    waitingFor,
    reasonCode,
    reason,
    jobId,
    jobStatus,
    ...(codedName && { codedName }),
  };
}

/** A notice as scripts get it. */
export function eventJson({ type, time, path, submission, code, message, resultsDir }: Notice) {
  return {
    type,
    time,
    path,
    submission: submission && submissionJson(submission),
    message,
    ...(code && { code }),
    ...(resultsDir && { resultsDir }),
  };
}
