import { createHash } from 'node:crypto';
import type { SourceFile } from '../../shared/source-file';
import { open } from '../support/shares/disk';

export type FileStats = Omit<SourceFile, 'path' | 'fingerprint'>;

/** Stored fingerprints depend on this length, so it never changes. */
export const FINGERPRINT_BYTES = 64 * 1024;

/** `head` and `tail` are the first and last FINGERPRINT_BYTES, or each the whole of a shorter file. */
export function fingerprintOf(size: number, head: Uint8Array, tail: Uint8Array): string {
  return `${String(size)}-${createHash('sha256').update(head).update(tail).digest('hex').slice(0, 32)}`;
}

/** Differs once a file has been written to, as far as its size and times show. */
export function versionOf({ size, mtimeMs, ctimeMs }: FileStats): string {
  return [size, mtimeMs, ctimeMs].join(' ');
}

export async function snapshot(path: string): Promise<SourceFile> {
  const file = await open(path);
  try {
    const { size, mtimeMs, ctimeMs } = await file.stat();
    const length = Math.min(size, FINGERPRINT_BYTES);
    const readAt = async (position: number): Promise<Buffer> => {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    };
    const head = await readAt(0);
    const tail = size > length ? await readAt(size - length) : head;
    return { path, size, mtimeMs, ctimeMs, fingerprint: fingerprintOf(size, head, tail) };
  } finally {
    await file.close();
  }
}
