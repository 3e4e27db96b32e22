import { z } from 'zod';
import { readEvidence } from './read-evidence';

/** What reading one file to its end counted. It is taken, key for key, from the `whole` of the file's report. */
export const fileMeasure = z.object({
  reads: z.number(),
  bases: z.number(),
  /** Bases that have a quality, and the sum of their chances of being wrong. */
  scoredBases: z.number(),
  errors: z.number(),
  evidence: readEvidence.optional(),
});
export type FileMeasure = z.infer<typeof fileMeasure>;

/** Counts of reads in bins. Bin N holds values from `edges[N]` up to, not including, `edges[N + 1]`. */
export type Histogram = { edges: number[]; counts: number[] };

export type ReadStats = {
  reads: number;
  bases: number;
  n50: number;
  gcPercent: number;
  /** Phred, from the mean error rate of all bases; null when the reads have no qualities. */
  meanQuality: number | null;
  lengths: Histogram;
  /** Of each read's mean quality. */
  qualities: Histogram;
};
