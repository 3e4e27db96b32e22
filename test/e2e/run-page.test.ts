import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { puttingPart } from '../support/faults';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import {
  button,
  field,
  openScreen,
  openTab,
  startSignedIn,
  startWithStorageProxy,
  submit,
  writePairs,
} from './steps';

const REAL = { practice: false };
const LIBRARY = 'Respiratory-plate-12';
const PLATE = `${LIBRARY} 2025-03-04`;
const OWNER = 'submitter@practice.example';

const heading = (page, name) => page.getByRole('heading', { level: 1, name });
const samples = (page) => page.getByRole('table', { name: 'Samples' }).locator('tbody tr');
const greens = (within) => within.locator('.badge.tone-success').count();

test('a plate in trouble is put right on its page, which tells of every sample and is reached from each mention', async () => {
  const { service, app, page } = await startSignedIn({ jobStepMs: 100 });
  const [path, sheetsDir, resultsDir] = [join(scratchDir(), 'PromethION'), scratchDir(), scratchDir()];
  mkdirSync(path);
  const wells = Array.from({ length: 96 }, (_, n) => `barcode${String(n + 1).padStart(2, '0')}`);
  const sheetOf = (listed) =>
    `barcode,alias\n${listed.map((well) => `${well},${well === 'barcode01' ? 'NTC' : `BAL-${well.slice(7)}`}\n`).join('')}`;
  writeFileIn(sheetsDir, 'FAX12345.csv', sheetOf(wells.slice(0, 90).concat(wells.slice(93))));
  const config = { quietSeconds: 0.3, rescanSeconds: 1, mode: 'ask-before-submit', sheetsDir, resultsDir };
  await app.invoke('folders:add', { path, config, includeExisting: false });
  const barcodes = Object.fromEntries(wells.slice(0, 93).map((well) => [well, null]));
  const run = writeMinknowRun(path, { barcodes, batches: 1, library: LIBRARY, finished: false });

  await openScreen(page, 'Watched folders');
  await button(page, PLATE).click();
  await page.getByText('Waiting for the run to finish').waitFor();
  await inspect(app, 'run-sequencing', REAL);
  run.finish();
  const needs = page.getByRole('region', { name: 'Needs you' });
  await needs.waitFor();
  await page.getByText('Held up by its run').waitFor();
  expect(await page.getByText('Waiting for the run to finish').count()).toBe(0);
  await inspect(app, 'run-plate-held', REAL);

  await app.answerDialog([writeFileIn(scratchDir(), 'plate.csv', sheetOf(wells))]);
  await button(page, 'Attach a sheet…').click();
  await needs.getByText('Waiting for your approval').waitFor();
  expect(await service.jobs()).toEqual([]);
  await inspect(app, 'run-plate-approval', REAL);
  await button(page, 'Approve').dblclick({ delay: 100 });
  await button(page, 'Show results').click({ timeout: 120_000 });
  expect(await page.getByRole('alert').count()).toBe(0);
  expect((await service.jobs()).map(({ inputs }) => inputs.length)).toEqual([93]);
  await expect
    .poll(async () => (await app.desktop()).shown)
    .toEqual(readdirSync(resultsDir).map((name) => join(resultsDir, name)));

  await page.getByLabel('Outputs of BAL-02').waitFor();
  const names = await samples(page).getByRole('rowheader').allInnerTexts();
  expect(names).toHaveLength(96);
  expect(names.slice(0, 3).map((name) => name.trim())).toEqual(['BAL-94', 'BAL-95', 'BAL-96']);
  expect(await greens(page.getByRole('article'))).toBe(0);
  await inspect(app, 'run-plate', REAL);
  await field(page, 'Outcome').selectOption({ index: 1 });
  await expect.poll(() => samples(page).count()).toBe(3);
  await expectAccessible(page, 'run-plate');
  await field(page, 'Outcome').selectOption({ index: 0 });
  await field(page, 'Find a sample').fill('BARCODE40');
  await page.getByLabel('Outputs of BAL-40').click();
  expect(await samples(page).allInnerTexts()).toEqual([
    expect.stringMatching(/Analysed[^]*BAL-40.read-lengths/),
  ]);
  await inspect(app, 'run-sample', REAL);
  await openTab(page, 'Timeline');
  await page
    .getByRole('list', { name: 'Timeline' })
    .getByText(/3 samples/)
    .first()
    .waitFor();
  await inspect(app, 'run-timeline', REAL);

  await button(page, 'View analysis').click();
  await samples(page).first().getByText('BAL-94', { exact: true }).waitFor();
  await page.locator('dl').getByText('3 samples not sent').waitFor();
  expect(await greens(page.locator('dl'))).toBe(0);
  await inspect(app, 'analysis-samples', REAL);
  await button(page, 'All analyses').click();
  await page.getByRole('table', { name: 'Analyses' }).getByText('3 samples not sent').waitFor();
  expect(await greens(page.getByRole('row', { name: PLATE }))).toBe(0);

  await openScreen(page, 'Records');
  await page.getByRole('table', { name: 'Receipts' }).getByRole('button').click();
  await button(page, 'View run').click();
  await heading(page, PLATE).waitFor();
  const later = writeMinknowRun(scratchDir(), { flowCell: 'FAB22222', barcodes: { barcode05: 'BAL-40' } });
  await app.answerDialog([later.folder]);
  await button(page, 'Top up…').click();
  await button(page, 'Choose folder…').click();
  await button(page, 'Add those reads').waitFor();
});

test('a double-click acts once, and a colleague is told whose upload and analysis it is', async () => {
  const { service, storage, app, page } = await startWithStorageProxy({ analyse: false });
  await app.drop([writePairs(['Alpha']).folder]);
  await button(await submit(page), 'View analysis').waitFor();
  storage.fail(puttingPart(2), 'hang', Infinity);
  await app.drop(writePairs(['Beta'], 11_000_000).files);
  await field(page, 'Analysis name').fill('Slow');
  const card = await submit(page);
  // Slow enough for Resume to have taken the place of Pause.
  await button(card, 'Pause').dblclick({ delay: 300 });
  await card.getByText('Paused', { exact: true }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  await openScreen(page, 'Account');
  const link = await app.linkOpenedBy(() => button(page, /Switch user/).click());
  await completeSignIn(link, { user: 'colleague' });
  await page.getByRole('contentinfo').getByText('colleague@practice.example').waitFor();
  await openScreen(page, 'Records');
  await button(page, 'Slow').click();
  await button(page, 'View run').click();
  await button(card, 'Cancel').click();
  await page.getByRole('dialog').getByText(`This upload belongs to ${OWNER}.`).waitFor();
  await inspect(app, 'run-colleague-cancel', REAL);
  await button(page, 'Cancel submission').click();
  await card.getByText('Cancelled', { exact: true }).waitFor();

  await button(page, 'All runs').click();
  await page
    .getByRole('table', { name: 'Runs' })
    .getByRole('row')
    .filter({ hasNotText: 'Not sent' })
    .getByRole('button')
    .click();
  await button(page, 'View analysis').click();
  await page.getByText(`This analysis belongs to ${OWNER}`).waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(/404|not found/i);
  await inspect(app, 'analysis-colleague', REAL);
  await button(page, 'View run').click();
  await heading(page, 'Run 7').waitFor();
  expect(await service.jobs()).toHaveLength(1);
});
