import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacks } from '../support/built';
import { startMinio } from '../support/peers/minio';
import { s3Storage } from '../support/s3-storage';
import { digest, errorOf, FASTQ, postForm, startSignedIn } from './api-user';

const FULL = randomBytes(5 * 1024 * 1024);
const TAIL = randomBytes(1000);
const formOf = async (api) =>
  (await api.ok('/v1/files/singlepart/init', { filename: 'a.fastq' })).presigned_storage_data;
const codeOf = ({ status, body }) => [status, body.detail.split(':')[0]];

// The same cases run against MinIO, which keeps the disk storage true to S3.
const KINDS = process.platform === 'linux' && !lacks('minio') ? ['disk', 'MinIO'] : ['disk'];
describe.each(KINDS)('%s storage', (kind) => {
  let minio;
  beforeAll(async () => {
    if (kind === 'MinIO') minio = await startMinio();
  });
  afterAll(() => minio?.close());
  const start = (options = {}) => startSignedIn({ storage: minio && s3Storage(minio), ...options });

  test('stores a form and parts, with MD5s as ETags', async () => {
    const { api, service } = await start();
    const upload = await api.multipart('big.bin');
    await upload.put(1, TAIL);
    await upload.put(2, TAIL);
    const parts = [await upload.put(1, FULL), await upload.put(3, TAIL)];
    expect(parts[0].ETag).toBe(`"${digest('md5', FULL)}"`);
    expect((await api.post([upload.ids.file_id])).status).toBe(400);
    expect((await upload.complete(parts)).status).toBe(200);
    await api.submit([
      upload.ids.file_id,
      await api.upload('small.bin', TAIL),
      await api.upload('empty', ''),
    ]);
    expect((await service.jobs())[0].inputs).toEqual([
      {
        filename: 'big.bin',
        size: FULL.length + TAIL.length,
        sha256: digest('sha256', Buffer.concat([FULL, TAIL])),
      },
      { filename: 'small.bin', size: TAIL.length, sha256: digest('sha256', TAIL) },
      { filename: 'empty', size: 0, sha256: digest('sha256', '') },
    ]);
  });

  test('refuses a wrong list of parts, and an upload that was dropped', async () => {
    const { api, service } = await start();
    const upload = await api.multipart('big.bin');
    const [one, two] = [await upload.put(1, TAIL), await upload.put(2, FULL)];
    expect(codeOf(await upload.complete([two, one]))).toEqual([400, 'InvalidPartOrder']);
    expect(codeOf(await upload.complete([{ ...one, ETag: two.ETag }]))).toEqual([400, 'InvalidPart']);
    expect(codeOf(await upload.complete([{ ...one, PartNumber: 3 }]))).toEqual([400, 'InvalidPart']);
    expect(codeOf(await upload.complete([one, two]))).toEqual([400, 'EntityTooSmall']);
    await service.dropUnfinishedUploads();
    expect(await errorOf(fetch(await upload.address(1), { method: 'PUT', body: TAIL }))).toEqual([
      404,
      'NoSuchUpload',
    ]);
    expect(codeOf(await upload.complete([one]))).toEqual([404, 'NoSuchUpload']);
  });

  test('addresses expire and cannot be altered', async () => {
    const { api } = await start({ addressSeconds: 2 });
    const form = await formOf(api);
    const address = await (await api.multipart('big.bin')).address(1);
    const lasting = await (await (await start()).api.multipart('big.bin')).address(1);
    const put = (url) => errorOf(fetch(url, { method: 'PUT', body: TAIL }));
    expect(await put(lasting.replace('partNumber=1', 'partNumber=2'))).toEqual([
      403,
      'SignatureDoesNotMatch',
    ]);
    await expect.poll(() => put(address)).toEqual([403, 'AccessDenied']);
    await expect.poll(() => errorOf(postForm(form, TAIL))).toEqual([403, 'AccessDenied']);
  });

  test('serves outputs with Range and If-Match', async () => {
    const { api } = await start();
    const { id } = await api.ended(await api.submit([await api.upload('a.fastq')]));
    const url = await api.outputUrl(id, 'checksums.txt');
    const whole = `${digest('sha256', FASTQ)}  a.fastq\n`;
    const rest = await fetch(url, {
      headers: { range: 'bytes=10-', 'if-match': `"${digest('md5', whole)}"` },
    });
    expect([rest.status, rest.headers.get('content-range'), await rest.text()]).toEqual([
      206,
      'bytes 10-73/74',
      whole.slice(10),
    ]);
    expect(await (await fetch(url, { headers: { range: 'bytes=-8' } })).text()).toBe('a.fastq\n');
    expect(await errorOf(fetch(url, { headers: { 'if-match': '"stale"' } }))).toEqual([
      412,
      'PreconditionFailed',
    ]);
    expect(await errorOf(fetch(url, { headers: { range: 'bytes=74-' } }))).toEqual([416, 'InvalidRange']);
  });
});

