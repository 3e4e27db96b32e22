// MD5 (RFC 1321) of four messages at once, one in each lane of a vector, in AssemblyScript.

/** How much of each message is taken at a time. All four slices fit the processor's cache. */
export const SLICE: usize = 16_384;
/** The four slices, one after another. */
export const INPUT = memory.data(4 * 16_384, 16);
/** The words A, B, C and D, each for the four lanes. */
export const STATE = memory.data(4 * 16, 16);

/** The sixteen words of the block in hand, and the 64 constants, each for the four lanes. */
const WORDS = memory.data(16 * 16, 16);
const SINES = memory.data(64 * 16, 16);
for (let step = 0; step < 64; step++)
  v128.store(SINES + step * 16, i32x4.splat(<u32>(Math.abs(Math.sin(step + 1)) * 4294967296)));

/** Turns four words of each lane into four vectors of one word. */
@inline
function gather(from: usize, to: usize): void {
  const first = v128.load(from);
  const second = v128.load(from, SLICE);
  const third = v128.load(from, 2 * SLICE);
  const fourth = v128.load(from, 3 * SLICE);
  const low = v128.shuffle<u32>(first, second, 0, 4, 1, 5);
  const high = v128.shuffle<u32>(first, second, 2, 6, 3, 7);
  const otherLow = v128.shuffle<u32>(third, fourth, 0, 4, 1, 5);
  const otherHigh = v128.shuffle<u32>(third, fourth, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<u64>(low, otherLow, 0, 2));
  v128.store(to, v128.shuffle<u64>(low, otherLow, 1, 3), 16);
  v128.store(to, v128.shuffle<u64>(high, otherHigh, 0, 2), 32);
  v128.store(to, v128.shuffle<u64>(high, otherHigh, 1, 3), 48);
}

/** Each step waits for `b`, the result of the one before, so all that can do without it is worked out first. */
@inline
function mix(round: i32, step: i32, shift: i32, a: v128, b: v128, c: v128, d: v128): v128 {
  const word = (round == 0 ? step : round == 1 ? 5 * step + 1 : round == 2 ? 3 * step + 5 : 7 * step) & 15;
  let sum = i32x4.add(a, i32x4.add(v128.load(WORDS + word * 16), v128.load(SINES + step * 16)));
  if (round == 0) sum = i32x4.add(sum, v128.xor(d, v128.and(b, v128.xor(c, d))));
  else if (round == 1) sum = i32x4.add(i32x4.add(sum, v128.andnot(c, d)), v128.and(b, d));
  else if (round == 2) sum = i32x4.add(sum, v128.xor(b, v128.xor(c, d)));
  else sum = i32x4.add(sum, v128.xor(c, v128.or(b, v128.not(d))));
  return i32x4.add(b, v128.or(i32x4.shl(sum, shift), i32x4.shr_u(sum, 32 - shift)));
}

/** Takes the first `length` bytes of each slice, a multiple of 64, into the state. */
export function absorb(length: usize): void {
  for (let block = INPUT; block < INPUT + length; block += 64) {
    for (let quarter: usize = 0; quarter < 4; quarter++) gather(block + quarter * 16, WORDS + quarter * 64);
    let a = v128.load(STATE);
    let b = v128.load(STATE, 16);
    let c = v128.load(STATE, 32);
    let d = v128.load(STATE, 48);
    for (let step = 0; step < 16; step += 4) {
      a = mix(0, step, 7, a, b, c, d);
      d = mix(0, step + 1, 12, d, a, b, c);
      c = mix(0, step + 2, 17, c, d, a, b);
      b = mix(0, step + 3, 22, b, c, d, a);
    }
    for (let step = 16; step < 32; step += 4) {
      a = mix(1, step, 5, a, b, c, d);
      d = mix(1, step + 1, 9, d, a, b, c);
      c = mix(1, step + 2, 14, c, d, a, b);
      b = mix(1, step + 3, 20, b, c, d, a);
    }
    for (let step = 32; step < 48; step += 4) {
      a = mix(2, step, 4, a, b, c, d);
      d = mix(2, step + 1, 11, d, a, b, c);
      c = mix(2, step + 2, 16, c, d, a, b);
      b = mix(2, step + 3, 23, b, c, d, a);
    }
    for (let step = 48; step < 64; step += 4) {
      a = mix(3, step, 6, a, b, c, d);
      d = mix(3, step + 1, 10, d, a, b, c);
      c = mix(3, step + 2, 15, c, d, a, b);
      b = mix(3, step + 3, 21, b, c, d, a);
    }
    v128.store(STATE, i32x4.add(a, v128.load(STATE)));
    v128.store(STATE, i32x4.add(b, v128.load(STATE, 16)), 16);
    v128.store(STATE, i32x4.add(c, v128.load(STATE, 32)), 32);
    v128.store(STATE, i32x4.add(d, v128.load(STATE, 48)), 48);
  }
}
