import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { chosenRoute, systemRoute } from '../../../src/main/http/proxy-choice';
import { listen, PROXY_LOGIN, startTinyproxy, startTlsServer } from '../../support/peers/proxy';
import { scratchDir } from '../../support/scratch';
import { hello, openNetwork } from './rig';

const unsent = (code) => ({ code, facts: { neverSent: true } });

test('tunnels with the saved password and CA, reuses the tunnel, and keeps a fresh one fresh', async () => {
  const [proxy, server] = await Promise.all([startTinyproxy(), startTlsServer(hello)]);
  const { network, get, home, settings } = await openNetwork({
    proxyUrl: proxy.url,
    proxyUser: PROXY_LOGIN.user,
    caFile: server.caFile,
  });
  await expect(get(server.url)).rejects.toMatchObject(unsent('proxy-auth'));
  await network.saveProxyPassword('wrong');
  await expect(get(server.url)).rejects.toMatchObject(unsent('proxy-auth'));
  expect(server.connections()).toBe(0);

  await network.saveProxyPassword(PROXY_LOGIN.password);
  for (let count = 0; count < 3; count++) expect(await get(server.url)).toBe('hello');
  expect(server.connections()).toBe(1);
  for (let count = 0; count < 2; count++) await get(server.url, { freshConnection: true });
  expect(server.connections()).toBe(3);
  expect(await network.describe(server.url)).toEqual({
    proxy: proxy.url,
    source: 'settings',
    transport: 'node',
    extraCa: server.caFile,
  });
  expect(readFileSync(join(home, 'settings.json'), 'utf8')).not.toContain(PROXY_LOGIN.password);

  await settings.save({ proxyUrl: (await startTinyproxy()).url });
  await expect(get(server.url)).rejects.toThrow('wants a user name and password');
});

test('through a tunnel, only what never left counts as never sent', async () => {
  const dropping = await startTlsServer((request) => request.socket.destroy());
  const misnamed = await startTlsServer(hello, 'DNS:localhost');
  const [open, strict] = await Promise.all([startTinyproxy(), startTinyproxy(['ConnectPort 443'])]);
  const post = async (proxy, { url, caFile }) => {
    const env = { https_proxy: proxy.urlWithLogin, NODE_EXTRA_CA_CERTS: caFile };
    const { get } = await openNetwork({}, { env });
    return get(url, { method: 'POST', body: [Buffer.from('job')], freshConnection: true }).catch((e) => e);
  };
  const refused = await post(strict, dropping);
  expect(refused).toMatchObject(unsent('proxy-refused'));
  expect(refused.message).not.toContain(PROXY_LOGIN.password);
  expect(await post(open, { url: dropping.url })).toMatchObject(unsent('certificate'));
  expect(await post(open, misnamed)).toMatchObject(unsent('certificate'));
  expect((await post(open, dropping)).facts).toEqual({ retry: 'busy' });
});

test('a wrong password for plain HTTP is not taken for the answer of the service', async () => {
  const [proxy, server] = await Promise.all([startTinyproxy(), listen(createServer(hello))]);
  const { get } = await openNetwork({}, { env: { HTTP_PROXY: proxy.url.replace('//', '//lab:wrong@') } });
  await expect(get(server.url)).rejects.toMatchObject({
    ...unsent('proxy-auth'),
    message: expect.stringContaining('Correct them in HTTP_PROXY.'),
  });
});

test('a proxy that never answers is a stall, and its connection is closed', async () => {
  let closed;
  const silent = createServer().on('connect', (_, socket) => (closed = once(socket.resume(), 'end')));
  const { url } = await listen(silent);
  const { get } = await openNetwork({ proxyUrl: url, stallSeconds: 0.5 });
  await expect(get(url.replace('http', 'https'))).rejects.toMatchObject(unsent('offline'));
  await closed;
});

test('Chromium takes over when a proxy wants NTLM, or when only it trusts the certificate', async () => {
  const ntlm = createServer().on('connect', (_, socket) =>
    socket.end('HTTP/1.1 407 No\r\nProxy-Authenticate: Negotiate\r\nProxy-Authenticate: NTLM\r\n\r\n'),
  );
  const [proxy, server] = await Promise.all([listen(ntlm), startTlsServer(hello)]);
  for (const answer of ['DIRECT', `PROXY ${new URL(proxy.url).host}; DIRECT`]) {
    const chromium = {
      resolveProxy: () => Promise.resolve(answer),
      request: () =>
        Promise.resolve({ status: 200, headers: {}, body: Readable.from([Buffer.from('second')]) }),
    };
    const { get, network } = await openNetwork({}, { chromium });
    expect(await get(server.url)).toBe('second');
    expect(await network.describe(server.url)).toMatchObject({ transport: 'electron' });
  }
  const { get } = await openNetwork({ proxyUrl: proxy.url });
  await expect(get(server.url)).rejects.toThrow('only the desktop app');
});

test('a bad CA file is named, and works once it is put right', async () => {
  const server = await startTlsServer(hello);
  const caFile = join(scratchDir(), 'ca.pem');
  const { get } = await openNetwork({ caFile });
  await expect(get(server.url)).rejects.toThrow(`${caFile} cannot be used because it is no longer there`);
  writeFileSync(caFile, 'Dear lab,');
  await expect(get(server.url)).rejects.toThrow('not a certificate');
  writeFileSync(caFile, readFileSync(server.caFile));
  expect(await get(server.url)).toBe('hello');
});

test.each([
  ['https://api.example.org', '', 'environment'],
  ['http://127.0.0.1:9', '', 'settings'],
  ['https://api.example.org', '*', 'none'],
  ['https://api.example.org', 'other, .Example.org', 'none'],
  ['https://api.example.org', 'ample.org', 'environment'],
  ['https://api.example.org', 'example.org:8443', 'environment'],
  ['https://10.1.2.3', '10.0.0.0/8', 'none'],
  ['http://[::1]:9', '::1', 'none'],
])('%s with NO_PROXY "%s" takes the proxy of: %s', (url, list, source) => {
  const env = { HTTPS_PROXY: 'cache:3128', no_proxy: list };
  expect(chosenRoute(new URL(url), env, 'http://saved').source).toBe(source);
});

test('reads a login from a variable, and never repeats a bad one', () => {
  const route = (value) => chosenRoute(new URL('https://example.org'), { HTTPS_PROXY: value }, null);
  expect(route('http://a%5Cb:p%40%@cache:1').proxy.login).toEqual({ user: 'a\\b', password: 'p@%' });
  expect(() => route('http://lab:12/secret@cache')).toThrow(/^HTTPS_PROXY must(?!.*secret)/);
  expect(systemRoute(new URL('https://example.org'), 'HTTPS cache:1; DIRECT').proxy.origin).toBe(
    'https://cache:1',
  );
});