test('a part must be bare bytes of known length, and completing twice is harmless', async () => {
  const { api, service } = await startSignedIn();
  const upload = await api.multipart('big.bin');
  const url = await upload.address(1);
  expect(new URL(url).origin).not.toBe(service.profile.baseUrl);
  const put = (init) => errorOf(fetch(url, { method: 'PUT', body: FULL, ...init }));
  expect(await put({ headers: { authorization: 'Bearer a' } })).toEqual([400, 'InvalidArgument']);
  for (const name of ['content-type', 'content-md5', 'x-amz-checksum-crc32']) {
    expect(await put({ headers: { [name]: 'a' } })).toEqual([403, 'SignatureDoesNotMatch']);
  }
  expect(await put({ body: new Blob([TAIL]).stream(), duplex: 'half' })).toEqual([501, 'NotImplemented']);
  const parts = [await upload.put(1, TAIL)];
  expect([(await upload.complete(parts)).status, (await upload.complete(parts)).status]).toEqual([200, 200]);
});

test('a form must hold its own fields, then a file below the limit', async () => {
  const { api } = await startSignedIn();
  const { url, fields } = await formOf(api);
  expect(await errorOf(postForm({ url, fields: {} }, FULL, fields))).toEqual([400, 'InvalidArgument']);
  expect(await errorOf(postForm({ url, fields: { ...fields, acl: 'private' } }, FULL))).toEqual([
    403,
    'AccessDenied',
  ]);
  expect(await errorOf(postForm({ url, fields: { ...fields, key: 'other' } }, TAIL))).toEqual([
    403,
    'AccessDenied',
  ]);
  expect(await errorOf(postForm({ url, fields }, Buffer.alloc(8_000_000)))).toEqual([400, 'EntityTooLarge']);
  expect(await errorOf(fetch(url, { method: 'POST', body: 'text' }))).toEqual([400, 'MalformedPOSTRequest']);
  const stored = await postForm({ url, fields }, Buffer.alloc(7_999_999), { later: 'ignored' });
  expect([stored.status, stored.headers.get('etag')]).toEqual([
    204,
    `"${digest('md5', Buffer.alloc(7_999_999))}"`,
  ]);
});

test.each(['PUT', 'POST'])('a %s that is cut off leaves nothing behind', async (method) => {
  const { api, service } = await startSignedIn();
  const form = await formOf(api);
  const field = (name) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n`;
  const head =
    Object.entries(form.fields)
      .map(([name, value]) => `${field(name)}${value}\r\n`)
      .join('') + field('file');
  const url = method === 'PUT' ? await (await api.multipart('big.bin')).address(1) : form.url;
  const type = method === 'POST' && { 'content-type': 'multipart/form-data; boundary=b' };
  const sending = request(url, { method, headers: { 'content-length': 100_000, ...type } });
  sending.write(head + FASTQ.repeat(100));
  const stored = () => readdirSync(join(service.dir, 'storage'), { recursive: true });
  await expect.poll(stored).toHaveLength(2);
  sending.destroy();
  await once(sending, 'error');
  await expect.poll(stored).toEqual(['incoming']);
});

test('addresses name the public storage address, and their signatures leave it out', async () => {
  const publicStorageUrl = (own) => `${own}/relay`;
  const { api, service } = await startSignedIn({ publicStorageUrl });
  const address = await (await api.multipart('big.bin')).address(1);
  expect(address.startsWith(`${service.storageUrl}/relay/`)).toBe(true);
  expect((await fetch(address.replace('/relay', ''), { method: 'PUT', body: TAIL })).status).toBe(200);
});
