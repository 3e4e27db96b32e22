import type { ClientRequest } from 'node:http';
import type { AgentOptions } from 'node:https';
import type { Socket } from 'node:net';
import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { GIVEN_UP } from './node-exchange';
import type { Proxy } from './proxy-choice';
import { proxyAuthFailure, proxyHeaders, proxyRefusal } from './proxy-failure';
import { USER_AGENT } from './user-agent';

type Target = Parameters<HttpsProxyAgent<string>['connect']>[1];
type Reply = { statusCode: number; headers: Record<string, string | string[] | undefined> };

/** Tunnels through a proxy. A refusal is an error, where the library would pass it off as the server's reply. */
export class TunnelAgent extends HttpsProxyAgent<string> {
  constructor(
    private readonly via: Proxy,
    private readonly settings: Pick<AgentOptions, 'keepAlive' | 'timeout' | 'secureContext'>,
  ) {
    super(via.origin, settings);
    this.options = { ...this.options, timeout: settings.timeout };
  }

  override async connect(request: ClientRequest, target: Target): Promise<Socket> {
    const { secureContext, keepAlive } = this.settings;
    const host = target.host ?? '';
    const opening = new AbortController();
    const giveUp = (): void => {
      opening.abort();
    };
    let reply: Reply | undefined;
    request.once('proxyConnect', (answer: Reply) => (reply = answer)).once(GIVEN_UP, giveUp);

    // An opener of its own, since only its options can carry the signal that ends a CONNECT left unanswered.
    const strict = { secureContext, rejectUnauthorized: true };
    const headers = { 'user-agent': USER_AGENT, ...proxyHeaders(this.via) };
    const options = { ...strict, keepAlive, signal: opening.signal, headers };
    const checked = {
      ...target,
      ...strict,
      // The library leaves out the host, so a target given by number would be checked under the proxy's name.
      checkServerIdentity: (_: string, certificate: PeerCertificate) =>
        checkServerIdentity(host, certificate),
    };
    const socket = await new HttpsProxyAgent<string>(this.via.origin, options)
      .connect(request, checked)
      .finally(() => request.off(GIVEN_UP, giveUp));

    const status = reply?.statusCode;
    if (status === 200) return socket;
    socket.destroy();
    if (status !== 407 && status !== 401) throw proxyRefusal(this.via, host, `status ${String(status)}`);
    throw proxyAuthFailure(this.via, String(reply?.headers['proxy-authenticate'] ?? ''));
  }
}
