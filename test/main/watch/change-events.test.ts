import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ChangeEvents } from '../../../src/main/watch/scan/change-events';
import { scratchDir } from '../../support/scratch';

test('events come from folders that were there, are new, were replaced or moved in, but not from ignored ones', async () => {
  const [root, outside] = [scratchDir(), scratchDir()];
  const [changed, failures] = [new Set<string>(), [] as unknown[]];
  for (const run of ['old', 'parked', 'done']) mkdirSync(join(root, run, 'reads'), { recursive: true });
  const events = new ChangeEvents(root, {
    isParked: (path) => path === join(root, 'parked'),
    onChange: (path) => changed.add(path),
    onFailure: (error) => failures.push(error),
  });
  onTestFinished(() => events.close());
  await expect.poll(() => changed.has(root)).toBe(true);

  let files = 0;
  const writeIn = (run: string) => {
    const path = join(root, run, 'reads', `${files++}.fastq`);
    writeFileSync(path, '');
    return path;
  };
  // A new folder's watch takes a moment to begin, so files are written until one is heard of.
  async function expectEventsFrom(run: string) {
    const written: string[] = [];
    await expect
      .poll(() => (written.push(writeIn(run)), written.some((path) => changed.has(path))))
      .toBe(true);
  }

  await expectEventsFrom('old');
  mkdirSync(join(root, 'new', 'reads'), { recursive: true });
  await expectEventsFrom('new');
  rmSync(join(root, 'old'), { recursive: true });
  mkdirSync(join(root, 'old', 'reads'), { recursive: true });
  await expectEventsFrom('old');
  mkdirSync(join(outside, 'moved', 'reads'), { recursive: true });
  renameSync(join(outside, 'moved'), join(root, 'moved'));
  await expectEventsFrom('moved');

  events.ignore(join(root, 'done'));
  const unheard = [writeIn('done'), writeIn('parked')];
  await expectEventsFrom('new');
  expect(unheard.filter((path) => changed.has(path))).toEqual([]);
  expect(failures).toEqual([]);
});
