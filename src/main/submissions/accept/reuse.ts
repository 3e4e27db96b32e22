import { isDeepStrictEqual } from 'node:util';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import type { PlannedUpload } from '../../intake/plan/remote-names';
import { namedKeyOf, uploadKeyOf } from '../repeats/identity';
import type { Tools } from '../ports';
import { FILES_REFUSED } from '../status';
import type { Submission } from '../store';

function mayShare(own: Pick<Submission, 'owner' | 'storageRegion' | 'recipe'>, earlier: Submission): boolean {
  const isOwn = own.owner.service === earlier.owner.service && own.owner.userId === earlier.owner.userId;
  const isAlike =
    own.storageRegion === earlier.storageRegion && isDeepStrictEqual(own.recipe, earlier.recipe);
  return isOwn && isAlike && earlier.status.hold?.code !== FILES_REFUSED;
}

/** Gives the test of whether one of a plan's uploads is stored already, under its name. */
export function reusableFor(
  { store, transfer }: Tools,
  owner: Owner,
  { reuses, storageRegion, recipe }: Plan,
): (upload: PlannedUpload) => boolean {
  const stored = reuses
    .filter((id) => mayShare({ owner, storageRegion, recipe }, store.get(id)))
    .flatMap((id) => transfer.store.withSources(id).filter(({ sha256 }) => sha256 !== null));
  const keys = new Set(stored.map(namedKeyOf));
  return (upload) => keys.has(namedKeyOf(upload));
}

/** Lets a new submission use what an earlier one stored, wherever owner, region, recipe, name and content are the same. */
export function reuseStored({ store, transfer }: Tools, id: string, earlierId: string): void {
  const earlier = store.get(earlierId);
  if (!mayShare(store.get(id), earlier)) return;
  const stored = new Map(transfer.store.withSources(earlierId).map((upload) => [upload.remoteName, upload]));
  for (const upload of transfer.store.withSources(id)) {
    const same = stored.get(upload.remoteName);
    if (upload.sha256 !== null || !same?.sha256 || uploadKeyOf(same) !== uploadKeyOf(upload)) continue;
    const hasPassedGate = earlier.status.jobId !== null || same.reused;
    // A file written since may differ where its fingerprint does not look.
    const isUntouched = same.sources.every(({ mtimeMs, ctimeMs }, index) => {
      const now = upload.sources[index];
      return mtimeMs === now?.mtimeMs && (hasPassedGate || ctimeMs === now.ctimeMs);
    });
    if (isUntouched) transfer.store.reuse(upload.id, same.id, hasPassedGate);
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
