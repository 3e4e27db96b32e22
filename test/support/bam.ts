/** BAM and BGZF files for tests. */
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';

export const BGZF_END = Buffer.from('1f8b08040000000000ff0600424302001b0003000000000000000000', 'hex');

export type BamRead = {
  name: string;
  bases: string;
  qualities: string | null;
  tags?: Buffer;
  flags?: number;
};
export type BamOptions = {
  names?: string[];
  /** The SAM header's text. */
  header?: string;
  aligned?: boolean;
  /** Instead of `names`, whose bases follow from `seed`. */
  reads?: BamRead[];
  seed?: string;
};

const int32 = (value: number) => Buffer.from(Int32Array.of(value).buffer);

export function bgzf(data: Buffer, blockBytes = 60_000) {
  const blocks: Buffer[] = [];
  for (let start = 0; start < data.length; start += blockBytes) {
    const body = gzipSync(data.subarray(start, start + blockBytes)).subarray(10);
    const block = Buffer.concat([BGZF_END.subarray(0, 18), body]);
    block.writeUInt16LE(block.length - 1, 16);
    blocks.push(block);
  }
  return Buffer.concat([...blocks, BGZF_END]);
}

function record({ name, bases, qualities, tags = Buffer.alloc(0), flags = 0 }: BamRead, aligned: boolean) {
  const fixed = Buffer.alloc(32, 0xff);
  if (aligned) fixed.fill(0, 0, 8);
  fixed.writeUInt8(Buffer.byteLength(name) + 1, 8);
  fixed.writeUInt16LE(4680, 10);
  fixed.writeUInt16LE(aligned ? 1 : 0, 12);
  fixed.writeUInt16LE(flags | (aligned ? 0 : 4), 14);
  fixed.writeInt32LE(bases.length, 16);
  fixed.writeInt32LE(0, 28);
  const code = (index: number) => '=ACMGRSVTWYHKDBN'.indexOf(bases[index] ?? '=');
  const body = Buffer.concat([
    fixed,
    Buffer.from(`${name}\0`),
    aligned ? int32(bases.length << 4) : Buffer.alloc(0),
    Buffer.alloc(Math.ceil(bases.length / 2)).map((_, index) => (code(2 * index) << 4) | code(2 * index + 1)),
    qualities === null ? Buffer.alloc(bases.length, 0xff) : Buffer.from(qualities).map((byte) => byte - 33),
    tags,
  ]);
  return Buffer.concat([int32(body.length), body]);
}

/** A BAM's content, before compression. */
export function bamData({
  names = ['read-1', 'read-2', 'read-3'],
  header = '@HD\tVN:1.6\tSO:unknown\n',
  aligned = false,
  seed = '',
  reads = names.map((name) => {
    const noise = createHash('sha512').update(`${seed} ${name}`).digest();
    return { name, bases: [...noise].map((byte) => 'ACGT'[byte & 3]).join(''), qualities: 'I'.repeat(64) };
  }),
}: BamOptions = {}) {
  const text = Buffer.from(aligned ? `${header}@SQ\tSN:chr1\tLN:1000000\n` : header);
  const references = aligned ? [int32(1), int32(5), Buffer.from('chr1\0'), int32(1_000_000)] : [int32(0)];
  const records = reads.map((read) => record(read, aligned));
  return Buffer.concat([Buffer.from('BAM\x01'), int32(text.length), text, ...references, ...records]);
}

export function writeBam(path: string, options: BamOptions = {}) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bgzf(bamData({ seed: path, ...options })));
  return path;
}
