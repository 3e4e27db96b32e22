import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textsUnder } from '../support/data-folder';
import { afterForwarding, anyRequest, posting, postingForm, puttingPart, s3Error } from '../support/faults';
import { startLab, submitIn } from '../support/lab';
import { MIB, writeFastq } from '../support/reads';

const NO_MD5 = `"${'0'.repeat(32)}"`;

async function withFile(bytes = 40_000) {
  const lab = await startLab({ analyse: false });
  return { lab, path: writeFastq(join(lab.reads, 'sample.fastq'), { bytes }) };
}

test.each([
  ['200', 200, {}, true],
  ['201', 201, {}, true],
  ['SSE-S3', 204, { 'x-amz-server-side-encryption': 'AES256' }, true],
  ['DSSE-KMS', 204, { etag: NO_MD5, 'x-amz-server-side-encryption': 'aws:kms:dsse' }, false],
  ['SSE-C', 204, { etag: NO_MD5, 'x-amz-server-side-encryption-customer-algorithm': 'AES256' }, false],
])('a form answered with %s is stored at the first try', async (_, status, headers, verified) => {
  const { lab, path } = await withFile();
  lab.storage.fail(postingForm, async ({ forward }) => ({
    status,
    headers: { ...(await forward()).headers, ...headers },
  }));
  const { engine, id, done } = await submitIn(lab, [path]);
  await done;
  await lab.expectOneJobWith([path]);
  expect(engine.submissions.uploads(id, { offset: 0, limit: 5 }).items).toMatchObject([{ verified }]);
  expect(lab.storage.seen).toHaveLength(1);
});

test('a form has a known length, the given fields untouched, and then the file under its base name', async () => {
  const { lab, path } = await withFile();
  let fields, sent;
  lab.api.fail(posting('/singlepart/init'), async ({ forward }) => {
    const reply = await forward();
    JSON.parse(reply.body, (key, value) => (key === 'fields' ? (fields = value) : value));
    return reply;
  });
  lab.storage.fail(postingForm, (exchange) => (sent = exchange).forward());
  await (
    await submitIn(lab, [path])
  ).done;
  const { body, headers } = sent;
  expect(Object.keys(headers).sort()).toEqual([
    'connection',
    'content-length',
    'content-type',
    'host',
    'user-agent',
  ]);
  const form = await new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData();
  expect([...form].map(([name, value]) => [name, value.name ?? value])).toEqual([
    ...Object.entries(fields),
    ['file', 'sample.fastq'],
  ]);
});

test('complete lists the latest ETags verbatim, is repeated unchanged, and no address is kept', async () => {
  const { lab, path } = await withFile(9 * MIB);
  const etags = [];
  const lists = [];
  lab.storage.fail(puttingPart(1), ({ body, forward }) => forward(Buffer.from(body).fill('!', 0, 1)));
  lab.storage.fail(puttingPart(2), s3Error(403, 'SignatureDoesNotMatch'));
  lab.storage.fail(
    anyRequest,
    async ({ url, forward }) => {
      const reply = await forward();
      etags[Number(url.searchParams.get('partNumber')) - 1] = reply.headers.etag;
      return reply;
    },
    Infinity,
  );
  for (const fault of [afterForwarding('reset'), ({ forward }) => forward()])
    lab.api.fail(
      posting('/complete'),
      (exchange) => (lists.push(JSON.parse(exchange.body).parts), fault(exchange)),
    );
  await (
    await submitIn(lab, [path])
  ).done;
  await lab.expectOneJobWith([path]);
  expect(lists).toEqual(
    Array(2).fill([1, 2].map((number) => ({ ETag: etags[number - 1], PartNumber: number }))),
  );

  const kept = textsUnder(lab.env.READLIFT_HOME)
    .map(([, text]) => text)
    .join();
  expect(kept).toContain('sample.fastq');
  for (const { url } of lab.storage.seen)
    expect(kept).not.toContain(url.searchParams.get('Signature').slice(0, 20));
});
