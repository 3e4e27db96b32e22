import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { RequestFailure } from '../http/transport';
import { systemCode } from '../support/errors';
import { moveFile, removeFile } from '../support/files';
import { append, chunksOf, open } from '../support/shares/disk';
import { startOf } from './local-files';

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const PROMISES_GZIP = /\.(gz|gzip|tgz|bgz|bgzf|bam|svgz)$/i;

/**
 * Makes a file that came with `Content-Encoding: gzip` what its name promises. A report is inflated.
 * A .gz file is kept as it came, unless it was compressed a second time on the way. False when it was no gzip after all.
 */
export async function undoGzipEncoding(
  path: string,
  filename: string,
  signal: AbortSignal,
): Promise<boolean> {
  if (!GZIP_MAGIC.equals(await startOf(path, 2))) return false;
  const inflatedPath = `${path}.inflated`;
  await removeFile(inflatedPath);
  const inflated = await open(inflatedPath, 'wx');
  try {
    let inflating: boolean | undefined;
    // Read to the end either way: gzip's own checksum may be the only one there is.
    const write = async (chunks: AsyncIterable<Buffer>): Promise<void> => {
      for await (const chunk of chunks) {
        inflating ??= !PROMISES_GZIP.test(filename) || GZIP_MAGIC.equals(chunk.subarray(0, 2));
        if (inflating) await append(inflated, chunk);
      }
    };
    await pipeline(chunksOf(path), createGunzip(), write, { signal });
    await inflated.sync();
    await inflated.close();
    if (inflating ?? !PROMISES_GZIP.test(filename)) await moveFile(inflatedPath, path);
    return true;
  } catch (error) {
    if (!systemCode(error)?.startsWith('Z_')) throw error;
    throw new RequestFailure('damaged-download', 'It arrived damaged. Try again later.', {
      retry: 'damaged',
    });
  } finally {
    await inflated.close();
    await removeFile(inflatedPath);
  }
}
