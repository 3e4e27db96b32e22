import { phredOf } from '../../shared/phred';
import type { Histogram, ReadStats } from '../../shared/read-stats';
import { lengthCountsOf, type LengthCounts, type Tally } from './tally';

const BINS = 24;
/** Beyond this length, bins widen as they go, or a few very long reads would squeeze the rest into one. */
const LONG_READ = 1000;

export function statisticsOf(tally: Tally): ReadStats {
  const { reads, bases, gc, scoredBases, errors } = tally;
  const lengths = lengthCountsOf(tally);
  const qualities = [...tally.qualities.entries()].filter(([, count]) => count > 0);
  const longest = lengths.at(-1)?.[0] ?? 0;
  return {
    reads,
    bases,
    n50: n50Of(lengths, bases),
    gcPercent: bases > 0 ? (100 * gc) / bases : 0,
    meanQuality: scoredBases > 0 ? phredOf(errors / scoredBases) : null,
    lengths: histogramOf(
      lengths,
      longest > LONG_READ ? wideningEdges(lengths[0]?.[0] ?? 0, longest) : evenEdges(longest),
    ),
    qualities: histogramOf(qualities, evenEdges(qualities.at(-1)?.[0] ?? 0)),
  };
}

/** The greatest length such that reads at least that long hold half of the bases. */
function n50Of(lengths: LengthCounts, bases: number): number {
  let sum = 0;
  return lengths.findLast(([length, count]) => 2 * (sum += length * count) >= bases)?.[0] ?? 0;
}

function evenEdges(greatest: number): number[] {
  const width = Math.ceil((greatest + 1) / BINS);
  return Array.from({ length: BINS + 1 }, (_, index) => index * width);
}

function wideningEdges(least: number, greatest: number): number[] {
  const from = Math.max(10, Math.min(least, greatest / 10));
  const edges = Array.from({ length: BINS }, (_, index) =>
    Math.floor(from * (greatest / from) ** (index / BINS)),
  );
  return [Math.min(least, Math.floor(from)), ...edges.slice(1), greatest + 1];
}

function histogramOf(ascending: [value: number, count: number][], edges: number[]): Histogram {
  const counts = edges.slice(1).map(() => 0);
  let bin = 0;
  for (const [value, count] of ascending) {
    while (value >= (edges[bin + 1] ?? Infinity)) bin++;
    counts[bin] = (counts[bin] ?? 0) + count;
  }
  return { edges, counts };
}
