import type { Command } from 'commander';
import { describeStaying } from '../../../shared/sign-in';
import { storedSignIns } from '../../account/sign-ins';
import { examples } from '../help';
import type { Invocation } from '../invocation';

export function addLogout(program: Command, invocation: Invocation): void {
  program
    .command('logout')
    .summary('sign out')
    .description(
      'Signs out and forgets the stored sign-in. Unfinished submissions wait for you to sign in again.',
    )
    .addHelpText('after', examples(['Sign out', 'readlift logout']))
    .action(async () => {
      const engine = await invocation.engine();
      const { auth, account } = engine;
      const owner = await auth.current();
      const user = owner && (account.known(owner)?.user ?? { id: owner.userId, email: owner.email });
      await auth.signOut();
      invocation.output.result(user, [user ? `Signed out ${user.email}.` : 'Nobody was signed in.']);
      const staying = (await storedSignIns(engine)).filter(({ standing }) => standing === 'background');
      if (staying.length > 0) invocation.output.note(...staying.map(describeStaying));
    });
}
