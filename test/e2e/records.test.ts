import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOfPdf } from '../main/records/rig';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, openScreen, openTab, startSignedIn, submit, watchItSucceed } from './steps';

test('Records copies a receipt as it is made, saves it as a PDF, and finds its samples', async () => {
  const { app, page, service } = await startSignedIn({ analyse: false });
  const share = scratchDir();
  await openScreen(page, 'Records');
  await page.getByText('No receipts yet').waitFor();
  await app.answerDialog([share]);
  await button(page, 'Choose the folder for copies').click();
  await button(page, 'Stop copying receipts').waitFor();

  await openScreen(page, 'New analysis');
  await app.drop([writeMinknowRun(scratchDir()).folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Stool' });
  await submit(page);
  await expect.poll(() => readdirSync(share).filter((name) => name.endsWith('.pdf'))).toHaveLength(1);
  const [job] = await service.jobs();

  await openScreen(page, 'Records');
  await page.getByRole('table', { name: 'Receipts' }).waitFor();
  await openTab(page, 'History');
  await page.getByRole('search').getByRole('textbox').fill('fax12345');
  await page.keyboard.press('Enter');
  await page.getByText(/2 samples chosen: \d analysed, 0 with results saved/).waitFor();
  await button(page, 'View receipt').click();
  await page.getByText(job.inputs[0].sha256).waitFor();
  const path = join(scratchDir(), 'receipt.pdf');
  await app.answerDialog([path]);
  await button(page, 'Save PDF').click();
  await page.getByText(`Saved as ${path}`).waitFor();
  expect(textOfPdf(path)).toContain(job.inputs[0].sha256);
  expect(app.pageErrors).toEqual([]);
});

test('History, a receipt and the report show a sample that was not sent as that, and say why', async () => {
  const { app, page } = await startSignedIn({ analyse: false });
  const barcodes = { barcode01: null, barcode02: null, barcode03: null };
  const { folder } = writeMinknowRun(scratchDir(), { barcodes });
  const sheet = writeFileIn(
    scratchDir(),
    'plate.csv',
    'barcode,sample\nbarcode01,CSF 1\nbarcode02,NTC\nbarcode07,CSF 7\n',
  );
  await app.drop([folder, sheet]);
  await page.getByLabel('Sample type').selectOption({ label: 'Stool' });
  await submit(page);
  await watchItSucceed(page);

  await openScreen(page, 'Records');
  await openTab(page, 'History');
  async function search(text: string) {
    await page.getByRole('search').getByRole('textbox').fill(text);
    await page.keyboard.press('Enter');
  }
  const rows = page.getByRole('table', { name: 'Samples', exact: true }).locator('tbody tr');
  await search('fax12345');
  await page.getByText(/2 samples not sent: .*CSF 7 \(barcode07\)/).waitFor();
  await expect.poll(() => rows.count()).toBe(4);
  await inspect(app, 'history-run', { practice: false });

  await search('barcode03');
  await expect
    .poll(() => rows.allInnerTexts())
    .toEqual([expect.stringMatching(/Not sent\s+plate.csv does not name/)]);
  expect(await page.locator('main .tone-success').count()).toBe(0);
  await inspect(app, 'history-not-sent', { practice: false });

  await button(page, 'View receipt').click();
  const unsent = page.getByRole('table', { name: 'Samples not sent' });
  await unsent.getByText(/lists it in row 4, but no reads/).waitFor();
  await inspect(app, 'receipt-top', { practice: false });
  await page.getByText('Options as posted').scrollIntoViewIfNeeded();
  await inspect(app, 'receipt-samples', { practice: false });
  const path = join(scratchDir(), 'receipt.pdf');
  await app.answerDialog([path]);
  await button(page, 'Save PDF').click();
  await page.getByText(`Saved as ${path}`).waitFor();
  expect(textOfPdf(path)).toMatch(/Samples not sent[^]*CSF 7/);

  await openScreen(page, 'Records');
  await openTab(page, 'Monthly report');
  await page.getByText('4 samples, including 1 control.').waitFor();
  await page.getByRole('row', { name: /Stool Not sent: no reads 1/ }).waitFor();
  await inspect(app, 'report', { practice: false });
  const csv = join(scratchDir(), 'report.csv');
  await app.answerDialog([csv]);
  await button(page, 'Save CSV…').click();
  await page.getByText(`Saved as ${csv}`).waitFor();
  expect(readFileSync(csv, 'utf8')).toContain(',STOOL,analysed,1,');
  await button(page, 'Earlier').click();
  await page.getByText('No sample was first queued').waitFor();
});
