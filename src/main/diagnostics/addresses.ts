/** Tries a service's addresses as they were typed, with no sign-in. */
import { CONNECTION_LABELS, type AddressFault, type ServiceConnection } from '../../shared/settings';
import { listenOn } from '../auth/loopback';
import { messageOf } from '../support/errors';
import type { Tools } from './ports';
import { hostAndPort, interception, knock } from './reach';

/** What each must have. A request with no token is refused there, which is answer enough. */
const PATHS = { baseUrl: '/v1/users/me', authUrl: '/oauth2/authorize' };

export type Addresses = Pick<ServiceConnection, 'baseUrl' | 'authUrl'> & { redirectUri?: string };

export async function tryAddresses(tools: Tools, addresses: Addresses): Promise<AddressFault[]> {
  const { baseUrl, authUrl, redirectUri } = addresses;
  const causes = await Promise.all([
    causeAt(tools, 'baseUrl', baseUrl),
    causeAt(tools, 'authUrl', authUrl),
    redirectUri === undefined ? null : causeOfListening(redirectUri),
  ]);
  return (['baseUrl', 'authUrl', 'redirectUri'] as const).flatMap((key, index) => {
    const cause = causes[index];
    return cause ? { key, message: `${CONNECTION_LABELS[key]}: ${cause}` } : [];
  });
}

async function causeAt(tools: Tools, key: keyof typeof PATHS, address: string): Promise<string | null> {
  const { url, answer, obstacle } = await knock(tools, new URL(address + PATHS[key]));
  if (obstacle) {
    const { summary, advice } = obstacle.finding;
    return obstacle.link === 'connection'
      ? `${summary} Check its spelling, and that this computer is on the network.`
      : `${summary} ${advice ?? ''}`;
  }
  const host = hostAndPort(url);
  if (answer.status === 404) {
    const wanted = key === 'baseUrl' ? 'analysis service' : 'sign-in page';
    return `${host} answers, but has no ${wanted} at this address. Compare it with the one you were given.`;
  }
  // A sign-in page is rightly a web page.
  const intercepted = key === 'baseUrl' || answer.status === 511 ? interception(url, answer) : null;
  if (intercepted) return `${intercepted.summary} ${intercepted.advice ?? ''}`;
  return answer.status >= 500
    ? `${host} answered with an error (HTTP ${String(answer.status)}). Try again in a few minutes.`
    : null;
}

async function causeOfListening(redirectUri: string): Promise<string | null> {
  try {
    const page = { status: 404, title: 'Nothing here', text: 'Go back to Readlift.' };
    await (await listenOn(redirectUri, () => Promise.resolve(page))).close();
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
