import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Hasher } from '../../../src/main/reads/hasher';
import { md5sInLanes } from '../../../src/main/reads/md5-lanes';
import { workerPath } from '../../support/built';

const digest = (algorithm, bytes) => createHash(algorithm).update(bytes).digest('hex');
const noise = createHash('shake256', { outputLength: 200_000 }).update('noise').digest();

test('MD5s in lanes are those of node:crypto, for unequal lengths around the edges of blocks and slices', () => {
  const length = fc
    .tuple(fc.constantFrom(0, 56, 64, 120, 128, 16_384, 16_440, 49_152), fc.integer({ min: -2, max: 2 }))
    .map(([edge, beside]) => Math.max(0, edge + beside));
  const message = fc
    .tuple(fc.nat(100_000), fc.oneof(length, fc.nat(70_000)))
    .map(([start, size]) => noise.subarray(start, start + size));
  fc.assert(
    fc.property(fc.array(message, { minLength: 1, maxLength: 4 }), (messages) => {
      expect(md5sInLanes(messages)).toEqual(messages.map((bytes) => digest('md5', bytes)));
    }),
    { seed: 1321, numRuns: 500 },
  );
});

test('each part gets its own MD5, whether it has company or not, and in whatever order they are asked for', async () => {
  const hasher = new Hasher(workerPath());
  onTestFinished(() => hasher.close());
  const [memory, other] = [0, 1].map(() => Buffer.from(new SharedArrayBuffer(100_000)));
  noise.copy(memory);
  noise.copy(other, 0, memory.length);
  const parts = Array.from({ length: 8 }, (_, index) =>
    (index < 7 ? memory : other).subarray(index * 10_000, (index + 1) * 10_000),
  );
  const stream = hasher.stream();
  const lone = await stream.updateWithMd5(parts[0])();
  const later = parts.slice(1).map((bytes) => stream.updateWithMd5(bytes));
  const found = await Promise.all(later.reverse().map((md5) => md5()));
  expect([lone, ...found.reverse()]).toEqual(parts.map((bytes) => digest('md5', bytes)));
  expect(await stream.finish()).toBe(digest('sha256', Buffer.concat(parts)));
  for (const bytes of [parts[1], memory.subarray(0, 0)])
    expect(await hasher.whole(bytes)).toEqual({ md5: digest('md5', bytes), sha256: digest('sha256', bytes) });
});

test('idle hashing threads end, but never one that holds an unfinished file', async () => {
  const started: Worker[] = [];
  const note = (worker: Worker) => started.push(worker);
  process.on('worker', note);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const hasher = new Hasher(workerPath());
  onTestFinished(() => {
    vi.useRealTimers();
    process.off('worker', note);
    return hasher.close();
  });
  const bytes = Buffer.from(new SharedArrayBuffer(1000));
  noise.copy(bytes);
  const [stream, unbegun] = [hasher.stream(), hasher.stream()];
  await stream.updateWithMd5(bytes)();
  vi.advanceTimersByTime(60_000);
  expect(await stream.updateWithMd5(bytes)()).toBe(digest('md5', bytes));
  expect(await stream.finish()).toBe(digest('sha256', Buffer.concat([bytes, bytes])));

  const running = started.filter(({ threadId }) => threadId >= 0);
  vi.advanceTimersByTime(60_000);
  await Promise.all(running.map((worker) => once(worker, 'exit')));
  await unbegun.updateWithMd5(bytes)();
  expect(await unbegun.finish()).toBe(digest('sha256', bytes));
  expect(started).toHaveLength(5);
});
