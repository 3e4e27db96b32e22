import { FLAGS, NO_QUALITIES, spellBases } from '../../reads/bam';
import { MAX_PHRED, PHRED_ZERO } from '../../reads/read';
import { HeaderFields, mateInFlags, mateInHeader } from '../headers/fields';
import { Text } from '../headers/text';
import { HEADER_ROOM, writeCodedName, writeComment } from '../headers/write';
import { COLUMN, COLUMNS, rowBytes, type Batch } from './batch';

/** What "samtools fastq" writes for a read that has no qualities. */
const UNKNOWN_QUALITY = PHRED_ZERO + 1;
const COMPLEMENTS = new Uint8Array(256);
for (const [index, base] of Buffer.from('=ACMGRSVTWYHKDBN').entries())
  COMPLEMENTS[base] = '=TGKCYSBAWRDMHVN'.charCodeAt(index);

/** A cursor over a batch's records, which writes each as FASTQ whether its source is FASTQ or BAM. */
export class RecordCursor {
  /** The record's bases are in `letters`, from `start` up to `end`. */
  letters: Buffer;
  start = 0;
  end = 0;
  private readonly rows: Int32Array;
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly fields: HeaderFields;
  private readonly isBam: boolean;
  private row = 0;

  /** A BAM's bases are spelt out in `spelling`. */
  constructor(
    { memory, count, bamModels }: Batch,
    private readonly spelling: Text,
  ) {
    this.rows = new Int32Array(memory, 0, count * COLUMNS);
    this.letters = this.bytes = Buffer.from(memory, rowBytes(count));
    this.view = new DataView(memory, rowBytes(count));
    this.fields = new HeaderFields(bamModels ?? new Map());
    this.isBam = bamModels !== null;
  }

  isFollowedByMate(): boolean {
    const next = this.row + COLUMNS;
    return next < this.rows.length && this.rows[next + COLUMN.followsMate] === 1;
  }

  moveTo(record: number): void {
    this.row = record * COLUMNS;
    this.start = this.isBam ? 0 : this.at(COLUMN.bases);
    this.end = this.start + this.at(COLUMN.length);
    if (this.isBam) this.spell();
  }

  /** `mate` is 1 or 2 for one of two files. With 0, the record's own flags or header say which mate it is. */
  write(out: Text, token: string | null, serial: number, mate: number): void {
    const length = this.end - this.start;
    out.reserve(this.at(COLUMN.headerEnd) - this.at(COLUMN.header) + HEADER_ROOM + 2 * length);
    out.ascii('@');
    this.writeHeader(out, token, serial, mate);
    out.ascii('\n');
    out.copy(this.isBam ? this.spelling.view : this.view, this.start, this.end);
    out.ascii('\n+\n');
    const qualities = this.at(COLUMN.qualities);
    if (this.isBam) this.writeScores(out, qualities, length);
    else out.copy(this.view, qualities, qualities + length);
    out.ascii('\n');
  }

  /** What follows a BAM record's name and reads, or a FASTQ record's + line. */
  remainder(): string {
    const length = this.at(COLUMN.length);
    return this.isBam
      ? this.bytes.toString('utf8', this.at(COLUMN.qualities) + length, this.at(COLUMN.end))
      : this.bytes
          .toString('utf8', this.at(COLUMN.bases) + length, this.at(COLUMN.qualities))
          .trim()
          .slice(1);
  }

  header(): string {
    return this.bytes.toString('utf8', this.at(COLUMN.header), this.at(COLUMN.headerEnd));
  }

  private at(column: number): number {
    return this.rows[this.row + column] ?? 0;
  }

  private get isReversed(): boolean {
    return (this.at(COLUMN.flags) & FLAGS.reverse) !== 0;
  }

  private writeHeader(out: Text, token: string | null, serial: number, mate: number): void {
    const { bytes, view, fields, isBam } = this;
    const idEnd = this.at(COLUMN.idEnd);
    const end = this.at(COLUMN.headerEnd);
    if (token === null) out.copy(view, this.at(COLUMN.header), end);
    else {
      fields.readName(bytes, this.at(COLUMN.header), idEnd);
      writeCodedName(out, fields, view, token, serial);
    }
    if (isBam)
      fields.readBamTags(
        bytes,
        view,
        this.at(COLUMN.qualities) + this.at(COLUMN.length),
        this.at(COLUMN.end),
      );
    else if (token === null) return;
    else fields.readComment(bytes, view, idEnd, end);
    writeComment(
      out,
      fields,
      view,
      mate || mateInFlags(this.at(COLUMN.flags)) || mateInHeader(bytes, idEnd, end),
    );
  }

  /**
   * Decodes a BAM record's bases into letters, undoing the reverse complement of a read aligned to the other
   * strand.
   */
  private spell(): void {
    const { spelling, end } = this;
    spelling.reserve(end + 1);
    spellBases(this.view, this.at(COLUMN.bases), end, spelling.view);
    const letters = (this.letters = spelling.bytes);
    if (!this.isReversed) return;
    for (let left = 0, right = end - 1; left <= right; left++, right--) {
      const base = letters[left] ?? 0;
      letters[left] = COMPLEMENTS[letters[right] ?? 0] ?? 0;
      letters[right] = COMPLEMENTS[base] ?? 0;
    }
  }

  private writeScores(out: Text, start: number, length: number): void {
    const { bytes, isReversed } = this;
    const isMissing = bytes[start] === NO_QUALITIES;
    for (let index = 0; index < length; index++) {
      const phred = bytes[start + (isReversed ? length - 1 - index : index)] ?? 0;
      out.byte(isMissing ? UNKNOWN_QUALITY : PHRED_ZERO + Math.min(phred, MAX_PHRED));
    }
  }
}
