/** A specimen that was sequenced again is analysed with the reads that were sent for it before. */
import { z } from 'zod';
import { fileMeasure } from './read-stats';
import { sourceFile } from './source-file';

/** A file that the service was given. Only the endings of its names are kept: what follows the sample's stem. */
const earlierUpload = z.object({
  nameEnding: z.string(),
  pairEnding: z.string().nullable(),
  mate: z.literal([1, 2]).nullable(),
  /** The submission of its own run. */
  addedFrom: z.string(),
  sources: z.array(sourceFile),
});

/** All that one sample had in an earlier analysis, which may itself have been a top-up. */
export const topUp = z.object({
  name: z.string(),
  submissionId: z.string(),
  jobId: z.string(),
  /** Its runs, by name and flow cell; loose files by their analysis's name. */
  runs: z.array(z.string()),
  labId: z.string().nullable(),
  platform: z.string(),
  sampleType: z.string(),
  moleculeType: z.string(),
  uploads: z.array(earlierUpload),
  /** As far as their checks counted. */
  measure: fileMeasure,
});
export type TopUp = z.infer<typeof topUp>;

/** In sentences: what has been added, what can be, and what cannot. */
export type TopUpView = { added: string | null; offer: string | null; obstacles: string[] };

export const SENT_BEFORE = 'name-sent-before';
