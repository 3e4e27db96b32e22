import type { ReadsFormat } from '../../shared/draft-sample';

/** What a file's name says that it holds; null when that is not reads that can be sent. */
export function formatOf(path: string): ReadsFormat | null {
  if (/\.(fastq|fq)\.gz$/i.test(path)) return 'fastq.gz';
  if (/\.(fastq|fq)$/i.test(path)) return 'fastq';
  return /\.bam$/i.test(path) ? 'bam' : null;
}

/** What a file that was chosen as reads is read as. */
export function namedFormat(path: string): ReadsFormat {
  return formatOf(path) ?? (/\.gz$/i.test(path) ? 'fastq.gz' : 'fastq');
}
