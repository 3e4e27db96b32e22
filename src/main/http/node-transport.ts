import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import type { SecureContext } from 'node:tls';
import { secureUrl } from './network-failure';
import { exchange } from './node-exchange';
import { bareHost, type Proxy } from './proxy-choice';
import { proxyAuthFailure, proxyHeaders } from './proxy-failure';
import { readText, type HttpResponse, type Transport } from './transport';
import { USER_AGENT } from './user-agent';

type Options = {
  stallMs: () => number;
  proxy?: Proxy | null;
  trust?: () => Promise<SecureContext | undefined>;
};
type Kind = 'plain' | 'secure' | 'tunnel';

export function createNodeTransport({ stallMs, proxy = null, trust }: Options): Transport {
  const kept = new Map<Kind, { agent: http.Agent; secureContext?: SecureContext }>();

  async function agentFor(kind: Kind, isFresh: boolean): Promise<http.Agent> {
    const secureContext = kind === 'plain' ? undefined : await trust?.();
    const tunnels = kind === 'tunnel' ? await import('./tunnel-agent') : null;
    const known = isFresh ? undefined : kept.get(kind);
    if (known && known.secureContext === secureContext) return known.agent;
    // Idle connections are dropped before the usual five seconds at which servers drop them.
    const reuse = isFresh ? {} : { keepAlive: true, timeout: 4000 };
    const options = { ...reuse, autoSelectFamily: true, secureContext, rejectUnauthorized: true };
    const { Agent } = kind === 'plain' ? http : https;
    const agent = tunnels && proxy ? new tunnels.TunnelAgent(proxy, options) : new Agent(options);
    if (!isFresh) kept.set(kind, { agent, secureContext });
    return agent;
  }

  return {
    async request(request) {
      const url = secureUrl(request.url);
      // Plain HTTP is handed to the proxy whole; HTTPS goes through it in a tunnel.
      const forwarder = url.protocol === 'http:' ? proxy : null;
      const peer = forwarder ? new URL(forwarder.origin) : url;
      const isSecure = peer.protocol === 'https:';
      const kind = proxy && !forwarder ? 'tunnel' : isSecure ? 'secure' : 'plain';
      // Some proxies close after each plain reply without saying so. Only loopback is plain, so little is lost.
      const agent = await agentFor(kind, forwarder !== null || request.freshConnection === true);
      request.signal?.throwIfAborted();

      const length = request.body?.reduce((sum, chunk) => sum + chunk.length, 0);
      const headers = {
        'user-agent': USER_AGENT,
        ...request.headers,
        ...(length !== undefined && { 'content-length': length }),
      };
      const outgoing = (isSecure ? https : http).request(peer, {
        method: request.method,
        agent,
        headers,
        ...(forwarder && {
          path: url.origin + url.pathname + url.search,
          headers: { ...headers, host: url.host, ...proxyHeaders(forwarder) },
          servername: isIP(bareHost(peer)) ? '' : peer.hostname,
        }),
      });
      const response = await exchange(outgoing, url, request, {
        stallMs: request.stallMs ?? stallMs(),
        proxy,
      });
      if (!forwarder || !wantsLogin(response)) return response;
      await readText(response).catch(() => undefined);
      throw proxyAuthFailure(forwarder, response.headers['proxy-authenticate']);
    },
    close() {
      for (const { agent } of kept.values()) agent.destroy();
    },
  };
}

/** Tinyproxy answers a wrong password with 401, which must not be taken for the service's. */
function wantsLogin({ status, headers }: HttpResponse): boolean {
  return status === 407 || (status === 401 && /^tinyproxy/i.test(headers.server ?? ''));
}
