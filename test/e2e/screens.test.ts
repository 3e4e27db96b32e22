import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { DEFAULT_LAB, ENFORCING_LAB, NANOPORE_LAB, REVIEWER_LAB, SUBMITTER } from '../support/practice';
import { fastqText } from '../support/reads';
import { scratchDir } from '../support/scratch';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, field, openScreen, openTab, startSignedIn, submitButton } from './steps';

async function open(page, name) {
  await openScreen(page, name);
  await page.getByRole('heading', { level: 1, name }).waitFor();
}

/** Paired Illumina samples with long names, an empty file and a file that holds no reads. */
async function writeAwkwardRun(sampleCount) {
  const dir = scratchDir();
  for (let sample = 1; sample <= sampleCount; sample++) {
    for (const mate of [1, 2]) {
      const reads = sample === 17 ? 1 : 20 + ((sample * 7) % 23);
      const read = fastqText({ seed: String(sample), mate, reads, length: 50 });
      const name = `Respiratory-surveillance-winter-specimen-${sample}_S${sample}_L001_R${mate}_001.fastq.gz`;
      await writeFile(join(dir, name), gzipSync(read));
    }
  }
  await writeFile(join(dir, 'failed-well.fastq'), '');
  await writeFile(join(dir, 'notes.docx'), 'not reads');
  return dir;
}

test('every screen fits the window, light, dark and zoomed, and marks practice mode', async () => {
  const app = await (await startWorkstation()).launch();
  const { page } = app;
  const check = (screen) => inspect(app, screen, { practice: true });

  await field(page, 'Service address').fill('http://api.example.org');
  await button(page, 'Save and continue').click();
  await page.getByText('Service address must start with https://').waitFor();
  await page.getByText('Client ID must not be empty.').waitFor();
  await inspect(app, 'first-run', { practice: false });

  await button(page, 'Try practice mode').click();
  await button(page, 'Sign in').waitFor();
  await check('sign-in');
  await open(page, 'Today');
  await check('today-signed-out');
  await button(page, 'Sign in').click();
  await button(page, 'Open the page again').waitFor();
  await check('sign-in-waiting');
  await button(page, 'Cancel').click();
  await app.signIn();

  await open(page, 'Account');
  await page.getByRole('heading', { name: DEFAULT_LAB.name }).waitFor();
  await check('account');
  await open(page, 'Settings');
  await check('settings');
  await open(page, 'New analysis');
  await check('new-analysis-empty');

  await button(page, 'Use the example run').click();
  await field(page, 'Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await page.getByLabel(/^NTC.* is a negative control$/).check();
  for (const input of await page.getByLabel(/^Collection date of Practice/).all())
    await input.fill('2025-01-13');
  for (const input of await page.getByLabel(/^Ward of Practice/).all()) await input.fill('ICU');
  await field(page, 'Analysis name').fill('CSF panel, 14 January');
  await page.keyboard.press('Tab');
  await page.getByRole('heading', { level: 1 }).click();
  await check('new-analysis');

  await submitButton(page).click();
  await button(page, 'View analysis').waitFor();
  await button(page, 'Files of CSF panel, 14 January').click();
  await check('run');
  await button(page, 'View analysis').click();
  await page.getByText('Succeeded').waitFor();
  await app.answerDialog([scratchDir()]);
  await button(page, 'Download all').click();
  await button(page, 'Show in folder').waitFor();
  await check('analysis');
  await open(page, 'Analyses');
  await button(page, 'CSF panel, 14 January').waitFor();
  await check('analyses');

  await open(page, 'New analysis');
  await button(page, 'Use the example run').click();
  await submitButton(page).click();
  await page.getByRole('dialog', { name: 'Send these reads again?' }).waitFor();
  await check('send-again');
  // The safe button has the focus.
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await app.invoke('queue:list', { page: { offset: 0, limit: 10 } })).total).toBe(1);
});

test('a large, awkward draft shows its faults, and what the lab has locked', async () => {
  const { app, page } = await startSignedIn();
  await app.drop([await writeAwkwardRun(2)]);
  await submitButton(page).waitFor();
  await app.drop([await writeAwkwardRun(96)]);
  await page.getByRole('button', { name: /^Submit 9\d samples/ }).waitFor();
  await page.getByText('Checks finished').waitFor();
  await inspect(app, 'large-draft', { practice: false });
  await openTab(page, 'Statistics');
  await inspect(app, 'large-statistics', { practice: false });
  await expectAccessible(page, 'large-statistics');
  await openTab(page, 'Left out');
  await page.getByRole('table', { name: 'Left out' }).getByText('failed-well.fastq').waitFor();
  await openTab(page, 'Files to send');
  await page.getByText('1–50 of 192').waitFor();
  await inspect(app, 'large-files', { practice: false });
  await expectAccessible(page, 'large-files');
  await openTab(page, 'Samples');

  await field(page, 'Sample type').selectOption({ label: 'Stool' });
  await field(page, 'Lab').selectOption({ label: ENFORCING_LAB.name });
  await page.getByText(`Locked by ${ENFORCING_LAB.name}`).first().waitFor();
  expect(await field(page, 'Sample type').isDisabled()).toBe(true);
  expect(await field(page, 'Sample type').inputValue()).toBe('RESPIRATORY_BAL');
  expect(await submitButton(page).isDisabled()).toBe(true);
  await page.getByText('More options').click();
  await inspect(app, 'locked-options', { practice: false });
  await expectAccessible(page, 'locked-options');

  await button(page, 'Accept the lab’s sample type').click();
  await expect.poll(() => submitButton(page).isEnabled()).toBe(true);
  expect(await submitButton(page).innerText()).toContain(`as ${SUBMITTER.email}, to ${ENFORCING_LAB.name}`);

  await field(page, 'Lab').selectOption({ label: REVIEWER_LAB.name });
  await page.getByText(`submitter@practice.example is only a reviewer in ${REVIEWER_LAB.name}`).waitFor();
  await field(page, 'Lab').selectOption({ label: NANOPORE_LAB.name });
  await page.getByText('analysed as 16S amplicon').waitFor();
});

