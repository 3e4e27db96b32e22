import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ChangeEvents } from '../../src/main/watch/scan/change-events';
import { scratchDir } from '../support/scratch';

test('Windows’s single watch hears of deep files, not of ignored ones, and lets a run be renamed', async () => {
  const root = scratchDir();
  const folders = [
    ['parked', 'reads'],
    ['run', 'pod5'],
    ['run', 'reads'],
  ].map((names) => join(root, ...names));
  const [changed, failures] = [new Set<string>(), [] as unknown[]];
  const listeners = {
    isParked: (path) => path === join(root, 'parked'),
    onChange: (path) => changed.add(path),
    onFailure: (error) => failures.push(error),
  };
  const events = new ChangeEvents(root, listeners, true);
  onTestFinished(() => events.close());
  await expect.poll(() => changed.has(root)).toBe(true);

  // Wine's recursive watch covers only the folders that are made while it listens.
  for (const name of ['parked', 'run']) mkdirSync(join(root, name));
  await expect.poll(() => changed.has(join(root, 'run'))).toBe(true);
  for (const folder of folders) mkdirSync(folder);
  await expect.poll(() => changed.has(folders[2])).toBe(true);

  const files = folders.map((folder) => join(folder, 'a.fastq'));
  for (const file of files) writeFileSync(file, '');
  await expect.poll(() => files.map((file) => changed.has(file))).toEqual([false, false, true]);
  expect(failures).toEqual([]);
  renameSync(join(root, 'run'), join(root, 'renamed'));
  await expect.poll(() => changed.has(join(root, 'renamed'))).toBe(true);
});
