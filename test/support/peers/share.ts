/** A share that really hangs: a FUSE mount whose server can be stopped. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { scratchDir } from '../scratch';

/** Skips the test where this user cannot mount one. `behind` holds the same files, and never hangs. */
export async function mountShare({ skip }: Pick<TestContext, 'skip'>) {
  const [behind, path] = [scratchDir(), scratchDir()];
  writeFileSync(join(behind, '.mounted'), '');
  const server = spawn('bindfs', ['-f', '--no-allow-other', behind, path], { stdio: 'ignore' });
  let hasEnded = false;
  const ended = once(server, 'close')
    .catch(() => undefined)
    .then(() => (hasEnded = true));
  onTestFinished(async () => {
    server.kill('SIGKILL');
    await ended;
    spawnSync('fusermount', ['-uz', path]);
  });
  await expect.poll(() => hasEnded || existsSync(join(path, '.mounted'))).toBe(true);
  skip(hasEnded, 'bindfs cannot mount a folder here');
  return { path, behind, hang: () => void server.kill('SIGSTOP'), answer: () => void server.kill('SIGCONT') };
}
