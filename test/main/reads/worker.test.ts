import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { workerPath } from '../../support/built';

// Threads are ended at any moment, and one that ends in a require of an ES module takes the process with it.
test('the thread pool can load the worker without requiring an ES module', () => {
  const load = 'console.log(typeof require(process.argv[1]).default)';
  expect(
    spawnSync(process.execPath, ['--no-experimental-require-module', '-e', load, workerPath()], {
      encoding: 'utf8',
    }),
  ).toMatchObject({ status: 0, stdout: 'function\n' });
});