test('every edit is sent, also one still being typed when Submit is pressed', async () => {
  const { service, app, page } = await startSignedIn();
  await app.drop([await writeAwkwardRun(2)]);
  await page
    .getByRole('switch', { name: /^Send Resp/ })
    .last()
    .uncheck();
  await page
    .getByLabel(/^Name of Resp/)
    .first()
    .fill('Blank');
  await page.keyboard.press('Enter');
  await field(page, 'Blank is a negative control').check();
  await field(page, 'Ward of Blank').fill('ICU');
  await page.getByText('More options').click();
  await field(page, 'Test mode').check();
  await field(page, 'Include in the lab database').uncheck();
  await field(page, 'Animal reads').selectOption({ label: 'Keep them' });

  // A hand is slow: the edit that its press saves is refused before it lets go, and nothing may be sent without it.
  await field(page, 'Analysis name').evaluate((input) => input.removeAttribute('maxlength'));
  await field(page, 'Analysis name').fill('x'.repeat(1000));
  await submitButton(page).hover();
  await page.mouse.down();
  await page.getByRole('alert').waitFor();
  await page.mouse.up();

  await field(page, 'Analysis name').fill('<b>Ward 7</b>');
  await submitButton(page).click();

  await button(page, 'View analysis').waitFor();
  await page.getByRole('heading', { level: 1, name: '<b>Ward 7</b>' }).waitFor();
  expect(await page.locator('h1:focus').count()).toBe(1);
  expect(await service.jobs()).toMatchObject([
    {
      inputs: [{ filename: 'Blank_R1.fastq.gz' }, { filename: 'Blank_R2.fastq.gz' }],
      request: {
        user_provided_name: '<b>Ward 7</b>',
        testmode: true,
        user_provided_metadata: [{ sample: 'Blank', negative_control: true, ward: 'ICU' }],
        run_options: { include_in_lab_db: false, filter_animal_reads: false },
      },
    },
  ]);
});

test('an upload under way can be paused, and a cancel asks first', async () => {
  const silentStorage = createServer((request) => request.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silentStorage.close());
  await once(silentStorage, 'listening');
  const { app, page } = await startSignedIn({
    publicStorageUrl: `http://127.0.0.1:${silentStorage.address().port}`,
  });
  const arrived = once(silentStorage, 'request');
  await app.drop([await writeAwkwardRun(30)]);
  await submitButton(page).click();
  await arrived;
  await page
    .getByRole('button', { name: /^Files of/ })
    .and(page.getByRole('article').getByRole('button'))
    .click();
  await page.getByText('1–25 of 60').waitFor();
  await inspect(app, 'run-uploading', { practice: false });

  await button(page, 'Pause').click();
  await button(page, 'Resume').waitFor();
  await button(page, 'Cancel').click();
  await button(page, 'Keep it').waitFor();
  await page.keyboard.press('Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
  await button(page, 'Cancel').click();
  await button(page, 'Cancel submission').click();
  await page.getByRole('article').getByText('Cancelled', { exact: true }).waitFor();
});

test('a run that another computer has sent is held, and can be linked to its analysis', async () => {
  const run = await writeAwkwardRun(2);
  async function send(app) {
    await app.drop([run]);
    await submitButton(app.page).click();
  }
  const { service, app: first } = await startSignedIn();
  await send(first);
  await button(first.page, 'View analysis').waitFor();
  await first.quit();

  const second = await (await startWorkstation({ env: service.env })).launch();
  const { page } = second;
  await second.signIn();
  await send(second);
  await button(page, 'Send anyway').waitFor();
  await inspect(second, 'run-held', { practice: false });
  await button(page, 'Link to it').click();
  await button(page, 'Link').click();
  await button(page, 'View analysis').waitFor();
  expect(await service.jobs()).toHaveLength(1);
});

test('a dropped item that is not on a disk gets a message and the picker', async () => {
  const { app, page } = await startSignedIn();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['@read'], 'attachment.fastq'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  });
  await page.getByRole('alert').getByText('not a file on a disk').waitFor();

  await app.answerDialog([await writeAwkwardRun(1)]);
  await button(page, 'Choose instead…').click();
  await submitButton(page).waitFor();
  expect(await page.getByText('not a file on a disk').count()).toBe(0);
});
