import type { ReadsFormat } from '../../shared/draft';
import { Fault } from './fault';
import { Digest } from './read';
import type { Reader } from './reader';
import type { CheckDepth, ReadsReport } from './report';
import type { TallyCounter } from './tally';

const HEADERS_KEPT = 2;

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
): { report: ReadsReport; headers: string[] } {
  const { read } = reader;
  const headers: string[] = [];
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
  try {
    reader.begin(format);
    read.keepsText = true;
    while (reader.next()) {
      ids.add(read.idDigest);
      bases.add(read.basesDigest ^ read.idDigest);
      sums.bases += read.length;
      if (read.errors > 0) {
        sums.scoredBases += read.length;
        sums.errors += read.errors;
      }
      counter?.add(read);
      if (reader.count > HEADERS_KEPT) continue;
      report.firstId ??= read.id;
      headers.push(read.header);
      if (reader.count < HEADERS_KEPT) continue;
      read.keepsText = false;
      if (!readsAll) return { report: { ...report, ...reader.checkEnd(format) }, headers };
    }
    if (format === 'bam') reader.checkEnd(format);
    const whole = { reads: reader.count, idsDigest: ids.toString(), readsDigest: bases.toString(), ...sums };
    return { report: { ...report, ...reader.parser.ending, whole }, headers };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { report: { ...report, problems: [error.toProblem(path, reader.count + 1)] }, headers };
  }
}
