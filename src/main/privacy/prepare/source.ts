import { createHash } from 'node:crypto';
import { statSync, type Stats } from 'node:fs';
import { FLAGS } from '../../reads/bam';
import { Fault } from '../../reads/fault';
import { namedFormat } from '../../reads/formats';
import type { ByteSource } from '../../reads/open-file';
import type { Reader } from '../../reads/reader';
import type { ReadsReport } from '../../reads/report';
import { Scan } from '../../reads/scan';
import { MAX_LINE_BYTES, tooLong } from '../../reads/window';
import { Failure } from '../../support/errors';
import { modelsOfGroups } from '../headers/basecall-model';
import { mateInFlags, mateInHeader } from '../headers/fields';
import type { Text } from '../headers/text';
import { BadReads } from './bad-reads';
import { COLUMN, COLUMNS, rowBytes, type Batch } from './batch';

/**
 * A batch ends at whichever limit comes first. Each batch is one gzip member, so changing a limit changes the
 * prepared bytes and needs a new `RULE_VERSION`.
 */
const BATCH_BYTES = 1024 * 1024;
const BATCH_RECORDS = 8192;
/** Two mates, of four of the longest lines each. */
const MOST_HELD = 8 * MAX_LINE_BYTES + 2 * BATCH_BYTES;
/** A secondary or supplementary alignment repeats a read that has a primary record. */
const NOT_A_READ = FLAGS.secondary | FLAGS.supplementary;

export type Checked = { report: ReadsReport; sourceSha256: string };
/** Buffers that are reused from one source to the next. */
export type SourceMemory = { reader: Reader; content: Text; rows: Int32Array };
export const newRows = (): Int32Array => new Int32Array((BATCH_RECORDS + 1) * COLUMNS);

/** Reads a file once: checks it, hashes it, and gathers its records into batches. It blocks. */
export class Source {
  private readonly sha256 = createHash('sha256');
  private readonly scan: Scan;
  private readonly opened: Stats;
  private bamModels: Batch['bamModels'] = null;
  /** Where in the file's content the part that is held starts. */
  private origin = 0;
  private count = 0;
  private keptBytes = 0;

  /** Close the reader afterwards, even when this throws. */
  constructor(
    readonly path: string,
    readonly memory: SourceMemory,
  ) {
    const { reader, content } = memory;
    content.length = 0;
    this.opened = reader.open(path);
    this.scan = new Scan(reader, { path, format: namedFormat(path), depth: 'full', wholeUpTo: Infinity });
    try {
      this.scan.begin(this.sha256, (bytes) => this.holding(bytes));
    } catch (error) {
      throw this.explained(error);
    }
    if (reader.parser.bamHeader !== null) this.bamModels = modelsOfGroups(reader.parser.bamHeader);
  }

  get isFull(): boolean {
    return this.keptBytes >= BATCH_BYTES || this.count >= BATCH_RECORDS;
  }

  /** Moves on to the next read; false when there is none. */
  next(): boolean {
    try {
      while (this.scan.next()) if ((this.memory.reader.read.flags & NOT_A_READ) === 0) return true;
      return false;
    } catch (error) {
      throw this.explained(error);
    }
  }

  /** The read's name, without the mark of a mate. */
  id(): string {
    const { place, idLength } = this.memory.reader.read;
    const start = place.header - this.origin;
    return this.memory.content.bytes.toString('utf8', start, start + Math.min(idLength, 200));
  }

  /** Whether the read and the one kept last have one name, and are marked as its two ends. */
  followsItsMate(): boolean {
    const { rows, content, reader } = this.memory;
    const { place, idLength, headerLength, flags } = reader.read;
    const row = (this.count - 1) * COLUMNS;
    if (row < 0 || rows[row + COLUMN.followsMate] === 1) return false;
    const { bytes } = content;
    const own = place.header - this.origin;
    const other = rows[row + COLUMN.header] ?? 0;
    if (rows[row + COLUMN.idEnd] !== other + idLength) return false;
    for (let at = idLength - 1; at >= 0; at--) if (bytes[own + at] !== bytes[other + at]) return false;
    const ends = this.bamModels
      ? mateInFlags(flags) + mateInFlags(rows[row + COLUMN.flags] ?? 0)
      : mateInHeader(bytes, own + idLength, own + headerLength) +
        mateInHeader(bytes, other + idLength, rows[row + COLUMN.headerEnd] ?? 0);
    return ends === 1 + 2;
  }

  /** Adds the read to the batch. */
  keep(followsMate: boolean): void {
    const { rows, reader } = this.memory;
    const { read } = reader;
    const row = this.count++ * COLUMNS;
    const header = read.place.header - this.origin;
    rows[row + COLUMN.header] = header;
    rows[row + COLUMN.idEnd] = header + read.idLength;
    rows[row + COLUMN.headerEnd] = header + read.headerLength;
    rows[row + COLUMN.bases] = read.place.bases - this.origin;
    rows[row + COLUMN.qualities] = read.place.qualities - this.origin;
    rows[row + COLUMN.length] = read.length;
    rows[row + COLUMN.end] = this.keptBytes = reader.window.position - this.origin;
    rows[row + COLUMN.flags] = read.flags;
    rows[row + COLUMN.followsMate] = followsMate ? 1 : 0;
  }

  /** Gives the reads kept so far, in `spare` if they fit. */
  cut(before: number, spare?: ArrayBuffer): Batch {
    const { count, keptBytes, bamModels } = this;
    const { content, rows } = this.memory;
    const size = rowBytes(count) + keptBytes;
    const memory = spare && spare.byteLength >= size ? spare : new ArrayBuffer(Math.ceil(1.25 * size));
    new Int32Array(memory, 0, count * COLUMNS).set(rows.subarray(0, count * COLUMNS));
    content.bytes.copy(new Uint8Array(memory), rowBytes(count), 0, keptBytes);
    content.bytes.copyWithin(0, keptBytes, content.length);
    content.length -= keptBytes;
    this.origin += keptBytes;
    this.count = this.keptBytes = 0;
    return { memory, count, before, bamModels };
  }

  /** Once `next` has given false. */
  finish(): Checked {
    const { path, opened } = this;
    const now = statSync(path);
    if (now.size !== opened.size || now.mtimeMs !== opened.mtimeMs)
      throw new Failure(
        'source-changed',
        `${path} changed while it was being read. Send it again once it is whole.`,
      );
    try {
      return { report: this.scan.finish(), sourceSha256: this.sha256.digest('hex') };
    } catch (error) {
      throw this.explained(error);
    }
  }

  private holding(bytes: ByteSource): ByteSource {
    const { content } = this.memory;
    return (into, offset, length) => {
      const count = bytes(into, offset, length);
      if (content.length + count > MOST_HELD) throw tooLong();
      content.reserve(count);
      content.length += into.copy(content.bytes, content.length, offset, offset + count);
      return count;
    };
  }

  private explained(error: unknown): unknown {
    if (!(error instanceof Fault)) return error;
    const report = this.scan.failed(error);
    return new BadReads(report.problems[0] ?? error.toProblem(this.path, 1), report);
  }
}
