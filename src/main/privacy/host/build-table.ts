/** Makes a table in little memory: the keys are dealt into a file for each shard, and each is then sorted. */
import { appendFileSync } from 'node:fs';
import { mkdir, open, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { Failure } from '../../support/errors';
import { moveFile } from '../../support/files';
import { KeyList } from './rule';
import {
  bucketBitsFor,
  bucketOf,
  bytesOf,
  HEADER_BYTES,
  headerOf,
  shardOf,
  SHARDS,
  tableBytes,
  type ShardEntry,
} from './table';

/** Called once. A piece may be of any size, and its memory may be used again for the next. */
type ReadKeys = () => AsyncIterable<BigUint64Array> | Iterable<BigUint64Array>;

const KEYS_A_TURN = 1 << 17;
const PILE_WORDS = 1 << 16;
const SPARE_IN_PILE = 1 << 22;
/** The share of the progress bar given to dealing keys into shards. */
const DEALING = 0.6;

/** The most disk that building takes at one time, the table included. */
export const buildBytes = (count: number): number => 2 * tableBytes(count);

/**
 * Writes the table of `count` keys, less repeats and those of low complexity, and gives the number kept.
 * `outPath` is whole or absent. `onProgress` gets the share done, and may throw to stop the work.
 */
export async function buildTable(
  readKeys: ReadKeys,
  count: number,
  outPath: string,
  onProgress: (share: number) => void = () => undefined,
): Promise<number> {
  const folder = `${outPath}.building`;
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  try {
    const piles = Array.from({ length: SHARDS }, (_, shard) => new Pile(join(folder, String(shard))));
    const dealt = await deal(readKeys, piles, (read) => onProgress((DEALING * read) / count));
    const part = join(folder, 'table');
    const kept = await writeShards(piles, dealt, part, (done) =>
      onProgress(DEALING + ((1 - DEALING) * done) / SHARDS),
    );
    await moveFile(part, outPath);
    return kept;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** One shard's hashes, on their way to a file. */
class Pile {
  private readonly words = new Int32Array(PILE_WORDS);
  private size = 0;

  constructor(readonly path: string) {}

  add(low: number, high: number): void {
    this.words[this.size++] = low;
    this.words[this.size++] = high;
    if (this.size === PILE_WORDS) this.flush();
  }

  flush(): void {
    appendFileSync(this.path, bytesOf(this.words.subarray(0, this.size)));
    this.size = 0;
  }
}

async function deal(readKeys: ReadKeys, piles: Pile[], onRead: (keys: number) => void): Promise<number> {
  let read = 0;
  let kept = 0;
  for await (const piece of readKeys()) {
    for (let from = 0; from < piece.length; from += KEYS_A_TURN) {
      const keys = piece.subarray(from, from + KEYS_A_TURN);
      kept += dealKeys(keys, piles);
      onRead((read += keys.length));
      await nextTurn();
    }
  }
  for (const pile of piles) pile.flush();
  return kept;
}

function dealKeys(keys: BigUint64Array, piles: Pile[]): number {
  const list = KeyList.empty();
  list.addComplex(keys);
  list.scatter(0);
  const { words, count } = list;
  for (let at = 0; at < count * 2; at += 2) {
    const high = words[at + 1] ?? 0;
    piles[shardOf(high)]?.add(words[at] ?? 0, high);
  }
  return count;
}

async function writeShards(
  piles: Pile[],
  dealt: number,
  path: string,
  onWritten: (shards: number) => void,
): Promise<number> {
  const bucketBits = bucketBitsFor(dealt);
  let kept = 0;
  const entries: ShardEntry[] = [];
  const file = await open(path, 'wx');
  try {
    await file.writeFile(new Uint8Array(HEADER_BYTES));
    for (const pile of piles) {
      const shard = tidyBuckets(groupByBucket(await takePile(pile, dealt), bucketBits), bucketBits);
      kept += shard.length - 2 ** bucketBits - 1;
      await file.writeFile(bytesOf(shard));
      onWritten(entries.push({ length: shard.length, crc: crc32(bytesOf(shard)) }));
    }
    await file.write(headerOf(bucketBits, entries), 0, HEADER_BYTES, 0);
    await file.sync();
    return kept;
  } finally {
    await file.close();
  }
}

async function takePile({ path }: Pile, dealt: number): Promise<Int32Array> {
  // Distinct keys spread evenly over the shards. A much larger pile means repeated keys, and might not fit in
  // memory.
  if ((await stat(path)).size / 8 > (2 * dealt) / SHARDS + SPARE_IN_PILE) {
    const message = 'The host index holds the same keys many times over. Make or download it again.';
    throw new Failure('host-index-repeats', message, 'input');
  }
  const bytes = await readFile(path);
  await rm(path);
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

function groupByBucket(hashes: Int32Array, bucketBits: number): Int32Array {
  const buckets = 2 ** bucketBits;
  const shard = new Int32Array(buckets + 1 + hashes.length / 2);
  for (let at = 1; at < hashes.length; at += 2) {
    const bucket = bucketOf(hashes[at] ?? 0, bucketBits);
    shard[bucket] = (shard[bucket] ?? 0) + 1;
  }
  // Turns the counts into end offsets. Filling each bucket backwards then leaves its entry at the bucket's
  // start.
  for (let bucket = 0, end = buckets + 1; bucket <= buckets; bucket++)
    shard[bucket] = end += shard[bucket] ?? 0;
  for (let at = 0; at < hashes.length; at += 2) {
    const bucket = bucketOf(hashes[at + 1] ?? 0, bucketBits);
    const slot = (shard[bucket] ?? 0) - 1;
    shard[bucket] = slot;
    shard[slot] = hashes[at] ?? 0;
  }
  return shard;
}

/** Sorts each bucket, drops its repeats and closes the gaps. */
function tidyBuckets(shard: Int32Array, bucketBits: number): Int32Array {
  const buckets = 2 ** bucketBits;
  let size = buckets + 1;
  for (let bucket = 0, from = size; bucket < buckets; bucket++) {
    const start = size;
    for (const end = shard[bucket + 1] ?? 0; from < end; from++) {
      const fingerprint = shard[from] ?? 0;
      let slot = size++;
      for (; slot > start && (shard[slot - 1] ?? 0) > fingerprint; slot--) shard[slot] = shard[slot - 1] ?? 0;
      shard[slot] = fingerprint;
      if (slot > start && shard[slot - 1] === fingerprint) shard.copyWithin(slot, slot + 1, size--);
    }
    shard[bucket] = start;
  }
  shard[buckets] = size;
  return shard.subarray(0, size);
}
