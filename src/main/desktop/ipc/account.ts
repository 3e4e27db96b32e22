import { storedSignIns } from '../../account/sign-ins';
import { Failure } from '../../support/errors';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function accountHandlers({ workspaces }: Context): HandlersOf<'account'> {
  /** The window learns of a new user a moment late, and must not be given their figures for the old one. */
  async function accountOf(userId: string | undefined) {
    const { auth, account } = workspaces.engine();
    const owner = await auth.requireOwner();
    if (userId !== undefined && userId !== owner.userId)
      throw new Failure('user-changed', 'Another user has signed in meanwhile.', 'sign-in');
    return { account, owner };
  }

  return {
    async 'account:get'({ fresh, userId }) {
      const { account, owner } = await accountOf(userId);
      return (fresh ? null : account.known(owner)) ?? account.fetch(owner);
    },
    async 'account:credits'({ userId }) {
      const { account, owner } = await accountOf(userId);
      return account.latestCredits(owner);
    },
    'account:sign-ins': () => storedSignIns(workspaces.engine()),
  };
}
