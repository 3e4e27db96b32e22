import { once } from 'node:events';
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tryLock } from '../../src/main/support/lock';
import { appArgs, startWorkstation } from '../support/app';
import { electronPath } from '../support/built';
import { stampAsNewer } from '../support/data-folder';

test('a second start on the same data folder shows the first window and ends', async () => {
  const station = await startWorkstation({ keychain: false });
  const app = await station.launch();
  const { isVisible } = app;
  await expect.poll(isVisible).toBe(true);
  await app.closeWindow();
  await expect.poll(isVisible).toBe(false);

  const second = spawn(electronPath(), appArgs(), { env: station.env, stdio: 'ignore' });
  onTestFinished(() => void second.kill('SIGKILL'));
  expect((await once(second, 'exit'))[0]).toBe(0);

  await expect.poll(isVisible).toBe(true);
  expect(await app.inMain(({ app }) => app.getPath('sessionData'))).toBe(join(station.home, 'chromium'));
  expect(await app.quit()).toBe(0);
});

test('a damaged ledger is reported and left as it is', async () => {
  const station = await startWorkstation({ keychain: false });
  const ledger = join(station.home, 'ledger.sqlite');
  const damaged = 'not a ledger\n'.repeat(500);
  writeFileSync(ledger, damaged);

  const app = await station.launch();

  await app.page.getByText(`The ledger ${ledger} is damaged`).waitFor();
  await expect(app.invoke('drafts:list')).rejects.toMatchObject({ code: 'ledger-damaged' });
  expect(await app.quit()).toBe(0);
  expect(readFileSync(ledger, 'utf8')).toBe(damaged);
});

test('when a newer release upgrades the ledger, the window says why it has stopped, and frees the work', async () => {
  const station = await startWorkstation({ keychain: false });
  const app = await station.launch();
  await app.invoke('drafts:list');
  stampAsNewer(station.home);

  await app.page.getByText('A newer Readlift has upgraded the ledger').waitFor();
  let lock;
  await expect.poll(() => (lock = tryLock(join(station.home, 'engine.lock')))).not.toBeNull();
  lock.release();
  expect(await app.quit()).toBe(0);
});

test('a wrong variable is named in the window', async () => {
  const station = await startWorkstation({ keychain: false, env: { READLIFT_STALL_SECONDS: 'soon' } });
  const { page } = await station.launch();

  expect(await page.getByText('READLIFT_STALL_SECONDS').innerText()).toMatch(/must be a number of seconds/);
});
