import { createHash, type Hash } from 'node:crypto';
import type { ReadsFormat } from '../../shared/draft-sample';
import { BarcodeCounter } from './barcode-counter';
import { Fault } from './fault';
import { Digest } from './read';
import { ReadSet } from './read-set';
import type { Reader, Tap } from './reader';
import type { CheckDepth, ReadsReport } from './report';
import type { TallyCounter } from './tally';

const HEADERS_KEPT = 2;
/** MinKNOW lists its batches' checksums only when the run ends, long after the first were checked. */
const MAY_BE_LISTED = /[_\\/](pass|fail)[_\\/]|_[0-9a-f]{8}_\d+\.[a-z.]+$/;

/** `id` lacks the mark of a mate, and `bases` is a digest. */
export type FirstRead = { id: string; length: number; bases: number };

type ScanRequest = {
  path: string;
  format: ReadsFormat;
  depth: CheckDepth;
  /** A quick check reads all of a file that is no larger than this. */
  wholeUpTo: number;
  counter?: TallyCounter | undefined;
};

/** The check of the file that `reader` has open, a record at a time. Its steps throw the first Fault. */
export class Scan {
  readonly headers: string[] = [];
  readonly firstReads: FirstRead[] = [];
  private readonly report: ReadsReport;
  private readonly readsAll: boolean;
  private readonly ids = new Digest();
  private readonly bases = new Digest();
  private readonly sums = { bases: 0, scoredBases: 0, errors: 0 };
  private readonly set = new ReadSet();
  private hash: Hash | undefined;

  constructor(
    private readonly reader: Reader,
    private readonly request: ScanRequest,
  ) {
    const { depth, format, wholeUpTo } = request;
    this.readsAll = depth === 'full' || reader.file.size <= wholeUpTo;
    this.report = {
      depth,
      problems: [],
      compressed: format !== 'fastq',
      endsInNewline: null,
      endsInBlankLines: false,
      firstId: null,
      whole: null,
    };
  }

  /** `sha256` is fed the file's bytes, and left open. */
  begin(sha256?: Hash, tap?: Tap): void {
    const { reader, readsAll, request } = this;
    reader.read.barcodes = readsAll ? new BarcodeCounter() : null;
    if (readsAll && MAY_BE_LISTED.test(request.path)) this.hash = sha256 ?? createHash('sha256');
    reader.begin(request.format, sha256 ?? this.hash, tap);
    reader.read.keepsText = true;
  }

  /** False once it has seen all that its depth asks for. */
  next(): boolean {
    const { reader, sums } = this;
    const { read } = reader;
    if (this.stopsEarly() || !reader.next()) return false;
    this.ids.add(read.idDigest);
    this.bases.add(read.basesDigest ^ read.idDigest);
    this.set.add(read);
    sums.bases += read.length;
    if (read.errors > 0) {
      sums.scoredBases += read.length;
      sums.errors += read.errors;
    }
    this.request.counter?.add(read);
    if (reader.count > HEADERS_KEPT) return true;
    this.report.firstId ??= read.id;
    this.headers.push(read.header);
    this.firstReads.push({ id: read.id, length: read.length, bases: read.basesDigest });
    read.keepsText = reader.count < HEADERS_KEPT;
    return true;
  }

  finish(): ReadsReport {
    const { reader, report } = this;
    const { format } = this.request;
    if (this.stopsEarly()) return { ...report, ...reader.checkEnd(format) };
    if (format === 'bam') reader.checkEnd(format);
    const [reads, readsDigest] = [reader.count, this.bases.toString()];
    const evidence = {
      barcodes: reader.read.barcodes?.finish(reads) ?? {},
      ...this.set.finish(),
      order: readsDigest.slice(0, 8),
      sha256: this.hash?.copy().digest('hex'),
    };
    const whole = { reads, idsDigest: this.ids.toString(), readsDigest, ...this.sums, evidence };
    return { ...report, ...reader.parser.ending, whole };
  }

  failed(fault: Fault): ReadsReport {
    return { ...this.report, problems: [fault.toProblem(this.request.path, this.reader.count + 1)] };
  }

  private stopsEarly(): boolean {
    return !this.readsAll && this.reader.count === HEADERS_KEPT;
  }
}

/** Checks the file that `reader` has open, as far as its first fault. */
export function scan(
  reader: Reader,
  request: ScanRequest,
): { report: ReadsReport; headers: string[]; firstReads: FirstRead[] } {
  const steps = new Scan(reader, request);
  const { headers, firstReads } = steps;
  try {
    steps.begin();
    while (steps.next());
    return { report: steps.finish(), headers, firstReads };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { report: steps.failed(error), headers, firstReads };
  }
}
