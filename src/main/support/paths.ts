/** Paths as text. Nothing here looks at a disk, and each rule can be asked about any system. */
import { posix, sep as ownSep, win32, type PlatformPath } from 'node:path';

/** Node adds this prefix by itself wherever a path is too long without it. */
const LONG_PREFIX = /^\\\\[?.]\\(?:(?=[a-z]:\\)|UNC(\\))/i;

function rulesOf(platform: NodeJS.Platform): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

/** The form in which paths are kept. On Windows it has backslashes, a capital drive letter and no `\\?\`. */
export function absolutePath(given: string, platform = process.platform): string {
  if (platform !== 'win32') return posix.resolve(given);
  const plain = given.replaceAll('/', '\\').replace(LONG_PREFIX, '$1$1');
  return win32.resolve(plain).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** Equal for two names that some file system would take for one. */
export function nameKey(name: string): string {
  return name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

/** Equal for two spellings of a path on the system's usual disks. Only macOS is blind to Unicode form. */
export function pathKey(path: string, platform = process.platform): string {
  const absolute = absolutePath(path, platform);
  if (platform === 'darwin') return nameKey(absolute);
  if (platform !== 'win32') return absolute;
  // Windows changes case letter for letter, so ß is not SS.
  return absolute.replace(/./gu, (letter) =>
    letter.toUpperCase().length === letter.length ? letter.toUpperCase() : letter,
  );
}

export function isSamePath(a: string, b: string, platform = process.platform): boolean {
  return pathKey(a, platform) === pathKey(b, platform);
}

/** Both are absolute and spelt alike, as the paths of one walk are. A folder is within itself. */
export function isWithin(folder: string, path: string, platform = process.platform): boolean {
  const { sep } = rulesOf(platform);
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** As `isWithin`, for paths that may be spelt differently. */
export function liesWithin(folder: string, path: string, platform = process.platform): boolean {
  return isWithin(pathKey(folder, platform), pathKey(path, platform), platform);
}

/** As `join`, at a fraction of its cost, for a name that a listing of the folder gave. */
export function childOf(folder: string, name: string): string {
  return folder.endsWith(ownSep) ? folder + name : folder + ownSep + name;
}

/** One of the two folders lies within the other. */
export function overlap(one: string, other: string): boolean {
  return liesWithin(one, other) || liesWithin(other, one);
}

/** Nearest first, up to the root of the drive or share. */
export function foldersAbove(path: string, platform = process.platform): string[] {
  const parent = rulesOf(platform).dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent, platform)];
}

/** The names that lead from a folder to a path within it. */
export function namesBelow(folder: string, path: string, platform = process.platform): string[] {
  return path.slice(folder.length).split(rulesOf(platform).sep).filter(Boolean);
}

/** Gives `path` the case and Unicode form of its `real` path, for as many last names as the two have in common. */
export function speltLike(path: string, real: string, platform = process.platform): string {
  const { sep } = rulesOf(platform);
  const [names, realNames] = [path.split(sep), real.split(sep)];
  const shared: string[] = [];
  for (let name = realNames.pop(); name !== undefined; name = realNames.pop()) {
    const own = names.at(-1);
    if (own === undefined || nameKey(own) !== nameKey(name)) break;
    names.pop();
    shared.unshift(name);
  }
  return [...names, ...shared].join(sep);
}
