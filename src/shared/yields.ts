/** What is odd about a run's yields, whatever its limits. The warnings and the chart share these rules. */
import { formatCount, plural } from './format';
import type { Limits } from './limits';
import type { SampleRole } from './outcome';
import { warningProblem, type Problem } from './problem';

const LOW_SHARE = 0.1;
const NEXT_TO_NONE = 5;
/** One base in five is wrong: below what any basecaller passes. */
const POOR_QUALITY = 7;

export type Yield = { reads: number; bases: number; meanQuality: number | null };
type Counted = Omit<Yield, 'bases'> & { name: string; role: SampleRole; path: string | null };

export function medianOf(reads: readonly number[]): number {
  const sorted = reads.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return Math.round(((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2);
}

export function isLow(reads: number, median: number): boolean {
  return reads < Math.max(median * LOW_SHARE, NEXT_TO_NONE);
}

/** Rounded down, so that a score under a limit never reads as equal to it. */
export function qualityFigure(score: number): string {
  return (Math.floor(score * 10 + 1e-5) / 10).toFixed(1);
}

export const formatQuality = (score: number): string => `Q${qualityFigure(score)}`;

/** Where the lab has set a limit, that speaks instead. */
export function yieldWarnings(samples: readonly Counted[], limits: Limits): Problem[] {
  const specimens = samples.filter(({ role }) => role === 'sample').map(({ reads }) => reads);
  const median = medianOf(specimens);
  const most = specimens.reduce((a, b) => Math.max(a, b), 0);
  const against = specimens.length > 1 ? `, against a median of ${formatCount(median)}` : '';
  return samples.flatMap(({ name, role, reads, meanQuality, path }) => {
    const when = (applies: boolean, code: string, message: string): Problem[] =>
      applies ? [warningProblem(code, message, path)] : [];
    if (role === 'negative-control')
      return when(
        limits.maxControlReads === undefined && specimens.length > 0 && reads > Math.min(most, 2 * median),
        'high-control',
        `The negative control ${name} has ${plural(reads, 'read')}, more than the specimens (median ${formatCount(median)}). Check for contamination or swapped barcodes.`,
      );
    return [
      ...when(
        !limits.minReads && isLow(reads, median),
        'few-reads',
        `${name} has only ${plural(reads, 'read')}${against}. It may need to be sequenced again.`,
      ),
      ...when(
        !limits.minQuality && meanQuality !== null && meanQuality < POOR_QUALITY,
        'low-quality',
        `${name} has reads of very low quality (mean ${formatQuality(meanQuality ?? 0)}). It may need to be sequenced again.`,
      ),
    ];
  });
}
