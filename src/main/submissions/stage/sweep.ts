import type { Tools } from '../ports';

/** Removes the staged files of every submission that is over. Any process may do so at any time. */
export async function sweepStaged({ staged, store, transfer }: Tools): Promise<void> {
  const ids = await staged.submissionIds();
  if (ids.length === 0) return;
  const open = new Set(store.open().map(({ id }) => id));
  for (const id of ids.filter((own) => !open.has(own))) {
    transfer.store.pieces.unstageAll(id);
    await staged.removeAllOf(id);
  }
}
