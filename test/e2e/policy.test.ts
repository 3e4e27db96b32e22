import { expect, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { ACCOUNT, policyFile } from '../support/policy';
import { startTestService } from '../support/practice';
import { scratchDir } from '../support/scratch';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, field, openScreen } from './steps';

const REAL = { practice: false };
const LOCK = 'Locked by your administrator';

test('the window says that a policy is broken, and then what it locks', async () => {
  const { baseUrl, authUrl, clientId, redirectUri } = (await startTestService()).profile;
  const file = policyFile('{\n  "locked": { "baseURL": "" }\n}');
  const app = await (await startWorkstation({ env: file.env })).launch();
  const { page } = app;
  await page.getByText(`${file.path} cannot be used because at line 2, column 15`).waitFor();
  await inspect(app, 'policy-broken', REAL);
  expect(await app.invoke('activity:list', { page: { offset: 0, limit: 5 } })).toMatchObject({
    items: [{ type: 'held', title: 'Nothing is being sent' }],
  });

  const service = { baseUrl, authUrl, redirectUri };
  file.write({ locked: service });
  await field(page, 'Client ID').fill(clientId);
  expect(await page.getByText(LOCK).count()).toBe(3);
  expect(await field(page, 'Service address').isDisabled()).toBe(true);
  await inspect(app, 'policy-first-run', REAL);
  await button(page, 'Save and continue').click();
  await app.signIn();

  const preset = (name: string) => ({ name, options: { sampleType: 'STOOL' } });
  const folder = (name: string) => ({ account: ACCOUNT, path: scratchDir(), preset: name });
  const limitTimetable = [{ days: ['mon'], from: '08:00', to: '18:00', rate: 2_500_000 }];
  file.write({
    locked: {
      ...{ ...service, proxyUrl: null, caFile: null, limitRate: null, limitTimetable },
      ...{ presets: [preset('Fixed')], folders: [folder('Fixed')] },
    },
    defaults: { presets: [preset('Offered')], folders: [folder('Offered')] },
  });
  await openScreen(page, 'Watched folders');
  await expect.poll(() => page.getByText('Watching', { exact: true }).count()).toBe(2);
  const locked = page.getByRole('region').filter({ hasText: LOCK });
  expect([await locked.count(), await locked.getByRole('button').allInnerTexts()]).toEqual([
    1,
    ['What leaves this computer'],
  ]);
  await button(page, 'Edit').waitFor();
  await inspect(app, 'policy-folders', REAL);

  await openScreen(page, 'Settings');
  await page
    .getByText('Hours with their own limit are locked by your administrator')
    .scrollIntoViewIfNeeded();
  await button(page, 'Edit Offered').waitFor();
  expect(await page.getByRole('button', { name: /^(Edit Fixed|Delete )/ }).count()).toBe(0);
  expect(await field(page, 'Proxy address').isDisabled()).toBe(true);
  await expect(app.invoke('settings:save-network', { limitRate: 5000 })).rejects.toMatchObject({
    code: 'setting-locked',
  });
  await inspect(app, 'policy-settings', REAL);
  await expectAccessible(page, 'policy-settings');

  await button(page, 'Try practice mode').click();
  await page.getByText('Practice mode.').waitFor();
  expect((await app.invoke('settings:view')).connection.baseUrl).not.toBe(baseUrl);
  expect(await app.invoke('folders:list')).toEqual([]);
});
