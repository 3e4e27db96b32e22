import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { Failure, systemCode } from '../support/errors';
import { READ_AT_ONCE } from '../support/files';
import { outlastLock } from '../support/locked-files';
import { chunksOf, lstat, mkdir, open } from '../support/shares/disk';
import type { LocalName, LocalNames } from './local-names';

export type Digest = { size: number; sha256: string; md5: string };

export function digestFile(path: string, signal: AbortSignal): Promise<Digest> {
  return outlastLock(async () => {
    const sha256 = createHash('sha256');
    const md5 = createHash('md5');
    let size = 0;
    for await (const chunk of chunksOf(path, READ_AT_ONCE, signal)) {
      sha256.update(chunk);
      md5.update(chunk);
      size += chunk.length;
    }
    return { size, sha256: sha256.digest('hex'), md5: md5.digest('hex') };
  }, signal);
}

export async function startOf(path: string, bytes: number): Promise<Buffer> {
  const file = await outlastLock(() => open(path));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(bytes), 0, bytes, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** What has this name: the link itself, never what it leads to. */
export async function entryAt(path: string): Promise<Stats | null> {
  try {
    return await outlastLock(() => lstat(path));
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Whether a plain file with exactly this content is at the path. */
export async function holds(
  path: string,
  { size, sha256 }: Omit<Digest, 'md5'>,
  signal: AbortSignal,
): Promise<boolean> {
  const entry = await entryAt(path);
  return (
    entry?.isFile() === true && entry.size === size && (await digestFile(path, signal)).sha256 === sha256
  );
}

/** The planned name, unless something else is there already: that may be another patient's report. */
export async function freePath(
  folder: string,
  names: LocalNames,
  planned: LocalName,
  digest: Omit<Digest, 'md5'>,
  signal: AbortSignal,
): Promise<string> {
  for (let name = planned; ; name = names.spare(planned)) {
    const path = join(folder, name.file);
    if (!(await entryAt(path)) || (await holds(path, digest, signal))) return path;
  }
}

/** Makes folders one by one, so that no link can lead out of `root`. */
export async function makeFolders(root: string, folders: readonly string[]): Promise<string> {
  let path = root;
  for (const folder of folders) {
    path = join(path, folder);
    await mkdir(path).catch((error: unknown) => {
      if (systemCode(error) !== 'EEXIST') throw error;
    });
    const entry = await lstat(path);
    if (!entry.isDirectory()) {
      throw new Failure(
        'folder-in-the-way',
        `${path} is a ${entry.isSymbolicLink() ? 'link' : 'file'}, where a folder is needed. Move it, or choose another folder.`,
      );
    }
  }
  return path;
}
