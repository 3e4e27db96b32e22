import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { systemCode } from './errors';
import { ensureFolder, moveFile, realPath, removeFile, syncFolder } from './files';
import { outlastLock } from './locked-files';
import { readFile, writeNewFile } from './shares/disk';

/** A file's text, or null when there is no such file. */
export async function readIfThere(path: string): Promise<string | null> {
  try {
    return (await outlastLock(() => readFile(path))).toString();
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Where a file grows until it is whole. The name is hidden, and short whatever the file's own will be. */
export function partPathIn(folder: string): string {
  return join(folder, `.readlift-${randomBytes(8).toString('hex')}.part`);
}

/** After a crash the path holds the old content or the new, whole. Its folder must exist. */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | AsyncIterable<string>,
  mode?: number,
): Promise<void> {
  const part = partPathIn(dirname(path));
  try {
    await writeNewFile(part, content, mode);
    await moveFile(part, path);
  } catch (error) {
    await removeFile(part).catch(() => undefined);
    throw error;
  }
  await syncFolder(dirname(path));
}

/** Writes a file that only its owner can read. If the path is a link, the file that it leads to is replaced. */
export async function writeFileAtomic(path: string, text: string): Promise<void> {
  const target = await realPath(path).catch(() => path);
  await ensureFolder(dirname(target), 0o700);
  await replaceFile(target, text, 0o600);
}
