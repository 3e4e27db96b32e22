import { createHash } from 'node:crypto';
import type { ReadsFormat } from '../../shared/draft-sample';
import { BarcodeCounter } from './barcode-counter';
import { Fault } from './fault';
import { Digest } from './read';
import { ReadSet } from './read-set';
import type { Reader } from './reader';
import type { CheckDepth, ReadsReport } from './report';
import type { TallyCounter } from './tally';

const HEADERS_KEPT = 2;
/** MinKNOW lists its batches' checksums only when the run ends, long after the first were checked. */
const MAY_BE_LISTED = /[_\\/](pass|fail)[_\\/]|_[0-9a-f]{8}_\d+\.[a-z.]+$/;

/** `id` lacks the mark of a mate, and `bases` is a digest. */
export type FirstRead = { id: string; length: number; bases: number };

export type ScanRequest = {
  path: string;
  format: ReadsFormat;
  depth: CheckDepth;
  /** A quick check reads all of a file that is no larger than this. */
  wholeUpTo: number;
  counter?: TallyCounter | undefined;
};

/** Checks the file that `reader` has open, as far as its first fault. */
export function scan(
  reader: Reader,
  { path, format, depth, wholeUpTo, counter }: ScanRequest,
): { report: ReadsReport; headers: string[]; firstReads: FirstRead[] } {
  const { read } = reader;
  const headers: string[] = [];
  const firstReads: FirstRead[] = [];
  const report: ReadsReport = {
    depth,
    problems: [],
    compressed: format !== 'fastq',
    endsInNewline: null,
    endsInBlankLines: false,
    firstId: null,
    whole: null,
  };
  const readsAll = depth === 'full' || reader.file.size <= wholeUpTo;
  const ids = new Digest();
  const bases = new Digest();
  const sums = { bases: 0, scoredBases: 0, errors: 0 };
  const set = new ReadSet();
  const barcodes = (read.barcodes = readsAll ? new BarcodeCounter() : null);
  const hash = readsAll && MAY_BE_LISTED.test(path) ? createHash('sha256') : undefined;
  try {
    reader.begin(format, hash);
    read.keepsText = true;
    while (reader.next()) {
      ids.add(read.idDigest);
      bases.add(read.basesDigest ^ read.idDigest);
      set.add(read);
      sums.bases += read.length;
      if (read.errors > 0) {
        sums.scoredBases += read.length;
        sums.errors += read.errors;
      }
      counter?.add(read);
      if (reader.count > HEADERS_KEPT) continue;
      report.firstId ??= read.id;
      headers.push(read.header);
      firstReads.push({ id: read.id, length: read.length, bases: read.basesDigest });
      if (reader.count < HEADERS_KEPT) continue;
      read.keepsText = false;
      if (!readsAll) return { report: { ...report, ...reader.checkEnd(format) }, headers, firstReads };
    }
    if (format === 'bam') reader.checkEnd(format);
    const [reads, readsDigest] = [reader.count, bases.toString()];
    const evidence = {
      barcodes: barcodes?.finish(reads) ?? {},
      ...set.finish(),
      order: readsDigest.slice(0, 8),
      sha256: hash?.digest('hex'),
    };
    const whole = { reads, idsDigest: ids.toString(), readsDigest, ...sums, evidence };
    return { report: { ...report, ...reader.parser.ending, whole }, headers, firstReads };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return {
      report: { ...report, problems: [error.toProblem(path, reader.count + 1)] },
      headers,
      firstReads,
    };
  }
}
