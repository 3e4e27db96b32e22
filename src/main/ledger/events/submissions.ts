import { z } from 'zod';
import { recipe } from '../../../shared/privacy';

/** A step of the state machine in submissions/status.ts. */
const transition = z.looseObject({
  from: z.string(),
  to: z.string(),
  jobId: z.string().optional(),
  approved: z.boolean().optional(),
  hold: z.looseObject({ code: z.string(), message: z.string().optional() }).optional(),
});

export const SUBMISSION_EVENTS = {
  accepted: z.looseObject({
    name: z.string(),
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
  'source-replaced': z.looseObject({ path: z.string(), was: z.string(), now: z.string() }),
  'recipe-changed': z.looseObject({
    was: recipe.nullable(),
    now: recipe.nullable(),
    /** What the service was given under the old one. */
    left: z.array(z.object({ remoteName: z.string(), sample: z.string(), bytes: z.number() })),
  }),
  'reuse-refused': z.looseObject({ files: z.number() }),
};
