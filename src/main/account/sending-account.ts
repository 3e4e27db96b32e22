import type { AccountDetails } from '../../shared/account';
import type { Auth, Owner } from '../auth/auth';
import type { Account } from './account';

type Ports = { auth: Auth; account: Account; folders: { ownerOfRun(runId: number): Owner | null } };

/**
 * The account that a draft would be sent under: a watched run goes under its folder's owner, whoever reviews it. Null
 * when nobody is signed in, or the service has never answered.
 */
export async function sendingAccount(
  { auth, account, folders }: Ports,
  runId?: number,
): Promise<AccountDetails | null> {
  const owner = (runId === undefined ? null : folders.ownerOfRun(runId)) ?? (await auth.current());
  return owner && (account.known(owner) ?? (await account.fetch(owner).catch(() => null)));
}
