import { strFromU8, unzipSync } from 'fflate';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ID_FILE } from '../../src/main/lab-folder/access/protocol';
import { isRunning } from '../../src/main/support/processes';
import { startWorkstation } from '../support/app';
import { scratchDir } from '../support/scratch';
import { button, openScreen, startWithStorageProxy } from './steps';

test('Settings finds blocked storage, says what to ask IT for, and saves a bundle', async () => {
  const { app, page, storage } = await startWithStorageProxy();
  await openScreen(page, 'Settings');
  await button(page, 'Run checks').click();
  await page.getByText('Everything works.').waitFor();

  await storage.goOffline();
  const path = join(scratchDir(), 'support.zip');
  await app.answerDialog([path]);
  await button(page, 'Save support bundle').click();
  await page.getByText(`Saved as ${path}`).waitFor();
  const failures = page
    .getByRole('list', { name: 'Checks' })
    .getByRole('listitem')
    .filter({ hasText: 'Failed' });
  expect(await failures.innerText()).toContain(`allow outgoing connections to ${new URL(storage.url).host}`);
  expect(JSON.parse(strFromU8(unzipSync(readFileSync(path))['report.json'])).outcome).toBe('failed');
  expect(app.pageErrors).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'the app beats in its lab folder, and answers and quits while that hangs',
  async () => {
    const folder = scratchDir();
    const workstation = await startWorkstation({ env: { READLIFT_LAB_FOLDER: folder }, keychain: false });
    const app = await workstation.launch();
    const utilities = () =>
      app.inMain(({ app }) =>
        app
          .getAppMetrics()
          .filter(({ name }) => name === 'Readlift lab folder')
          .map(({ pid }) => pid),
      );
    await expect
      .poll(() => readdirSync(join(folder, 'workstations', 'all.readlift')))
      .toEqual([expect.stringMatching(/json$/)]);
    const [first] = await utilities();

    const idFile = join(folder, ID_FILE);
    rmSync(idFile);
    execFileSync('mkfifo', [idFile]);
    // The next beat hangs, and its process is ended at the deadline.
    await expect.poll(() => isRunning(first)).toBe(false);
    expect((await app.invoke('settings:view')).values.labFolder).toBe(folder);
    await expect.poll(utilities).toHaveLength(1);
    const [second] = await utilities();
    expect(await app.quit()).toBe(0);
    await expect.poll(() => isRunning(second)).toBe(false);
  },
);
