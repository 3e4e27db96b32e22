/** The keys of a read or an index. The arithmetic is in `assembly/rule.ts`. */
import code from './assembly/rule.ts?wasm';

type Kernel = {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  FREE: { value: number };
  minimizers(text: number, length: number, keys: number): number;
  keepComplex(keys: number, count: number): number;
  scatter(keys: number, count: number): void;
};

// TypeScript has these types only among the browser's.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

const PAGE = 65_536;
const KEY_BYTES = 8;
const READ_AHEAD = 16;

/**
 * A list of keys in the WebAssembly module's memory. Each thread has one, which `empty` reuses, so finish
 * with it before any `await`.
 */
export class KeyList {
  private static ofThread: KeyList | undefined;

  count = 0;
  /** Each key's low half, then its high half. Adding to the list may replace this view. */
  words = new Int32Array();
  private bytes = new Uint8Array();
  private readonly kernel = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(code, 'base64')))
    .exports;
  private readonly base = this.kernel.FREE.value;

  static empty(): KeyList {
    const list = (KeyList.ofThread ??= new KeyList());
    list.count = 0;
    return list;
  }

  addMinimizers(bases: Uint8Array, start: number, end: number): void {
    const length = end - start;
    const text = (this.count + length) * KEY_BYTES;
    this.reserve(text + length + READ_AHEAD);
    this.bytes.set(new Uint8Array(bases.buffer, bases.byteOffset + start, length), text);
    this.count += this.kernel.minimizers(this.base + text, length, this.addressOf(this.count));
  }

  /** Adds those of an index's keys whose complexity is at least 0.8. */
  addComplex(keys: BigUint64Array): void {
    this.reserve((this.count + keys.length) * KEY_BYTES);
    this.bytes.set(new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength), this.count * KEY_BYTES);
    this.count += this.kernel.keepComplex(this.addressOf(this.count), keys.length);
  }

  /** Turns the keys from this one on into the hashes by which a table knows them. */
  scatter(from: number): void {
    this.kernel.scatter(this.addressOf(from), this.count - from);
  }

  private addressOf(key: number): number {
    return this.base + key * KEY_BYTES;
  }

  private reserve(size: number): void {
    if (size < this.bytes.length) return;
    const { memory } = this.kernel;
    memory.grow(Math.ceil((size + 1 - this.bytes.length) / PAGE));
    this.bytes = new Uint8Array(memory.buffer, this.base);
    this.words = new Int32Array(memory.buffer, this.base);
  }
}

/** The keys of a sequence's minimizers, in order and with repeats. Any byte but A, C, G and T splits it. */
export function keysOf(bases: Uint8Array | string): BigUint64Array {
  const letters = typeof bases === 'string' ? Buffer.from(bases) : bases;
  const list = KeyList.empty();
  list.addMinimizers(letters, 0, letters.length);
  return new BigUint64Array(list.words.slice(0, list.count * 2).buffer);
}

/** How many distinct keys of a read with this many minimizers must be in the index to make it the host's. */
export function hitsNeeded(minimizers: number): number {
  return Math.max(2, Math.round(0.01 * minimizers));
}

/** A shorter read has no minimizer, and is always kept. */
export const WINDOW_BASES = 45;
