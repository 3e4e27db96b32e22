/** Counts from which statistics follow exactly, and which add up across files. */
import { phredOf } from '../../shared/phred';
import { MAX_PHRED, type Read } from './read';

export type Tally = {
  reads: number;
  bases: number;
  gc: number;
  /** Bases that have a quality, and the sum of their chances of being wrong. */
  scoredBases: number;
  errors: number;
  /** Reads by their mean quality, rounded down. */
  qualities: number[];
  /** Packed LengthCounts: long reads come in tens of thousands of lengths, and this takes about two bytes each. */
  lengths: Uint8Array;
};

/** How many reads have each length, shortest first. */
export type LengthCounts = [length: number, count: number][];

export class TallyCounter {
  private readonly sums = { reads: 0, bases: 0, gc: 0, scoredBases: 0, errors: 0 };
  private readonly qualities = new Float64Array(MAX_PHRED + 1);
  private readonly lengths = new Map<number, number>();

  add({ length, gc, errors }: Read): void {
    const { sums } = this;
    sums.reads++;
    sums.bases += length;
    sums.gc += gc;
    this.lengths.set(length, (this.lengths.get(length) ?? 0) + 1);
    if (!(errors > 0)) return;
    sums.scoredBases += length;
    sums.errors += errors;
    // The nudge keeps a read of all Q30 from being rounded down to 29.
    const bin = Math.floor(phredOf(errors / length) + 1e-6);
    this.qualities[bin] = (this.qualities[bin] ?? 0) + 1;
  }

  finish(): Tally {
    const lengths = pack([...this.lengths].sort(([a], [b]) => a - b));
    return { ...this.sums, qualities: [...this.qualities], lengths };
  }
}

export const emptyTally = (): Tally => new TallyCounter().finish();

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    reads: a.reads + b.reads,
    bases: a.bases + b.bases,
    gc: a.gc + b.gc,
    scoredBases: a.scoredBases + b.scoredBases,
    errors: a.errors + b.errors,
    qualities: a.qualities.map((count, bin) => count + (b.qualities[bin] ?? 0)),
    lengths: pack(merge(lengthCountsOf(a), lengthCountsOf(b))),
  };
}

function merge(a: LengthCounts, b: LengthCounts): LengthCounts {
  const merged: LengthCounts = [];
  // Sorting two sorted runs takes one pass.
  for (const pair of a.concat(b).sort((x, y) => x[0] - y[0])) {
    const last = merged.at(-1);
    if (last?.[0] === pair[0]) last[1] += pair[1];
    else merged.push(pair);
  }
  return merged;
}

/** Each step in length and each count, in groups of seven bits. */
function pack(counts: LengthCounts): Uint8Array {
  const bytes: number[] = [];
  const put = (value: number): void => {
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push(128 + (value % 128));
    bytes.push(value);
  };
  let previous = 0;
  for (const [length, count] of counts) {
    put(length - previous);
    put(count);
    previous = length;
  }
  return Uint8Array.from(bytes);
}

export function lengthCountsOf({ lengths: bytes }: Tally): LengthCounts {
  let at = 0;
  const take = (): number => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[at++] ?? 0;
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  };
  const counts: LengthCounts = [];
  for (let length = 0; at < bytes.length;) counts.push([(length += take()), take()]);
  return counts;
}
