import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PRACTICE_HOST, writeHostGenome } from '../../src/practice/made-up-host';
import { textOfPdf } from '../main/records/rig';
import { policyFile } from '../support/policy';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { expectAccessible } from './axe';
import { inspect } from './looks';
import { button, field, openScreen, startSignedIn, submit } from './steps';

const REAL = { practice: false };
const LEAVES = 'What leaves this computer';
const [CODES, HOST] = ['Send codes instead of names', 'Human or other host reads'];

test('a draft and a folder show what leaves, and a policy locks their options', async () => {
  const policy = policyFile();
  const { service, app, page } = await startSignedIn({ analyse: false }, policy.env);
  const barcodes = { barcode01: 'Miller_1961', barcode02: 'Nakamura_1984', barcode03: 'Blank' };
  await app.drop([writeMinknowRun(scratchDir(), { barcodes }).folder]);
  await field(page, 'Sample type').selectOption({ label: 'Stool' });
  await field(page, 'Name of Miller_1961').fill('P001');
  await button(page, LEAVES).click();
  const view = page.getByRole('dialog', { name: LEAVES });
  await view.getByText(/sample_id=Ward-7/).waitFor();
  await view.getByText('P001', { exact: true }).first().waitFor();
  await inspect(app, 'leaves-plain', REAL);
  await expectAccessible(page, 'leaves-plain');
  await button(view, 'Close').click();

  await inspect(app, 'privacy-no-index', REAL);
  await button(page, 'Add an index in Settings').click();
  await page.getByRole('heading', { name: 'Privacy' }).waitFor();
  await app.answerDialog([await writeHostGenome(scratchDir())]);
  await app.invoke('host-indexes:add', { name: PRACTICE_HOST });
  await openScreen(page, 'New analysis');
  await field(page, CODES).check();
  await field(page, HOST).selectOption(PRACTICE_HOST);
  await expect.poll(() => page.getByTitle('10 reads in, 0 removed, 10 sent').count()).toBe(6);
  await app.invoke('presets:save', {
    preset: { name: 'Stool', options: { sampleType: 'STOOL', testMode: true }, join: false },
    replace: false,
  });
  await field(page, 'Preset').selectOption('Stool');
  await page.locator('summary', { hasText: 'Test mode' }).waitFor();
  expect(await field(page, CODES).isChecked()).toBe(true);
  await inspect(app, 'privacy-draft', REAL);
  await expectAccessible(page, 'privacy-draft');

  await button(page, LEAVES).click();
  const name = await view.getByText(/^A[0-9A-Z]{13}$/).innerText();
  const path = join(scratchDir(), 'leaves.pdf');
  await app.answerDialog([path]);
  await button(view, 'Save PDF…').click();
  await view.getByText(`Saved as ${path}`).waitFor();
  expect(textOfPdf(path)).toMatch(new RegExp(`${name}[^]*recognise human DNA[^]*P001`));
  await inspect(app, 'leaves-coded', REAL);
  await button(view, 'Close').click();

  const options = { codedNames: true, removeHost: PRACTICE_HOST, includeInLabDb: false, minReads: 2 };
  const fixed = { storageRegion: 'eu-west-2', cloudRegion: 'eu-west-2', pipelineVersion: 'v6.1' };
  policy.write({ locked: { options: { ...options, ...fixed } } });
  await expect.poll(() => page.getByText('Locked by your administrator').count()).toBe(7);
  const more = ['Include in the lab database', 'Storage region', 'Analysis region', 'Pipeline version'];
  for (const label of [CODES, HOST, 'Minimum reads', ...more])
    expect(await field(page, label).isDisabled()).toBe(true);
  await inspect(app, 'privacy-locked', REAL);
  await submit(page);
  await expect.poll(async () => (await service.jobs()).map((job) => job.name)).toEqual([name]);

  const config = { options: { sampleType: 'STOOL' } };
  await app.invoke('folders:add', { path: scratchDir(), config, includeExisting: false });
  await openScreen(page, 'Watched folders');
  await inspect(app, 'privacy-folder', REAL);
  await button(page, LEAVES).click();
  await view.getByText(/^Coded\./).waitFor();
  await inspect(app, 'leaves-folder', REAL);
  await button(view, 'Close').click();
  await button(page, 'Edit').click();
  await field(page, HOST).scrollIntoViewIfNeeded();
  expect([await field(page, CODES).isChecked(), await field(page, CODES).isDisabled()]).toEqual([true, true]);
  await inspect(app, 'privacy-folder-form', REAL);
});
