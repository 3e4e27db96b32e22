import { stat } from 'node:fs/promises';
import type { Folder } from '../folders/store';
import { newestOf, readsIn } from '../scan/listing';
import type { Sight } from '../scan/read-run';

/**
 * Whether a run had finished before its folder was added. Files' times decide, not the date that the
 * instrument wrote, since an instrument's clock is often wrong.
 */
export async function finishedBefore(
  { addedAt, includeExisting }: Folder,
  { ending, listing }: Sight,
): Promise<boolean> {
  if (includeExisting) return false;
  if (ending.state === 'finished')
    return newestOf(await Promise.all(ending.markers.map((path) => stat(path)))) < addedAt;
  const reads = readsIn(listing);
  return ending.state === 'no-marker' && reads.length > 0 && newestOf(reads) < addedAt;
}
