/** Counts a file's reads by barcode. It runs for every read, so a value becomes text only the first time it is seen. */
import {
  barcodeOfIndex,
  barcodeOfReadGroup,
  barcodeOfTag,
  foldBarcodes,
  isIndex,
  type BarcodeCounts,
} from './barcodes';

const wordOf = (text: string): number => Buffer.from(text).readInt32LE();
const [BARC, ODE] = [wordOf('barc'), wordOf('ode=')];
const SPACE = 0x20;
const COLON = 0x3a;
const N = 0x4e;
const Y = 0x59;
const Z = 0x5a;

/** The higher wins, and of two alike the later: a second demultiplexing leaves the others as they were. */
const RANKS = { none: 0, index: 1, RG: 2, al: 3, SM: 4, barcode: 5, BC: 6 };
const SAM_RANKS = new Map(
  (['RG', 'al', 'SM', 'BC'] as const).map((tag) => [Buffer.from(tag).readUInt16LE(), RANKS[tag]]),
);

const LONGEST_VALUE = 200;
const VALUES_BETWEEN_FOLDS = 8192;
const KEPT_WHILE_COUNTING = 500;
const KEPT_IN_REPORT = 24;
/** A rarer index is noise, or holds a UMI. */
const LEAST_INDEX_SHARE = 0.001;

export class BarcodeCounter {
  /** By a hash of the value. */
  private readonly values = new Map<number, { barcode: string | null; reads: number }>();
  private folded: BarcodeCounts = [];
  private rank = RANKS.none;
  private start = 0;

  /** For each field of a FASTQ header after the read's name. `end` is the header's. */
  headerField(bytes: Buffer, view: DataView, at: number, end: number): void {
    if (at + 5 >= end) return;
    if (bytes[at + 2] === COLON) {
      if (bytes[at + 3] === Z) this.samTag(view, at, at + 5);
    } else if (bytes[at + 1] === COLON) {
      if (bytes[at + 2] !== N && bytes[at + 2] !== Y) return;
      let colon = at + 4;
      while (colon < end && bytes[colon] !== COLON) colon++;
      this.offer(RANKS.index, colon + 1);
    } else if (at + 8 < end && view.getInt32(at, true) === BARC && view.getInt32(at + 4, true) === ODE)
      this.offer(RANKS.barcode, at + 8);
  }

  /** For each tag of text, with where its name and its value start. */
  samTag(view: DataView, name: number, value: number): void {
    this.offer(SAM_RANKS.get(view.getUint16(name, true)) ?? RANKS.none, value);
  }

  /** Counts the read whose fields were given, while they are still in `bytes`. */
  endRead(bytes: Buffer, end: number): void {
    const { rank, start } = this;
    if (rank === RANKS.none) return;
    this.rank = RANKS.none;
    const limit = Math.min(end, start + LONGEST_VALUE);
    let hash = rank;
    let at = start;
    for (let byte; at < limit && (byte = bytes[at] ?? 0) > SPACE; at++)
      hash = Math.imul(hash ^ byte, 0x01000193);
    // Thirty bits make a small integer, which a Map finds fastest.
    const key = hash >> 2;
    const known = this.values.get(key);
    if (known) known.reads++;
    else this.addValue(key, rank, bytes.toString('utf8', start, at));
  }

  finish(reads: number): Record<string, number> {
    this.fold();
    const least = Math.max(2, reads * LEAST_INDEX_SHARE);
    const real = this.folded.filter(([barcode, count]) => count >= least || !isIndex(barcode));
    return Object.fromEntries(real.slice(0, KEPT_IN_REPORT));
  }

  private offer(rank: number, start: number): void {
    if (rank < this.rank) return;
    this.rank = rank;
    this.start = start;
  }

  private addValue(key: number, rank: number, value: string): void {
    if (this.values.size === VALUES_BETWEEN_FOLDS) this.fold();
    const meaningOf =
      rank === RANKS.index ? barcodeOfIndex : rank === RANKS.RG ? barcodeOfReadGroup : barcodeOfTag;
    this.values.set(key, { barcode: meaningOf(value), reads: 1 });
  }

  private fold(): void {
    for (const { barcode, reads } of this.values.values())
      if (barcode !== null) this.folded.push([barcode, reads]);
    this.folded = foldBarcodes(this.folded).slice(0, KEPT_WHILE_COUNTING);
    this.values.clear();
  }
}
