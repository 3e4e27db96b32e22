/** What is said when reads were sent before. */
import { firstFew } from './format';
import type { SubmissionState } from './submission';

/** A submission, not cancelled, that holds some of the reads that were asked about. */
export type Earlier = {
  id: string;
  name: string;
  state: SubmissionState;
  ownerEmail: string;
  /** When it was accepted. */
  sentAt: string;
  jobId: string | null;
  hasFailed: boolean;
  isSuperseded: boolean;
  runFolder: string | null;
  /** The same bytes, or other files whose headers name its run. */
  by: 'content' | 'run';
};

/** How an analysis that is asked for compares with an earlier submission. */
type Likeness = 'same' | 'other-names' | 'other-options' | 'some-files' | 'same-run';
export type Precedent = Earlier & {
  likeness: Likeness;
  /** Those of its samples' names that do not go with the same reads now. */
  otherNames: string[];
  isOwn: boolean;
  /** Only for one of another workstation, which the lab folder tells of. */
  workstation?: string;
};

/** An analysis that is asked for, some or all of whose reads were sent before. */
export type Repeat = {
  /** An answer is given under this, and so holds only for what the question said. */
  key: string;
  name: string;
  /** The very same request has its job, or is `queued`. Anything else is `changed`. */
  standing: 'sent' | 'queued' | 'changed';
  /** Those whose reads were sent before, where others' were not. */
  samples: string[];
  earlier: Precedent[];
};

/** `fresh` names the analyses that are wholly new. */
export type RepeatQuestion = { repeats: Repeat[]; fresh: string[] };

/** For each key, whether to send it again. */
export type RepeatAnswers = Record<string, boolean>;

const NAMED = 5;
export const PRECEDENTS_SHOWN = 3;

export function describeRepeats({ repeats }: RepeatQuestion, formatTime: (time: string) => string): string[] {
  return repeats.flatMap((repeat) =>
    repeat.earlier
      .slice(0, PRECEDENTS_SHOWN)
      .map((earlier) => `${repeat.name}: ${describePrecedent(repeat, earlier, formatTime(earlier.sentAt))}`),
  );
}

/** What was sent, when, and how it differs. `when` is its time as the shell writes times. */
export function describePrecedent({ samples }: Repeat, earlier: Precedent, when: string): string {
  const { name, id, jobId, likeness, otherNames, isOwn, ownerEmail, hasFailed, isSuperseded } = earlier;
  const some = samples.length > 0 ? `The reads of ${firstFew(samples, NAMED)}` : 'Some of these reads';
  const [what, how] = {
    same: ['These reads', ''],
    'other-names': ['These reads', `, under other names (${firstFew(otherNames, NAMED)})`],
    'other-options': ['These reads', ', with other options'],
    'some-files': [some, ''],
    'same-run': ['Reads of the same sample and run', ', in other files'],
  }[likeness];
  const unfinished = earlier.workstation
    ? ` may already have been sent, on ${when} as “${name}”`
    : ` are already on their way as “${name}” (${id}), since ${when}`;
  const where =
    jobId === null ? unfinished : ` were already sent on ${when} as “${name}” (analysis ${jobId})`;
  const by = isOwn ? '' : ` by ${ownerEmail}`;
  const from = earlier.workstation ? ` from ${earlier.workstation}` : '';
  const since = isSuperseded ? ' That analysis has since been corrected.' : '';
  return [what, where, by, from, hasFailed ? ', which failed' : how, '.', since].join('');
}
