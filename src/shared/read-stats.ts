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

export const phredOf = (errorRate: number): number => Math.max(0, -10 * Math.log10(errorRate));
