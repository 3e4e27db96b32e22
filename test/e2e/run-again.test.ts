import { expect, test } from 'vitest';
import { button, field, openScreen, startSignedIn, submitButton, writePairs } from './steps';

test('an analysis is run again with its stored files, corrected with a reason, and leads to its receipt', async () => {
  const { service, app, page } = await startSignedIn();
  async function submitAs(name) {
    await field(page, 'Analysis name').fill(name);
    await submitButton(page).click();
    await button(page.getByRole('article', { name }), 'View analysis').click();
    await button(page, 'All analyses').waitFor();
    await page.getByRole('heading', { name }).waitFor();
    return (await service.jobs()).find(({ request }) => request.user_provided_name === name);
  }
  await app.drop([writePairs(['Alpha']).folder]);
  const first = await submitAs('First try');

  await button(page, 'Run again…').click();
  await page.getByText('Runs “First try” again').waitFor();
  await field(page, 'Sample type').selectOption({ label: 'Stool' });
  const second = await submitAs('As stool');
  expect(second.request).toMatchObject({
    file_ids: first.request.file_ids,
    run_options: { sample_type: 'STOOL' },
  });

  await button(page, 'Correct and resubmit…').click();
  await page.getByRole('dialog').getByText('cannot be changed or deleted from here').waitFor();
  expect(await button(page, 'Open the samples').isDisabled()).toBe(true);
  await field(page, 'Reason for the correction').fill('Tubes <b>swapped</b>');
  await page.keyboard.press('Enter');
  await field(page, 'Name of Alpha').fill('Omega');
  await page.keyboard.press('Enter');
  const third = await submitAs('Put right');
  expect(third.inputs.map(({ filename }) => filename)).toEqual(['Omega_R1.fastq', 'Omega_R2.fastq']);

  await openScreen(page, 'Analyses');
  await expect
    .poll(() =>
      page
        .getByRole('row', { name: /Superseded/ })
        .getByRole('button')
        .allInnerTexts(),
    )
    .toEqual(['As stool', 'First try']);
  await button(page, 'As stool').click();
  await page.getByText('Superseded by a corrected analysis: Tubes <b>swapped</b>').waitFor();
  await button(page, 'Open the corrected analysis').click();
  await page.getByRole('heading', { name: 'Put right' }).waitFor();
  await button(page, 'Run again…').waitFor();
  expect(await page.getByText('Superseded by').count()).toBe(0);
  expect(await service.jobs()).toHaveLength(3);

  await button(page, 'View receipt').click();
  await page.getByText(`analysis ${second.id}. Reason: Tubes <b>swapped</b>`).waitFor();
  await page.getByText(third.id, { exact: true }).waitFor();
  await button(page, 'Back to records').click();
  await page.getByRole('table', { name: 'Receipts' }).waitFor();
  expect(app.pageErrors).toEqual([]);
});
