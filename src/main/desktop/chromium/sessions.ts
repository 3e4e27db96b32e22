/** The second transport: Chromium's network stack, in sessions that no page shares. */
import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { session, type Session } from 'electron';
import PQueue from 'p-queue';
import type { Chromium } from '../../http/network';
import { secureUrl } from '../../http/network-failure';
import type { Route } from '../../http/proxy-choice';
import type { HttpRequest } from '../../http/transport';
import { USER_AGENT } from '../../http/user-agent';
import { exchange } from './exchange';

/** A session, and how many requests it has open to each origin. */
type Lane = { opening: Promise<Session>; busy: Map<string, number> };

/**
 * A session queues what is beyond six connections to a host, so further requests get further sessions. The switch
 * that lifts the limit wants the hosts' names at start-up, and storage's is only learnt from the service.
 */
const CONNECTIONS_PER_HOST = 6;
const PROXY_ANSWER_MS = 5000;
const LARGE_BODY = 1024 * 1024;
/** The main thread copies a body three times on its way: in the call, and in two later tasks of Chromium's. */
const COPIES = 3;

export function createChromium(): Chromium {
  const shared = new Map<string, Lane[]>();
  /** Sessions can never be freed, so those of fresh connections are used again, one request at a time. */
  const spare = new Map<string, Session[]>();
  const answers = new Map<string, { at: number; answer: Promise<string> }>();
  const uploads = new PQueue({ concurrency: 1 });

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
    const lanes = shared.get(key) ?? [];
    shared.set(key, lanes);
    const lane: Lane = lanes.find(({ busy }) => (busy.get(origin) ?? 0) < CONNECTIONS_PER_HOST) ?? {
      opening: openSession(route),
      busy: new Map(),
    };
    if (!lanes.includes(lane)) lanes.push(lane);
    const count = (change: number): void => {
      lane.busy.set(origin, (lane.busy.get(origin) ?? 0) + change);
    };
    count(1);
    const release = (): void => {
      count(-1);
    };
    return { session: await lane.opening, release };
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
      const { body, pace, signal } = request;
      if (body && pace) await uploads.add(() => awaitTurn(request), { signal });
      const lent = await borrow(route, url.origin, request);
      if (signal?.aborted) lent.release();
      signal?.throwIfAborted();
      return exchange(request, { url, proxy: route.proxy, ...lent });
    },
  };
}

async function openSession({ proxy, source }: Route): Promise<Session> {
  const opened = session.fromPartition(`network-${randomUUID()}`, { cache: false });
  opened.setUserAgent(USER_AGENT);
  // Each session's spell checker would fetch dictionaries from the internet.
  opened.setSpellCheckerEnabled(false);
  opened.setSpellCheckerLanguages([]);
  if (!proxy) await opened.setProxy({ mode: 'direct' });
  else if (source === 'system') await opened.setProxy({ mode: 'system' });
  else await opened.setProxy({ proxyRules: proxy.origin, proxyBypassRules: '<-loopback>' });
  return opened;
}

/**
 * A body goes to Chromium in one piece, so it pays the rate limit in full first, with no connection open. It
 * then lets the copies of the body before it pass one by one, so that together they do not hold up the event loop.
 */
async function awaitTurn({ body = [], pace, signal }: HttpRequest): Promise<void> {
  const length = body.reduce((sum, chunk) => sum + chunk.length, 0);
  let owed = length;
  while (owed > 0 && pace?.isLimited() && !signal?.aborted) owed -= await pace.take(owed);
  if (length < LARGE_BODY) await nextTurn();
  else for (let copy = 0; copy < COPIES; copy++) await delay(1);
}
