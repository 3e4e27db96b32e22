/** File operations that need care on some system. */
import { constants, mkdirSync, realpathSync, statSync } from 'node:fs';
import { systemCode } from './errors';
import { outlastLock } from './locked-files';
import { absolutePath, speltLike } from './paths';
import { mkdir, open, readFile, realpath, realpathByLinks, rename, rm, stat } from './shares/disk';

/** Opens for reading without waiting on a named pipe, or on a file of which a file server's client holds a lease. */
export const READ_AT_ONCE = constants.O_RDONLY | constants.O_NONBLOCK;

export function isGone(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(systemCode(error) ?? '');
}

/** Null for what has just been moved or removed. Any other fault is thrown: unreadable is not empty. */
export async function unlessGone<T>(work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if (isGone(error)) return null;
    throw error;
  }
}

/** Windows cannot give the real path on some virtual disks and shares, so there the links are followed one by one. */
export function realPath(path: string): Promise<string> {
  return realpath(path).catch(() => realpathByLinks(path));
}

export function realPathSync(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return realpathSync(path);
  }
}

/** A typed path, in the case and Unicode form that the disk has it. Links and mapped drives stay as they were given. */
export async function speltAsOnDisk(given: string): Promise<string> {
  const path = absolutePath(given);
  try {
    const real = await realPath(path);
    const spelt = speltLike(path, real);
    return spelt === path || (await realPath(spelt)) === real ? spelt : path;
  } catch {
    return path;
  }
}

/** Makes a folder and those above it. Windows refuses to make the root of a drive or share, though it is there. */
export async function ensureFolder(path: string, mode?: number): Promise<void> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) await mkdir(path, { recursive: true, mode });
}

export function ensureFolderSync(path: string, mode?: number): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(path, { recursive: true, mode });
}

export function readWhole(path: string): Promise<Buffer> {
  return outlastLock(() => readFile(path, READ_AT_ONCE));
}

/** Replaces whatever file is at `to`. */
export function moveFile(from: string, to: string): Promise<void> {
  return outlastLock(() => rename(from, to));
}

/** It is no fault if there is none. */
export function removeFile(path: string): Promise<void> {
  return outlastLock(() => rm(path, { force: true }));
}

/** Makes a rename outlast a power cut. */
export async function syncFolder(path: string): Promise<void> {
  try {
    const folder = await open(path);
    await folder.sync().finally(() => folder.close());
  } catch {
    // Windows and some shares cannot sync a folder.
  }
}
