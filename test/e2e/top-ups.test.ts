import { expect, test } from 'vitest';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, startSignedIn, submitButton } from './steps';

test('a name that was sent before is told of, and Add those reads sends both runs', async () => {
  const { service, app, page } = await startSignedIn({ analyse: false });
  const drop = (flowCell, library, barcodes) =>
    app.drop([writeMinknowRun(scratchDir(), { flowCell, library, barcodes }).folder]);
  await drop('FAA11111', 'Monday', { barcode01: 'P-1', barcode02: 'P-2' });
  await submitButton(page).click();
  await button(page, 'View analysis').waitFor();

  await drop('FAB22222', 'Thursday', { barcode01: 'P-3', barcode02: 'P-1' });
  await page.getByText(/sent before from another run: P-1/).waitFor();
  await inspect(app, 'top-up-offer', { practice: false });
  await expectAccessible(page, 'top-up-offer');
  await button(page, 'Add those reads').click();
  await button(page, 'Undo').click();
  await button(page, 'Add those reads').click();
  await page.getByText(/Earlier reads are added to P-1/).waitFor();
  await inspect(app, 'top-up-added', { practice: false });
  await submitButton(page).click();
  await button(page.getByRole('article', { name: /^Thursday/ }), 'View analysis').waitFor();
  expect((await service.jobs()).map(({ inputs }) => inputs.length).sort()).toEqual([4, 6]);
});
