import { createHash } from 'node:crypto';
import { open, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { HostCounts } from '../../../shared/privacy';
import { Failure, fileCause, systemCode } from '../../support/errors';
import { moveFile, removeFile, syncFolder } from '../../support/files';
import type { Packed } from './pack';

export type Written = HostCounts & { size: number; sha256: string };

/** A staged file. It grows under another name, so that one under its own is always whole. */
export class Target {
  private readonly part: string;
  private readonly sha256 = createHash('sha256');
  private readonly sums = { size: 0, readsIn: 0, readsRemoved: 0 };
  private file: FileHandle | undefined;

  constructor(private readonly path: string) {
    this.part = `${path}.part`;
  }

  async add({ gzip, readsIn, readsRemoved }: Packed): Promise<void> {
    this.sums.size += gzip.length;
    this.sums.readsIn += readsIn;
    this.sums.readsRemoved += readsRemoved;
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
    return { ...this.sums, sha256: this.sha256.digest('hex') };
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
