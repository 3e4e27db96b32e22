/**
 * An index's keys as they are looked up. The high half of a key's hash picks a shard and a bucket in it, and
 * the bucket holds the low half: with some 24 in a bucket, about 6 look-ups in 10⁹ hit falsely.
 *
 * The file is a header, then the shards. A shard is where each bucket starts, where the last ends, and
 * then the buckets, each sorted. Every number has 32 bits.
 */
import { open, type FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import pMap from 'p-map';
import { Failure, fileCause } from '../../support/errors';

/** Plain data over shared memory, so a worker that is sent it gets no copy. It is freed with its last holder. */
export type HostTable = { bucketBits: number; shards: Int32Array[] };

/** A table is built one shard at a time. */
const SHARD_BITS = 6;
export const SHARDS = 1 << SHARD_BITS;
/** Electron refuses one buffer of 2 GB. */
const SHARDS_A_BUFFER = 16;
const MOST_IN_MEAN_BUCKET = 32;

/** "RLH2", which changes with the layout or the hash. */
const MAGIC = 0x32484c52;
/** The magic, the bucket bits, then each shard's length and CRC-32. */
export const HEADER_BYTES = (2 + 2 * SHARDS) * 4;

declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => { buffer: SharedArrayBuffer };
};

export type ShardEntry = { length: number; crc: number };

export const bucketBitsFor = (count: number): number =>
  Math.max(1, Math.ceil(Math.log2(count / SHARDS / MOST_IN_MEAN_BUCKET)));

export const shardOf = (high: number): number => high >>> (32 - SHARD_BITS);

export const bucketOf = (high: number, bucketBits: number): number => high & ((1 << bucketBits) - 1);

/** The most that a table of this many keys takes, on disk and in memory. */
export function tableBytes(count: number): number {
  return HEADER_BYTES + 4 * (count + SHARDS * (2 ** bucketBitsFor(count) + 1));
}

export const bytesOf = (words: Int32Array | Uint32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);

export function headerOf(bucketBits: number, shards: ShardEntry[]): Uint8Array {
  return bytesOf(Uint32Array.of(MAGIC, bucketBits, ...shards.flatMap(({ length, crc }) => [length, crc])));
}

/** A damaged table would let the host's reads through in silence, so every byte is checked. */
export async function loadTable(path: string): Promise<HostTable> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    return await readTable(file);
  } catch (error) {
    if (error instanceof RangeError) {
      const message = 'There is not enough memory for the host index. Close other programs, and try again.';
      throw new Failure('host-memory', message, 'failed', { cause: error });
    }
    throw new Failure(
      'host-table-unreadable',
      `The host index at ${path} cannot be used, because ${fileCause(error)}. Remove the index and add it again.`,
      'failed',
      { cause: error },
    );
  } finally {
    await file?.close();
  }
}

const endOf = (shards: ShardEntry[]): number =>
  shards.reduce((sum, { length }) => sum + length * 4, HEADER_BYTES);

/** WebAssembly's memory goes back to the system when freed. Electron keeps much of a plain shared buffer's. */
function sharedPages(size: number): SharedArrayBuffer {
  const pages = Math.ceil(size / 65_536);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }).buffer;
}

async function readTable(file: FileHandle): Promise<HostTable> {
  const damaged = new Error('it is damaged');
  const header = new Uint32Array(HEADER_BYTES / 4);
  await file.read(bytesOf(header));
  const [magic, bucketBits = 0] = header;
  const entries = Array.from({ length: SHARDS }, (_, shard): ShardEntry => {
    const [length = 0, crc = 0] = header.subarray(2 + 2 * shard);
    return { length, crc };
  });
  if (magic !== MAGIC || endOf(entries) !== (await file.stat()).size) throw damaged;

  const offsetOf = (shard: number): number => endOf(entries.slice(0, shard));
  const readBuffer = async (first: number): Promise<Int32Array[]> => {
    const size = offsetOf(first + SHARDS_A_BUFFER) - offsetOf(first);
    const buffer = sharedPages(size);
    await file.read(new Uint8Array(buffer), 0, size, offsetOf(first));
    return entries.slice(first, first + SHARDS_A_BUFFER).map(({ length, crc }, at) => {
      const shard = new Int32Array(buffer, offsetOf(first + at) - offsetOf(first), length);
      if (crc32(bytesOf(shard)) !== crc || shard[0] !== 2 ** bucketBits + 1) throw damaged;
      return shard;
    });
  };
  const firsts = [...entries.keys()].filter((shard) => shard % SHARDS_A_BUFFER === 0);
  return { bucketBits, shards: (await pMap(firsts, readBuffer, { concurrency: 2 })).flat() };
}
