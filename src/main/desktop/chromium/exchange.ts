/** One request and its reply through `net.request`. */
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { net, type Session } from 'electron';
import { Drain } from '../../http/drain';
import { networkFailure } from '../../http/network-failure';
import type { Proxy } from '../../http/proxy-choice';
import { proxyAuthFailure, proxyRefusal } from '../../http/proxy-failure';
import { replyBody } from '../../http/reply-body';
import { StallTimer } from '../../http/stall-timer';
import { RequestFailure, type HttpRequest, type HttpResponse } from '../../http/transport';
import { messageOf } from '../../support/errors';

type Link = { url: URL; proxy: Proxy | null; session: Session; release: () => void };

const POLL_MS = 100;
const NOT_CONNECTED =
  /ERR_(CERT_|NAME_|CONNECTION_REFUSED|CONNECTION_TIMED_OUT|PROXY_CONNECTION_FAILED|PROXY_CERTIFICATE|SOCKS_)/;
/** These can also end a request that is under way. */
const UNREACHABLE = /ERR_(INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE)/;

export function exchange(request: HttpRequest & { stallMs: number }, link: Link): Promise<HttpResponse> {
  const { signal, stallMs } = request;
  const { url, proxy } = link;
  const body = inOnePiece(request.body ?? []);
  const wantsRaw = request.headers?.['accept-encoding'] === 'identity';

  return new Promise((resolve, reject) => {
    const drain = new Drain();
    let outgoing: Electron.ClientRequest | undefined;
    let incoming: Readable | undefined;
    let isOver = false;
    let sent = 0;
    let movedAt = performance.now();

    const finish = (): void => {
      if (isOver) return;
      isOver = true;
      clearInterval(poll);
      stall.end();
      signal?.removeEventListener('abort', fail);
      outgoing?.abort();
      link.release();
    };
    const failure = (error: unknown): Error =>
      signal?.aborted && signal.reason instanceof Error ? signal.reason : failureOf(error, request, link);
    const fail = (error: unknown): void => {
      reject(failure(error));
      incoming?.destroy(failure(error));
      finish();
    };
    const stall = new StallTimer(stallMs, fail);
    const advance = (position: number): void => {
      if (position <= sent) return;
      drain.add(position - sent, sent === 0 ? 0 : performance.now() - movedAt);
      request.onProgress?.(position - sent);
      [sent, movedAt] = [position, performance.now()];
      stall.expect(sent === body.length ? drain.allowanceMs() : 0);
    };
    const poll = setInterval(() => {
      advance(outgoing?.getUploadProgress().current ?? 0);
    }, POLL_MS);

    function receive(message: Electron.IncomingMessage): void {
      const status = message.statusCode;
      if (proxy && status === 407) {
        fail(proxyAuthFailure(proxy));
        return;
      }
      if (!(message instanceof Readable)) throw new TypeError('The reply is not a stream.');
      clearInterval(poll);
      if (status < 300) advance(body.length);
      stall.expect();
      incoming = message;
      incoming.on('error', finish);
      const headers = flatten(message.headers);
      // Chromium inflates whatever it is sent. A caller that reads encodings itself gets gzip back as gzip.
      const encoding = headers['content-encoding'] ?? 'identity';
      const repacks = wantsRaw && /\bgzip\b/i.test(encoding);
      const marksEnd =
        message.httpVersionMajor !== 1 ||
        'content-length' in headers ||
        /\bchunked\b/i.test(headers['transfer-encoding'] ?? '');
      if (encoding !== 'identity') delete headers['content-length'];
      if (!wantsRaw) delete headers['content-encoding'];
      const bytes = repacks ? pipeline(incoming, createGzip(), () => undefined) : incoming;
      resolve({
        status,
        headers,
        body: replyBody(bytes, { stall, signal, failure, finish }),
        isRepacked: repacks,
        hidesCut: repacks && !marksEnd,
      });
    }

    try {
      outgoing = net.request({
        method: request.method,
        url: url.href,
        session: link.session,
        redirect: 'manual',
        cache: 'no-store',
        useSessionCookies: false,
        // Storage sends a gzip-encoded object whatever is asked, and Chromium refuses what was not asked for.
        headers: { ...request.headers, ...(wantsRaw && { 'accept-encoding': 'identity, gzip;q=0.001' }) },
      });
      let hasAnswered = false;
      outgoing.on('login', ({ isProxy }, answer) => {
        if (!isProxy || !proxy) answer();
        else if (!proxy.login || hasAnswered) fail(proxyAuthFailure(proxy));
        else answer(proxy.login.user, proxy.login.password);
        hasAnswered ||= isProxy;
      });
      outgoing.on('redirect', (status, _method, _address, headers) => {
        resolve({ status, headers: flatten(headers), body: Readable.from([]) });
        finish();
      });
      outgoing.on('error', fail).on('response', receive);
      signal?.addEventListener('abort', fail);
      stall.expect();
      if (body.length > 0) outgoing.end(body);
      else outgoing.end();
    } catch (error) {
      fail(error);
    }
  });
}

/** Electron makes a copy of its own, so a part is not copied here as well. */
function inOnePiece(chunks: readonly Uint8Array[]): Buffer {
  const [only] = chunks;
  return chunks.length === 1 && Buffer.isBuffer(only) ? only : Buffer.concat(chunks);
}

function flatten(headers: Record<string, string | string[]>): HttpResponse['headers'] {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), [value].flat().join(', ')]),
  );
}

function failureOf(error: unknown, request: HttpRequest, { url, proxy }: Link): RequestFailure {
  if (error instanceof RequestFailure) return error;
  const cause = messageOf(error);
  const isRefusal = proxy !== null && cause.includes('ERR_TUNNEL_CONNECTION_FAILED');
  const isUnopened = isRefusal || NOT_CONNECTED.test(cause);
  const { code, message, facts } = isRefusal
    ? proxyRefusal(proxy, url.host, cause)
    : networkFailure(error, url, !isUnopened && !UNREACHABLE.test(cause), proxy);
  // Otherwise this may be Chromium's own second try, after a first on an old connection.
  return new RequestFailure(code, message, { ...facts, neverSent: isUnopened && request.freshConnection });
}
