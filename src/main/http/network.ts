/** Gives each request its proxy, its trust and its transport. */
import type { SecureContext } from 'node:tls';
import { limitAt } from '../../shared/rate';
import type { ProxyPassword } from '../secrets/proxy-password';
import type { Settings } from '../settings/settings';
import type { Clock } from '../support/clock';
import { HoldOff } from './hold-off';
import { Limiter, pacedBody } from './limiter';
import { secureUrl } from './network-failure';
import { createNodeTransport } from './node-transport';
import { chosenRoute, DIRECT, lockedRoute, systemRoute, type Proxy, type Route } from './proxy-choice';
import { NeedsSystemLogin } from './proxy-failure';
import { RequestFailure, type HttpRequest, type HttpResponse, type Transport } from './transport';
import { loadTrust } from './trust';

/** What the desktop app adds. */
export type Chromium = {
  /** The system's answer, such as "PROXY cache:3128; DIRECT". */
  resolveProxy(origin: string): Promise<string>;
  request(request: HttpRequest & { stallMs: number }, route: Route): Promise<HttpResponse>;
};

export type RouteDescription = {
  proxy: string | null;
  source: Route['source'];
  transport: 'node' | 'electron';
  extraCa: string | null;
};

type Parts = {
  settings: Settings;
  env: NodeJS.ProcessEnv;
  password: ProxyPassword;
  clock: Clock;
  chromium?: Chromium;
};

export class Network implements Transport {
  /** The transport for uploads and downloads, which share the rate limit. */
  readonly transfers: Transport;
  private readonly holdOff: HoldOff;
  private readonly transports = new Map<string, Transport>();
  /** Origins that only Chromium could reach. */
  private readonly chromiumOnly = new Set<string>();
  private trust: Promise<SecureContext | undefined> | undefined;

  constructor(private readonly parts: Parts) {
    const { settings, clock } = parts;
    this.holdOff = new HoldOff(clock);
    const pace = new Limiter(() => this.limit(), clock);
    this.transfers = {
      request: async (request) => {
        const response = await this.request({ ...request, pace });
        // The reply to an upload is a few bytes that should not wait behind other transfers.
        return request.body
          ? response
          : { ...response, body: pacedBody(response.body, pace, request.signal) };
      },
      close: () => undefined,
    };
    settings.changed.on(() => {
      this.trust = undefined;
      this.chromiumOnly.clear();
    });
  }

  /** The limit in force, in bytes a second. A flag holds at all hours. */
  limit(): number | null {
    const { values, sources } = this.parts.settings.view();
    const timetable =
      sources.limitRate === 'flag' && sources.limitTimetable !== 'policy' ? [] : values.limitTimetable;
    return limitAt(values.limitRate, timetable, this.parts.clock.now());
  }

  async describe(address: string | URL): Promise<RouteDescription> {
    const url = new URL(address);
    const route = await this.route(url);
    return {
      proxy: route.proxy?.origin ?? null,
      source: route.source,
      transport: this.chromiumFor(url, route) ? 'electron' : 'node',
      extraCa: this.caFiles()[0] ?? null,
    };
  }

  /** Empty forgets it. */
  saveProxyPassword(password: string): Promise<void> {
    return this.parts.password.save(password);
  }

  async request(request: HttpRequest): Promise<HttpResponse> {
    request.signal?.throwIfAborted();
    const url = secureUrl(request.url);
    await this.holdOff.wait(url, request.signal);
    const route = await this.withLogin(await this.route(url));
    const broken = this.parts.settings.policy.breakage();
    if (broken) throw new RequestFailure(broken.code, broken.message, { retry: 'offline', neverSent: true });
    const response = await this.send(url, request, route);
    this.holdOff.note(url, response);
    return response;
  }

  close(): void {
    for (const transport of this.transports.values()) transport.close();
  }

  private async send(url: URL, request: HttpRequest, route: Route): Promise<HttpResponse> {
    const { chromium, settings } = this.parts;
    const timed = { ...request, stallMs: request.stallMs ?? this.stallMs() * (request.stallScale ?? 1) };
    const chosen = this.chromiumFor(url, route);
    if (chosen) return chosen.request(timed, route);
    try {
      return await this.nodeTransport(route.proxy).request(timed);
    } catch (error) {
      const isDistrust = error instanceof RequestFailure && error.code === 'certificate';
      // The CA file may be replaced meanwhile.
      if (isDistrust) this.trust = undefined;
      // Neither failure lets a request out, so trying the other way sends nothing twice.
      const chromiumMayDo = isDistrust || error instanceof NeedsSystemLogin;
      if (!chromium || !chromiumMayDo || settings.current().transport === 'node') throw error;
      const response = await chromium.request(timed, route);
      this.chromiumOnly.add(url.origin);
      return response;
    }
  }

  private chromiumFor(url: URL, { proxy }: Route): Chromium | undefined {
    const { transport } = this.parts.settings.current();
    const isNeeded = this.chromiumOnly.has(url.origin) || proxy?.origin.startsWith('socks');
    return transport === 'electron' || isNeeded ? this.parts.chromium : undefined;
  }

  private async route(url: URL): Promise<Route> {
    const { env, settings, chromium } = this.parts;
    const choose = this.isLocked('proxyUrl') ? lockedRoute : chosenRoute;
    const chosen = choose(url, env, settings.current().proxyUrl);
    return chosen ?? (chromium ? systemRoute(url, await chromium.resolveProxy(url.origin)) : DIRECT);
  }

  private async withLogin(route: Route): Promise<Route> {
    const { proxy, source } = route;
    const { proxyUrl, proxyUser: user } = this.parts.settings.current();
    if (!proxy || proxy.login || !user || (source === 'environment' && proxy.origin !== proxyUrl))
      return route;
    const password = await this.parts.password.read();
    return password === null
      ? route
      : { source, proxy: { ...proxy, login: { user, password, isSaved: true } } };
  }

  private nodeTransport(proxy: Proxy | null): Transport {
    const key = JSON.stringify(proxy);
    const transport =
      this.transports.get(key) ??
      createNodeTransport({ stallMs: () => this.stallMs(), proxy, trust: () => this.loadedTrust() });
    this.transports.set(key, transport);
    return transport;
  }

  private loadedTrust(): Promise<SecureContext | undefined> {
    return (this.trust ??= loadTrust(this.caFiles(), this.isLocked('caFile')).catch((error: unknown) => {
      this.trust = undefined;
      throw error;
    }));
  }

  private caFiles(): string[] {
    const { settings, env } = this.parts;
    const extra = this.isLocked('caFile') ? null : env.NODE_EXTRA_CA_CERTS;
    return [settings.current().caFile, extra].flatMap((path) => (path ? [path] : []));
  }

  private isLocked(key: 'proxyUrl' | 'caFile'): boolean {
    return this.parts.settings.view().sources[key] === 'policy';
  }

  private stallMs(): number {
    return this.parts.settings.current().stallSeconds * 1000;
  }
}
