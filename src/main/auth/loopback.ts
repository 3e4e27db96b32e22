import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { Failure, fileCause, systemCode } from '../support/errors';
import { PAGE_HEADERS, renderPage, type ResultPage } from './result-page';

const MISSING_FAMILY = new Set(['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EPROTONOSUPPORT']);
const NOT_FOUND: ResultPage = { status: 404, title: 'Nothing here', text: 'Go back to Readlift.' };
const PAGE_WAIT_MS = 1_000;

type Listener = { close(): Promise<void> };

/** Listens on the registered redirect address, on this computer only. */
export async function listenOn(
  redirectUri: string,
  answer: (query: URLSearchParams) => Promise<ResultPage>,
): Promise<Listener> {
  const address = new URL(redirectUri);
  const port = Number(address.port || 80);
  const hosts =
    address.hostname === 'localhost' ? ['127.0.0.1', '::1'] : [address.hostname.replace(/[[\]]/g, '')];
  const servers: Server[] = [];
  const replies = new Set<Promise<unknown>>();

  async function pageFor({ method, url = '' }: IncomingMessage): Promise<ResultPage> {
    const asked = URL.canParse(url, redirectUri) ? new URL(url, redirectUri) : null;
    return method === 'GET' && asked?.pathname === address.pathname ? answer(asked.searchParams) : NOT_FOUND;
  }

  async function close(): Promise<void> {
    const closed = servers.map((server) => new Promise((resolve) => server.close(resolve)));
    const drop = (): void => {
      for (const server of servers) server.closeAllConnections();
    };
    // The last page goes out first; then the spare connections that browsers open are dropped.
    const timer = setTimeout(drop, PAGE_WAIT_MS);
    await Promise.allSettled(replies);
    clearTimeout(timer);
    drop();
    await Promise.all(closed);
  }

  let missing: unknown;
  for (const host of hosts) {
    const server = createServer((request, response) => {
      replies.add(once(response, 'close').catch(() => undefined));
      void pageFor(request).then((page) =>
        response.writeHead(page.status, PAGE_HEADERS).end(renderPage(page)),
      );
    });
    try {
      await once(server.listen({ host, port }), 'listening');
      servers.push(server);
    } catch (error) {
      missing = error;
      if (MISSING_FAMILY.has(systemCode(error) ?? '')) continue;
      // With one family taken, the browser might hand the code to the other program.
      await close();
      throw cannotListen(port, error);
    }
  }
  if (servers.length === 0) throw cannotListen(port, missing);
  return { close };
}

function cannotListen(port: number, cause: unknown): Failure {
  if (systemCode(cause) === 'EADDRINUSE') {
    const message = `Sign-in needs port ${port} on this computer, but it is already in use. Finish or cancel any other sign-in, or close the program that has the port, and try again.`;
    return new Failure('port-busy', message, 'failed', { cause });
  }
  const message = `Sign-in needs port ${port} on this computer, but it could not be opened because ${fileCause(cause)}. Check the redirect address, or ask your IT team to allow the port.`;
  return new Failure('port-refused', message, 'failed', { cause });
}
