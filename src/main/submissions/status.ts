/** A submission's state machine. It is pure, so every process applies the same rules to the ledger. */
import { z } from 'zod';
import {
  isOver,
  SUBMISSION_STATES,
  type SentBy,
  type SubmissionAction,
  type SubmissionState,
} from '../../shared/submission';
import { SOURCE_UNREADABLE } from '../transfer/source-failure';

export const POSSIBLE_DUPLICATE = 'possible-duplicate';
/** Another workstation has the right to post these reads, or may have, and no outcome is known. */
export const RIGHT_TAKEN = 'right-taken';
export const SEVERAL_JOBS = 'several-jobs';
const OUTCOME_UNKNOWN = 'outcome-unknown';
export const BAD_READS = 'bad-reads';
export const SHEET_CHANGED = 'sheet-changed';
export const FILES_REFUSED = 'files-refused';

export const sheetVersion = z.object({ path: z.string(), fingerprint: z.string() });
export type SheetVersion = z.infer<typeof sheetVersion>;

const hold = z.object({
  code: z.string(),
  message: z.string(),
  candidateJobIds: z.array(z.string()).default([]),
  /** The files that it finds fault with. */
  paths: z.array(z.string()).default([]),
});

export const status = z.object({
  state: z.enum(SUBMISSION_STATES),
  /** Its last source is known. */
  sealed: z.boolean(),
  approved: z.boolean(),
  /** A person asked for it although the same reads may have been sent before. */
  again: z.boolean(),
  /** Rises whenever work under way rests on old facts and has to start over. */
  revision: z.number(),
  /** A person's retry: look at the files afresh. */
  reaccept: z.boolean(),
  /** That retry answered a hold about these files, so their new content is what the person means to send. */
  mayHaveChanged: z.array(z.string()).default([]),
  /** The sheet that named a watched run's samples, which must not have changed by the time of the post. */
  sheet: sheetVersion.nullable().default(null),
  hold: hold.nullable(),
  /** The jobs of this name before a post whose outcome is not known for sure. */
  jobsBeforePost: z.array(z.string()).nullable(),
  /** A post is out, and its settling is not done. */
  unsettled: z.boolean(),
  unclearPosts: z.number(),
  requested: z.enum(['pause', 'cancel']).nullable(),
  jobId: z.string().nullable(),
  /** The submission that it was cancelled for. */
  replacedBy: z.string().optional(),
  /** The other workstation's analysis that it was cancelled for. */
  sentBy: z
    .object({
      workstation: z.string(),
      email: z.string(),
      name: z.string(),
      sentAt: z.string(),
      jobId: z.string(),
    })
    .optional(),
});

export type Status = z.infer<typeof status>;
export type Hold = z.input<typeof hold>;

export type Transition =
  | { type: Exclude<SubmissionAction, 'link' | 'prioritise'> }
  | { type: 'cancel'; replacedBy: string }
  | { type: 'sent-elsewhere'; sentBy: SentBy }
  | { type: 'link' | 'submitted'; jobId: string }
  | { type: 'hold'; hold: Hold }
  | { type: 'post'; jobsBefore: string[] }
  | {
      type:
        | 'post-refused'
        | 'settled-without-job'
        | 'reaccepted'
        | 'unsealed'
        | 'sources-moved'
        | 'prepared-afresh'
        | 'sources-restored'
        | 'needs-met'
        | 'right-settled'
        | 'again';
    }
  | { type: 'sealed'; approved: boolean; sheet?: SheetVersion | null };

const UNCLEAR_POSTS_ALLOWED = 2;

const UNKNOWN_OUTCOME: Hold = {
  code: OUTCOME_UNKNOWN,
  message:
    'The service was asked twice to start this analysis, never answered clearly, and lists no such analysis. Look under Analyses, then retry: Readlift looks once more before it asks again.',
};

export function firstStatus(start: Pick<Status, 'sealed' | 'approved' | 'again'>): Status {
  const blank = {
    revision: 0,
    reaccept: false,
    mayHaveChanged: [],
    sheet: null,
    hold: null,
    jobsBeforePost: null,
    unsettled: false,
    unclearPosts: 0,
    requested: null,
    jobId: null,
  };
  return { ...blank, ...start, state: start.sealed ? 'uploading' : 'collecting' };
}

export function isActive(state: SubmissionState): boolean {
  return state === 'collecting' || state === 'uploading' || state === 'submitting';
}

/** How far a submission has gone, which tells its run whether its plan can still change. */
export type Stage = 'growing' | 'unapproved' | 'approved' | 'posting' | 'sent' | 'cancelled';

export function stageOf({ state, unsettled, sealed, approved }: Status): Stage {
  if (isOver(state)) return state === 'submitted' ? 'sent' : 'cancelled';
  if (unsettled) return 'posting';
  return !sealed ? 'growing' : approved ? 'approved' : 'unapproved';
}

/** Whole, and certainly without a job, so that another may take its place. */
export function wasNeverPosted({ sealed, jobId, jobsBeforePost }: Status): boolean {
  return sealed && jobId === null && jobsBeforePost === null;
}

export function canReopen(now: Status): boolean {
  return now.state === 'held' && wasNeverPosted(now);
}

/**
 * The files whose new content a person accepts by answering the hold. A hold for a missing file names none: it never
 * told them that the file has other reads now.
 */
