import { createGunzip, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/main/reads/fault';
import { openGunzip } from '../../src/main/reads/gunzip';
import { Inflater } from '../../src/main/reads/inflater';
import { bgzf } from '../support/bam';
import { fastqText } from '../support/reads';

const text = fastqText({ reads: 300, length: 100 });

/** The inflated text, or what is wrong. */
function inflateAll(inflater: Inflater, bytes: Buffer, step: number) {
  let position = 0;
  const source = inflater.inflate((into, offset, length) => {
    const count = bytes.copy(into, offset, position, Math.min(position + length, bytes.length));
    position += count;
    return count;
  });
  const output = Buffer.alloc(4 * text.length);
  let end = 0;
  try {
    for (let count = 1; count > 0; end += count) count = source(output, end, step);
  } catch (error) {
    if (error instanceof Fault) return { fault: error.message };
    throw error;
  }
  return { text: output.toString('latin1', 0, end) };
}

test('a zlib that has changed fails its trial', () => {
  expect(() => openGunzip(Object.assign(createGunzip(), { _writeState: new Uint32Array(2) }))).toThrow(
    process.version,
  );
});

/** What Node's public interface makes of it, or null. It passes over whatever follows a zero after a member. */
function reference(bytes: Buffer) {
  try {
    const { buffer, engine } = gunzipSync(bytes, { info: true }) as never;
    return engine.bytesWritten === bytes.length ? buffer.toString('latin1') : null;
  } catch {
    return null;
  }
}

test.each([
  ['one member', gzipSync(text)],
  ['many members', bgzf(text, 3000)],
])('it judges %s as Node’s public zlib does, whole or damaged', (_name, good) => {
  const inflater = new Inflater();
  const step = fc.constantFrom(7, 4096, 65_536);
  for (const size of [1, 4096]) expect(inflateAll(inflater, good, size)).toEqual({ text: text.toString() });

  const faults = new Set();
  const at = fc.oneof(fc.nat(good.length), fc.integer({ min: good.length - 12, max: good.length }));
  const insert = fc.array(fc.oneof(fc.constant(0), fc.nat(255)), { maxLength: 4 });
  fc.assert(
    fc.property(step, at, fc.constantFrom(0, 1, good.length), insert, (size, start, cut, put) => {
      const bytes = Buffer.concat([good.subarray(0, start), Buffer.from(put), good.subarray(start + cut)]);
      const found = inflateAll(inflater, bytes, size);
      expect(found.text ?? null).toBe(reference(bytes));
      if ('fault' in found) faults.add(found.fault);
    }),
    { seed: 3, numRuns: 400 },
  );
  expect(faults.size).toBeGreaterThanOrEqual(4);
});
