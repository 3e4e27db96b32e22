import { clipboard } from 'electron';
import { bringToFront } from '../window';
import type { Context } from './context';
import type { HandlersOf } from './dispatch';

export function signInHandlers({ workspaces, window, signIn }: Context): HandlersOf<'sign-in'> {
  return {
    async 'sign-in:begin'({ switchUser }) {
      const outcome = await signIn.begin(workspaces.engine().auth, switchUser);
      if (outcome === 'signed-in') bringToFront(window);
      return outcome;
    },
    'sign-in:reopen': () => signIn.reopen(),
    async 'sign-in:copy-address'() {
      if (signIn.address) await clipboard.writeText(signIn.address);
    },
    'sign-in:cancel': () => signIn.cancel(),
    async 'sign-in:sign-out'(whose) {
      const { auth } = workspaces.engine();
      await signIn.cancel();
      await auth.signOut(whose);
    },
  };
}