export function pathsToTakeAsTheyAre({ hold: held }: Status): string[] {
  return held && held.code !== SOURCE_UNREADABLE ? held.paths : [];
}

export function allowedActions({
  state,
  approved,
  sealed,
  hold: held,
  requested,
}: Status): SubmissionAction[] {
  switch (state) {
    case 'collecting':
    case 'uploading':
      return [...(sealed && !approved ? (['approve'] as const) : []), 'pause', 'prioritise', 'cancel'];
    case 'submitting':
      return requested === 'cancel' ? [] : ['cancel'];
    case 'paused':
      return ['resume', 'cancel'];
    case 'held':
      if (held?.code === POSSIBLE_DUPLICATE)
        return [...(held.candidateJobIds.length > 0 ? (['link'] as const) : []), 'send-anyway', 'cancel'];
      if (held?.code === RIGHT_TAKEN) return ['retry', 'send-anyway', 'cancel'];
      return held?.code === SEVERAL_JOBS ? ['link', 'cancel'] : ['retry', 'cancel'];
    case 'submitted':
    case 'cancelled':
      return [];
  }
}

/** The next status, or null when the transition does not apply to this one. */
export function advance(now: Status, transition: Transition): Status | null {
  const when = (applies: boolean, next: Partial<Status>): Status | null =>
    applies ? { ...now, ...next } : null;
  const may = (action: SubmissionAction): boolean => allowedActions(now).includes(action);
  const isPosting = now.state === 'submitting';
  const working = now.sealed ? 'uploading' : 'collecting';
  const goOn = {
    state: now.unsettled ? 'submitting' : working,
    hold: null,
    revision: now.revision + 1,
  } as const;
  const afterPost = {
    state: now.requested ? stoppedBy(now.requested) : working,
    unsettled: false,
    requested: null,
  } as const;
  const withJob = (jobId: string): Partial<Status> => ({
    state: 'submitted',
    jobId,
    hold: null,
    unsettled: false,
    requested: null,
    jobsBeforePost: null,
  });

  switch (transition.type) {
    case 'pause':
    case 'cancel':
      // While a post is out, stopping could hide a job that exists.
      if (isPosting) return when(now.requested !== 'cancel', { requested: transition.type });
      return when(may(transition.type), {
        state: stoppedBy(transition.type),
        hold: null,
        ...('replacedBy' in transition && { replacedBy: transition.replacedBy }),
      });
    case 'sent-elsewhere':
      return when(now.state === 'uploading' && wasNeverPosted(now), {
        state: 'cancelled',
        sentBy: transition.sentBy,
      });
    case 'right-settled':
      return when(now.hold?.code === RIGHT_TAKEN, goOn);
    case 'resume':
      return when(may('resume'), goOn);
    case 'retry':
      return when(may('retry'), {
        ...goOn,
        reaccept: !now.unsettled,
        mayHaveChanged: pathsToTakeAsTheyAre(now),
        sheet: now.hold?.code === SHEET_CHANGED ? null : now.sheet,
      });
    case 'send-anyway':
      return when(may('send-anyway'), { ...goOn, again: true });
    case 'approve':
      return when(may('approve'), { approved: true });
    case 'link':
      return when(
        may('link') && now.hold?.candidateJobIds.includes(transition.jobId) === true,
        withJob(transition.jobId),
      );
    case 'again':
      return when(!isOver(now.state) && !now.again, { again: true });
    case 'sealed':
      return when(!now.sealed && !isOver(now.state), {
        sealed: true,
        approved: transition.approved,
        sheet: transition.sheet ?? null,
        state: now.state === 'collecting' ? 'uploading' : now.state,
      });
    case 'unsealed':
      return when(now.sealed && !now.unsettled && !isOver(now.state), {
        sealed: false,
        approved: false,
        sheet: null,
        revision: now.revision + 1,
        state: now.state === 'uploading' ? 'collecting' : now.state,
      });
    case 'sources-moved':
    case 'prepared-afresh':
      return when(!isOver(now.state) && !isPosting, { revision: now.revision + 1 });
    case 'sources-restored':
    case 'needs-met':
      return when(now.state === 'held', goOn);
    case 'reaccepted':
      return when(now.reaccept, { reaccept: false, mayHaveChanged: [] });
    case 'hold':
      return when(isActive(now.state), { state: 'held', hold: hold.parse(transition.hold), requested: null });
    case 'post':
      return when(now.state === 'uploading' && now.approved, {
        state: 'submitting',
        unsettled: true,
        jobsBeforePost: now.jobsBeforePost ?? transition.jobsBefore,
      });
    case 'post-refused':
      return when(isPosting, {
        ...afterPost,
        jobsBeforePost: now.unclearPosts > 0 ? now.jobsBeforePost : null,
      });
    case 'settled-without-job': {
      const unclearPosts = now.unclearPosts + 1;
      const givesUp = unclearPosts >= UNCLEAR_POSTS_ALLOWED && now.requested !== 'cancel';
      return when(isPosting, {
        ...afterPost,
        unclearPosts,
        ...(givesUp && { state: 'held', hold: hold.parse(UNKNOWN_OUTCOME) }),
      });
    }
    case 'submitted':
      // A job that exists is recorded whatever was asked meanwhile.
      return when(now.jobId === null, withJob(transition.jobId));
  }
}

function stoppedBy(action: 'pause' | 'cancel'): 'paused' | 'cancelled' {
  return action === 'pause' ? 'paused' : 'cancelled';
}
