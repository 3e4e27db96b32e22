/** The inner loops of a check. They take four bytes at a time, through tables of every pair of bytes. */
import type { BarcodeCounter } from './barcode-counter';

const NOT_A_BASE = 8;
const SPACE = 0x20;
const TAB = 0x09;
const SLASH = 0x2f;
const DOT = 0x2e;
const COLON = 0x3a;
export const PHRED_ZERO = 33;
export const MAX_PHRED = 93;

function pairTable<T extends Uint8Array | Float64Array>(table: T, valueOf: (byte: number) => number): T {
  const values = Array.from({ length: 256 }, (_, byte) => valueOf(byte));
  for (let pair = 0; pair < table.length; pair++)
    table[pair] = (values[pair & 0xff] ?? 0) + (values[pair >> 8] ?? 0);
  return table;
}

function gcOf(byte: number): number {
  const letter = String.fromCharCode(byte);
  return /[GC]/i.test(letter) ? 1 : /[A-Z.*=-]/i.test(letter) ? 0 : NOT_A_BASE;
}

function errorRateOf(byte: number): number {
  const phred = byte - PHRED_ZERO;
  return phred >= 0 && phred <= MAX_PHRED ? 10 ** (-phred / 10) : NaN;
}

function makeTables() {
  return {
    gc: pairTable(new Uint8Array(0x10000), gcOf),
    errors: pairTable(new Float64Array(0x10000), errorRateOf),
  };
}
let tables: ReturnType<typeof makeTables> | undefined;

function mix(digest: number, word: number): number {
  const product = Math.imul(digest ^ word, 0x9e3779b1);
  return (product << 13) | (product >>> 19);
}

const isDigit = (byte = 0): boolean => byte >= 0x30 && byte <= 0x39;

/** Where an id ends once a mate's mark is taken off: /1, or the .1 of SRA's accession.spot.1 and Illumina's x:y.1. */
function withoutMateMark(bytes: Buffer, start: number, end: number): number {
  const last = bytes[end - 1] ?? 0;
  if (end - start < 3 || last < 0x31 || last > 0x33) return end;
  if (bytes[end - 2] === SLASH) return end - 2;
  if (bytes[end - 2] !== DOT) return end;
  let at = end - 3;
  while (at > start && isDigit(bytes[at])) at--;
  return at < end - 3 && (bytes[at] === DOT || bytes[at] === COLON) ? end - 2 : end;
}

/** The measures of one read, overwritten by the next. Each `take` is false for bytes that have no place there. */
export class Read {
  /** Set this to have `header` and `id` filled in, which is slow. */
  keepsText = false;
  /** Set this to have the reads' barcodes counted. */
  barcodes: BarcodeCounter | null = null;
  header = '';
  /** What its mate's id must be. */
  id = '';
  idDigest = 0;
  basesDigest = 0;
  length = 0;
  gc = 0;
  /** The sum of its bases' chances of being wrong; NaN when it has no qualities. */
  errors = NaN;
  /** Where its parts start in the file's content. The header is without its @; a BAM's is the read's name. */
  readonly place = { header: 0, bases: 0, qualities: 0 };
  headerLength = 0;
  idLength = 0;
  /** Those of a BAM record. */
  flags = 0;
  private readonly tables = (tables ??= makeTables());

  takeHeader(bytes: Buffer, view: DataView, start: number, end: number): boolean {
    let at = start;
    while (at < end && (bytes[at] ?? 0) > SPACE) at++;
    const idEnd = withoutMateMark(bytes, start, at);
    for (; at < end; at++) {
      const byte = bytes[at] ?? 0;
      if (byte > SPACE) continue;
      if (byte < SPACE && byte !== TAB) return false;
      this.barcodes?.headerField(bytes, view, at + 1, end);
    }
    this.barcodes?.endRead(bytes, end);
    let digest = idEnd - start;
    for (at = start; at + 4 <= idEnd; at += 4) digest = mix(digest, view.getInt32(at, true));
    for (; at < idEnd; at++) digest = mix(digest, view.getUint8(at));
    this.idDigest = digest;
    this.headerLength = end - start;
    this.idLength = idEnd - start;
    if (this.keepsText) {
      this.header = bytes.toString('utf8', start, Math.min(end, start + 2000));
      this.id = bytes.toString('utf8', start, Math.min(idEnd, start + 200));
    }
    return true;
  }

  takeBases(view: DataView, start: number, end: number): boolean {
    const table = this.tables.gc;
    let gc = 0;
    let seen = 0;
    let digest = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      const count = (table[word & 0xffff] ?? 0) + (table[word >>> 16] ?? 0);
      gc = (gc + count) | 0;
      seen |= count;
      digest = mix(digest, word);
    }
    for (; at < end; at++) {
      const byte = view.getUint8(at);
      const count = (table[byte * 0x101] ?? 0) >> 1;
      gc = (gc + count) | 0;
      seen |= count;
      digest = mix(digest, byte);
    }
    this.length = end - start;
    this.gc = gc;
    this.basesDigest = digest;
    return seen < NOT_A_BASE;
  }

  takeQualities(view: DataView, start: number, end: number): boolean {
    const table = this.tables.errors;
    let errors = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      errors += (table[word & 0xffff] ?? 0) + (table[word >>> 16] ?? 0);
    }
    for (; at < end; at++) errors += (table[view.getUint8(at) * 0x101] ?? 0) / 2;
    this.errors = errors;
    return !Number.isNaN(errors);
  }
}

/** Depends on the order of what is added. */
export class Digest {
  private first = 1;
  private second = 2;

  add(word: number): void {
    this.first = mix(this.first, word);
    this.second = (Math.imul(this.second, 0x01000193) + word) | 0;
  }

  toString(): string {
    return [this.first, this.second].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
  }
}
