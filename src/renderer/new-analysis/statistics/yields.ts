import type { DraftView, SampleView } from '../../../shared/draft-view';
import { isLow, medianOf } from '../../../shared/yields';

export type Yields = {
  /** Those to be sent, and those that only the limits keep back. */
  samples: SampleView[];
  most: number;
  median: number;
  isLow: (sample: SampleView) => boolean;
  hasFailed: (sample: SampleView) => boolean;
};

/** How the samples' read counts compare. A negative control is meant to have few, so it is never low. */
export function yieldsOf({ samples: all, verdict }: Pick<DraftView, 'samples' | 'verdict'>): Yields {
  const failed = new Set(verdict?.failures.map(({ id }) => id));
  const hasFailed = ({ id }: SampleView) => failed.has(id);
  const isControl = (sample: SampleView) => sample.negativeControl || sample.positiveControl;
  const isAllHeld = failed.size > 0 && all.every(({ excluded }) => excluded);
  const samples = all.filter(
    (sample) => !sample.excluded || hasFailed(sample) || (isAllHeld && isControl(sample)),
  );
  const readsOf = (some: SampleView[]) => some.flatMap(({ stats }) => stats?.reads ?? []);
  const median = medianOf(readsOf(samples.filter((sample) => !isControl(sample))));
  return {
    samples,
    most: readsOf(samples).reduce((a, b) => Math.max(a, b), 1),
    median,
    isLow: ({ stats, negativeControl }) => !negativeControl && stats !== null && isLow(stats.reads, median),
    hasFailed,
  };
}
