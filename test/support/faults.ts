/** An HTTP proxy on loopback that records requests and lets a test break chosen ones. */
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { reservePort } from './ports';

export type Reply = { status: number; headers?: http.OutgoingHttpHeaders; body?: Buffer | string };
export type Seen = {
  method: string;
  url: URL;
  headers: http.IncomingHttpHeaders;
  size: number;
  status?: number;
};
export type Exchange = Seen & { body: Buffer; forward(body?: Buffer): Promise<Reply> };
/** `reset` cuts the connection; `hang` never answers. */
export type Fault = (exchange: Exchange) => Reply | 'reset' | 'hang' | Promise<Reply | 'reset' | 'hang'>;
export type Match = (request: Seen) => boolean;
export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

export const posting =
  (path: string): Match =>
  (request) =>
    request.method === 'POST' && request.url.pathname.endsWith(path);
export const getting =
  (path: string): Match =>
  (request) =>
    request.method === 'GET' && request.url.pathname.endsWith(path);
export const partNumberOf = (request: Seen) => Number(request.url.searchParams.get('partNumber'));
export const puttingPart =
  (number?: number): Match =>
  (request) =>
    request.method === 'PUT' && (number === undefined || partNumberOf(request) === number);
export const postingForm: Match = (request) => request.method === 'POST';
export const anyRequest: Match = () => true;

export const s3Error = (status: number, code: string, message = code): Reply => ({
  status,
  headers: { 'content-type': 'application/xml' },
  body: `<?xml version="1.0"?><Error><Code>${code}</Code><Message>${message}</Message></Error>`,
});
export const apiError = (status: number, detail: unknown = 'Failed', headers = {}): Reply => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify({ detail }),
});
/** The request does its work, and the client hears this instead. */
export const afterForwarding =
  (outcome: Reply | 'reset' | 'hang'): Fault =>
  async (exchange) => {
    await exchange.forward();
    return outcome;
  };

/** `overhear` is given every request as it arrives, whatever then becomes of it. */
export async function startFaultProxy(target: string, overhear?: (request: Seen, body: Buffer) => void) {
  const seen: Seen[] = [];
  const rules: { match: Match; fault: Fault; left: number; hit(): void }[] = [];
  const agent = new http.Agent({ keepAlive: true, timeout: 2000 });

  async function handle(incoming: http.IncomingMessage, outgoing: http.ServerResponse) {
    const body = await buffer(incoming);
    const { method = 'GET', headers, url: path = '/' } = incoming;
    const request: Seen = { method, url: new URL(path, target), headers, size: body.length };
    seen.push(request);
    overhear?.(request, body);
    const forward = async (bytes = body): Promise<Reply> => {
      const [response] = await once(
        http.request(target, { method, path, headers, agent }).end(bytes),
        'response',
      );
      return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
    };
    const rule = rules.find(({ match, left }) => left > 0 && match(request));
    if (rule) rule.left--;
    const outcome = await (rule ? rule.fault({ ...request, body, forward }) : forward());
    rule?.hit();
    if (outcome === 'hang') return;
    if (outcome === 'reset') {
      incoming.socket.resetAndDestroy();
      return;
    }
    request.status = outcome.status;
    const kept = { ...outcome.headers };
    delete kept['content-length'];
    // Only the closing of the connection ends such a reply.
    if (kept['transfer-encoding'] === 'identity') {
      outgoing.removeHeader('transfer-encoding');
      delete kept['transfer-encoding'];
      outgoing.writeHead(outcome.status, { ...kept, connection: 'close' }).end(outcome.body);
      return;
    }
    delete kept['transfer-encoding'];
    outgoing.writeHead(outcome.status, {
      ...kept,
      ...(outcome.status !== 204 && { 'content-length': Buffer.byteLength(outcome.body ?? '') }),
    });
    outgoing.end(outcome.body);
  }

  // An idle connection stays open: closing one as the client takes it up would be a fault that no test asked for.
  const server = http.createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    handle(incoming, outgoing).catch(() => incoming.socket.destroy());
  });
  const port = await reservePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');

  async function goOffline() {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }

  return {
    url: `http://127.0.0.1:${port}`,
    seen,
    count: (match: Match) => seen.filter(match).length,
    /** Applies a fault to the next `times` matching requests. `hit` resolves once it has first been applied. */
    fail(match: Match, fault: Fault | Reply | 'reset' | 'hang', times = 1) {
      const rule = {
        match,
        fault: typeof fault === 'function' ? fault : () => fault,
        left: times,
        hit: () => undefined as void,
      };
      const hit = new Promise<void>((resolve) => (rule.hit = resolve));
      rules.push(rule);
      return { hit, remove: () => void (rule.left = 0) };
    },
    /** Refuses connections until `comeBack`. */
    goOffline,
    comeBack: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    async close() {
      if (server.listening) await goOffline();
      agent.destroy();
    },
  };
}
