import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { dropOn } from '../support/app';
import { DEFAULT_LAB, ENFORCING_LAB } from '../support/practice';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import {
  button,
  checksumsOf,
  field,
  openScreen,
  receivedBy,
  startSignedIn,
  submit,
  submitButton,
  watchItSucceed,
  writePairs,
} from './steps';

test('an option that the lab enforces is locked, names the lab, and is what gets sent', async () => {
  const { service, app, page } = await startSignedIn();
  await app.drop(writePairs(['Alpha']).files);
  const lab = page.getByLabel('Lab', { exact: true });
  const sampleType = page.getByLabel('Sample type');
  await expect.poll(() => lab.inputValue()).toBe(DEFAULT_LAB.id);
  expect(await sampleType.isEnabled()).toBe(true);

  await lab.selectOption({ label: ENFORCING_LAB.name });

  await expect.poll(() => sampleType.isDisabled()).toBe(true);
  expect(await sampleType.inputValue()).toBe('RESPIRATORY_BAL');
  expect(await page.locator(`#${await sampleType.getAttribute('aria-describedby')}`).innerText()).toContain(
    ENFORCING_LAB.name,
  );
  await submit(page);
  await expect
    .poll(async () => (await service.jobs()).map(({ request }) => request))
    .toMatchObject([
      { lab_id: ENFORCING_LAB.id, run_options: { sample_type: 'RESPIRATORY_BAL', molecule_type: 'RNA' } },
    ]);
});

test('an empty file is named, and the rest of the draft can be sent', async () => {
  const { service, app, page } = await startSignedIn();
  const run = writePairs(['Alpha']);
  writeFileSync(join(run.folder, 'Hollow.fastq'), '');

  await app.drop([run.folder]);

  expect(await page.getByRole('list', { name: 'Problems' }).innerText()).toMatch(
    /Hollow\.fastq.*(empty|no reads)/,
  );
  await submit(page);
  await expect.poll(async () => (await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
});

test('a picked draft, its edits and the folder it came from outlast a restart', async () => {
  const { station, app, page } = await startSignedIn();
  const run = writePairs(['Alpha']);
  await app.answerDialog(run.files);
  await button(page, 'Choose files…').click();
  await page.getByLabel('Name of Alpha').fill('Renamed');
  await page.keyboard.press('Enter');
  await page.getByLabel('Ward of Renamed').fill('ICU');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByLabel('Ward of Renamed').getAttribute('title')).toBe('ICU');
  await app.quit();

  const again = await station.launch();
  expect(await again.page.getByLabel('Ward of Renamed').inputValue()).toBe('ICU');
  await button(again.page, 'Choose files…').click();
  await expect
    .poll(async () => (await again.desktop()).dialogs)
    .toMatchObject([{ defaultPath: dirname(run.files[0]) }]);
});

test('the same reads are not sent a second time unasked', async () => {
  const { service, app, page } = await startSignedIn();
  const run = writePairs(['Alpha']);
  await app.drop([run.folder]);
  await submit(page);
  await watchItSucceed(page);
  await openScreen(page, 'New analysis');

  await app.drop([run.folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Blood' });
  await submitButton(page).click();
  await page.getByRole('dialog').waitFor();
  expect((await app.invoke('queue:list', { page: { offset: 0, limit: 10 } })).total).toBe(1);

  await button(page.getByRole('dialog'), /again/).click();
  await expect
    .poll(async () => (await service.jobs()).map(({ request }) => request.run_options.sample_type))
    .toEqual(['GENERIC', 'BLOOD']);
});

test('a sheet’s sample with no reads is in the table, Undo takes an import back, and a preset keeps the lab', async () => {
  const { app, page } = await startSignedIn();
  await app.invoke('presets:save', {
    preset: { name: 'Blood', options: { sampleType: 'BLOOD' }, join: false },
    replace: false,
  });
  const barcodes = { barcode01: null, barcode02: null, barcode03: null };
  await app.drop([writeMinknowRun(scratchDir(), { barcodes }).folder]);
  await field(page, 'Lab').selectOption({ label: 'No lab' });
  const lab = await field(page, 'Lab').inputValue();
  await field(page, 'Preset').selectOption('Blood');
  await expect.poll(() => page.getByLabel('Sample type').inputValue()).toBe('BLOOD');
  expect([await field(page, 'Lab').inputValue(), await field(page, 'Preset').inputValue()]).toEqual([
    lab,
    'Blood',
  ]);

  await app.drop([writeFileIn(scratchDir(), 'names.csv', 'barcode,sample\n1,Иванов 12\n20,Bob\n3,Cy\n')]);
  expect(await page.getByRole('row', { name: /Bob/ }).innerText()).toContain('Not sent. It has no reads.');
  await page.getByRole('button', { name: /Problem with Иванов 12.*as “12”/ }).waitFor();
  await button(page, 'Undo').click();
  await page.getByLabel('Name of barcode01').waitFor();
  expect(await page.getByRole('row', { name: /Bob/ }).count()).toBe(0);
});

test('a drag that is given up leaves the window free, and a drop is taken although the page changes under it', async () => {
  const { page } = await startSignedIn();
  const { files } = writePairs(['Alpha']);
  const session = await page.context().newCDPSession(page);
  const drag = (type, x = 400) =>
    session.send('Input.dispatchDragEvent', {
      type,
      x,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  const invitation = page.getByText('Drop to start a new draft');
  await drag('dragEnter');
  await drag('dragOver');
  await invitation.waitFor();
  await drag('dragOver', -50);
  await invitation.waitFor({ state: 'hidden' });
  await drag('dragCancel');

  const passing = await page.evaluateHandle(() => {
    const element = document.body.appendChild(document.createElement('div'));
    Object.assign(element.style, { position: 'fixed', inset: '0' });
    return element;
  });
  await dropOn(page, files, () => passing.evaluate((element) => element.remove()));
  await submitButton(page).waitFor();
});
