import { expect, test } from 'vitest';
import { writePlate } from '../support/plate';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, openTab, startSignedIn, submit, submitButton } from './steps';

test('a plate of 96 is held against its limits, and an override with a reason sends one failure', async () => {
  const { service, app, page } = await startSignedIn({ analyse: false });
  const wells = Array.from({ length: 96 }, (_, well) => [`S${String(well + 101)}`, 40 + ((well * 37) % 61)]);
  const reads = { ...Object.fromEntries(wells), S110: 2, S150: 12, NTC: 30 };
  await app.drop([writePlate(scratchDir(), reads, ['S180'])]);
  await field(page, 'Sample type').selectOption({ label: 'Stool' });
  await field(page, 'Platform').selectOption('NANOPORE');
  await page.locator('summary', { hasText: 'Limits' }).click();
  for (const [label, text] of [
    ['Minimum reads', '25'],
    ['Minimum quality', '7'],
    ['Maximum control reads', '10'],
  ]) {
    await field(page, label).fill(text);
    await page.keyboard.press('Tab');
    await page.locator('summary', { hasText: `${label}: ${text}` }).waitFor();
  }
  await page.getByText('93 of 96 passed; repeat these three: S110, S150, S180.').waitFor();
  expect(await submitButton(page).isDisabled()).toBe(true);
  await openTab(page, 'Statistics');
  await page.getByText('Failed, from left to right: NTC, S110, S150, S180.').waitFor();
  await page.getByText('On a limit not shown here: S180.').waitFor();
  await inspect(app, 'limits', { practice: false });

  await button(page, 'Override…').click();
  for (const name of [/S110/, /S180/])
    await page.getByRole('dialog').getByRole('checkbox', { name }).uncheck();
  expect(await button(page, 'Override for 2 samples').isDisabled()).toBe(true);
  await field(page, 'Reason').fill('Agreed with the consultant');
  await inspect(app, 'limits-override', { practice: false });
  await button(page, 'Override for 2 samples').click();
  await page.getByText('Limits overridden for NTC, S150.').waitFor();
  await submit(page);
  await expect.poll(async () => (await service.jobs()).map(({ inputs }) => inputs.length)).toEqual([95]);
});
