/** What S3, firewalls and proxies ask of a client. */
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../../package.json';
import { requestStorage } from '../../../src/main/http/storage-request';
import { readText } from '../../../src/main/http/transport';
import { anyRequest, s3Error, startFaultProxy } from '../../support/faults';
import { startLab, submitIn } from '../../support/lab';
import { listen } from '../../support/peers/proxy';
import { MIB, writeFastq } from '../../support/reads';
import { hello, openNetwork } from './rig';

const AGENT = expect.stringMatching(new RegExp(`^Readlift/${version} \\(\\w+; \\w+\\)$`));

test('parts and forms follow a new bucket’s 307, and name Readlift but carry no token', async () => {
  const lab = await startLab({ analyse: false });
  const paths = [9 * MIB, 50_000].map((bytes) => writeFastq(join(lab.reads, `s${bytes}.fastq`), { bytes }));
  const isMoved = ({ headers }) => headers['x-test'] === 'moved';
  const regional = await startFaultProxy(lab.storage.url);
  regional.fail(anyRequest, (exchange) => ((exchange.headers['x-test'] = 'moved'), exchange.forward()), 9);
  lab.storage.fail(
    (request) => !isMoved(request),
    ({ url }) => ({
      ...s3Error(307, 'TemporaryRedirect'),
      headers: { location: regional.url + url.pathname + url.search },
    }),
    Infinity,
  );
  const { state } = await (await submitIn(lab, paths)).done.finally(() => regional.close());
  expect(state).toBe('submitted');
  await lab.expectOneJobWith(paths);
  expect(regional.seen.map(({ method }) => method).sort()).toEqual(['POST', 'PUT', 'PUT']);
  expect(regional.seen.filter(({ headers }) => headers.authorization)).toEqual([]);
  for (const { headers } of [...regional.seen, ...lab.api.seen]) expect(headers['user-agent']).toEqual(AGENT);
});

async function putVia(status: number, location: (target: string) => string) {
  const target = await listen(createServer(hello));
  // It answers without reading the body, as S3 does.
  const first = await listen(
    createServer((_, response) => response.writeHead(status, { location: location(target.url) }).end()),
  );
  const { network } = await openNetwork();
  let sent = 0;
  const onProgress = (bytes: number) => (sent += bytes);
  const body = [Buffer.alloc(8 * MIB)];
  const response = await requestStorage(network, { method: 'PUT', url: first.url, body, onProgress });
  return { status: response.status, text: await readText(response), sent };
}

test('an upload that is redirected early is counted once', async () => {
  expect(await putVia(307, (target) => target)).toEqual({ status: 200, text: 'hello', sent: 8 * MIB });
});

test('reads follow no browser’s redirect, no loop, and nothing but a secure address', async () => {
  expect(await putVia(302, (target) => target)).toMatchObject({ status: 302 });
  await expect(putVia(308, () => '/again')).rejects.toMatchObject({ code: 'too-many-redirects' });
  await expect(putVia(307, (target) => target.replace('http', 'ftp'))).rejects.toMatchObject({
    code: 'insecure-address',
  });
});

test('a proxy is told who asks for a tunnel', async () => {
  let agent;
  const server = createServer().on('connect', ({ headers }, socket) => {
    agent = headers['user-agent'];
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const { url } = await listen(server);
  const { get } = await openNetwork({ proxyUrl: url });
  await expect(get(url.replace('http', 'https'))).rejects.toMatchObject({ code: 'proxy-refused' });
  expect(agent).toEqual(AGENT);
});
