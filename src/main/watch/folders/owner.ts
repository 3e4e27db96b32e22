import type { AccountDetails } from '../../../shared/account';
import type { Owner } from '../../auth/auth';
import { Failure } from '../../support/errors';
import type { Folder } from './store';
import type { WatchTools } from '../ports';

/** A folder runs under its owner, whoever else is signed in. One that has none yet takes the first to sign in. */
export async function signedInOwner({ auth, folders }: WatchTools, folder: Folder): Promise<Owner | null> {
  if (folder.owner) return (await auth.isSignedIn(folder.owner)) ? folder.owner : null;
  const owner = await auth.current();
  const stored = folders.get(folder.id);
  if (!stored || owner?.service !== folder.service) return null;
  if (!stored.owner) folders.save({ ...stored, owner });
  return stored.owner ?? owner;
}

export function signInWanted({ owner }: Pick<Folder, 'owner'>): string {
  return `Waiting for ${owner?.email ?? 'someone'} to sign in. Nothing is lost meanwhile.`;
}

export async function requireOwner(tools: WatchTools, folder: Folder): Promise<Owner> {
  const owner = await signedInOwner(tools, folder);
  if (!owner) throw new Failure('signed-out', signInWanted(folder), 'sign-in');
  return owner;
}

/** With `fresh`, the lab's settings as they are now: no run is submitted under old ones. */
export async function accountFor(
  tools: WatchTools,
  folder: Folder,
  fresh: boolean,
  signal?: AbortSignal,
): Promise<{ owner: Owner; account: AccountDetails }> {
  const owner = await requireOwner(tools, folder);
  return {
    owner,
    account: (fresh ? null : tools.account.known(owner)) ?? (await tools.account.fetch(owner, { signal })),
  };
}
