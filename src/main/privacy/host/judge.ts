import { hitsNeeded, KeyList, WINDOW_BASES } from './rule';
import { bucketOf, shardOf, SHARDS, type HostTable } from './table';

/** Look-ups miss the cache, so several are begun at once. A host's read often needs only the first few. */
const FIRST_BATCH = 4;
const BATCH = 32;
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
  /** Written only so that the loads which warm the cache are not optimised away. */
  private readonly warmed = new Int32Array(BATCH);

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
      // The mate has at most one minimizer for each window, so a few hits may spare reading it.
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
      const to = Math.min(next + (next === 0 ? FIRST_BATCH : BATCH), count);
      this.reaches(needed, words, next, to);
      next = to;
    }
    return true;
  }

  /** Looks up a batch of hashes, until there are enough hits. */
  private reaches(needed: number, words: Int32Array, from: number, to: number): boolean {
    const { starts, warmed, hits } = this;
    const { shards, bucketBits } = this.table;
    for (let key = from; key < to; key++) {
      const high = words[2 * key + 1] ?? 0;
      starts[key - from] = (shards[shardOf(high)] ?? NO_SHARD)[bucketOf(high, bucketBits)] ?? 0;
    }
    for (let key = from; key < to; key++) {
      const shard = shards[shardOf(words[2 * key + 1] ?? 0)] ?? NO_SHARD;
      const start = starts[key - from] ?? 0;
      const last = shard.length - 1;
      warmed[key - from] = (shard[Math.min(start, last)] ?? 0) ^ (shard[Math.min(start + 16, last)] ?? 0);
    }
    for (let key = from; key < to; key++) {
      const low = words[2 * key] ?? 0;
      const high = words[2 * key + 1] ?? 0;
      const shard = shards[shardOf(high)] ?? NO_SHARD;
      const end = shard[bucketOf(high, bucketBits) + 1] ?? 0;
      let slot = starts[key - from] ?? 0;
      while (slot < end && shard[slot] !== low) slot++;
      if (slot < end && hits.add(slot * SHARDS + shardOf(high)) >= needed) return true;
    }
    return false;
  }
}
