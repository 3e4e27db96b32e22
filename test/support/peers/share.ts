/** A share that really hangs: a FUSE mount whose server can be stopped. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { lacks } from '../built';
import { scratchDir } from '../scratch';

/** Skips the test on a machine that cannot mount one. `behind` holds the same files, and never hangs. */
export async function mountShare({ skip }: Pick<TestContext, 'skip'>) {
  skip(lacks('fuse'));
  const [behind, path] = [scratchDir(), scratchDir()];
  writeFileSync(join(behind, '.mounted'), '');
  const server = spawn('bindfs', ['-f', '--no-allow-other', behind, path], { stdio: 'ignore' });
  const ended = once(server, 'close');
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await ended;
    spawnSync('fusermount', ['-uz', path]);
  });
  await expect.poll(() => existsSync(join(path, '.mounted'))).toBe(true);
  return { path, behind, hang: () => void server.kill('SIGSTOP'), answer: () => void server.kill('SIGCONT') };
}
