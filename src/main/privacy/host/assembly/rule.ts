// Deacon's minimizers and key complexity (Constantinides, Lees and Crook, 2025), in AssemblyScript.
// Bits 1 and 2 of a base's letter are its code, in either case: A = 0, C = 1, T = 2, G = 3.

const K = 31;
const KMERS_IN_WINDOW = 15;
const WINDOW = K + KMERS_IN_WINDOW - 1;
/** Windows are taken this many at a time, so that a position fits 16 bits and the work stays in the cache. */
const BLOCK = 2048;
/** Complexity is 1 − repeats / 406, and keys below 0.8 are dropped. */
const MOST_REPEATS = 81;

const SEEDS = memory.data<u32>([0x95c60474, 0x62a02b4c, 0x82572324, 0x4be24456]);
/** For each base that leaves a 31-mer and each that enters, what changes in either strand's hash. */
const STEPS = memory.data(16 * 8, 16);
const RANKS = memory.data((BLOCK + 32) * 4, 16);
const LEFTMOST = memory.data((BLOCK + 32) * 4, 16);
const RIGHTMOST = memory.data((BLOCK + 32) * 4, 16);
const CHOSEN = memory.data((BLOCK + 32) * 4, 16);
const TRIPLETS = memory.data(64, 16);

/** The caller has the memory from here on. Up to 16 bytes past a text are read, and ignored. */
export const FREE: usize = (__heap_base + 15) & ~15;

function codeAt(letter: usize): u32 {
  return ((<u32>load<u8>(letter)) >> 1) & 3;
}

function seed(code: u32): u32 {
  return load<u32>(SEEDS + code * 4);
}

for (let step: u32 = 0; step < 16; step++) {
  const leaving = step >> 2;
  const entering = step & 3;
  store<u32>(STEPS + step * 8, rotl(seed(leaving), K) ^ seed(entering));
  store<u32>(STEPS + step * 8, rotr(seed(leaving ^ 2), 1) ^ rotl(seed(entering ^ 2), K - 1), 4);
}

/** A 31-mer's rank is its hash above its position, so the least rank is the leftmost least hash. */
function rankKmers(text: usize, kmers: u32): void {
  let forward: u32 = 0;
  let reverse: u32 = 0;
  for (let at: u32 = 0; at < <u32>K; at++) {
    const code = codeAt(text + at);
    forward = rotl(forward, 1) ^ seed(code);
    reverse ^= rotl(seed(code ^ 2), at);
  }
  for (let at: u32 = 0; at < kmers; at++) {
    store<u32>(at << 2, ((forward + reverse) & 0xffff0000) | at, RANKS);
    const step = (((<u32>load<u8>(text + at)) & 6) << 4) | (((<u32>load<u8>(text + at, K)) & 6) << 2);
    forward = rotl(forward, 1) ^ load<u32>(step, STEPS);
    reverse = rotr(reverse, 1) ^ load<u32>(step, STEPS + 4);
  }
}

function least(a: v128, b: v128, c: v128, d: v128): v128 {
  return i32x4.min_u(i32x4.min_u(a, b), i32x4.min_u(c, d));
}

/** The least of a window's 15 ranks, from the minima of four overlapping runs of four. */
function leastOfWindow(runs: usize): v128 {
  return least(v128.load(runs), v128.load(runs, 16), v128.load(runs, 32), v128.load(runs, 44));
}

/**
 * Finds each window's leftmost and rightmost least hash. Inverting the position bits makes the rightmost rank
 * least.
 */
function findLeast(windows: u32): void {
  const invert = i32x4.splat(0xffff);
  for (let at: usize = 0; at < (windows + KMERS_IN_WINDOW) * 4; at += 16) {
    const a = v128.load(at, RANKS);
    const b = v128.load(at, RANKS + 4);
    const c = v128.load(at, RANKS + 8);
    const d = v128.load(at, RANKS + 12);
    v128.store(at, least(a, b, c, d), LEFTMOST);
    v128.store(
      at,
      least(v128.xor(a, invert), v128.xor(b, invert), v128.xor(c, invert), v128.xor(d, invert)),
      RIGHTMOST,
    );
  }
  for (let at: usize = 0; at < windows * 4; at += 16) {
    v128.store(at, leastOfWindow(LEFTMOST + at), LEFTMOST);
    v128.store(at, v128.xor(leastOfWindow(RIGHTMOST + at), invert), RIGHTMOST);
  }
}

function isGOrT(letter: usize): u32 {
  return codeAt(letter) >> 1;
}

