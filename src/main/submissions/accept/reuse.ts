import { uploadKeyOf } from '../repeats/identity';
import type { Tools } from '../ports';

/** Lets a new submission use what an earlier one stored, wherever owner, region, name and content are the same. */
export function reuseStored({ store, transfer }: Tools, id: string, earlierId: string): void {
  const [own, earlier] = [store.get(id), store.get(earlierId)];
  if (own.owner.userId !== earlier.owner.userId || own.storageRegion !== earlier.storageRegion) return;
  const stored = new Map(transfer.store.withSources(earlierId).map((upload) => [upload.remoteName, upload]));
  for (const upload of transfer.store.withSources(id)) {
    const twin = stored.get(upload.remoteName);
    // A file written since may differ where its fingerprint does not look.
    const isUntouched = twin?.sources.every(
      ({ mtimeMs }, index) => mtimeMs === upload.sources[index]?.mtimeMs,
    );
    if (twin && isUntouched && uploadKeyOf(twin) === uploadKeyOf(upload))
      transfer.store.reuse(upload.id, twin.id);
  }
}

/** After the service refused a job with reused files, they are sent afresh. False when there were none. */
export function giveUpReuse({ ledger, transfer }: Tools, id: string): boolean {
  return ledger.durably(() => {
    const reused = transfer.store.of(id).filter((upload) => upload.reused);
    for (const upload of reused) transfer.store.restart(upload.id);
    if (reused.length > 0)
      ledger.record({ type: 'reuse-refused', submissionId: id, data: { files: reused.length } });
    return reused.length > 0;
  });
}
