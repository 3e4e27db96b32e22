import { statfs } from 'node:fs/promises';
import { formatBytes } from '../../../shared/format';
import { Failure } from '../../support/errors';
import { buildBytes } from '../host/build-table';
import { tableBytes } from '../host/table';
import { availableMemory, confirmMemory } from '../prepare/memory';

/** Refuses an index of this many keys that could not be built here, or not used. */
export async function confirmRoom(folder: string, keys: number, bytesToDownload = 0): Promise<void> {
  confirmMemory(tableBytes(keys), availableMemory());
  const { bavail, bsize } = await statfs(folder);
  const [needed, free] = [bytesToDownload + buildBytes(keys), bavail * bsize];
  if (free < needed) {
    throw new Failure(
      'too-little-disk',
      `Adding this index needs ${formatBytes(needed)} in ${folder}, and ${formatBytes(free)} is free. Free some space on that disk.`,
    );
  }
}
