import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import {
  afterForwarding,
  anyRequest,
  apiError,
  posting,
  postingForm,
  puttingPart,
  s3Error,
} from '../../support/faults';
import { startLab, submitIn } from '../../support/lab';
import { MIB, writeFastq, writePair } from '../../support/reads';

const PORTAL = {
  status: 200,
  headers: { 'content-type': 'text/html' },
  body: '<html>Welcome to the guest network</html>',
};
const flipByte = ({ body, forward }) =>
  forward(Buffer.from(body).fill('!', body.length - 5000, body.length - 4999));
const withHeaders =
  (headers) =>
  async ({ forward }) => {
    const reply = await forward();
    const merged = Object.entries({ ...reply.headers, ...headers }).filter(
      ([, value]) => value !== undefined,
    );
    return { ...reply, headers: Object.fromEntries(merged) };
  };

async function withFile(bytes, options = {}) {
  const lab = await startLab({ analyse: false, ...options });
  return { lab, path: writeFastq(join(lab.reads, 'sample.fastq'), { bytes }) };
}
const threeParts = (options) => withFile(17 * MIB, options);

describe('only the part that failed is sent again', () => {
  test.each([
    ['RequestTimeout', s3Error(400, 'RequestTimeout')],
    ['SlowDown', s3Error(503, 'SlowDown')],
    ['InternalError', s3Error(500, 'InternalError')],
    ['502', { status: 502, headers: { 'content-type': 'text/html' }, body: '<h1>Bad gateway</h1>' }],
    ['504', { status: 504 }],
    ['a dropped connection', 'reset'],
    ['a lost reply', afterForwarding('reset')],
    ['ExpiredToken', s3Error(400, 'ExpiredToken')],
    ['an expired address', s3Error(403, 'AccessDenied', 'Request has expired')],
    ['BadDigest', s3Error(400, 'BadDigest')],
    ['IncompleteBody', s3Error(400, 'IncompleteBody')],
    ['SignatureDoesNotMatch', s3Error(403, 'SignatureDoesNotMatch')],
    ['a byte changed on the way', flipByte],
    ['no ETag', withHeaders({ etag: undefined })],
    ['a captive portal', PORTAL],
  ])('%s', async (_, fault) => {
    const { lab, path } = await threeParts();
    lab.storage.fail(puttingPart(2), fault);
    expect(await (await submitIn(lab, [path])).done).toMatchObject({ state: 'submitted' });
    await lab.expectOneJobWith([path]);
    expect([1, 2, 3].map((number) => lab.storage.count(puttingPart(number)))).toEqual([1, 2, 1]);
    expect(lab.api.count(posting('/chunk'))).toBe(4);
  });

  test('a stall', async () => {
    const { lab, path } = await threeParts({ env: { READLIFT_STALL_SECONDS: '5' } });
    lab.storage.fail(puttingPart(2), 'hang');
    await (
      await submitIn(lab, [path])
    ).done;
    await lab.expectOneJobWith([path]);
    expect(lab.api.count(posting('/multipart/init'))).toBe(1);
  });
});

test.each([
  ['AccessDenied', s3Error(403, 'AccessDenied'), 2, 'AccessDenied'],
  ['EntityTooLarge', s3Error(400, 'EntityTooLarge'), 1, 'EntityTooLarge'],
  ['bytes that always change', flipByte, 5, 'other bytes'],
  ['a reply that never has an ETag', withHeaders({ etag: undefined }), 5, 'ETag'],
])('%s holds the submission, names the file, and a retry finishes it', async (_, fault, tries, cause) => {
  const { lab, path } = await threeParts();
  const rule = lab.storage.fail(puttingPart(2), fault, Infinity);
  const { engine, id, done, follow } = await submitIn(lab, [path]);
  const held = await done;
  expect(held).toMatchObject({ state: 'held', reasonCode: 'upload-failed' });
  expect(held.reason).toContain(path);
  expect(held.reason).toContain(cause);
  expect(lab.storage.count(puttingPart(2))).toBe(tries);
  expect(await lab.service.jobs()).toEqual([]);
  rule.remove();
  engine.submissions.ask(id, 'retry');
  await follow();
  await lab.expectOneJobWith([path]);
  expect(lab.api.count(posting('/multipart/init'))).toBe(1);
});

test.each([
  ['NoSuchUpload on a part', (lab) => lab.storage.fail(puttingPart(2), s3Error(404, 'NoSuchUpload'))],
  ['InvalidPart on complete', (lab) => lab.api.fail(posting('/complete'), apiError(400, 'InvalidPart'))],
  ['a bare 500 on every complete', (lab) => lab.api.fail(posting('/complete'), { status: 500 }, 4)],
])('%s begins the file again', async (_, breakIt) => {
  const { lab, path } = await threeParts();
  breakIt(lab);
  await (
    await submitIn(lab, [path])
  ).done;
  await lab.expectOneJobWith([path]);
  expect(lab.api.count(posting('/multipart/init'))).toBe(2);
});

test.each(['InvalidPartOrder', 'EntityTooSmall'])('%s on complete is not tried again', async (code) => {
  const { lab, path } = await threeParts();
  lab.api.fail(posting('/complete'), apiError(400, code));
  expect(await (await submitIn(lab, [path])).done).toMatchObject({
    state: 'held',
    reason: expect.stringContaining(code),
  });
  expect(lab.api.count(posting('/complete'))).toBe(1);
});

