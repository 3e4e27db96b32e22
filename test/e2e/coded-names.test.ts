import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import {
  button,
  field,
  openScreen,
  openTab,
  startSignedIn,
  submit,
  watchItSucceed,
  writePairs,
} from './steps';

test('with coded names, every screen shows the lab’s own name with its code', async () => {
  const { app, page, service } = await startSignedIn({ jobStepMs: 100, pastJobs: 4 });
  const look = (screen) => inspect(app, screen, { practice: false });
  await app.drop([writePairs(['Alpha', 'Beta']).folder]);
  await page.getByLabel('Name of Beta').waitFor();
  await page.getByLabel('Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await page.getByLabel('Analysis name').fill('Ward 4 Monday');
  await page.getByLabel('Send codes instead of names').check();
  const card = await submit(page);
  await look('coded-run');
  const code = await card.getByTitle('Its name at the service').innerText();
  await watchItSucceed(page);
  const job = (await service.jobs()).find(({ request }) => request.user_provided_name === code);
  const sampleCode = /^S\w{13}/.exec(job.inputs[0].filename)[0];

  await page.getByRole('heading', { name: 'Ward 4 Monday' }).waitFor();
  expect(await page.getByRole('region', { name: 'Inputs' }).innerText()).toMatch(
    new RegExp(`(Alpha|Beta)_R1.fastq.gz ${sampleCode}_R1.fastq.gz`),
  );
  const folder = scratchDir();
  await app.answerDialog([folder]);
  await button(page, 'Download all').click();
  await button(page, 'Show in folder').waitFor();
  expect(readdirSync(join(folder, `Ward 4 Monday_${code}_${job.id}`, 'named', 'samples'))).toEqual([
    'Alpha',
    'Beta',
  ]);
  await field(page, 'Search the outputs').fill('alpha');
  await button(page, 'Preview samples/Alpha/read-lengths.tsv').waitFor();
  await look('coded-analysis');
  await field(page, 'Search the outputs').fill('samples.tsv');
  await button(page, 'Preview summary/samples.tsv').click();
  await page
    .getByRole('dialog')
    .getByRole('cell', { name: /^Alpha \(S\w{13}\)$/ })
    .waitFor();
  await button(page, 'Close').click();

  await button(page, 'All analyses').click();
  const rows = page.getByRole('table', { name: 'Analyses' }).getByRole('rowheader');
  await field(page, 'Search by name').fill('ward 4 mon');
  await expect.poll(() => rows.allInnerTexts()).toEqual([`Ward 4 Monday ${code}`]);
  await look('coded-analyses');

  await openScreen(page, 'Records');
  await openTab(page, 'History');
  await page.getByLabel('Sample, barcode').fill(code);
  await button(page, 'Search').click();
  await page.getByRole('heading', { name: `Ward 4 Monday ${code}` }).waitFor();
  await look('coded-history');
  await button(page, 'View receipt').click();
  await page.getByText('SHA-256 of the original').first().waitFor();
  await look('coded-receipt');
});
