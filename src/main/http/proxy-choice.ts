/** Which proxy a request takes: the environment's, else that of the settings, else the system's. */
import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { parseProxyAddress } from '../../shared/settings';
import { RequestFailure } from './transport';

export type ProxyLogin = { user: string; password: string; isSaved?: boolean };
export type Proxy = {
  /** Never holds a password. */
  origin: string;
  login: ProxyLogin | null;
  /** The environment variable that can give the login. */
  variable: 'HTTP_PROXY' | 'HTTPS_PROXY';
};
export type Route = {
  proxy: Proxy | null;
  source: 'policy' | 'settings' | 'environment' | 'system' | 'none';
};

export const DIRECT: Route = { proxy: null, source: 'none' };

/** Null leaves the choice to the system. */
export function chosenRoute(url: URL, env: NodeJS.ProcessEnv, saved: string | null): Route | null {
  if (isExempt(url, variable(env, 'NO_PROXY'))) return DIRECT;
  const name = variableFor(url);
  if (!variable(env, name))
    return saved ? { proxy: { origin: saved, login: null, variable: name }, source: 'settings' } : null;

  const address = parseProxyAddress(variable(env, name));
  if (!address) {
    // The value is not repeated: it may hold a password.
    throw new RequestFailure(
      'bad-proxy',
      `${name} must be an address such as http://proxy.example.org:8080, with any / ? or # in a password percent-encoded. Correct or unset it.`,
      { retry: 'offline', neverSent: true },
    );
  }
  return {
    proxy: { origin: address.origin, login: loginOf(address), variable: name },
    source: 'environment',
  };
}

/** The environment cannot change a locked proxy. It can only give its login, for want of a keychain. */
export function lockedRoute(url: URL, env: NodeJS.ProcessEnv, origin: string | null): Route | null {
  if (origin === null) return null;
  const name = variableFor(url);
  const address = parseProxyAddress(variable(env, name));
  const login = address?.origin === origin ? loginOf(address) : null;
  return { proxy: { origin, login, variable: name }, source: 'policy' };
}

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return env[name.toLowerCase()]?.trim() || (env[name]?.trim() ?? '');
}

function variableFor(url: URL): Proxy['variable'] {
  return url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
}

function loginOf({ username, password }: URL): ProxyLogin | null {
  return username || password ? { user: unescape(username), password: unescape(password) } : null;
}

/** Reads the first choice of an answer such as "PROXY cache:3128; DIRECT". */
export function systemRoute(url: URL, answer: string): Route {
  const [, kind, host] = /^\s*(PROXY|HTTPS|SOCKS\d?)\s+([^\s;]+)/.exec(answer) ?? [];
  if (!kind || !host) return DIRECT;
  const origin = `${kind === 'PROXY' ? 'http' : kind.toLowerCase()}://${host}`;
  return { proxy: { origin, login: null, variable: variableFor(url) }, source: 'system' };
}

export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function isExempt(url: URL, list: string): boolean {
  const host = bareHost(url);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      if (entry === '*' || entry === host) return true;
      if (entry.includes('/')) return isInSubnet(host, entry);
      const [, name, onlyPort = port] = /^(?:\*?\.)?(\[.+\]|[^:]+)(?::(\d+))?$/.exec(entry) ?? [];
      if (!name || onlyPort !== port) return false;
      return url.hostname === name || (!isIP(host) && host.endsWith(`.${name}`));
    });
}

function isInSubnet(host: string, subnet: string): boolean {
  const [, base = '', bits] = /^(.+)\/(\d+)$/.exec(subnet) ?? [];
  const version = isIP(base);
  if (version === 0 || isIP(host) !== version || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const range = new BlockList();
  range.addSubnet(base, Number(bits), family);
  return range.check(host, family);
}
