/** Whether a file holds what its name says, judged by its first bytes. */
import type { ReadsFormat } from '../../shared/draft-sample';
import { COPY_AGAIN, Fault } from './fault';

export const SIGNATURE_BYTES = 512;

const UNPACK = 'Unpack it, and add the reads that were inside.';
const BASECALL = 'Basecall it with Dorado or MinKNOW, and add the FASTQ or BAM files.';
const CONVERT = 'Convert it to FASTQ first.';

/* eslint-disable no-control-regex -- Signatures are bytes. */
const FOREIGN: [signature: RegExp, name: string, nextStep: string][] = [
  [/^>/, 'FASTA, which has no quality scores', 'Send the FASTQ or BAM files from the sequencer.'],
  [/^PK[\x03\x05]/, 'a zip archive', UNPACK],
  [/^BZh/, 'compressed with bzip2', UNPACK],
  [/^\xfd7zXZ/, 'compressed with xz', UNPACK],
  [/^\x28\xb5\x2f\xfd/, 'compressed with Zstandard', UNPACK],
  [/^[^]{256}\0ustar/, 'a tar archive', UNPACK],
  [/^(\xef\xbb\xbf)?\s*</, 'a web page', 'Its download probably failed. Download it again.'],
  [/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, 'text that an editor saved with a byte order mark', COPY_AGAIN],
  [/^@HD\tVN:/, 'SAM', CONVERT],
  [/^CRAM/, 'CRAM', 'Convert it to FASTQ with "samtools fastq" first.'],
  [/^\x8bPOD/, 'POD5 signal data', BASECALL],
  [/^\x89HDF/, 'FAST5 signal data', BASECALL],
];
const GZIP = /^\x1f\x8b/;
const BAM = /^BAM\x01/;
/* eslint-enable no-control-regex */

const NAMES: Record<ReadsFormat, string> = {
  fastq: 'uncompressed FASTQ',
  'fastq.gz': 'gzip-compressed FASTQ',
  bam: 'BAM',
};

const signatureOf = (bytes: Buffer): string => bytes.toString('latin1', 0, SIGNATURE_BYTES);

export const isGzip = (head: Buffer): boolean => GZIP.test(head.toString('latin1', 0, 2));

/** `start` is the start of the content, inflated if the file is `compressed`. */
export function checkContentKind(named: ReadsFormat, compressed: boolean, start: Buffer): void {
  const signature = signatureOf(start);
  const wrong = (name: string, nextStep: string): Fault =>
    new Fault('wrong-format', `is named as ${NAMES[named]} but is ${name}`, nextStep);
  if (GZIP.test(signature)) throw wrong('compressed twice', 'Decompress it once, keeping its name.');
  const foreign = FOREIGN.find(([pattern]) => pattern.test(signature));
  if (foreign) throw wrong(foreign[1], foreign[2]);

  const isBam = BAM.test(signature);
  if (isBam && !compressed) throw wrong('a BAM that was decompressed', COPY_AGAIN);
  const found = isBam ? 'bam' : compressed ? 'fastq.gz' : 'fastq';
  if (found === named || signature === '') return;
  if (!isBam && !signature.startsWith('@')) throw wrong('something else', COPY_AGAIN);
  throw wrong(NAMES[found], `Rename it to end in .${found}.`);
}
