import { randomBytes } from 'node:crypto';
import { mkdir, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { Emitter } from '../support/emitter';
import { Failure, fileCause } from '../support/errors';

export type StagingLimits = {
  /** With this much staged, no further upload is begun until one has been stored. */
  budgetBytes: number;
  /** What is left free on the disk, for the ledger and the sequencer. */
  reserveBytes: number;
};

const LIMITS: StagingLimits = { budgetBytes: 20e9, reserveBytes: 0.5e9 };

/** The prepared files in the data folder: a folder for each submission. */
export class StagedFiles {
  readonly freed = new Emitter();
  readonly root: string;
  readonly limits: StagingLimits;
  private readonly removing = new Set<Promise<unknown>>();

  constructor(
    private readonly home: string,
    limits: Partial<StagingLimits> = {},
  ) {
    this.root = join(home, 'staged');
    this.limits = { ...LIMITS, ...limits };
  }

  /** A name is never used twice, so that a file cannot change under an upload. No walker takes it for reads. */
  async newPath(submissionId: string): Promise<string> {
    const folder = join(this.root, submissionId);
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      const message = `Prepared reads cannot be written to ${folder} because ${fileCause(error)}. Put that right, then retry.`;
      throw new Failure('cannot-stage', message);
    });
    return join(folder, `${randomBytes(8).toString('hex')}.staged`);
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.root).catch(() => statfs(this.home));
    return bavail * bsize;
  }

  submissionIds(): Promise<string[]> {
    return readdir(this.root).catch(() => []);
  }

  async filesOf(submissionId: string): Promise<string[]> {
    const folder = join(this.root, submissionId);
    return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
  }

  removeAllOf(submissionId: string): Promise<void> {
    return this.remove([join(this.root, submissionId)]);
  }

  /** What a virus scanner holds on to is left for a later sweep. */
  async remove(paths: readonly string[]): Promise<void> {
    const removal = Promise.allSettled(paths.map((path) => rm(path, { recursive: true, force: true })));
    this.removing.add(removal);
    await removal;
    this.removing.delete(removal);
    this.freed.emit();
  }

  async removals(): Promise<void> {
    await Promise.all(this.removing);
  }
}
