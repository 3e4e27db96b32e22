import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { appDir, electronRuntime } from '../support/built';
import { getting, posting, startFaultProxy } from '../support/faults';
import { startTinyproxy } from '../support/peers/proxy';
import { policyFile } from '../support/policy';
import { startTestService } from '../support/practice';
import { writeFileIn } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { startFeed } from '../support/update-feed';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, submit, writePairs } from './steps';

const REAL = { practice: false };

test('an update comes through the proxy, and is installed only whole, agreed to, and with no post in doubt', async ({
  onTestFinished,
}) => {
  const [service, proxy, feed] = await Promise.all([startTestService(), startTinyproxy(), startFeed()]);
  const api = await startFaultProxy(service.profile.baseUrl);
  onTestFinished(() => api.close());
  const locked = { caFile: feed.caFile };
  const file = policyFile({ locked });
  const installed = writeFileIn(scratchDir(), 'Readlift.AppImage', 'the old release');
  writeFileIn(appDir(), 'dev-app-update.yml', 'updaterCacheDirName: readlift-updater');
  const station = await startWorkstation({
    env: {
      ...{ ...service.env, ...file.env, READLIFT_BASE_URL: api.url },
      ...{ HTTPS_PROXY: proxy.urlWithLogin, APPIMAGE: installed, APPDIR: electronRuntime().folder },
    },
  });
  let app = await station.launch();
  let { page } = app;
  await app.signIn();

  const outage = { remove: () => undefined };
  api.fail(posting('/v1/jobs/'), async (post) => {
    await post.forward();
    Object.assign(outage, api.fail(getting('/v1/jobs/'), 'reset', Infinity));
    return 'reset';
  });
  await page.getByText('Drop a run folder').waitFor();
  await app.drop([writePairs(['Alpha']).folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Stool' });
  await submit(page);
  await expect.poll(() => service.jobs()).toHaveLength(1);
  expect([proxy.requests(), existsSync(join(station.home, 'updates'))]).toEqual([[], false]);

  feed.served.program = 'damaged';
  file.write({ minimumVersion: '99.0.0', updateUrl: feed.url, locked, ofALaterRelease: true });
  await page.getByText('is damaged').waitFor();
  await page.getByRole('alert').getByText('is too old').waitFor();
  await inspect(app, 'update-damaged', REAL);
  expect(new Set(proxy.requests())).toEqual(new Set([`CONNECT ${new URL(feed.url).host}`]));

  feed.served.program = feed.program;
  await button(page, 'Try again').click();
  await page.getByText('can be installed once it is known whether the service received').waitFor();
  expect(await button(page, 'Install…').isDisabled()).toBe(true);
  await inspect(app, 'update-in-doubt', REAL);
  await expectAccessible(page, 'update-in-doubt');

  outage.remove();
  await page.getByText('is ready to install').waitFor();
  await button(page, 'Install…').click();
  await expect
    .poll(async () => (await app.desktop()).dialogs)
    .toMatchObject([{ message: 'Install Readlift 99.0.0 now?' }]);
  await app.quit();
  expect(readFileSync(installed, 'utf8')).toBe('the old release');

  file.write({ updateUrl: feed.url, locked });
  app = await station.launch();
  ({ page } = app);
  await page.getByText('is ready to install').waitFor();
  await inspect(app, 'update-ready', REAL);
  await app.answerDialog('Install and restart');
  await page.evaluate(() => void window.readlift.invoke('app:install-update'));
  expect(await app.exitCode()).toBe(0);
  expect(readFileSync(installed, 'utf8')).toBe(feed.program);
  await expect.poll(() => existsSync(feed.startedNote)).toBe(true);
  expect(await service.jobs()).toHaveLength(1);
});
