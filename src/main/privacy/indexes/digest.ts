import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

export async function digestOf(
  path: string,
  algorithm: 'md5' | 'sha256',
  onRead?: (bytes: number) => void,
): Promise<string> {
  const hash = createHash(algorithm);
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  for await (const chunk of file as AsyncIterable<Buffer>) {
    hash.update(chunk);
    onRead?.(file.bytesRead);
  }
  return hash.digest('hex');
}
