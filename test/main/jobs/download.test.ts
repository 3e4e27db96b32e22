import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { scratchDir } from '../../support/scratch';
import { aJob, sendJson, startServer, stubClient } from '../service/stub-service';
import { openJobs, OWNER } from './rig';

const hash = (algorithm, bytes) => createHash(algorithm).update(bytes).digest('hex');
const etagOf = (bytes) => `"${hash('md5', bytes)}"`;
const contents = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((name) => statSync(join(dir, name)).isFile())
      .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(dir, name), 'utf8')]),
  );

/** Answers as S3 does, but hangs up after `cutAfter` bytes. */
function serveObject(bytes, { headers }, response, cutAfter = Infinity) {
  const etag = etagOf(bytes);
  const start = Number(/\d+/.exec(headers.range ?? '0')[0]);
  if ((headers['if-match'] ?? etag) !== etag) return response.writeHead(412).end();
  const range = headers.range && { 'content-range': `bytes ${start}-${bytes.length - 1}/${bytes.length}` };
  response.writeHead(range ? 206 : 200, { etag, 'content-length': bytes.length - start, ...range });
  if (start + cutAfter >= bytes.length) return response.end(bytes.subarray(start));
  response.write(bytes.subarray(start, start + cutAfter), () => response.socket.end());
}

async function setUp(files, { serve = serveObject, sizeOf = (bytes) => bytes.length, address } = {}) {
  const bytesOf = (filename) => Buffer.from(files[filename]);
  const storage = await startServer((request, response, count) =>
    serve(bytesOf(request.query.get('key')), { ...request, count }, response),
  );
  const api = await stubClient(({ path, query }, response) => {
    const key = query.get('filename');
    if (path.endsWith('/download'))
      return sendJson(response, { url: address?.(key) ?? `${storage.url}/?${new URLSearchParams({ key })}` });
    const outputs = Object.keys(files).map((filename) => ({ filename, size: sizeOf(bytesOf(filename)) }));
    sendJson(response, { ...aJob('j1', { job_status: 'success' }), inputs: [], outputs });
  });
  const rig = openJobs(api);
  const parent = scratchDir();
  const dir = join(parent, 'results');
  const download = (options, jobs = rig.jobs) => jobs.download(OWNER, 'j1', { dir, ...options });
  return { ...rig, api, storage, parent, dir, download };
}

