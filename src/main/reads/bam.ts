import type { LastBytes } from './fastq';
import { cutOff, Fault, malformed } from './fault';
import type { OpenFile } from './open-file';
import { MAX_PHRED, PHRED_ZERO, type Read } from './read';
import type { Window } from './window';

const END_MARKER = Buffer.from('1f8b08040000000000ff0600424302001b0003000000000000000000', 'hex');
const BASES = Buffer.from('=ACMGRSVTWYHKDBN');
const FIXED_BYTES = 32;
export const FLAGS = {
  paired: 1,
  unmapped: 4,
  reverse: 0x10,
  first: 0x40,
  last: 0x80,
  secondary: 0x100,
  supplementary: 0x800,
};
export const NO_QUALITIES = 0xff;
const KEPT_HEADER_BYTES = 64 * 1024;
const [TEXT, HEX, ARRAY] = Buffer.from('ZHB');
/** The bytes in a tag's value, by the letter of its type. */
const WIDTHS = new Map(
  Object.entries({ A: 1, c: 1, C: 1, s: 2, S: 2, i: 4, I: 4, f: 4 }).map(([type, width]) => [
    type.charCodeAt(0),
    width,
  ]),
);

/** A record's bases and then its qualities are spelt here as in FASTQ, so that both formats measure alike. */
let spelling = new DataView(new ArrayBuffer(0));

export class BamParser {
  /** A BAM is never joined. */
  readonly ending: LastBytes = { endsInNewline: true, endsInBlankLines: false };
  readonly bamHeader: string;

  constructor(private readonly data: Window) {
    this.take(4);
    const length = this.takeCount();
    const start = this.take(length);
    this.bamHeader = data.bytes
      .toString('utf8', start, start + Math.min(length, KEPT_HEADER_BYTES))
      .replaceAll('\0', '');
    for (let references = this.takeCount(); references > 0; references--) this.take(this.takeCount() + 4);
  }

  /** Measures the next record into `read`; false when there is none. */
  next(read: Read): boolean {
    if (!this.data.has(1)) return false;
    const size = this.takeCount();
    if (size < FIXED_BYTES) throw malformed('it is too short to be a BAM record');
    const start = this.take(size);
    const { bytes, view } = this.data;
    const nameEnd = start + FIXED_BYTES + view.getUint8(start + 8);
    const length = view.getUint32(start + 16, true);
    const bases = nameEnd + 4 * view.getUint16(start + 12, true);
    const qualities = bases + Math.ceil(length / 2);
    if (qualities + length > start + size) throw malformed('its parts are longer than the record');
    if (bytes[nameEnd - 1] !== 0 || !read.takeHeader(bytes, view, start + FIXED_BYTES, nameEnd - 1))
      throw malformed('its name is not text');
    read.flags = view.getUint16(start + 14, true);
    if ((read.flags & FLAGS.unmapped) === 0) {
      throw new Fault(
        'aligned-bam',
        'is aligned to a reference ({record} is mapped), and only unaligned reads can be analysed',
        'Send the unaligned BAM from the sequencer, or convert this one with "samtools fastq".',
      );
    }

    read.place.header = this.data.positionOf(start + FIXED_BYTES);
    read.place.bases = this.data.positionOf(bases);
    read.place.qualities = this.data.positionOf(qualities);
    if (read.barcodes) {
      findTextTags(view, qualities + length, start + size, read.barcodes);
      read.barcodes.endRead(bytes, start + size);
    }
    if (spelling.byteLength <= length) spelling = new DataView(new ArrayBuffer(2 * length + 2));
    const spelt = spelling;
    spellBases(view, bases, length, spelt);
    read.takeBases(spelt, 0, length);
    read.errors = NaN;
    if (length > 0 && bytes[qualities] === NO_QUALITIES) return true;
    for (let at = 0; at < length; at++)
      spelt.setUint8(at, Math.min(view.getUint8(qualities + at), MAX_PHRED) + PHRED_ZERO);
    return read.takeQualities(spelt, 0, length);
  }

  /** Steps over `count` bytes, and gives where they start. */
  private take(count: number): number {
    if (!this.data.has(count)) throw cutOff();
    this.data.start += count;
    return this.data.start - count;
  }

  private takeCount(): number {
    const start = this.take(4);
    return this.data.view.getUint32(start, true);
  }
}

/** `into` needs room for one base more. */
export function spellBases(view: DataView, start: number, length: number, into: DataView): void {
  for (let at = start, to = 0; to < length; at++, to += 2) {
    const pair = view.getUint8(at);
    into.setUint16(to, ((BASES[pair >> 4] ?? 0) << 8) | (BASES[pair & 15] ?? 0));
  }
}

type TextTags = { samTag(view: DataView, name: number, value: number): void };

/** Tells `tags` where each tag of text is, going through a record's tags as far as they make sense. */
export function findTextTags(view: DataView, start: number, end: number, tags: TextTags): void {
  for (let at = start; at + 3 < end;) {
    const type = view.getUint8(at + 2);
    if (type === TEXT) tags.samTag(view, at, at + 3);
    at += 3;
    if (type === TEXT || type === HEX) while (at < end && view.getUint8(at++) !== 0);
    else if (type === ARRAY && at + 5 <= end)
      at += 5 + (WIDTHS.get(view.getUint8(at)) ?? end) * view.getUint32(at + 1, true);
    else at += WIDTHS.get(type) ?? end;
  }
}

export function checkBamEnd({ tail }: OpenFile): void {
  if (!tail.subarray(-END_MARKER.length).equals(END_MARKER))
    throw new Fault('cut-off', 'is cut off: the marker that ends every BAM file is missing');
}
