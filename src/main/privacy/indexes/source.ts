/** What a file to be added is, told from its size and first bytes so that a wrong one is refused at once. */
import { open } from 'node:fs/promises';
import { constants, gunzipSync } from 'node:zlib';
import { Failure, fileCause } from '../../support/errors';
import { READ_AT_ONCE } from '../../support/files';
import { confirmCount, countIn, notAnIndex, unusable } from './deacon';
import { decoderFor, isGzip } from './fasta';

/** For a FASTA file, `keys` is an estimate. */
export type Source = { path: string; size: number; keys: number; kind: 'deacon' | 'fasta' | 'fasta.gz' };

const START_BYTES = 4096;
/** A window of 15 has a minimizer for every 8 bases, and a genome packs to some 30% with gzip. */
const KEYS_A_BYTE = { fasta: 1 / 8, 'fasta.gz': 3.5 / 8 };

/** `label` names it in an error. */
export async function examine(path: string, label: string): Promise<Source> {
  const { size, start } = await startOf(path);
  if (size === 0) throw unusable('index-cut', label, 'it is empty. Download or copy it again.');
  const kind = isGzip(start) ? 'fasta.gz' : 'fasta';
  const content = kind === 'fasta' ? start : inflated(start, label);
  const first = decoderFor(content).decode(content).trimStart().charAt(0);
  if (first === '>')
    return { path, size, kind, keys: confirmCount(Math.ceil(size * KEYS_A_BYTE[kind]), label) };
  if (first === '@')
    throw unusable('index-foreign', label, 'it holds reads. Choose the host’s genome, as a FASTA file.');
  if (kind === 'fasta') return { path, size, kind: 'deacon', keys: countIn(start, size, label) };
  throw unusable(
    'index-foreign',
    label,
    'it is packed, and no FASTA file. Unpack it, then add what it holds.',
  );
}

function inflated(start: Buffer, path: string): Buffer {
  try {
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    throw notAnIndex(path);
  }
}

async function startOf(path: string): Promise<{ size: number; start: Buffer }> {
  try {
    const file = await open(path, READ_AT_ONCE);
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw new Error('it is not a file');
      const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES));
      return { size: stats.size, start: buffer.subarray(0, bytesRead) };
    } finally {
      await file.close();
    }
  } catch (error) {
    const message = `${path} cannot be read, because ${fileCause(error)}. Check its path.`;
    throw new Failure('index-unreadable', message, 'input');
  }
}
