import type { ServiceConnection } from '../../shared/settings';
import type { Clock } from '../support/clock';
import { Failure, messageOf } from '../support/errors';
import { newAuthorization, readRedirect } from './authorization';
import { listenOn } from './loopback';
import type { Owner } from './owner';
import type { ResultPage } from './result-page';

const WAIT_MINUTES = 10;
const STALE: ResultPage = {
  status: 400,
  title: 'This page is out of date',
  text: 'It belongs to another sign-in. Use the newest sign-in tab, or start again in Readlift.',
};

export type SignInAttempt = {
  /** To be opened in the system browser. */
  url: string;
  /** Takes the address the browser ended on. A wrong one throws a Failure of kind `input`; the wait goes on. */
  paste(redirectUrl: string): void;
  /** Settles once the port is free again. */
  done: Promise<Owner>;
  /** What to say when the user who signed out, or was being switched from, has signed in again. */
  remarkOn(owner: Owner): string | null;
};

type Options = {
  profile: ServiceConnection;
  switchUser: boolean;
  /** The email of who has signed out, or is being switched from. */
  leaver?: string | null;
  clock: Clock;
  signal: AbortSignal;
  finish(code: string, verifier: string): Promise<Owner>;
};

export async function beginBrowserSignIn(options: Options): Promise<SignInAttempt> {
  const { profile, clock, signal } = options;
  if (signal.aborted) throw cancelled();
  const { url, state, verifier } = newAuthorization(profile, options.switchUser);
  let settle: (answer: string | Failure) => void = () => undefined;
  const outcome = new Promise<string | Failure>((resolve) => (settle = resolve)).then(async (answer) => {
    if (answer instanceof Failure) throw answer;
    return options.finish(answer, verifier).catch((error: unknown) => {
      throw signal.aborted ? cancelled() : error;
    });
  });

  const remarkOn = ({ email }: Owner): string | null => (email === options.leaver ? sameUser(email) : null);
  const listener = await listenOn(profile.redirectUri, async (query) => {
    const answer = readRedirect(query, state);
    if (answer === null) return STALE;
    settle(answer);
    return outcome.then((owner) => signedInPage(owner, remarkOn(owner)), failedPage);
  });

  // A redirect address that is not registered never calls back, so the wait needs an end.
  const over = new AbortController();
  void clock
    .sleep(WAIT_MINUTES * 60_000, AbortSignal.any([signal, over.signal]))
    .then(timedOut, cancelled)
    .then(settle);
  const done = outcome.finally(() => {
    over.abort();
    return listener.close();
  });
  // The caller may still be opening the browser when this rejects.
  done.catch(() => undefined);

  return {
    url,
    done,
    remarkOn,
    paste(redirectUrl) {
      const query = /\?([^\s#"'>]*)/.exec(redirectUrl)?.[1];
      const answer = readRedirect(new URLSearchParams(query), state);
      if (answer === null) {
        const message = `That is not the address this sign-in ended on. Sign in, then copy the whole address from the browser, even if its page did not load. It starts with ${profile.redirectUri}`;
        throw new Failure('bad-redirect', message, 'input');
      }
      settle(answer);
    },
  };
}

/** Cognito's classic sign-in page ignores `prompt=login`. */
function sameUser(email: string): string {
  return `This is ${email} again. If you meant another account and the browser did not ask, sign out, sign in again, and open the sign-in address in a private window.`;
}

function signedInPage({ email }: Owner, remark: string | null): ResultPage {
  return {
    status: 200,
    title: 'You are signed in',
    text: `Readlift is signed in as ${email}. ${remark ?? 'You can close this tab.'}`,
  };
}

function failedPage(error: unknown): ResultPage {
  return { status: 200, title: 'You are not signed in', text: messageOf(error) };
}

function cancelled(): Failure {
  return new Failure(
    'sign-in-cancelled',
    'Sign-in was cancelled. Start it again when you are ready.',
    'sign-in',
  );
}

function timedOut(): Failure {
  const message = `Sign-in was not finished within ${WAIT_MINUTES} minutes. Try again. If its page did not load, check the sign-in address; if the page showed an error, check the client ID and the redirect address.`;
  return new Failure('sign-in-timeout', message, 'sign-in');
}
