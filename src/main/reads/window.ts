import { endsInZeros, Fault } from './fault';
import type { ByteSource } from './open-file';

/** For a FASTQ line, a BAM record or a BAM header. The longest nanopore reads are about 4 MB. */
export const MAX_LINE_BYTES = 64_000_000;
export const LF = 0x0a;
export const CR = 0x0d;

/** Small enough to be parsed while still in the processor's cache. */
const STEP_BYTES = 256 * 1024;
const FIRST_STEP_BYTES = 4096;

export const tooLong = (): Fault =>
  new Fault(
    'line-too-long',
    `has more than ${String(MAX_LINE_BYTES / 1e6)} MB in one piece in {record}, which no read needs`,
    'Check that it is a file of reads, and copy it from the sequencer again.',
  );

/** A sliding view of a stream. Only a line or record that does not fit makes it grow. */
export class Window {
  private readonly usual = Buffer.allocUnsafeSlow(2 * STEP_BYTES);
  bytes = this.usual;
  view = new DataView(this.bytes.buffer);
  /** The unread bytes are from `start` up to `end`. */
  start = 0;
  end = 0;
  /** The last line read, without its ending. */
  lineStart = 0;
  lineEnd = 0;
  lineWasEnded = true;
  private dropped = 0;
  private step = FIRST_STEP_BYTES;
  private source: ByteSource = () => 0;

  get position(): number {
    return this.dropped + this.start;
  }

  /** Where in the stream the byte at `at` lies. */
  positionOf(at: number): number {
    return this.dropped + at;
  }

  begin(source: ByteSource): void {
    this.source = source;
    this.start = this.end = this.dropped = 0;
    this.step = FIRST_STEP_BYTES;
    this.lineWasEnded = true;
    if (this.bytes !== this.usual) this.use(this.usual);
    this.bytes[0] = LF;
  }

  /** Brings `count` unread bytes into view; false when the stream ends first. */
  has(count: number): boolean {
    if (count > MAX_LINE_BYTES) throw tooLong();
    while (this.end - this.start < count) if (!this.more()) return false;
    return true;
  }

  /** Moves on by one line; false when there is none. */
  nextLine(): boolean {
    let stop = this.bytes.indexOf(LF, this.start);
    while (stop === this.end) {
      const searched = this.end - this.start;
      if (searched > MAX_LINE_BYTES) throw tooLong();
      if (searched > STEP_BYTES && this.bytes[this.end - 1] === 0)
        throw endsInZeros('bad-record', ', in {record}');
      const hasMore = this.more();
      if (!hasMore && searched === 0) return false;
      stop = this.bytes.indexOf(LF, this.start + searched);
      if (!hasMore) break;
    }
    if (stop - this.start > MAX_LINE_BYTES) throw tooLong();
    this.lineWasEnded = stop < this.end;
    this.lineStart = this.start;
    this.lineEnd = stop > this.start && this.bytes[stop - 1] === CR ? stop - 1 : stop;
    this.start = Math.min(stop + 1, this.end);
    return true;
  }

  private more(): boolean {
    if (this.end + this.step >= this.bytes.length) this.makeRoom();
    const count = this.source(this.bytes, this.end, this.step);
    this.end += count;
    // Stops every search for a line's end at the end of what was read.
    this.bytes[this.end] = LF;
    // Small steps at first, as a quick check needs only the start.
    this.step = Math.min(2 * this.step, STEP_BYTES);
    return count > 0;
  }

  private makeRoom(): void {
    const { bytes, start, end } = this;
    if (end - start + this.step >= bytes.length)
      this.use(Buffer.allocUnsafeSlow(Math.min(4 * bytes.length, MAX_LINE_BYTES + 2 * STEP_BYTES)));
    bytes.copy(this.bytes, 0, start, end);
    this.dropped += start;
    this.start = 0;
    this.end = end - start;
  }

  private use(bytes: Buffer<ArrayBuffer>): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
