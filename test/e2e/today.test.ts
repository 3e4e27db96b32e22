import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, openScreen, startSignedIn, submitButton, writePairs } from './steps';

const REAL = { practice: false };
const QUICK = { quietSeconds: 0.3, rescanSeconds: 1 };

const heading = (page, name) => page.getByRole('heading', { level: 1, name });
const needs = (page) => page.getByRole('region', { name: 'Needs you' });
const sidebarEntry = (page) => button(page.getByRole('navigation', { name: 'Screens' }), 'Today').innerText();

async function watch(app, name, config) {
  const path = join(scratchDir(), name);
  mkdirSync(path);
  await app.invoke('folders:add', { path, config: { ...QUICK, ...config }, includeExisting: false });
  return path;
}

test('Today comes first once a folder is watched, follows each run to its results, and pages thirty', async () => {
  const { station, app: first } = await startSignedIn({ jobStepMs: 100 });
  const watched = await watch(first, 'GridION', { resultsDir: scratchDir() });
  await first.quit();
  const app = await station.launch();
  const { page } = app;
  await heading(page, 'Today').waitFor();
  await page.getByText('No runs yet').waitFor();

  const sequence = (n, finished = true) =>
    writeMinknowRun(watched, {
      barcodes: { barcode01: `CSF-${n}`, barcode02: 'NTC' },
      batches: 1,
      library: `Ward-${n}`,
      flowCell: `FAX${10000 + n}`,
      finished,
    });
  const rows = page.getByRole('table', { name: 'Runs' }).locator('tbody tr');
  const run = sequence(1, false);
  await rows.getByText('Sequencing', { exact: true }).waitFor();
  run.finish();
  await rows.getByText('Done', { exact: true }).waitFor({ timeout: 120_000 });
  expect(await rows.getByText('2 of 2').count()).toBe(5);
  expect(await rows.locator('time').count()).toBe(5);
  await page.getByText('Nothing needs you.').waitFor();
  expect(await sidebarEntry(page)).toBe('Today');
  await inspect(app, 'today-one', REAL);

  for (let n = 2; n <= 30; n++) sequence(n, n < 29);
  await page.getByText('1–20 of 30').waitFor();
  await inspect(app, 'today-thirty', REAL);
  await button(page, 'Next page').click();
  await expect.poll(() => rows.count()).toBe(10);
  await rows.last().getByRole('button').click();
  await heading(page, /^Ward-/).waitFor();
  await openScreen(page, 'Today');
  await page.getByText('21–30 of 30').waitFor();

  await app.drop([writePairs(['Alpha']).folder]);
  await submitButton(page).waitFor();
});

test('a plate in trouble is put right from Today, one button at a time', async () => {
  const { service, app, page } = await startSignedIn({ jobStepMs: 100 });
  const watched = await watch(app, 'PromethION', { requireSheet: true, mode: 'ask-before-submit' });
  const other = await watch(app, 'MiSeq', {});
  const wells = Array.from({ length: 96 }, (_, n) => `barcode${String(n + 1).padStart(2, '0')}`);
  const barcodes = Object.fromEntries(wells.slice(0, 93).map((well) => [well, null]));
  writeMinknowRun(watched, { barcodes, batches: 1, library: 'Respiratory-plate-12' });
  renameSync(other, `${other} away`);

  await openScreen(page, 'Today');
  await needs(page).getByText('2 things need you').waitFor();
  expect(await sidebarEntry(page)).toMatch(/^Today\s+2$/);
  await inspect(app, 'today-trouble', REAL);
  renameSync(`${other} away`, other);

  const lines = wells.map((well, n) => `${well},${n === 0 ? 'NTC' : `BAL-${n}`}\n`);
  await app.answerDialog([writeFileIn(scratchDir(), 'plate.csv', `barcode,alias\n${lines.join('')}`)]);
  await button(needs(page), 'Attach a sheet…').click();
  await button(needs(page), 'Approve').waitFor();
  expect(await service.jobs()).toEqual([]);
  await inspect(app, 'today-approval', REAL);
  await button(needs(page), 'Approve').dblclick();

  await button(needs(page), 'Mark as seen').waitFor({ timeout: 120_000 });
  await expect.poll(() => page.getByRole('table', { name: 'Runs' }).getByText('93 of 96').count()).toBe(4);
  expect((await service.jobs()).map(({ inputs }) => inputs.length)).toEqual([93]);
  expect(await page.locator('main .badge.tone-success').count()).toBe(0);
  await needs(page).getByText('No reads to send: BAL-93 (barcode94), BAL-94 (barcode95)').waitFor();
  await inspect(app, 'today-plate', REAL);
  await expectAccessible(page, 'today-plate');
  await button(needs(page), 'Mark as seen').click();
  await page.getByText('Nothing needs you.').waitFor();
  expect(await sidebarEntry(page)).toBe('Today');
});
