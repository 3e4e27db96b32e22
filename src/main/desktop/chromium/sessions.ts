/** The second transport: Chromium's network stack, in sessions that no page shares. */
import { randomUUID } from 'node:crypto';
import { session, type Session } from 'electron';
import type { Chromium } from '../../http/network';
import { secureUrl } from '../../http/network-failure';
import type { Route } from '../../http/proxy-choice';
import type { HttpRequest } from '../../http/transport';
import { USER_AGENT } from '../../http/user-agent';
import { Emitter } from '../../support/emitter';
import { exchange } from './exchange';

/** Chromium queues what is beyond six connections to a host, where the wait would look like a stall. */
const CONNECTIONS_PER_HOST = 6;
const PROXY_ANSWER_MS = 5000;

export function createChromium(): Chromium {
  const shared = new Map<string, Promise<Session>>();
  /** Sessions can never be freed, so those of fresh connections are used again, one request at a time. */
  const spare = new Map<string, Session[]>();
  const answers = new Map<string, { at: number; answer: Promise<string> }>();
  const busy = new Map<string, number>();
  const freed = new Emitter();

  async function borrow(route: Route, origin: string, request: HttpRequest) {
    const key = JSON.stringify(route);
    if (request.freshConnection) {
      const idle = spare.get(key) ?? [];
      spare.set(key, idle);
      const own = idle.pop() ?? (await openSession(route));
      // Chromium repeats a request that fails on a connection that was used before.
      await own.closeAllConnections();
      return { session: own, release: () => void idle.push(own) };
    }
    const opening = shared.get(key) ?? openSession(route);
    shared.set(key, opening);
    const opened = await opening;
    const count = (): number => busy.get(origin) ?? 0;
    while (count() >= CONNECTIONS_PER_HOST) await freed.next(60_000, request.signal);
    busy.set(origin, count() + 1);
    const release = (): void => {
      busy.set(origin, count() - 1);
      freed.emit();
    };
    return { session: opened, release };
  }

  return {
    resolveProxy(origin) {
      const known = answers.get(origin);
      if (known && performance.now() - known.at < PROXY_ANSWER_MS) return known.answer;
      const answer = session.defaultSession.resolveProxy(origin).catch(() => 'DIRECT');
      answers.set(origin, { at: performance.now(), answer });
      return answer;
    },
    async request(request, route) {
      const url = secureUrl(request.url);
      const lent = await borrow(route, url.origin, request);
      try {
        await payInAdvance(request);
        request.signal?.throwIfAborted();
      } catch (error) {
        lent.release();
        throw error;
      }
      return exchange(request, { url, proxy: route.proxy, ...lent });
    },
  };
}

async function openSession({ proxy, source }: Route): Promise<Session> {
  const opened = session.fromPartition(`network-${randomUUID()}`, { cache: false });
  opened.setUserAgent(USER_AGENT);
  if (!proxy) await opened.setProxy({ mode: 'direct' });
  else if (source === 'system') await opened.setProxy({ mode: 'system' });
  else await opened.setProxy({ proxyRules: proxy.origin, proxyBypassRules: '<-loopback>' });
  return opened;
}

/** A body goes to Chromium in one piece, so it waits for all its turns first, with no connection open. */
async function payInAdvance({ body = [], pace, signal }: HttpRequest): Promise<void> {
  let owed = body.reduce((sum, chunk) => sum + chunk.length, 0);
  while (owed > 0 && pace?.isLimited() && !signal?.aborted) owed -= await pace.take(owed);
}
