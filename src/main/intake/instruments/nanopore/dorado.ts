/** Dorado copies MinKNOW's names and layout but writes no marker, so its output has to be told apart. */
import { constants, gunzipSync } from 'node:zlib';
import { formatOf } from '../../../reads/formats';
import { READ_AT_ONCE } from '../../../support/files';
import { open } from '../../../support/shares/disk';
import type { Series } from './series';

const START_BYTES = 16 * 1024;
const SAM_TAGS = /^@[^\n]*\s[a-z]{2}:[Zif]:/i;

/**
 * Dorado writes one batch for each barcode, and never compresses FASTQ. MinKNOW's first hour can look the
 * same, and then only the first bytes of a file tell. An empty file is taken for MinKNOW's, since waiting for
 * a marker is safe.
 */
export async function isDoradoOutput(batches: readonly Series[]): Promise<boolean> {
  const first = batches[0]?.path;
  if (first === undefined || !isOneBatchEach(batches)) return false;
  if (batches.some(({ name }) => name?.acquisition === null)) return true;
  if (batches.some(({ path }) => formatOf(path) === 'fastq.gz')) return false;
  const start = await startOf(first).catch(() => '');
  return formatOf(first) === 'bam' ? start !== '' && !/\tPN:minknow/i.test(start) : SAM_TAGS.test(start);
}

export function isOneBatchEach(batches: readonly Series[]): boolean {
  return (
    batches.length > 0 && batches.every(({ name, numbers }) => name && numbers.every((own) => own === 0))
  );
}

async function startOf(path: string): Promise<string> {
  const file = await open(path, READ_AT_ONCE);
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(START_BYTES), 0, START_BYTES, 0)
    .finally(() => file.close());
  const bytes = buffer.subarray(0, bytesRead);
  return String(
    formatOf(path) === 'bam' ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes,
  );
}
