import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { startTestService } from '../support/practice';
import { button, openScreen, submit, watchItSucceed } from './steps';

const firstPage = { page: { offset: 0, limit: 10 } };
const mark = (page) => page.getByRole('region', { name: 'Practice mode' });

test('a newcomer does the whole job with no account, and finds it again after a restart', async () => {
  const station = await startWorkstation({ keychain: false });
  const app = await station.launch();
  await button(app.page, 'Try practice mode').waitFor();
  expect(existsSync(join(station.home, 'practice'))).toBe(false);

  await button(app.page, 'Try practice mode').click();
  await app.signIn();
  await button(app.page, 'Show its folder, to drop it yourself').click();
  await expect.poll(async () => (await app.desktop()).shown).toHaveLength(1);
  await app.drop((await app.desktop()).shown);
  await app.page.getByLabel(/^Name of Practice-01/).waitFor();
  await submit(app.page);
  await watchItSucceed(app.page);
  for (const screen of ['Today', 'New analysis', 'Analyses', 'Account', 'Settings']) {
    await openScreen(app.page, screen);
    expect(await mark(app.page).isVisible(), screen).toBe(true);
  }
  expect(app.pageErrors).toEqual([]);
  expect(await app.quit()).toBe(0);

  const { page, invoke } = await station.launch();
  await mark(page).waitFor();
  await openScreen(page, 'Analyses');
  await page
    .getByRole('table', { name: 'Analyses' })
    .getByRole('row')
    .nth(1)
    .getByText('Succeeded')
    .waitFor();
  const [{ jobId }] = (await invoke('queue:list', firstPage)).items;
  expect(await invoke('jobs:list', { offset: 0, limit: 2 })).toMatchObject({
    items: [{ id: jobId }, { user_provided_name: 'CSF panel 00400' }],
    stale: null,
  });

  await button(page, 'Leave practice mode').click();
  await page.getByRole('heading', { name: 'Welcome to Readlift' }).waitFor();
  expect(await mark(page).count()).toBe(0);
  expect((await invoke('queue:list', firstPage)).total).toBe(0);
});

test('practice keeps apart from a real service that variables name', async () => {
  const real = await startTestService();
  const { page, invoke, signIn } = await (await startWorkstation({ env: real.env })).launch();
  await expect(invoke('practice:example', { action: 'add' })).rejects.toMatchObject({
    code: 'not-in-practice',
  });

  await Promise.all([invoke('practice:enter'), invoke('practice:enter')]);
  await mark(page).waitFor();
  await signIn();
  await button(page, 'Use the example run').click();
  await submit(page);
  await button(page, 'View analysis').waitFor();
  await button(page, 'Leave practice mode').click();

  await page.getByRole('heading', { name: 'Sign in to your service' }).waitFor();
  expect(await real.jobs()).toEqual([]);
});
