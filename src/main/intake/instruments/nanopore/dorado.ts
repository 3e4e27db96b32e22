/** Dorado copies MinKNOW's names and layout but writes no marker, so its output has to be told apart. */
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { formatOf } from '../../../reads/formats';
import { READ_AT_ONCE } from '../../../support/files';
import { stemOf } from '../../names';
import { batchName } from './names';

const START_BYTES = 16 * 1024;
const SAM_TAGS = /^@[^\n]*\s[a-z]{2}:[Zif]:/i;

/**
 * Dorado writes one batch for each barcode, and never compresses FASTQ. So may MinKNOW in its first hour, and
 * then only the start of a file tells. One that has no start yet is taken for MinKNOW's, for which it is safe to wait.
 */
export async function isDoradoOutput(paths: readonly string[]): Promise<boolean> {
  const nameIn = (path: string) => batchName(stemOf(basename(path)));
  const [first] = paths;
  if (first === undefined || !paths.every((path) => nameIn(path)?.batch === 0)) return false;
  if (paths.some((path) => nameIn(path)?.acquisition === null)) return true;
  if (paths.some((path) => formatOf(path) === 'fastq.gz')) return false;
  const start = await startOf(first).catch(() => '');
  return formatOf(first) === 'bam' ? start !== '' && !/\tPN:minknow/i.test(start) : SAM_TAGS.test(start);
}

async function startOf(path: string): Promise<string> {
  const file = await open(path, READ_AT_ONCE);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES)).finally(() => file.close());
  const bytes = buffer.subarray(0, bytesRead);
  return String(
    formatOf(path) === 'bam' ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes,
  );
}
