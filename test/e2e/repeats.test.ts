import { expect, onTestFinished, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { apiError, posting, startFaultProxy } from '../support/faults';
import { startTestService } from '../support/practice';
import { writeFileIn } from '../support/runs';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, field, startSignedIn, submit, submitButton, writePairs } from './steps';

test('reads that were sent are asked about, and Send again repeats only what is ticked', async () => {
  const { service, app, page } = await startSignedIn({ analyse: false });
  const { folder } = writePairs(['Alpha', 'Beta']);
  const sheetWith = (name) =>
    writeFileIn(folder, '../types.csv', `sample,sample_type\nAlpha,stool\n${name},urine\n`);
  const jobNames = async () => (await service.jobs()).map(({ name }) => name).sort();
  const dialog = page.getByRole('dialog', { name: 'Send these reads again?' });
  await app.drop([folder, sheetWith('Beta')]);
  await submitButton(page).click();
  await expect.poll(() => button(page, 'View analysis').count()).toBe(2);

  await app.drop([folder, sheetWith('Beta')]);
  await submitButton(page).click();
  await dialog.getByText(/already sent on \d+ \w+ \d{4}.* as “Run 7 - Stool”/).waitFor();
  await page.keyboard.press('Enter');
  await dialog.waitFor({ state: 'hidden' });
  await field(page, 'Name of Beta').fill('Gamma');
  await page.keyboard.press('Enter');

  await submitButton(page).click();
  await dialog.getByText('under other names (Beta)').waitFor();
  const isTicked = (type) => dialog.getByLabel(`Send “Run 7 - ${type}” again`).isChecked();
  expect([await isTicked('Stool'), await isTicked('Urine')]).toEqual([false, true]);
  await inspect(app, 'repeat-question', { practice: false });
  await expectAccessible(page, 'repeat-question');
  await button(dialog, 'Send again').click();
  await page.getByRole('article', { name: 'Run 7 - Urine' }).first().waitFor();
  await expect.poll(jobNames).toEqual(['Run 7 - Stool', 'Run 7 - Urine', 'Run 7 - Urine']);
});

test('a held submission goes back to a draft with what was typed, and a corrected one shows as superseded', async () => {
  const service = await startTestService({ analyse: false });
  const api = await startFaultProxy(service.profile.baseUrl);
  onTestFinished(() => api.close());
  const app = await (
    await startWorkstation({ env: { ...service.env, READLIFT_BASE_URL: api.url } })
  ).launch();
  const { page } = app;
  await app.signIn();
  await page.getByText('Drop a run folder').waitFor();
  await app.drop([writePairs(['Alpha']).folder]);
  await field(page, 'Name of Alpha').fill('Typed');
  await page.keyboard.press('Enter');
  api.fail(posting('/v1/jobs/'), apiError(402, 'No payment method on file'));
  await (await submit(page)).getByText('No payment method on file').waitFor();
  await inspect(app, 'run-held', { practice: false });

  await button(page, 'Back to draft').click();
  await field(page, 'Name of Typed').waitFor();
  await inspect(app, 'held-draft', { practice: false });
  await submitButton(page).click();
  await button(page, 'View analysis').click();
  await button(page, 'Correct and resubmit…').click();
  await field(page, 'Reason for the correction').fill('Wrong tube');
  await page.keyboard.press('Enter');
  await field(page, 'Analysis name').fill('Put right');
  await submitButton(page).click();

  const superseded = page.getByRole('article').filter({ has: page.getByText('Superseded', { exact: true }) });
  await superseded.getByText('Wrong tube').waitFor();
  await page.getByText('a later submission took its place').waitFor();
  await inspect(app, 'run-superseded', { practice: false });
  await button(superseded, 'View analysis').click();
  await page.getByText('Run again and Correct start from “Put right”').waitFor();
  await inspect(app, 'analysis-superseded', { practice: false });
  expect(await service.jobs()).toHaveLength(2);
});
