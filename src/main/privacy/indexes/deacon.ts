/** Deacon's index format 3: the format, k and w in a byte each, a 64-bit count, then that many 64-bit keys. */
import { open } from 'node:fs/promises';
import { formatCount } from '../../../shared/format';
import { Failure } from '../../support/errors';

export const HEADER_BYTES = 11;
const KEY_BYTES = 8;
const [FORMAT, K, W] = [3, 31, 15];
const KEYS_IN_A_BLOCK = 1 << 17;
/** Over twice the published human index. */
const MOST_KEYS = 1_000_000_000;

export const indexBytes = (keys: number): number => HEADER_BYTES + KEY_BYTES * keys;

export const unusable = (code: string, file: string, why: string): Failure =>
  new Failure(code, `${file} cannot be used as a host index: ${why}`, 'input');

export const notAnIndex = (file: string): Failure =>
  unusable('index-foreign', file, 'it is neither a Deacon index nor a FASTA file. Choose one of those.');

/** The count of keys in a header, which must agree with the file's size where that is known. */
export function countIn(header: Buffer, size: number | null, file: string): number {
  const [format = 0, k, w] = header;
  const remake = `Make it again with Deacon 0.16, using -k ${String(K)} -w ${String(W)}, or add the FASTA file itself.`;
  const again = 'Download or copy it again.';
  if (format < 1 || format > 8) throw notAnIndex(file);
  if (format !== FORMAT) {
    const why = `it is in format ${String(format)}, and Readlift reads Deacon's format ${String(FORMAT)}. ${remake}`;
    throw unusable('index-foreign', file, why);
  }
  if (header.length < HEADER_BYTES) throw unusable('index-cut', file, `it is cut short. ${again}`);
  if (k !== K || w !== W)
    throw unusable(
      'index-foreign',
      file,
      `it was made with k = ${String(k)} and w = ${String(w)}. ${remake}`,
    );
  const count = confirmCount(Number(header.readBigUInt64LE(3)), file);
  if (size === null || size === indexBytes(count)) return count;
  const [code, fault] =
    size < indexBytes(count)
      ? ['index-cut', 'is cut short']
      : ['index-too-long', 'is longer than it should be'];
  const sizes = `It has ${formatCount(size)} bytes, and its ${formatCount(count)} keys take ${formatCount(indexBytes(count))}.`;
  throw unusable(code, file, `it ${fault}. ${sizes} ${again}`);
}

export function confirmCount(keys: number, file: string): number {
  if (keys <= MOST_KEYS) return keys;
  const why = `it is too large, at over ${formatCount(MOST_KEYS)} keys. Check that it is the right file, and of one host.`;
  throw unusable('index-too-large', file, why);
}

/** Each block is overwritten by the next. */
export async function* keysIn(path: string, onRead: (bytes: number) => void): AsyncGenerator<BigUint64Array> {
  const block = new BigUint64Array(KEYS_IN_A_BLOCK);
  const file = await open(path);
  try {
    for (let at = HEADER_BYTES; ;) {
      const { bytesRead } = await file.read(new Uint8Array(block.buffer), 0, block.byteLength, at);
      const keys = Math.floor(bytesRead / KEY_BYTES);
      if (keys === 0) return;
      yield block.subarray(0, keys);
      onRead((at += keys * KEY_BYTES));
    }
  } finally {
    await file.close();
  }
}
