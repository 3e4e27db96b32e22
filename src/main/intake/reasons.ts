/** Why a file or folder is left out. */
import type { LeftOut } from '../../shared/draft-sample';
import { errorProblem, warningProblem, type Problem } from '../../shared/problem';

export type Reason = Omit<LeftOut, 'path'>;

const ofReads = (code: string, reason: string): Reason => ({ code, reason, restorable: true });
const forGood = (code: string, reason: string): Reason => ({ code, reason, restorable: false });

export const REASONS = {
  failed: ofReads('failed', 'These reads failed the instrument’s quality filter.'),
  unclassified: ofReads('unclassified', 'These reads matched no barcode.'),
  undetermined: ofReads('undetermined', 'These reads matched no sample’s index.'),
  index: ofReads('index-reads', 'These are index reads, not reads of the specimen.'),
  control: ofReads('instrument-control', 'These are reads of the instrument’s own control.'),
  bamTwin: ofReads('bam-twin', 'The same reads are sent as FASTQ.'),
  aligned: ofReads('aligned', 'These reads are aligned to a reference; the unaligned ones are needed.'),
  notHifi: ofReads('not-hifi', 'The HiFi reads of the same cell are sent instead.'),
  olderAnalysis: ofReads('older-analysis', 'The run has a newer analysis.'),
  otherBasecalling: ofReads('other-basecalling', 'It may repeat the reads that were called during the run.'),
  otherConversion: ofReads('other-conversion', 'It may repeat the reads of the instrument’s own analysis.'),
  unpaired: ofReads('unpaired', 'It holds the reads that have no mate; the pair beside it is sent.'),
  shortIndex: ofReads(
    'short-reads',
    'Its reads are as short as an index or UMI, and belong to the longer reads beside it.',
  ),
  bin: ofReads('likely-unclassified', 'Its name or its headers say that these reads matched no barcode.'),
  duplex: ofReads('duplex', 'Duplex reads are called from simplex reads, which are sent.'),
  pod5: forGood('signal', 'It is POD5 signal data. Basecall it to FASTQ with Dorado or MinKNOW first.'),
  fast5: forGood('signal', 'It is FAST5 signal data. Convert it to POD5 and basecall it with Dorado first.'),
  bcl: forGood('signal', 'It is raw BCL data. Convert it to FASTQ with BCL Convert or bcl2fastq first.'),
  bases: forGood('signal', 'It is raw AVITI data. Convert it to FASTQ with Bases2Fastq first.'),
  ora: forGood('ora', 'It is compressed as ORA. Convert it to FASTQ with Illumina’s orad first.'),
  packed: forGood(
    'unsupported-format',
    'It may hold reads, but in a form that cannot be sent. Unpack or convert it to FASTQ first.',
  ),
  cram: forGood(
    'unsupported-format',
    'CRAM and SAM cannot be sent. Convert it to FASTQ with "samtools fastq" first.',
  ),
  numbered: forGood(
    'unsupported-format',
    'It is named like reads, but with a number after its extension, as downloads can be. Rename it without that number.',
  ),
  temporary: forGood('temporary', 'It is temporary, and may still be being written.'),
  hidden: forGood('hidden', 'It is hidden, as system files and unfinished copies are.'),
  notReads: forGood('not-reads', 'It is not a FASTQ or BAM file.'),
  labFolder: forGood('not-reads', 'It holds the lab folder’s files, not reads.'),
  records: forGood('not-reads', 'It holds the instrument’s own records, not reads.'),
  images: forGood(
    'not-reads',
    'Sequencers keep images under this name. Choose it by itself if it holds reads.',
  ),
  sheet: forGood('sheet', 'It is a sample sheet, which is read but not sent.'),
  special: forGood('special-file', 'It is a pipe, socket or device, not an ordinary file.'),
  noReads: forGood('no-reads', 'It holds no reads.'),
  reachedTwice: forGood('reached-twice', 'It is a link to something that is already counted.'),
  linkLoop: forGood('link-loop', 'It is a link to a folder that it lies in.'),
};

export function unreadable(cause: string): Reason {
  return forGood('unreadable', `It cannot be read because ${cause}.`);
}

export function joinedCopyOf(firstPart: string): Reason {
  return ofReads(
    'joined-copy',
    `It is a joined copy of reads that are sent in their own files, from ${firstPart} on.`,
  );
}

export function needsConverting({ code }: Reason): boolean {
  return code === 'signal' || code === 'ora';
}

/** Reads that a person may well have expected to be sent. */
const WARNED = new Set([
  'unsupported-format',
  'unreadable',
  'no-reads',
  'unpaired',
  'short-reads',
  'likely-unclassified',
  'joined-copy',
  'other-basecalling',
  'other-conversion',
]);

export function leftOutProblems(leftOut: readonly LeftOut[], hasReads: boolean): Problem[] {
  const problems = leftOut
    .filter(({ code }) => WARNED.has(code))
    .map(({ path, code, reason }) => warningProblem(code, `${path} is left out. ${reason}`, path));
  const told = new Set<string>();
  for (const { path, code, reason } of leftOut.filter(needsConverting)) {
    // Signal beside reads is usual, but an ORA file may be a sample's only copy.
    if (told.has(reason) || (hasReads && code === 'signal')) continue;
    told.add(reason);
    const problem = hasReads ? warningProblem : errorProblem;
    problems.push(problem('needs-converting', `${path} cannot be sent. ${reason}`, path));
  }
  return problems;
}
