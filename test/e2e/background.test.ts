import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { inspect } from './looks';
import { button, field, openScreen, startSignedIn } from './steps';

async function enter(page, label, text) {
  await field(page, label).fill(text);
  await field(page, label).blur();
}

test('settings for running unattended, renewing, and the warnings about watched folders', async () => {
  const userHome = scratchDir();
  const { station, app, page } = await startSignedIn({}, { HOME: userHome, XDG_CONFIG_HOME: '' });
  const saved = async () => (await app.invoke('settings:view')).values;
  const dialogs = async () => (await app.desktop()).dialogs;
  await openScreen(page, 'Settings');

  // Elsewhere this would change the real login items of whoever runs the tests.
  if (process.platform === 'linux') {
    const entry = join(userHome, '.config', 'autostart', 'readlift.desktop');
    await field(page, 'Start at login').click();
    await expect.poll(saved).toMatchObject({ startAtLogin: true });
    const exec = /^Exec=(.*)$/m.exec(readFileSync(entry, 'utf8'))[1];
    expect(exec).toContain(`READLIFT_HOME=${station.home}`);
    expect(exec).toContain(await app.inMain(() => process.execPath));
    expect(exec).toMatch(/ --hidden$/);
    await field(page, 'Start at login').click();
    await expect.poll(() => existsSync(entry)).toBe(false);
  }

  const command = 'Command to run on each event';
  await enter(page, command, 'echo declined');
  await expect.poll(dialogs).toMatchObject([{ detail: expect.stringContaining('echo declined') }]);
  await expect.poll(() => field(page, command).inputValue()).toBe('');
  await expect(app.invoke('settings:save', { notifyCommand: 'echo' })).rejects.toThrow('notifyCommand');
  await expect(app.invoke('preferences:set-command', { command: 'echo\necho' })).rejects.toThrow('one line');
  expect(await saved()).toMatchObject({ notifyCommand: null });
  await app.answerDialog('Use this command');
  await enter(page, command, 'echo accepted');
  await expect.poll(saved).toMatchObject({ notifyCommand: 'echo accepted' });

  await enter(page, 'Stall time (seconds)', 'soon');
  await page.getByText('Stall time (seconds) must be a number of seconds').waitFor();
  expect(await button(page, 'Renew now').count()).toBe(0);
  await enter(page, 'Days a sign-in lasts', '4');
  await button(page, 'Renew now').waitFor();
  await inspect(app, 'settings-renewal', { practice: false });
  const signedInAt = async () => (await app.invoke('app:state')).signIn.signedInAt;
  const before = await signedInAt();
  await completeSignIn(await app.linkOpenedBy(() => button(page, 'Renew now').click()));
  await expect.poll(signedInAt).not.toBe(before);

  await app.invoke('folders:add', { path: scratchDir(), config: {}, includeExisting: false });
  await button(page, 'Quit Readlift').click();
  await expect.poll(async () => (await dialogs()).at(-1).message).toBe('1 folder is being watched.');
  await openScreen(page, 'Account');
  await button(page, 'Sign out').click();
  await page.getByText('Your 1 watched folder will wait until you sign in again').waitFor();
  await inspect(app, 'sign-out-warning', { practice: false });
  await button(page.getByRole('dialog').or(page.getByRole('alertdialog')), 'Sign out').click();
  await expect.poll(async () => (await app.desktop()).tray.tip).toBe('Readlift: 1 thing needs you');
  await app.quit();

  const hidden = await station.launch(['--hidden']);
  await button(hidden.page, 'Sign in').waitFor({ state: 'attached' });
  expect(await hidden.isVisible()).toBe(false);
});
