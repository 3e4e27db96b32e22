import { describeStaying, describeWork, type StoredSignIn } from '../../shared/sign-in';
import { call } from '../bridge';
import { confirmation, type Question } from '../stores/confirmation.svelte';

/** Ends one stored sign-in, having said what stops and what goes on. */
export async function signOut(isChosen: (signIn: StoredSignIn) => boolean): Promise<void> {
  const all = await call('account:sign-ins');
  const chosen = all.find(isChosen);
  if (!chosen) return;
  const question = questionAbout(
    chosen,
    all.filter((other) => other !== chosen && other.standing === 'background'),
  );
  if (question && !(await confirmation.ask(question))) return;
  await call('sign-in:sign-out', { service: chosen.service, userId: chosen.userId });
}

function questionAbout(chosen: StoredSignIn, staying: StoredSignIn[]): Question | null {
  const work = describeWork(chosen);
  if (chosen.standing !== 'current') {
    return {
      title: `Sign out ${chosen.email}?`,
      message: work
        ? `Their ${work} will wait until they sign in again: nothing of theirs is sent or saved meanwhile, and nothing is lost.`
        : 'No work on this computer depends on this sign-in.',
      confirm: 'Sign out',
      decline: 'Keep the sign-in',
    };
  }
  if (!work && staying.length === 0) return null;
  const own = work
    ? `Your ${work} will wait until you sign in again: nothing of yours is sent or saved meanwhile. To keep your work going while a colleague is here, use Switch user instead.`
    : 'You have no work under way.';
  return {
    title: work ? 'Sign out and stop your work?' : 'Sign out?',
    message: [own, ...staying.map(describeStaying)].join(' '),
    confirm: 'Sign out',
    decline: 'Stay signed in',
  };
}