test('saves one or all, records them, and does not fetch twice', async () => {
  const files = { 'summary.tsv': 'a\tb\n', 'reports/s1.html': '<html>', empty: '' };
  const { download, dir, jobs, storage } = await setUp(files);
  await download({ filenames: ['summary.tsv'] });
  expect(contents(dir)).toEqual({ 'summary.tsv': 'a\tb\n' });

  const progress = [];
  const { saved, failed } = await download({ onProgress: (update) => progress.push(update) });
  expect([contents(dir), failed]).toEqual([files, []]);
  expect(saved[1]).toEqual({
    filename: 'reports/s1.html',
    path: join(dir, 'reports', 's1.html'),
    size: 6,
    sha256: hash('sha256', '<html>'),
  });
  expect(new Set((await jobs.results(OWNER, 'j1')).saved)).toEqual(new Set(saved));
  expect(progress.at(-1)).toEqual({ files: 3, filesDone: 3, bytes: 10, bytesDone: 10 });
  expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('says so when there is nothing to save, or nowhere to save it', async () => {
  await expect((await setUp({})).download()).rejects.toMatchObject({ code: 'no-outputs' });
  const { download, dir } = await setUp({ a: 'a' });
  await expect(download({ filenames: ['b'] })).rejects.toMatchObject({
    code: 'unknown-output',
    kind: 'input',
  });
  writeFileSync(dir, '');
  await expect(download()).rejects.toThrow(`${dir} because it is a file`);
});

describe('the chosen folder', () => {
  test('holds every output, whatever its name', async () => {
    const outside = scratchDir();
    const names = [
      '../up',
      join(outside, 'absolute'),
      '..\\back',
      'CON',
      'a\0b',
      'x'.repeat(999),
      'd/'.repeat(3000),
      'f',
      'F',
      'f/g',
      '',
    ];
    const { download, dir, parent } = await setUp(
      Object.fromEntries(names.map((name, index) => [name, `#${index}`])),
    );
    const { saved, failed } = await download();
    expect(failed).toEqual([]);
    expect(saved.map(({ path }) => readFileSync(path, 'utf8'))).toEqual(names.map((_, index) => `#${index}`));
    expect(Object.keys(contents(dir))).toHaveLength(names.length);
    expect([readdirSync(parent), readdirSync(outside)]).toEqual([['results'], []]);
  });

  test.skipIf(process.platform === 'win32')('is not left through a link', async () => {
    const [outside, dir] = [scratchDir(), scratchDir()];
    writeFileSync(join(outside, 'kept'), 'kept');
    symlinkSync(outside, join(dir, 'linked'));
    symlinkSync(join(outside, 'kept'), join(dir, 'a.txt'));
    const { download } = await setUp({ 'linked/deep/x': 'x', 'a.txt': 'a', 'b.txt': 'b' });
    const { saved, failed } = await download({ dir });
    expect(failed).toMatchObject([{ filename: 'linked/deep/x', code: 'folder-in-the-way' }]);
    expect(saved.map(({ path }) => path)).toEqual([join(dir, 'a (2).txt'), join(dir, 'b.txt')]);
    expect([readdirSync(outside), contents(outside)]).toEqual([['kept'], { kept: 'kept' }]);
  });

  test("keeps a person's files and edits", async () => {
    const dir = scratchDir();
    const { download } = await setUp({ 'report.html': 'new', 'same.txt': 'same', 'table.tsv': 'fresh' });
    writeFileSync(join(dir, 'report.html'), 'another analysis');
    writeFileSync(join(dir, 'same.txt'), 'same');
    await download({ dir });
    writeFileSync(join(dir, 'table.tsv'), 'noted');
    await download({ dir });
    expect(contents(dir)).toEqual({
      'report.html': 'another analysis',
      'report (2).html': 'new',
      'same.txt': 'same',
      'table.tsv': 'fresh',
      'table (2).tsv': 'noted',
    });
  });
});

describe('resuming', () => {
  const big = randomBytes(200_000);
  const savedHash = ({ saved }) => saved.map(({ path }) => hash('sha256', readFileSync(path)));

  test('carries on after each break, however many', async () => {
    const { download, storage } = await setUp({ big }, { serve: (...args) => serveObject(...args, 10_000) });
    expect(savedHash(await download())).toEqual([hash('sha256', big)]);
    expect(storage.requests.at(-1).headers).toMatchObject({
      range: 'bytes=190000-',
      'if-match': etagOf(big),
    });
  });

  test.each([
    [
      'the object changed',
      (_, request, response) => serveObject(randomBytes(big.length), request, response, 10_000),
      serveObject,
    ],
    [
      'Range is ignored',
      (...args) => serveObject(...args, 10_000),
      (bytes, _, response) => response.end(bytes),
    ],
    [
      'the range is refused',
      (...args) => serveObject(...args, 10_000),
      (bytes, { headers }, response) => (headers.range ? response.writeHead(416).end() : response.end(bytes)),
    ],
    [
      'the wrong range comes',
      (...args) => serveObject(...args, 10_000),
      (bytes, { headers }, response) =>
        serveObject(bytes, { headers: headers.range ? { range: '5' } : {} }, response),
    ],
  ])('starts again when %s', async (_, first, later) => {
    const { download } = await setUp(
      { big },
      {
        serve: (bytes, request, response) => (request.count === 1 ? first : later)(bytes, request, response),
      },
    );
    expect(savedHash(await download())).toEqual([hash('sha256', big)]);
  });

  test.each([false, true])('after a stop and a new start (part spoilt: %s)', async (spoilt) => {
    const serve = (bytes, request, response) =>
      request.count > 1
        ? serveObject(bytes, request, response)
        : response
            .writeHead(200, { etag: etagOf(bytes), 'content-length': bytes.length })
            .write(bytes.subarray(0, 5000));
    const { download, dir, storage, api, home } = await setUp({ big }, { serve });
    const stop = new AbortController();
    await expect(
      download({ signal: stop.signal, onProgress: ({ bytesDone }) => bytesDone > 0 && stop.abort() }),
    ).rejects.toThrow();
    expect(readdirSync(dir)).toEqual([expect.stringMatching(/\.part$/)]);
    if (spoilt) writeFileSync(join(dir, readdirSync(dir)[0]), Buffer.alloc(5000));

    expect(savedHash(await download({}, openJobs(api, home).jobs))).toEqual([hash('sha256', big)]);
    expect(storage.requests.map(({ headers }) => headers.range)).toEqual([
      undefined,
      'bytes=5000-',
      ...(spoilt ? [undefined] : []),
    ]);
    expect(readdirSync(dir)).toEqual(['big']);
  });

  test('two downloads into one folder leave one whole file', async () => {
    const { download, dir } = await setUp({ big });
    const outcomes = await Promise.all([download(), download()]);
    expect(outcomes.flatMap(savedHash)).toEqual([hash('sha256', big), hash('sha256', big)]);
    expect(readdirSync(dir)).toEqual(['big']);
  });
});

describe('storage', () => {
  test.each([-1, 1])('a file whose size is off by %i is not saved', async (off) => {
    const { download, dir } = await setUp({ a: 'abcdef' }, { sizeOf: (bytes) => bytes.length + off });
    expect((await download()).failed).toMatchObject([{ filename: 'a', code: 'wrong-size' }]);
    expect(readdirSync(dir)).toEqual([]);
  });

  test('an expired address is replaced, and a redirect followed', async () => {
    const serve = (bytes, request, response) => {
      if (request.count === 1)
        return response.writeHead(403).end('<Error><Code>AccessDenied</Code>Request has expired</Error>');
      return request.path === '/'
        ? response.writeHead(307, { location: '/moved?key=a' }).end()
        : response.end(bytes);
    };
    const { download, dir, api } = await setUp({ a: 'abc' }, { serve, sizeOf: () => null });
    await download();
    expect(contents(dir)).toEqual({ a: 'abc' });
    expect(api.requests.filter(({ path }) => path.endsWith('/download'))).toHaveLength(2);
  });

  test('only web addresses are fetched, and a loop ends', async () => {
    const local = join(scratchDir(), 'local');
    writeFileSync(local, 'abc');
    const fileUrl = pathToFileURL(local).href;
    const serve = (_, { query, url }, response) =>
      response.writeHead(302, { location: query.get('key') === 'loop' ? url : fileUrl }).end();
    const { download, dir } = await setUp(
      { direct: 'abc', redirected: 'abc', loop: 'abc' },
      { serve, address: (key) => (key === 'direct' ? fileUrl : undefined) },
    );
    expect((await download()).failed.map(({ code }) => code)).toEqual([
      'insecure-address',
      'insecure-address',
      'too-many-redirects',
    ]);
    expect(readdirSync(dir)).toEqual([]);
  });

  test('gzip encoding leaves what the name promises', async () => {
    const packed = gzipSync('reads');
    const files = {
      'a.tsv': packed,
      'b.fastq.gz': packed,
      'twice.fastq.gz': gzipSync(packed),
      'cut.tsv': packed.subarray(0, -4),
    };
    const { download, dir } = await setUp(files, {
      serve: (bytes, _, response) =>
        response.writeHead(200, { 'content-encoding': 'gzip', etag: etagOf(bytes) }).end(bytes),
    });
    expect((await download()).failed).toMatchObject([{ filename: 'cut.tsv', code: 'damaged-download' }]);
    expect(
      readdirSync(dir)
        .sort()
        .map((name) => [name, readFileSync(join(dir, name))]),
    ).toEqual([
      ['a.tsv', Buffer.from('reads')],
      ['b.fastq.gz', packed],
      ['twice.fastq.gz', packed],
    ]);
  });
});

describe('only a whole output is saved or previewed', () => {
  const table = Buffer.from('name\treads\n'.repeat(500) + 'x'.repeat(500));
  const page = '<!DOCTYPE html><html><form>Sign in to the guest network</form></html>';
  const spoilt = Buffer.from(table).fill('X', 3000, 3001);
  const other = etagOf('other');
  const kms = { etag: other, 'x-amz-server-side-encryption': 'aws:kms' };
  const html = { 'content-type': 'text/html' };
  const reply = (body, headers) => (_bytes, _request, response) =>
    response.writeHead(200, { 'content-length': body.length, ...headers }).end(body);
  const gzipped = (body, headers = {}) => reply(gzipSync(body), { 'content-encoding': 'gzip', ...headers });
  /** With no length and no chunks, so that only the closing of the connection ends it. */
  const unframed =
    (length, { etag = '', ranges = false } = {}) =>
    (bytes, request, response) =>
      ranges && request.headers.range === 'bytes=0-0'
        ? response.writeHead(206, { 'content-range': `bytes 0-0/${bytes.length}` }).end('n')
        : response.socket.end(
            `HTTP/1.1 200 OK\r\nConnection: close\r\n${etag && `ETag: ${etag}\r\n`}\r\n${bytes.subarray(0, length)}`,
          );

  test.each([
    ['a wrong byte', reply(spoilt, { etag: etagOf(table) }), 'damaged-download'],
    [
      'a wrong byte under SSE-S3',
      reply(spoilt, { etag: etagOf(table), 'x-amz-server-side-encryption': 'AES256' }),
      'damaged-download',
    ],
    [
      'a wrong byte in a resumed download',
      (_, request, response) =>
        request.headers.range
          ? response.writeHead(206, { 'content-range': 'bytes 100-5999/6000' }).end(spoilt.subarray(100))
          : request.count === 1
            ? serveObject(table, request, response, 100)
            : reply(spoilt, { etag: etagOf(table) })(_, request, response),
      'damaged-download',
    ],
    ['a portal', reply(page, html), 'captive-portal'],
    ['a portal that gives no type', reply(page, { etag: etagOf(page) }), 'captive-portal'],
    ['a scrap of a page with no type', reply('<h1>Blocked</h1>', {}), 'captive-portal'],
    ['a portal in XML', reply('<?xml version="1.0"?><Redirect>/login</Redirect>', {}), 'captive-portal'],
    ['a gzipped portal', reply(gzipSync(page), { 'content-encoding': 'gzip' }), 'captive-portal'],
    [
      'a portal in place of a report',
      reply(page, { ...html, etag: '"5f3a-45"' }),
      'captive-portal',
      'r.html',
    ],
    ['a cut that the ETag shows', unframed(100, { etag: etagOf(table) }), 'damaged-download'],
    ['a cut that a range shows', unframed(100, { ranges: true }), 'wrong-size'],
    ['a cut that nothing shows', unframed(100), 'unknown-size'],
    ['a wrong byte that was then gzipped', gzipped(spoilt, { etag: etagOf(table) }), 'damaged-download'],
    ["a filter's gzipped refusal", gzipped('Blocked by policy'), 'wrong-size', 'r.tsv', 6000],
  ])('not %s', async (_, serve, code, name = 'r.tsv', size = null) => {
    const { download, dir, jobs } = await setUp({ [name]: table }, { serve, sizeOf: () => size });
    expect((await download()).failed).toMatchObject([{ filename: name, code }]);
    expect(readdirSync(dir)).toEqual([]);
    await expect(jobs.preview(OWNER, 'j1', name)).rejects.toMatchObject({ code });
  });

  test.each([
    ['multipart', reply(table, { etag: `${other.slice(0, -1)}-2"` })],
    ['KMS', reply(table, kms)],
    ['two layers of KMS', reply(table, { ...kms, 'x-amz-server-side-encryption': 'aws:kms:dsse' })],
    [
      "a customer's key",
      reply(table, { etag: other, 'x-amz-server-side-encryption-customer-algorithm': 'AES256' }),
    ],
    ['a directory bucket', reply(table, { etag: other, 'x-amz-storage-class': 'EXPRESS_ONEZONE' })],
    ['a weak ETag', reply(table, { etag: `W/${other}` })],
    ['a wrong type', reply(table, { ...html, etag: etagOf(table) })],
    ['no length but an MD5', unframed(6000, { etag: etagOf(table) })],
    ['no length but a range', unframed(6000, { ranges: true })],
    ['gzip added on the way', gzipped(table, { etag: etagOf(table) })],
    ['a real report', reply(page, { ...html, ...kms }), 'r.html', page],
  ])('a good one is, with %s', async (_, serve, name = 'r.tsv', body = table) => {
    const { download, dir, jobs } = await setUp({ [name]: body }, { serve, sizeOf: () => null });
    await download();
    expect(contents(dir)).toEqual({ [name]: String(body) });
    expect((await jobs.preview(OWNER, 'j1', name)).kind).toBe(name === 'r.tsv' ? 'table' : 'document');
  });

  test('a download under KMS resumes, and is not fetched over again', async () => {
    const serve = (bytes, { headers }, response) =>
      headers.range
        ? response.writeHead(206, { ...kms, 'content-range': 'bytes 100-5999/6000' }).end(bytes.subarray(100))
        : response
            .writeHead(200, { ...kms, 'content-length': 6000 })
            .write(bytes.subarray(0, 100), () => response.socket.end());
    const { download, dir, storage } = await setUp({ 'r.tsv': table }, { serve });
    await download();
    expect([contents(dir), storage.requests.length]).toEqual([{ 'r.tsv': String(table) }, 2]);
  });
});
