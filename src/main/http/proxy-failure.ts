import type { Proxy } from './proxy-choice';
import { RequestFailure } from './transport';

/** Waited out like an outage, so that work goes on by itself once the setting is put right. */
const FACTS = { retry: 'offline', neverSent: true } as const;

/** The proxy wants a kind of sign-in that only Chromium can give. */
export class NeedsSystemLogin extends RequestFailure {}

export function proxyHeaders({ login }: Proxy): Record<string, string> {
  if (!login) return {};
  return {
    'proxy-authorization': `Basic ${Buffer.from(`${login.user}:${login.password}`).toString('base64')}`,
  };
}

export function proxyAuthFailure({ origin, login, variable }: Proxy, challenge = ''): RequestFailure {
  const kind = /(?:^|,)\s*(NTLM|Negotiate|Kerberos|Digest)\b/i.exec(challenge)?.[1];
  // A login in the variable beats the saved one, so changing the settings would not help then.
  const advice = login && !login.isSaved ? `in ${variable}` : `in the app's Settings, or in ${variable}`;
  const plain = login
    ? `The proxy ${origin} refused the user name or password. Correct them ${advice}.`
    : `The proxy ${origin} wants a user name and password. Enter them ${advice}.`;
  if (!kind) return new RequestFailure('proxy-auth', plain, FACTS);
  const message = /\bBasic\b/i.test(challenge)
    ? plain
    : `The proxy ${origin} wants a ${kind} sign-in, which only the desktop app can give. Use the app, or ask IT for a proxy account with a plain password.`;
  return new NeedsSystemLogin('proxy-auth', message, FACTS);
}

export function proxyRefusal({ origin }: Proxy, target: string, cause: string): RequestFailure {
  const message = `The proxy ${origin} would not connect to ${target} (${cause}). If this lasts, ask IT to allow it.`;
  return new RequestFailure('proxy-refused', message, FACTS);
}
