import { hitsNeeded, KeyList, WINDOW_BASES } from './rule';
import { bucketOf, shardOf, SHARDS, type HostTable } from './table';

/** Look-ups miss the cache, so several are begun at once. A host's read often needs only the first few. */
const FIRST_BATCH = 3;
const BATCH = 64;
const NO_SHARD = new Int32Array();

/** The table's slots that a read has hit. Most reads need few, for which a list is much quicker than a set. */
class Hits {
  size = 0;
  private readonly first = new Float64Array(32);
  private readonly rest = new Set<number>();

  clear(): void {
    if (this.size > this.first.length) this.rest.clear();
    this.size = 0;
  }

  /** Gives the number of distinct slots. */
  add(slot: number): number {
    const { first } = this;
    const listed = Math.min(this.size, first.length);
    for (let at = 0; at < listed; at++) if (first[at] === slot) return this.size;
    if (listed === first.length) return (this.size = listed + this.rest.add(slot).size);
    first[listed] = slot;
    return ++this.size;
  }
}

/** Gives Deacon's verdict on reads. It stops looking up keys once the rest could not change the verdict. */
export class HostJudge {
  private readonly hits = new Hits();
  private readonly starts = new Int32Array(BATCH);
  private readonly ends = new Int32Array(BATCH);
  private readonly guesses = new Int32Array(BATCH);
  private readonly guessed = new Int32Array(BATCH);

  constructor(private readonly table: HostTable) {}

  /** Judges the bases from `start` up to `end`, pooled with the mate's if there is one. */
  isHost(
    bytes: Uint8Array,
    start: number,
    end: number,
    mateBytes?: Uint8Array,
    mateStart = 0,
    mateEnd = mateBytes?.length ?? 0,
  ): boolean {
    this.hits.clear();
    const list = KeyList.empty();
    list.addMinimizers(bytes, start, end);
    list.scatter(0);
    let next = 0;
    if (mateBytes) {
      // The mate adds at most one minimizer a window. If the first few keys give enough hits even for that
      // total, the mate need not be read.
      const most = list.count + Math.max(0, mateEnd - mateStart - WINDOW_BASES + 1);
      next = Math.min(FIRST_BATCH, list.count);
      if (this.reaches(hitsNeeded(most), list.words, 0, next)) return true;
      const first = list.count;
      list.addMinimizers(mateBytes, mateStart, mateEnd);
      list.scatter(first);
    }

    const { words, count } = list;
    const needed = hitsNeeded(count);
    while (this.hits.size < needed) {
      if (this.hits.size + count - next < needed) return false;
      const to = Math.min(next + (next === 0 && needed < FIRST_BATCH ? FIRST_BATCH : BATCH), count);
      this.reaches(needed, words, next, to);
      next = to;
    }
    return true;
  }

  /**
   * Looks up a batch of hashes, and stops at `needed` hits. Each read of the table has its own loop, so that
   * the processor can overlap the cache misses.
   */
  private reaches(needed: number, words: Int32Array, from: number, to: number): boolean {
    const { starts, ends, guesses, guessed, hits } = this;
    const { shards, bucketBits } = this.table;
    for (let key = from, at = 0; key < to; key++, at++) {
      const high = words[2 * key + 1] ?? 0;
      const shard = shards[shardOf(high)] ?? NO_SHARD;
      starts[at] = shard[bucketOf(high, bucketBits)] ?? 0;
      ends[at] = shard[bucketOf(high, bucketBits) + 1] ?? 0;
    }
    // A bucket is sorted and evenly spread, so a fingerprint says about where in it to look.
    for (let key = from, at = 0; key < to; key++, at++) {
      const start = starts[at] ?? 0;
      const size = (ends[at] ?? 0) - start;
      const place = ((words[2 * key] ?? 0) >> 24) + 128;
      guesses[at] = size === 0 ? 0 : start + (Math.imul(place, size) >>> 8);
    }
    for (let key = from, at = 0; key < to; key++, at++)
      guessed[at] = (shards[shardOf(words[2 * key + 1] ?? 0)] ?? NO_SHARD)[guesses[at] ?? 0] ?? 0;
    for (let key = from, at = 0; key < to; key++, at++) {
      const start = starts[at] ?? 0;
      const last = (ends[at] ?? 0) - 1;
      if (last < start) continue;
      const low = words[2 * key] ?? 0;
      const number = shardOf(words[2 * key + 1] ?? 0);
      const shard = shards[number] ?? NO_SHARD;
      let slot = guesses[at] ?? 0;
      let found = guessed[at] ?? 0;
      if (found < low) while (found < low && slot < last) found = shard[++slot] ?? 0;
      else while (found > low && slot > start) found = shard[--slot] ?? 0;
      if (found === low && hits.add(slot * SHARDS + number) >= needed) return true;
    }
    return false;
  }
}
