import { z } from 'zod';
import { recipe } from '../../../shared/privacy';

/** A step of the state machine in submissions/status.ts. */
const transition = z.looseObject({
  from: z.string(),
  to: z.string(),
  jobId: z.string().optional(),
  approved: z.boolean().optional(),
  sentBy: z.looseObject({ workstation: z.string(), email: z.string(), jobId: z.string() }).optional(),
  hold: z.looseObject({ code: z.string(), message: z.string().optional() }).optional(),
});

export const SUBMISSION_EVENTS = {
  accepted: z.looseObject({
    name: z.string(),
    origin: z.string().optional(),
    again: z.boolean(),
    workstation: z.string(),
    osUser: z.string(),
    appVersion: z.string(),
  }),
  sealed: transition,
  unsealed: transition,
  approve: transition,
  pause: transition,
  resume: transition,
  retry: transition,
  cancel: transition,
  hold: transition,
  again: transition,
  'send-anyway': transition,
  link: transition,
  post: transition,
  'post-refused': transition,
  'settled-without-job': transition,
  submitted: transition,
  reaccepted: transition,
  'sources-moved': transition,
  'prepared-afresh': transition,
  'sources-restored': transition,
  'needs-met': transition,
  'right-settled': transition,
  'sent-elsewhere': transition,
  /** Other jobs of the same reads that showed only after the post. */
  'sent-twice': z.looseObject({ otherJobIds: z.array(z.string()), message: z.string() }),
  'source-replaced': z.looseObject({ path: z.string(), was: z.string(), now: z.string() }),
  'recipe-changed': z.looseObject({
    was: recipe.nullable(),
    now: recipe.nullable(),
    /** What the service was given under the old one. */
    left: z.array(z.object({ remoteName: z.string(), sample: z.string(), bytes: z.number() })),
  }),
  'reuse-refused': z.looseObject({ files: z.number() }),
};
