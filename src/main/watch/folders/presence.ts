import { Failure } from '../../support/errors';
import { isHidden } from '../../support/system-names';
import { readdir, stat } from '../../support/shares/disk';
import type { Scan } from './store';

export const UNMOUNTED = 'unmounted';

/** Throws when the folder cannot be read. An unmounted share is not an empty folder, though it looks like one. */
export async function presenceOf(
  path: string,
  before: Scan | null,
): Promise<{ identity: string; isEmpty: boolean }> {
  const [{ dev, ino }, names] = await Promise.all([stat(path), readdir(path)]);
  const identity = `${String(dev)} ${String(ino)}`;
  // A file manager can leave its own files in a bare mount point.
  const isEmpty = names.every(isHidden);
  if (isEmpty && (before?.identity ?? identity) !== identity)
    throw new Failure(UNMOUNTED, 'it has become an empty folder, as a share does when it is not mounted');
  return { identity, isEmpty };
}
