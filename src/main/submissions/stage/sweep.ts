/** Keeps the staged files and the ledger's record of them in step. */
import { messageOf } from '../../support/errors';
import type { Tools } from '../ports';

/** Removes the staged files of every submission that is over. Any process may do so at any time. */
export class Sweeper {
  private last: Promise<void> = Promise.resolve();
  private isDue = false;

  constructor(private readonly tools: Tools) {}

  nudge(): void {
    if (this.isDue) return;
    this.isDue = true;
    this.last = this.last
      .then(() => this.sweep())
      .catch((error: unknown) => {
        this.tools.log.warn('Staged files could not be cleared', { cause: messageOf(error) });
      });
  }

  done(): Promise<void> {
    return this.last;
  }

  private async sweep(): Promise<void> {
    const { staged, store, transfer } = this.tools;
    this.isDue = false;
    const ids = await staged.submissionIds();
    if (ids.length === 0) return;
    const open = new Set(store.open().map(({ id }) => id));
    for (const id of ids.filter((own) => !open.has(own))) {
      transfer.store.pieces.unstageAll(id);
      await staged.removeAllOf(id);
    }
  }
}

/**
 * Removes the staged files that a kill or a new plan left behind, and notes those that are missing. Never call it
 * while the submission is being prepared.
 */
export async function takeStock({ staged, transfer, ledger }: Tools, id: string): Promise<void> {
  const { pieces } = transfer.store;
  const unclaimed = new Set(await staged.filesOf(id));
  const missing = pieces.staged(id).filter(({ stagedPath }) => !unclaimed.delete(stagedPath ?? ''));
  if (missing.length > 0) {
    ledger.transaction(() => {
      for (const { uploadId, position } of missing) pieces.unstage(uploadId, position);
    });
  }
  await staged.remove([...unclaimed]);
}