test.each([
  ['a lost reply to complete', posting('/complete'), afterForwarding('reset')],
  ['503 on one presign', posting('/chunk'), apiError(503)],
  ['429 with Retry-After', posting('/multipart/init'), apiError(429, 'Slow down', { 'retry-after': '1' })],
  ['a captive portal in place of the API', posting('/chunk'), PORTAL],
])('%s is ridden out', async (_, match, fault) => {
  const { lab, path } = await threeParts();
  const { hit } = lab.api.fail(match, fault);
  await Promise.all([(await submitIn(lab, [path])).done, hit]);
  await lab.expectOneJobWith([path]);
});

test.each([
  ['an expired form', s3Error(403, 'AccessDenied', 'Invalid according to Policy: Policy expired.')],
  ['a byte changed on the way', flipByte],
  ['a captive portal', PORTAL],
])('a small file goes again under a new id after %s', async (_, fault) => {
  const { lab, path } = await withFile(50_000);
  lab.storage.fail(postingForm, fault);
  await (
    await submitIn(lab, [path])
  ).done;
  await lab.expectOneJobWith([path]);
  expect(lab.api.count(posting('/singlepart/init'))).toBe(2);
});

test.each([
  ['parts', 17 * MIB, {}, true],
  ['a form', 50_000, {}, true],
  ['a form answered with no ETag', 50_000, { etag: undefined }, false],
  [
    'a bucket under KMS',
    50_000,
    { etag: `"${'0'.repeat(32)}"`, 'x-amz-server-side-encryption': 'aws:kms' },
    false,
  ],
  ['parts in a bucket under KMS', 17 * MIB, { 'x-amz-server-side-encryption': 'aws:kms' }, false],
])('%s: called verified only when the ETag proves it', async (_, bytes, headers, verified) => {
  const { lab, path } = await withFile(bytes);
  lab.storage.fail(anyRequest, withHeaders(headers), Infinity);
  const { engine, id, done } = await submitIn(lab, [path]);
  await done;
  const job = await lab.expectOneJobWith([path]);
  expect(engine.submissions.uploads(id, { offset: 0, limit: 5 }).items).toMatchObject([
    { state: 'stored', verified, sha256: job.inputs[0].sha256 },
  ]);
});

test('small files get their forms one wave ahead, and each only once', async () => {
  const lab = await startLab({ analyse: false });
  const paths = Array.from({ length: 150 }, (_, index) =>
    writeFastq(join(lab.reads, `sample-${index}.fastq`), { bytes: 3000 }),
  );
  let release;
  const released = new Promise((resolve) => (release = resolve));
  lab.storage.fail(postingForm, ({ forward }) => released.then(() => forward()), Infinity);
  const counts = () => ({
    sent: lab.storage.count(postingForm),
    asked: lab.api.count(posting('/singlepart/init')),
  });

  const { done } = await submitIn(lab, paths);
  await expect
    .poll(counts)
    .toSatisfy(({ sent, asked }) => sent >= 32 && asked >= sent + 32 && asked <= 2 * sent);
  release();
  await done;
  expect(counts()).toEqual({ sent: 150, asked: 150 });
  await lab.expectOneJobWith(paths);
});

test('storage gets bare bytes of a known length, and no token', async () => {
  const { lab, path } = await threeParts();
  await (
    await submitIn(lab, [path])
  ).done;
  expect(new Set(lab.storage.seen.flatMap(({ headers }) => Object.keys(headers)))).toEqual(
    new Set(['host', 'connection', 'content-length', 'user-agent']),
  );
});

test('an outage is a wait, and the upload goes on when it ends', async () => {
  const { lab, path } = await threeParts();
  await lab.storage.goOffline();
  const { engine, view, done } = await submitIn(lab, [path]);
  await expect.poll(view).toMatchObject({ state: 'uploading', waitingFor: 'network' });
  expect(engine.submissions.summary().offline).toBe(true);
  await lab.storage.comeBack();
  await done;
  await lab.expectOneJobWith([path]);
});

test('a file that fails for good stops no other submission', async () => {
  const { lab, path } = await threeParts();
  lab.storage.fail(puttingPart(), s3Error(403, 'AccessDenied'), Infinity);
  const { engine, done } = await submitIn(lab, [path]);
  const pair = writePair(join(lab.reads, 'other'), 'other');
  const other = await submitIn({ ...lab, engine: () => Promise.resolve(engine) }, pair);
  expect([(await done).state, (await other.done).state]).toEqual(['held', 'submitted']);
  await lab.expectOneJobWith(pair);
});

test('storage that is always slower than the stall time is given longer, and the upload ends', async () => {
  const { lab, path } = await withFile(50_000, { env: { READLIFT_STALL_SECONDS: '1' } });
  lab.storage.fail(postingForm, ({ forward }) => delay(1300).then(() => forward()), Infinity);
  await (
    await submitIn(lab, [path])
  ).done;
  await lab.expectOneJobWith([path]);
  expect(lab.storage.count(postingForm)).toBeGreaterThanOrEqual(3);
});
