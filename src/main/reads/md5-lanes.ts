import { createHash } from 'node:crypto';
import code from './assembly/md5.ts?wasm';

type Kernel = {
  memory: { buffer: ArrayBuffer };
  SLICE: { value: number };
  INPUT: { value: number };
  STATE: { value: number };
  absorb(length: number): void;
};

// TypeScript has these types only among the browser's.
declare const WebAssembly: {
  validate(code: Uint8Array): boolean;
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernel };
};

export const MD5_LANES = 4;
const BLOCK = 64;
const FIRST_STATE = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];

let kernelOfThread: Kernel | null = null;

/** The MD5s of up to four messages, in hex, by whichever way is less work. */
export function md5sOf(messages: readonly Uint8Array[]): string[] {
  const lengths = messages.map(({ length }) => length);
  // The lanes take as long as two of the longest message would alone, however few are in use.
  const isWorthIt = lengths.reduce((sum, length) => sum + length, 0) >= 2 * Math.max(...lengths);
  return (
    (isWorthIt ? md5sInLanes(messages) : null) ??
    messages.map((bytes) => createHash('md5').update(bytes).digest('hex'))
  );
}

/** Null where the lanes cannot be used. */
export function md5sInLanes(messages: readonly Uint8Array[]): string[] | null {
  const kernel = (kernelOfThread ??= loadKernel());
  if (!kernel || messages.length > MD5_LANES) return null;
  const slice = kernel.SLICE.value;
  const input = new Uint8Array(kernel.memory.buffer, kernel.INPUT.value, MD5_LANES * slice);
  const state = new Uint32Array(kernel.memory.buffer, kernel.STATE.value, MD5_LANES * FIRST_STATE.length);
  FIRST_STATE.forEach((word, index) => state.fill(word, index * MD5_LANES, (index + 1) * MD5_LANES));

  const digests = messages.map(() => '');
  let open = messages.map((bytes, lane) => ({ lane, ...padded(bytes) }));
  while (open.length > 0) {
    const length = Math.min(slice, ...open.map(({ blocks }) => blocks.length));
    for (const { lane, blocks } of open) input.set(blocks.subarray(0, length), lane * slice);
    kernel.absorb(length);
    for (const message of open) {
      message.blocks = message.blocks.subarray(length);
      if (message.blocks.length > 0) continue;
      if (message.ending) [message.blocks, message.ending] = [message.ending, null];
      // Its lane runs on with stale bytes, so the digest is taken now.
      else digests[message.lane] = digestOf(state, message.lane);
    }
    open = open.filter(({ blocks }) => blocks.length > 0);
  }
  return digests;
}

/** Null on a processor without the vector instructions. */
function loadKernel(): Kernel | null {
  const bytes = Buffer.from(code, 'base64');
  return WebAssembly.validate(bytes) ? new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports : null;
}

/** A message's whole blocks, and the one or two that end it: its last bytes, a set bit, zeros and its length in bits. */
function padded(bytes: Uint8Array): { blocks: Uint8Array; ending: Uint8Array | null } {
  const left = bytes.length % BLOCK;
  const ending = Buffer.alloc(left < BLOCK - 8 ? BLOCK : 2 * BLOCK);
  ending.set(bytes.subarray(bytes.length - left));
  ending[left] = 0x80;
  ending.writeBigUInt64LE(BigInt(bytes.length) * 8n, ending.length - 8);
  return { blocks: bytes.subarray(0, bytes.length - left), ending };
}

function digestOf(state: Uint32Array, lane: number): string {
  return Buffer.from(state.filter((_, index) => index % MD5_LANES === lane).buffer).toString('hex');
}
