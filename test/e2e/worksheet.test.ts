import { expect, test } from 'vitest';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, startSignedIn } from './steps';

const REAL = { practice: false };
const barcodes = { barcode01: null, barcode02: null, barcode03: null };
const worksheet = (series: string) =>
  writeFileIn(
    scratchDir(),
    'Arbeitsliste.csv',
    `Labornummer;Patient;Art;Index-Nr\n${series}1;Anna Berg;Liquor;1\n${series}2;Bo Ek;Liquor;2\n${series}3;;Zymo;3\n`,
  );

test('the window asks once which column is which, and a preset keeps the answer', async () => {
  const { app, page } = await startSignedIn();
  await app.drop([writeMinknowRun(scratchDir(), { barcodes }).folder, worksheet('L')]);
  await page.getByRole('dialog', { name: 'Which column is which?' }).getByText('Anna Berg').waitFor();
  expect(await button(page, 'Use these columns').isEnabled()).toBe(false);
  await field(page, 'What Labornummer holds').selectOption('sample');
  await field(page, 'What Patient holds').selectOption('ignore');
  await field(page, 'What Art holds').selectOption('sample_type');
  await field(page, 'What Index-Nr holds').selectOption('barcode');
  await inspect(app, 'sheet-columns', REAL);
  await button(page, 'Use these columns').click();
  await field(page, 'What Liquor means').selectOption('CEREBROSPINAL_FLUID');
  await field(page, 'What Zymo means').selectOption('positive_control');
  await inspect(app, 'sheet-words', REAL);
  await button(page, 'Use these words').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await field(page, 'L3 is a positive control').isChecked()).toBe(true);
  await inspect(app, 'sheet-mapped', REAL);
  expect(await app.invoke('presets:list')).toMatchObject([
    {
      name: 'Our worksheet',
      options: { columns: { Labornummer: 'sample' }, values: { Zymo: 'positive_control' } },
    },
  ]);

  await app.drop([writeMinknowRun(scratchDir(), { barcodes, flowCell: 'FAX00002' }).folder, worksheet('M')]);
  await field(page, 'Name of M1').waitFor();
  expect(await page.getByRole('dialog').count()).toBe(0);
});
