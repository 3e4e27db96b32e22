import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { PracticeOptions } from './options';
import type { Store } from './store';

const HOST = '127.0.0.1';

// Below the ports that systems lend to outgoing connections, so that they are still free at the next start.
const anyServerPort = () => Promise.resolve(randomInt(20_000, 26_000));
const anyRedirectPort = () => Promise.resolve(randomInt(26_000, 32_000));

type Listener = {
  url: string;
  port: number;
  serve(handler: RequestListener): void;
  close(): Promise<void>;
};

type Ports = Pick<PracticeOptions, 'port' | 'pickPort'>;

/** Listens on the given port, else on the one that `name` had last time, else on a free one. */
export async function listen(store: Store, name: string, { port, pickPort }: Ports): Promise<Listener> {
  const listener = port ? await tryListen(port) : await listenAgain(store, name, pickPort ?? anyServerPort);
  if (!listener) throw new Error(`Port ${String(port)} is in use or not allowed. Choose another port.`);
  store.remember(`${name}-port`, String(listener.port));
  return listener;
}

export async function registerRedirectUri(store: Store, { pickPort }: Ports): Promise<string> {
  const probe = await listen(store, 'redirect', { pickPort: pickPort ?? anyRedirectPort });
  await probe.close();
  return `${probe.url}/signed-in`;
}

async function listenAgain(store: Store, name: string, pickPort: () => Promise<number>): Promise<Listener> {
  let port = Number(store.recall(`${name}-port`) ?? (await pickPort()));
  for (let attempt = 0; attempt < 100; attempt++, port = await pickPort()) {
    const listener = await tryListen(port);
    if (listener) return listener;
  }
  throw new Error(
    'The practice service found no free port. Check that this program may listen on 127.0.0.1.',
  );
}

async function tryListen(port: number): Promise<Listener | null> {
  let handle: RequestListener = (_request, response) => response.writeHead(503, { 'retry-after': '1' }).end();
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 65_000 }, (request, response) => {
    handle(request, response);
  });
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (error) {
    if (/EADDRINUSE|EACCES/.test(String(error))) return null;
    throw error;
  }
  return {
    url: `http://${HOST}:${String(port)}`,
    port,
    serve(handler) {
      handle = handler;
    },
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
