import type { Hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import type { ReadsFormat } from '../../shared/draft-sample';
import { BamParser, checkBamEnd } from './bam';
import { checkContentKind, isGzip, SIGNATURE_BYTES } from './content-kind';
import { checkFastqEnd, FastqParser, type LastBytes } from './fastq';
import { endsInZeros } from './fault';
import { Inflater } from './inflater';
import { OpenFile, type ByteSource } from './open-file';
import { Read } from './read';
import { Window } from './window';

/** More than a whole gzip file can end in: an empty last member has nine. */
const ZEROS = Buffer.alloc(16);

/** Stands between a file's content, once inflated, and its parser. */
export type Tap = (content: ByteSource) => ByteSource;

/** The records of one file after another, through the same buffers. Throws a Fault for what is wrong inside. */
export class Reader {
  readonly file = new OpenFile();
  readonly window = new Window();
  /** The record last read. */
  readonly read = new Read();
  count = 0;
  private readonly inflater = new Inflater();
  parser: FastqParser | BamParser = new FastqParser(this.window);

  /** Call `close` even when this throws. */
  open(path: string): Stats {
    this.count = 0;
    this.read.barcodes = null;
    this.parser = new FastqParser(this.window);
    return this.file.open(path);
  }

  begin(format: ReadsFormat, hash?: Hash, tap: Tap = (content) => content): void {
    const { file, window } = this;
    const compressed = isGzip(file.head);
    const bytes = file.bytes(hash);
    window.begin(tap(compressed ? this.inflater.inflate(bytes) : bytes));
    window.has(SIGNATURE_BYTES);
    checkContentKind(format, compressed, window.bytes.subarray(0, window.end));
    if (format === 'bam' && window.end > 0) this.parser = new BamParser(window);
  }

  next(): boolean {
    if (!this.parser.next(this.read)) return false;
    this.count++;
    return true;
  }

  /** Checks what can be told from the last bytes alone, and gives the ending if they show it. */
  checkEnd(format: ReadsFormat): LastBytes | null {
    const { file } = this;
    if (format === 'fastq') return checkFastqEnd(file);
    if (file.tail.subarray(-ZEROS.length).equals(ZEROS)) throw endsInZeros('damaged-gzip', ', at its end');
    if (format === 'bam' && file.size > 0) checkBamEnd(file);
    return null;
  }

  close(): void {
    this.file.close();
    this.window.begin(() => 0);
  }
}
