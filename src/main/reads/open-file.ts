import type { Hash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { READ_AT_ONCE } from '../support/files';
import { FINGERPRINT_BYTES } from './snapshot';

/** Fills some of `into` from `offset`, at most `length` bytes. Gives how many; 0 at the end. */
export type ByteSource = (into: Buffer<ArrayBuffer>, offset: number, length: number) => number;

/** Reads one file after another through the same buffers. It blocks, so it is for worker threads. */
export class OpenFile {
  size = 0;
  /** How far `bytes` has come. */
  position = 0;
  /** The first and last FINGERPRINT_BYTES, or each the whole of a shorter file. */
  head = Buffer.alloc(0);
  tail = Buffer.alloc(0);
  private readonly ends = Buffer.allocUnsafe(2 * FINGERPRINT_BYTES);
  private descriptor: number | null = null;

  open(path: string): Stats {
    const descriptor = (this.descriptor = openSync(path, READ_AT_ONCE));
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) {
      throw Object.assign(new Error('it is not an ordinary file'), {
        code: stats.isDirectory() ? 'EISDIR' : 'EFTYPE',
      });
    }
    this.size = stats.size;
    const length = Math.min(this.size, FINGERPRINT_BYTES);
    const readEnd = (offset: number, position: number) => {
      let filled = 0;
      for (let count = 1; count > 0 && filled < length; filled += count)
        count = readSync(descriptor, this.ends, offset + filled, length - filled, position + filled);
      return this.ends.subarray(offset, offset + filled);
    };
    this.head = readEnd(0, 0);
    this.tail = this.size > length ? readEnd(length, this.size - length) : this.head;
    return stats;
  }

  /** Its bytes from the start, up to the size that it had when opened. `hash` is fed them as they go by. */
  bytes(hash?: Hash): ByteSource {
    this.position = 0;
    return (into, offset, length) => {
      const { position } = this;
      if (this.descriptor === null || position >= this.size) return 0;
      const count =
        position < this.head.length
          ? this.head.copy(into, offset, position, Math.min(position + length, this.head.length))
          : readSync(this.descriptor, into, offset, Math.min(length, this.size - position), position);
      this.position += count;
      hash?.update(into.subarray(offset, offset + count));
      return count;
    };
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = null;
    if (descriptor !== null) closeSync(descriptor);
  }
}
