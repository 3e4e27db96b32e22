export const SUBMISSION_STATES = [
  'collecting',
  'uploading',
  'submitting',
  'submitted',
  'paused',
  'held',
  'cancelled',
] as const;
export type SubmissionState = (typeof SUBMISSION_STATES)[number];

export const SUBMISSION_STATE_LABELS: Record<SubmissionState, string> = {
  collecting: 'Collecting',
  uploading: 'Uploading',
  submitting: 'Submitting',
  submitted: 'Submitted',
  paused: 'Paused',
  held: 'Needs attention',
  cancelled: 'Cancelled',
};

export function isOver(state: SubmissionState): boolean {
  return state === 'submitted' || state === 'cancelled';
}

/** What a submission waits for. A wait ends by itself, except for `sign-in` and `approval`. */
export const WAITS = [
  'turn',
  'network',
  'service',
  'sign-in',
  'files',
  'checks',
  'preparing',
  'run',
  'rules',
  'approval',
  'same-name',
  'confirmation',
  'update',
  'lab-folder',
  'other-workstation',
] as const;
export type Wait = (typeof WAITS)[number];

export const WAIT_LABELS: Record<Wait, string> = {
  turn: 'Waiting for its turn',
  network: 'Waiting for the network',
  service: 'Waiting for the service to recover',
  'sign-in': 'Waiting for its owner to sign in',
  files: 'Waiting for its files to be readable again',
  checks: 'Checking the reads',
  preparing: 'Preparing the reads',
  run: 'Waiting for the run to finish',
  rules: 'Stopped by its watched folder',
  approval: 'Waiting for your approval',
  'same-name': 'Waiting for an earlier submission of the same name',
  confirmation: 'Checking whether the service received it',
  update: 'Waiting for Readlift to be updated',
  'lab-folder': 'Waiting for the lab folder',
  'other-workstation': 'Waiting for another workstation',
};

/** What a person can ask of a submission. `link` adopts one of its `candidateJobIds`. */
export const SUBMISSION_ACTIONS = [
  'pause',
  'resume',
  'cancel',
  'retry',
  'send-anyway',
  'link',
  'approve',
  'prioritise',
] as const;
export type SubmissionAction = (typeof SUBMISSION_ACTIONS)[number];

/** An analysis that another workstation made. `sentAt` is by that one's clock. */
export type SentBy = { workstation: string; email: string; name: string; sentAt: string; jobId: string };

export const SENT_ELSEWHERE = 'Sent from elsewhere';

export function sentByInWords({ workstation, email, name, jobId }: SentBy): string {
  return `Sent from ${workstation} by ${email} as “${name}” (analysis ${jobId}), so not from here.`;
}

export type SubmissionView = {
  id: string;
  name: string;
  /** Its name at the service, when names are coded. */
  codedName: string | null;
  state: SubmissionState;
  waitingFor: Wait | null;
  /** Why it is held. */
  reasonCode: string | null;
  /** Why it is held, or the detail of a wait. */
  reason: string | null;
  jobId: string | null;
  jobStatus: string | null;
  supersededBy: Correction | null;
  /** Jobs on the service that may be this submission; a person decides. */
  candidateJobIds: string[];
  /** What can be asked of it now. */
  actions: SubmissionAction[];
  /** The submission that took its place, when it was cancelled for one. */
  replacedBy: string | null;
  /** It was cancelled because another workstation had sent all of its samples. */
  sentBy: SentBy | null;
  /** It is held, and can be changed as a draft. */
  canReopen: boolean;
  /** Asked for and not yet carried out: a cancel waits for settling. */
  requested: SubmissionAction | null;
  createdAt: string;
  ownerEmail: string;
  labName: string | null;
  sampleCount: number;
  /** The samples of its run that went in no analysis; 0 until it has its job. */
  notSent: number;
  fileCount: number;
  filesStored: number;
  /** How far it has read the sources that it is preparing now. Until that ends, `bytes` is an estimate. */
  preparing: { bytes: number; bytesDone: number } | null;
  bytes: number;
  bytesSent: number;
  bytesPerSecond: number;
  secondsLeft: number | null;
};

/** Its run is no longer just being written: it needs a person, or has ended and cannot go yet. */
export function isHeldUpByRun({ waitingFor, reason }: SubmissionView): boolean {
  return waitingFor === 'run' && reason !== null;
}

export function waitInWords(view: SubmissionView): string | null {
  if (isHeldUpByRun(view)) return 'Held up by its run';
  return view.waitingFor && WAIT_LABELS[view.waitingFor];
}

export type UploadView = {
  id: number;
  remoteName: string;
  sample: string;
  paths: string[];
  bytes: number;
  bytesSent: number;
  /** `emptied`: host removal left nothing of it to send. */
  state: 'waiting' | 'sending' | 'stored' | 'emptied';
  sha256: string | null;
  /** Whether storage confirmed every byte's MD5; null until stored. */
  verified: boolean | null;
};

export type QueueSummary = {
  active: number;
  paused: number;
  bytes: number;
  bytesSent: number;
  bytesPerSecond: number;
  secondsLeft: number | null;
  offline: boolean;
};

export type Correction = { jobId: string; reason: string };

/** One of a line of analyses: the first, or one that ran it again or corrected it. */
export type LineMember = { id: string; name: string; jobId: string | null };

/** Where a job came from, when it was sent from this computer. */
export type JobOrigin = Pick<SubmissionView, 'supersededBy' | 'ownerEmail' | 'notSent'> & {
  submissionId: string;
};
