import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONNECTION_LABELS } from '../../src/shared/settings';
import { startWorkstation } from '../support/app';
import { reservePort } from '../support/ports';
import { startTestService } from '../support/practice';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, openScreen, startSignedIn } from './steps';

const REAL = { practice: false };

const expectFocusOn = (input) =>
  expect.poll(() => input.evaluate((own) => own === document.activeElement)).toBe(true);

async function enter(page, label, text) {
  await field(page, label).fill(text);
  await field(page, label).blur();
}

test('an address that does not work is named and led back to, and can be saved anyway', async () => {
  const { profile } = await startTestService();
  const closed = `127.0.0.1:${await reservePort()}`;
  const app = await (await startWorkstation({ keychain: false })).launch();
  const { page } = app;
  const typed = { ...profile, baseUrl: `${profile.baseUrl}/wrong`, authUrl: `http://${closed}` };
  for (const [key, label] of Object.entries(CONNECTION_LABELS)) await field(page, label).fill(typed[key]);
  await field(page, 'Redirect address').fill(`${new URL(profile.baseUrl).origin}/callback`);
  await button(page, 'Save and continue').click();
  const unreachable = page.getByText(`Sign-in address: ${closed} cannot be reached`);
  await unreachable.waitFor();
  await page.getByText(/Service address: .* has no analysis service/).waitFor();
  await page.getByText(/Redirect address: .* already in use/).waitFor();
  await expectFocusOn(field(page, 'Service address'));
  expect((await app.invoke('app:state')).firstRun).toBe(true);
  await inspect(app, 'first-run-faults', REAL);

  await field(page, 'Service address').fill(`http://${closed}`);
  await button(page, 'Save and continue').click();
  await page.getByText(`Service address: ${closed} cannot be reached`).waitFor();
  await expectFocusOn(field(page, 'Service address'));

  await field(page, 'Service address').fill(profile.baseUrl);
  await field(page, 'Redirect address').fill(profile.redirectUri);
  await button(page, 'Save anyway').click();
  await button(page, 'Sign in').first().click();
  await unreachable.waitFor();
  await inspect(app, 'sign-in-fault', REAL);
  await button(page, 'Check the sign-in address').click();
  await expectFocusOn(field(page, 'Sign-in address'));
  await unreachable.waitFor();
  await field(page, 'Sign-in address').fill(profile.authUrl);
  await openScreen(page, 'Today');
  await openScreen(page, 'Settings');
  expect(await field(page, 'Sign-in address').inputValue()).toBe(profile.authUrl);
  await page.getByText('Not saved yet').waitFor();
  await button(page, 'Save').click();
  await page.getByText('Saved. The addresses answer.').waitFor();
  await inspect(app, 'settings-saved', REAL);

  await button(page, 'Network').click();
  await enter(page, 'Speed limit (Mbit/s)', '0,5');
  await enter(page, 'Stall time (seconds)', '90,5');
  await expect
    .poll(async () => (await app.invoke('settings:view')).values)
    .toMatchObject({ limitRate: 62_500, stallSeconds: 90.5, service: { authUrl: profile.authUrl } });
  await inspect(app, 'settings-network', REAL);
});

test('the folder and preset forms keep their entries, stop at bad ones, and say what will happen', async () => {
  const { app, page } = await startSignedIn();
  const watched = join(scratchDir(), 'GridION');
  mkdirSync(watched);
  const preset = { name: 'Night', options: { sampleType: 'STOOL' }, join: false };
  await app.invoke('presets:save', { preset, replace: false });
  const config = async () => (await app.invoke('folders:list'))[0].config;

  await page.setViewportSize({ width: 1280, height: 720 });
  await openScreen(page, 'Watched folders');
  await app.answerDialog([watched]);
  await button(page, 'Watch a folder…').click();
  await field(page, 'Preset').selectOption('Night');
  await page.getByText('reach this folder, but it keeps its own lab.').waitFor();
  await field(page, 'Analysis name').fill('Night {run}');
  const times = page.getByText('Times', { exact: true });
  await times.click();
  await enter(page, 'Batch time (minutes)', 'soon');
  await page.locator('summary', { hasText: 'Limits' }).click();
  await enter(page, 'Minimum quality', 'Q ten');
  await field(page, 'Overdue after (minutes)').fill('0,5');
  await openScreen(page, 'Settings');
  await openScreen(page, 'Watched folders');
  expect(await field(page, 'Analysis name').inputValue()).toBe('Night {run}');
  expect(await field(page, 'Overdue after (minutes)').inputValue()).toBe('0.5');
  expect(await field(page, 'Minimum quality').inputValue()).toBe('Q ten');
  await enter(page, 'Minimum quality', '');
  await times.click();
  await button(page, 'Start watching').click();
  await page.getByText('Nothing was saved. Correct “Batch time (minutes)” first.').waitFor();
  await expectFocusOn(field(page, 'Batch time (minutes)'));
  const [note, bar] = await Promise.all([
    page.getByText('“soon” cannot be used').boundingBox(),
    page.getByRole('alert').boundingBox(),
  ]);
  expect(note.y + note.height).toBeLessThan(bar.y);
  await inspect(app, 'folder-form-fault', REAL);
  await field(page, 'Batch time (minutes)').fill('1,5');
  await button(page, 'Start watching').click();
  await page.getByText('Preset: Night').waitFor();
  expect(await config()).toMatchObject({
    overdueSeconds: 30,
    batchSeconds: 90,
    options: { name: 'Night {run}' },
  });

  await app.answerDialog([watched]);
  await button(page, 'Watch a folder…').click();
  await page.getByRole('alert').getByText(`${watched} is already a watched folder`).waitFor();

  await openScreen(page, 'Settings');
  await button(page, 'Edit Night').click();
  await field(page, 'Lab').selectOption({ label: 'No lab' });
  await openScreen(page, 'Watched folders');
  await openScreen(page, 'Settings');
  const kept = page.getByText('The folder GridION keeps its own lab.');
  await kept.waitFor();
  await page.locator('summary', { hasText: 'Limits' }).click();
  await enter(page, 'Minimum quality', 'good');
  await openScreen(page, 'Watched folders');
  await openScreen(page, 'Settings');
  await button(page, 'Save preset').click();
  await page.getByText('Nothing was saved. Correct “Minimum quality” first.').waitFor();
  await enter(page, 'Minimum quality', '12,5');
  await button(page, 'Save preset').click();
  await page.getByText('Minimum quality: 12.5').first().waitFor();
  await button(page, 'Edit Night').waitFor();
  await kept.waitFor();
  await inspect(app, 'preset-kept', REAL);
  await openScreen(page, 'Watched folders');
  await button(page, 'Edit').click();
  await button(page, 'Use the preset’s').click();
  await button(page, 'Save changes').click();
  await page.getByText('Preset: Night · No lab').waitFor();
  expect((await config()).options.lab).toBeUndefined();

  await app.invoke('practice:enter');
  await page
    .getByRole('region', { name: 'Practice mode' })
    .getByText('1 real folder is still watched')
    .waitFor();
  await page.getByRole('contentinfo').getByText('No practice uploads').waitFor();
  await inspect(app, 'practice-real-folders', { practice: true });
});
