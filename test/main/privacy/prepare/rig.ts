import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll } from 'vitest';
import { buildTable } from '../../../../src/main/privacy/host/build-table';
import {
  createPreparer,
  type PreparerOptions,
  type PrepareRequest,
} from '../../../../src/main/privacy/prepare/preparer';
import { workerPath } from '../../../support/built';
import { ownedDir } from '../../../support/scratch';

export const TOKEN = '0123456789abcdef';

export const fixture = (name: string) =>
  readFileSync(new URL(`../../../fixtures/host-reads/${name}`, import.meta.url));

export function recordsOf(text: Buffer | string) {
  const lines = text.toString().split('\n').slice(0, -1);
  return lines.flatMap((line, at) =>
    at % 4
      ? []
      : { header: line.slice(1), bases: lines[at + 1], plus: lines[at + 2], qualities: lines[at + 3] },
  );
}

export const samTags = (tags: Record<string, string>) =>
  Buffer.from(
    Object.entries(tags)
      .map(([tag, value]) => `${tag}Z${value}\0`)
      .join(''),
  );

/** One preparer and one folder for a whole test file. */
export function preparerRig() {
  const dir = ownedDir();
  const made: ReturnType<typeof createPreparer>[] = [];
  const another = (options?: PreparerOptions) => {
    made.push(createPreparer(workerPath(), options));
    return made[made.length - 1];
  };
  const preparer = another({ threads: 2 });
  afterAll(() => Promise.all(made.map((one) => one.close())).then(dir.remove));
  let count = 0;

  function write(name: string, content: Buffer | string) {
    const path = join(dir.path, `${++count}-${name}`);
    writeFileSync(path, content);
    return path;
  }

  function requestFor(sources: string[], options: Partial<PrepareRequest> = {}) {
    const folder = join(dir.path, `${++count}-staged`);
    mkdirSync(folder);
    const targets = sources.map((_, index) => join(folder, `${index}.fastq.gz`));
    return { folder, sources, targets, readNames: TOKEN, hostTable: null, ...options };
  }

  async function stage(sources: string[], options?: Partial<PrepareRequest>, by = preparer) {
    const request = requestFor(sources, options);
    const prepared = await by.prepare(request);
    return prepared.map((result, index) => {
      const bytes = readFileSync(request.targets[index]);
      const text = bytes.length > 0 ? gunzipSync(bytes).toString() : '';
      return { ...result, bytes, text, records: recordsOf(text) };
    });
  }

  async function tableOf(
    keys = new BigUint64Array(Uint8Array.from(fixture('genome.idx').subarray(11)).buffer),
  ) {
    const path = join(dir.path, `${++count}-table`);
    await buildTable(() => [keys], keys.length, path);
    return path;
  }

  return { preparer, another, write, requestFor, stage, tableOf };
}
