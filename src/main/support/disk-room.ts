import { statfsSync } from 'node:fs';

/** With less free than this, a disk is full. */
export const FULL_BYTES = 64 * 1024;

/** For a local folder, since a share may hang. False when its disk cannot be measured. */
export function isOnFullDisk(folder: string): boolean {
  try {
    const { bavail, blocks, bsize } = statfsSync(folder);
    return blocks > 0 && bavail * bsize < FULL_BYTES;
  } catch {
    return false;
  }
}