/** Lists the 31-mers that the windows choose, and gives the list's size. It has no branch to mispredict. */
function choose(text: usize, windows: u32, previous: usize): usize {
  let gOrT: u32 = 0;
  for (let at = 0; at < WINDOW - 1; at++) gOrT += isGOrT(text + at);
  let size: usize = 0;
  for (let at: u32 = 0; at < windows; at++) {
    gOrT += isGOrT(text + at + WINDOW - 1);
    const kmer = text + select<u32>(load<u16>(at << 2, LEFTMOST), load<u16>(at << 2, RIGHTMOST), gOrT >= 23);
    store<usize>(size, kmer, CHOSEN);
    size += (<usize>(kmer != previous)) << 2;
    previous = kmer;
    gOrT -= isGOrT(text + at);
  }
  return size;
}

/** Joins each two neighbouring bytes of `bits` bits into one. */
function join(low: v128, high: v128, bits: i32): v128 {
  const byte = i16x8.splat(0xff);
  return i8x16.narrow_i16x8_u(
    v128.and(v128.or(low, i16x8.shr_u(low, 8 - bits)), byte),
    v128.and(v128.or(high, i16x8.shr_u(high, 8 - bits)), byte),
  );
}

function keyAt(kmer: usize): u64 {
  const three = i8x16.splat(3);
  const low = v128.and(i16x8.shr_u(v128.load(kmer), 1), three);
  const high = v128.and(i16x8.shr_u(v128.load(kmer, 16), 1), three);
  const backwards = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  const strands = join(
    join(low, high, 2),
    join(i8x16.swizzle(high, backwards), i8x16.swizzle(low, backwards), 2),
    4,
  );
  // Thirty-two letters were packed, so each strand sheds one.
  const forward = (<u64>i64x2.extract_lane(strands, 0)) & 0x3fffffffffffffff;
  const reverse = ((<u64>i64x2.extract_lane(strands, 1)) ^ 0xaaaaaaaaaaaaaaaa) >> 2;
  return min(forward, reverse);
}

/** Where the run of A, C, G and T that starts at `text` ends. */
function stretchEnd(text: usize, end: usize): usize {
  // The four letters differ in their low three bits.
  const letters = i8x16(0, 0x61, 0, 0x63, 0x74, 0, 0, 0x67, 0, 0, 0, 0, 0, 0, 0, 0);
  for (; text < end; text += 16) {
    const lower = v128.or(v128.load(text), i8x16.splat(0x20));
    const others = i8x16.bitmask(i8x16.ne(lower, i8x16.swizzle(letters, v128.and(lower, i8x16.splat(7)))));
    if (others) return min(text + ctz(others), end);
  }
  return end;
}

/** Writes the keys of a text's minimizers, in order, and gives their number. */
export function minimizers(text: usize, length: usize, keys: usize): usize {
  const end = text + length;
  let next = keys;
  while (text + WINDOW <= end) {
    const stop = stretchEnd(text, end);
    let previous: usize = 0;
    for (; text + WINDOW <= stop; text += BLOCK) {
      const windows = <u32>min(stop - text - WINDOW + 1, BLOCK);
      rankKmers(text, windows + KMERS_IN_WINDOW - 1);
      findLeast(windows);
      const size = choose(text, windows, previous);
      for (let at: usize = 0; at < size; at += 4, next += 8) {
        previous = load<usize>(at, CHOSEN);
        store<u64>(next, keyAt(previous));
      }
    }
    text = stop + 1;
  }
  return (next - keys) >> 3;
}

function isComplex(key: u64): bool {
  for (let at = 0; at < 64; at += 16) v128.store(at, i8x16.splat(0), TRIPLETS);
  let repeats = 0;
  for (let triplet = 0; triplet < K - 2; triplet++, key >>= 2) {
    const kind = (<usize>key) & 63;
    const seen = <i32>load<u8>(kind, TRIPLETS);
    store<u8>(kind, seen + 1, TRIPLETS);
    repeats += seen;
  }
  return repeats <= MOST_REPEATS;
}

/** Moves the keys that are complex enough to the front, and gives their number. */
export function keepComplex(keys: usize, count: usize): usize {
  let kept: usize = 0;
  for (let at: usize = 0; at < count; at++) {
    const key = load<u64>(keys + at * 8);
    store<u64>(keys + kept * 8, key);
    kept += <usize>isComplex(key);
  }
  return kept;
}

/** Spreads keys evenly over 64 bits, one to one, with MurmurHash3's finalizer. */
export function scatter(keys: usize, count: usize): void {
  for (let at = keys; at < keys + count * 8; at += 8) {
    let key = load<u64>(at);
    key = (key ^ (key >> 33)) * 0xff51afd7ed558ccd;
    key = (key ^ (key >> 33)) * 0xc4ceb9fe1a85ec53;
    store<u64>(at, key ^ (key >> 33));
  }
}
