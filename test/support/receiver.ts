/** A chat's webhook or a monitor, on this machine. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const SECRET = 'Zq7sEcReTkEy';

type Reply = { status: number; headers?: Record<string, string>; body?: string } | 'hang';
type Request = { method: string; path: string; headers: IncomingHttpHeaders; body: string; isTaken: boolean };

export async function startReceiver() {
  const requests: Request[] = [];
  let refusal: Reply | null = null;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const reply = refusal ?? { status: 200, body: 'ok' };
    requests.push({
      method: request.method,
      path: request.url,
      headers: request.headers,
      body,
      isTaken: !refusal,
    });
    if (reply !== 'hang') response.writeHead(reply.status, reply.headers).end(reply.body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const taken = () => requests.filter(({ isTaken }) => isTaken).map(({ body }) => JSON.parse(body));
  return {
    host,
    url: `http://${host}/hooks/${SECRET}?sig=${SECRET}`,
    requests,
    taken,
    types: () => taken().map(({ type }) => type),
    /** Null takes them again. */
    refuse: (reply: Reply | null) => void (refusal = reply),
  };
}
