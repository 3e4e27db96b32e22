import { createHash } from 'node:crypto';
import { open, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure, fileCause, systemCode } from '../../support/errors';
import { moveFile, removeFile, syncFolder } from '../../support/files';

export type Written = { size: number; sha256: string };

/**
 * Writes the files at `paths`, all or none. `work` calls `add` with one piece for each path, and returns one
 * result for each, to which the file's size and SHA-256 are added.
 */
export async function writingTargets<T>(
  paths: readonly string[],
  work: (add: (pieces: Uint8Array[]) => Promise<void>) => Promise<T[]>,
): Promise<(T & Written)[]> {
  const targets = paths.map((path) => new Target(path));
  try {
    const results = await work(async (pieces) => {
      for (const [index, piece] of pieces.entries()) await targets[index]?.add(piece);
    });
    const whole: (T & Written)[] = [];
    for (const [index, result] of results.entries()) {
      const written = await targets[index]?.finish();
      if (written) whole.push({ ...result, ...written });
    }
    return whole;
  } catch (error) {
    await Promise.all(targets.map((target) => target.discard()));
    throw error;
  }
}

/** A staged file. It grows under another name, so that one under its own is always whole. */
class Target {
  private readonly part: string;
  private readonly sha256 = createHash('sha256');
  private size = 0;
  private file: FileHandle | undefined;

  constructor(private readonly path: string) {
    this.part = `${path}.part`;
  }

  async add(gzip: Uint8Array): Promise<void> {
    this.size += gzip.length;
    this.sha256.update(gzip);
    await this.writing((file) => file.appendFile(gzip));
  }

  async finish(): Promise<Written> {
    await this.writing(async (file) => {
      await file.sync();
      await file.close();
      await moveFile(this.part, this.path);
    });
    await syncFolder(dirname(this.path));
    return { size: this.size, sha256: this.sha256.digest('hex') };
  }

  async discard(): Promise<void> {
    await this.file?.close().catch(() => undefined);
    await Promise.allSettled([removeFile(this.part), removeFile(this.path)]);
  }

  private async writing(work: (file: FileHandle) => Promise<void>): Promise<void> {
    try {
      await work((this.file ??= await open(this.part, 'w', 0o600)));
    } catch (cause) {
      const isFull = ['ENOSPC', 'EDQUOT'].includes(systemCode(cause) ?? '');
      const nextStep = isFull ? 'Free some space there.' : 'Check that folder, and retry.';
      const message = `Prepared reads cannot be written to ${dirname(this.path)} because ${fileCause(cause)}. ${nextStep}`;
      throw new Failure(isFull ? 'disk-full' : 'cannot-stage', message, 'failed', { cause });
    }
  }
}
