/** What Today, a run's page, the tray and `status` show. */
import type { Notice } from './notice';
import type { Outcome } from './outcome';
import type { SubmissionView } from './submission';
import type { RunView } from './watch';

/** In the order in which a run passes them. */
export const RUN_STEPS = ['sequenced', 'checked', 'uploaded', 'analysed', 'saved'] as const;
export type RunStep = (typeof RUN_STEPS)[number];

export type StepView = {
  step: RunStep;
  /** `none` where the step does not apply, as saving with no results folder. */
  state: 'ahead' | 'going' | 'done' | 'trouble' | 'none';
  /** When it was done. */
  time: string | null;
  /** Samples that have passed it, of the run's `sampleCount`. */
  samples: number;
};

export type RunStage =
  | 'sequencing'
  | 'checking'
  | 'uploading'
  | 'analysing'
  | 'saving'
  | 'done'
  /** Its analysis failed or was withdrawn, and a person has seen that. */
  | 'failed'
  | 'needs-you'
  | 'paused'
  /** Another workstation has it, or has sent it. */
  | 'elsewhere'
  | 'sent-elsewhere'
  | 'not-sent';

export const RUN_STAGE_LABELS: Record<RunStage, string> = {
  sequencing: 'Sequencing',
  checking: 'Checking',
  uploading: 'Uploading',
  analysing: 'Analysing',
  saving: 'Saving results',
  done: 'Done',
  failed: 'Failed',
  'needs-you': 'Needs you',
  paused: 'Paused',
  elsewhere: 'On another workstation',
  'sent-elsewhere': 'Sent by another workstation',
  'not-sent': 'Not sent',
};

/** A watched run, or what one drop sent, with every analysis that came of it. */
export type RunRow = {
  /** Names its page. */
  key: string;
  name: string;
  path: string | null;
  stage: RunStage;
  /** What it waits for, or how it ended. */
  detail: string | null;
  steps: StepView[];
  /** Sent or not. */
  sampleCount: number;
  /** Null unless bytes are on their way. */
  upload: Pick<SubmissionView, 'bytes' | 'bytesSent' | 'bytesPerSecond' | 'secondsLeft'> | null;
  ownerEmail: string | null;
  changedAt: string;
};

/** The one button of a need. */
export type Remedy =
  | { type: 'open-run'; key: string }
  | { type: 'approve' | 'attach-sheet' | 'review'; key: string; runId: number }
  | { type: 'sign-in'; email: string | null }
  | { type: 'open-analysis'; jobId: string }
  | { type: 'open-folder'; folderId: string }
  | { type: 'open-account' }
  | { type: 'open-settings'; part?: 'workstations' };

/** Something that will not go on, or be known, without a person. */
export type Need = {
  /** Stays the same while the need lasts. */
  id: string;
  code: string;
  title: string;
  message: string;
  path: string | null;
  remedy: Remedy;
  /** News that nothing can mend, such as a sample with no reads, stands until a person has seen it. */
  canAcknowledge: boolean;
};

export type RunPage = RunRow & {
  needs: Need[];
  /** Null for a drop. */
  watched: RunView | null;
  /** Interims, repeats and corrections too, newest first. */
  analyses: {
    submission: SubmissionView;
    interim: boolean;
    /** An estimate, at one for each sample: the service does not say. Null until it has its job. */
    credits: number | null;
    resultsDir: string | null;
  }[];
  /** `outputs` are the paths that are this sample's alone, from its analysis's `resultsDir`. */
  samples: (Outcome & { outputs: string[] })[];
  /** Oldest first. A `step` raised no notice, as an approval or a pause. */
  timeline: (Pick<Notice, 'time' | 'title' | 'message'> & { type: Notice['type'] | 'step' })[];
};
