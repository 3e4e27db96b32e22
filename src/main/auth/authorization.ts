import { createHash, randomBytes } from 'node:crypto';
import type { ServiceConnection } from '../../shared/settings';
import { Failure } from '../support/errors';

type Authorization = { url: string; state: string; verifier: string };

/** The address to open in the browser, and the two secrets that tie its answer to this attempt. */
export function newAuthorization(profile: ServiceConnection, switchUser: boolean): Authorization {
  const verifier = randomBytes(48).toString('base64url');
  const state = randomBytes(24).toString('base64url');
  const query = Object.entries({
    client_id: profile.clientId,
    response_type: 'code',
    redirect_uri: profile.redirectUri,
    scope: 'openid email',
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    state,
    ...(switchUser && { prompt: 'login' }),
  }).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return { url: `${profile.authUrl}/oauth2/authorize?${query.join('&')}`, state, verifier };
}

/** The code, or why there is none; null for a redirect that belongs to no attempt of ours. */
export function readRedirect(query: URLSearchParams, state: string): string | Failure | null {
  const error = query.get('error');
  // Some servers leave the state out of an error.
  if (error && (query.get('state') ?? state) === state) return refusal(error, query.get('error_description'));
  const code = query.get('code');
  return code && query.get('state') === state ? code : null;
}

function refusal(error: string, description: string | null): Failure {
  const said = (description ? `${error}: ${description}` : error).replace(/[\p{C}\s]+/gu, ' ').slice(0, 300);
  if (error === 'access_denied') {
    return new Failure(
      'sign-in-denied',
      `Sign-in was denied (${said}). Sign in again and allow access.`,
      'sign-in',
    );
  }
  const message = `The sign-in server reported a problem (${said}). Try again; if it happens again, check the client ID and the redirect address.`;
  return new Failure('sign-in-failed', message, 'sign-in');
}
