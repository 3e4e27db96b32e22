/** MinKNOW's batches, copied out of their run's layout. */
import { basename, dirname, join } from 'node:path';
import { formatOf } from '../../../reads/formats';
import { isHidden } from '../../../support/system-names';
import { nameOf, stemOf } from '../../names';
import { namesIn } from '../run-files';
import { BARCODE, batchName, PASS_OR_FAIL } from './names';

const LOOKS_LIKE_FILE = /\.[a-z]\w{1,5}$/i;

export function isBatchFile(name: string): boolean {
  return /_(pass|fail)_/.test(name) && Boolean(formatOf(name)) && batchName(stemOf(name)) !== null;
}

export function mayBeCopy(path: string, names: readonly string[]): boolean {
  return isFlatCopy(path, names) || holdsBarcodeFolders(names);
}

/**
 * Whether its subfolders are named after samples: each holds only batches whose names carry that folder's
 * name.
 */
export async function holdsAliasFolders(path: string, names: readonly string[]): Promise<boolean> {
  let hasBatches = false;
  for (const name of names.filter((other) => !isAside(other) && !isBarcodeFolder(other))) {
    if (formatOf(name)) return false;
    const inside = await namesIn(join(path, name));
    if (inside.every(isAside)) continue;
    if (!holdsOnly(inside, (file) => isBatchFile(file) && isLabelled(file, name))) return false;
    hasBatches = true;
  }
  return hasBatches;
}

const isAside = (name: string): boolean => isHidden(name) || (LOOKS_LIKE_FILE.test(name) && !formatOf(name));
const isBarcodeFolder = (name: string): boolean => BARCODE.test(name) || name === 'unclassified';
const isLabelled = (file: string, folder: string): boolean =>
  batchName(stemOf(file))?.label === nameOf(folder);

/** A folder that also holds other reads or folders is a collection, not one run's copy. */
function holdsOnly(names: readonly string[], isOwn: (name: string) => boolean): boolean {
  return names.some(isOwn) && names.every((name) => isOwn(name) || isAside(name));
}

function isFlatCopy(path: string, names: readonly string[]): boolean {
  const isInLayout = [path, dirname(path)].some((folder) => PASS_OR_FAIL.test(basename(folder)));
  if (isInLayout || BARCODE.test(basename(path)) || !holdsOnly(names, isBatchFile)) return false;
  return !names.some((name) => isLabelled(name, path));
}

/** Whether it holds only barcode folders. Only their contents show whether MinKNOW or a basecaller wrote them. */
function holdsBarcodeFolders(names: readonly string[]): boolean {
  return holdsOnly(names, isBarcodeFolder);
}
