import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { DEFAULT_LAB, ENFORCING_LAB } from '../support/practice';
import { fastqText, writeFastq } from '../support/reads';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, openTab, startSignedIn, submitButton } from './steps';

const READS_BY_BARCODE = {
  barcode01: 120,
  barcode02: 90,
  barcode03: 150,
  barcode04: 2,
  barcode05: 3,
  barcode06: 70,
  unclassified: 9,
};
const SHEET = `barcode,alias,negative_control,Ward,surgeon
barcode01,CSF-2291,,ICU,Dr A
barcode02,CSF-2294,,,
barcode03,ISO-0417,,,
barcode04,CSF-2302,,,
barcode05,Blank,yes,,
`;

/** Two batches for each barcode, as MinKNOW lays them out. */
function writeBarcodedRun() {
  const folder = join(scratchDir(), 'Week_3', 'no_sample', '20250114_0930_MN12345_FAX00001_0a1b2c3d');
  for (const [barcode, reads] of Object.entries(READS_BY_BARCODE)) {
    for (const batch of [0, 1]) {
      const path = join(
        folder,
        'fastq_pass',
        barcode,
        `FAX00001_pass_${barcode}_0a1b2c3d_4e5f6a7b_${batch}.fastq.gz`,
      );
      const records = Array.from({ length: reads }, (_, read) =>
        fastqText({ seed: `${barcode} ${batch} ${read}`, reads: 1, length: 300 + ((read * 37) % 61) ** 2 })
          .toString()
          .replace(
            /^.*/,
            `@0a1b2c3d-0000-4000-8000-${barcode.length}${batch}${String(read).padStart(10, '0')} runid=4e5f6a7b ch=1 flow_cell_id=FAX00001 barcode=${barcode}`,
          ),
      );
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, gzipSync(records.join('')));
    }
  }
  writeFileSync(
    join(folder, 'final_summary_FAX00001_0a1b2c3d_4e5f6a7b.txt'),
    'instrument=MN12345\nstarted=2025-01-14T09:30:00Z\nprocessing_stopped=2025-01-14T21:30:00Z\nfastq_files_in_final_dest=14\nflow_cell_id=FAX00001\nprotocol=sequencing/sequencing_MIN114_DNA_e8_2_400K:FLO-MIN114:SQK-RBK114-24:400\n',
  );
  return folder;
}

function writeSheet(name, text) {
  const path = join(scratchDir(), name);
  writeFileSync(path, text);
  return path;
}

async function paste({ page, inMain }, cell, text) {
  await inMain(({ clipboard }, copied) => clipboard.writeText(copied), text);
  await field(page, cell).focus();
  await page.keyboard.press('ControlOrMeta+v');
}

test('a barcoded run and its sheet are edited into a mixed run, and make the right analyses', async () => {
  const { service, app, page } = await startSignedIn();
  const check = (screen) => inspect(app, screen, { practice: false });
  await app.drop([writeBarcodedRun()]);
  await field(page, 'Name of barcode01').waitFor();
  expect(await field(page, 'Platform').inputValue()).toBe('NANOPORE');

  await app.answerDialog([writeSheet('wrong.csv', 'barcode,sample_type\nbarcode01,moon dust\n')]);
  await button(page, 'Import sheet…').click();
  await page.getByRole('dialog').getByText('moon dust').waitFor();
  await button(page.getByRole('dialog'), 'Cancel').click();
  expect(await submitButton(page).isDisabled()).toBe(true);
  await button(page, 'Dismiss this sheet').click();
  await expect.poll(() => submitButton(page).isEnabled()).toBe(true);

  await app.drop([writeSheet('samples.csv', SHEET)]);
  await expect.poll(() => field(page, 'Blank is a negative control').isChecked()).toBe(true);
  expect(await field(page, 'Send barcode06').isChecked()).toBe(false);
  await page.getByRole('columnheader', { name: 'Surgeon Not sent' }).waitFor();
  await field(page, 'Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await page.getByText('Checks finished').waitFor();
  await check('review');

  await openTab(page, 'Statistics');
  await page.getByText('under a tenth of the median: CSF-2302.').waitFor();
  expect(
    await page
      .getByRole('row', { name: /CSF-2291/ })
      .getByRole('cell')
      .first()
      .innerText(),
  ).toBe('240');
  await check('review-statistics');
  await button(page, 'ISO-0417').click();
  await check('review-sample');
  await page.keyboard.press('Escape');

  await openTab(page, 'Left out');
  await check('review-left-out');
  await page
    .getByRole('button', { name: /^Put back .*unclassified/ })
    .first()
    .click();
  await page.getByText('Check it under Samples.').waitFor();
  await openTab(page, 'Samples');
  await field(page, 'Select unclassified').check();
  await field(page, 'Select CSF-2302').check();
  await check('review-selection');
  await button(page, 'Exclude').click();
  await button(page, 'Include').waitFor();
  await button(page, 'Clear the selection').click();

  await field(page, 'Ward of CSF-2291').fill('HDU');
  await page.keyboard.press('ControlOrMeta+d');
  await page.getByText('Filled 3 values.').waitFor();
  await field(page, 'Join lanes and batches').check();
  await field(page, 'Mixed run').check();
  await paste(app, 'Sample type of CSF-2294', `\t\t\nbacterial isolate\tprotein\n`);
  await page.getByText('“protein” does not fit Molecule type of ISO-0417.').waitFor();
  await field(page, 'Lab of CSF-2294').selectOption({ label: ENFORCING_LAB.name });
  await page.getByRole('button', { name: /^Problem with CSF-2294: .* enforces/ }).waitFor();
  await field(page, 'Sample type of CSF-2294').selectOption({ label: 'Bronchoalveolar lavage' });
  await expect.poll(() => submitButton(page).isEnabled()).toBe(true);
  await expect.poll(() => submitButton(page).innerText()).toMatch(/4 samples as 3 analyses/);
  expect(await submitButton(page).innerText()).toContain(ENFORCING_LAB.name);
  expect(await field(page, 'Molecule type of CSF-2294').locator('option:checked').innerText()).toBe('(RNA)');
  await check('review-mixed');

  const template = join(scratchDir(), 'template.csv');
  await app.answerDialog([template]);
  await button(page, 'Save template…').click();
  await page.getByText(`Saved ${template}`).waitFor();
  expect(readFileSync(template, 'utf8')).toMatch(/ISO-0417,barcode03,.*Bacterial isolate/);

  await submitButton(page).click();
  await expect.poll(() => service.jobs()).toHaveLength(3);
  const jobs = Object.fromEntries(
    (await service.jobs()).map(({ request, inputs }) => [
      request.run_options.sample_type,
      { lab: request.lab_id, files: inputs.map(({ filename }) => filename).sort() },
    ]),
  );
  expect(jobs).toEqual({
    CEREBROSPINAL_FLUID: { lab: DEFAULT_LAB.id, files: ['Blank.fastq.gz', 'CSF-2291.fastq.gz'] },
    BACTERIAL_ISOLATE: { lab: DEFAULT_LAB.id, files: ['Blank.fastq.gz', 'ISO-0417.fastq.gz'] },
    RESPIRATORY_BAL: { lab: ENFORCING_LAB.id, files: ['CSF-2294.fastq.gz'] },
  });
  const metadata = (await service.jobs()).flatMap(({ request }) => request.user_provided_metadata ?? []);
  expect(metadata).toContainEqual(expect.objectContaining({ sample: 'ISO-0417', ward: 'HDU' }));
  expect(JSON.stringify(metadata)).not.toContain('Dr A');
});

test('384 samples keep a window of rows in the page, and typing outlasts scrolling and refreshes', async () => {
  const { app, page } = await startSignedIn();
  const folder = scratchDir();
  for (let well = 1; well <= 384; well++) {
    for (const lane of well === 1 ? [1, 2] : [1])
      writeFastq(join(folder, `Well-${String(well).padStart(3, '0')}_S${well}_L00${lane}_R1_001.fastq`), {
        bytes: 2000,
      });
  }
  await app.drop([folder]);
  const table = page.getByRole('table', { name: 'Samples' });
  const [{ id }] = await table.waitFor().then(() => app.invoke('drafts:list'));
  const wards = async () =>
    (await app.invoke('drafts:view', { id })).samples.map(({ metadata }) => metadata.ward);

  await field(page, 'Ward of Well-001').fill('IC');
  await table.evaluate(({ parentElement: pane }) => pane.scrollTo(0, pane.scrollHeight));
  await field(page, 'Name of Well-384').waitFor();
  expect(await table.getAttribute('aria-rowcount')).toBe('385');
  expect(await table.getByRole('row').count()).toBeLessThan(40);
  await app.invoke('drafts:edit', { id, edit: { type: 'options', options: { name: 'Plate' } } });
  await expect.poll(() => field(page, 'Analysis name').inputValue()).toBe('Plate');
  await page.keyboard.type('U');
  await page.keyboard.press('ArrowDown');
  await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toBe('Ward of Well-002');
  await expect.poll(async () => (await wards())[0]).toBe('ICU');

  const column = Array.from({ length: 384 }, (_, row) => `Ward ${row}`);
  await paste(app, 'Ward of Well-001', column.join('\r\n'));
  await expect.poll(wards).toEqual(column);
  await button(page, 'Undo').click();
  await expect.poll(async () => (await wards()).filter(Boolean)).toEqual(['ICU']);

  await field(page, 'Select Well-001').check();
  await button(page, 'Split').click();
  await expect.poll(() => table.getAttribute('aria-rowcount')).toBe('386');
  await table
    .getByLabel(/^Select Well/)
    .first()
    .click();
  await field(page, 'Select Well-002').click({ modifiers: ['Shift'] });
  await field(page, 'Column to set').selectOption('Batch');
  await field(page, 'Value to set').fill('B7');
  await page.keyboard.press('Enter');
  await expect.poll(() => field(page, 'Batch of Well-002').inputValue()).toBe('B7');
  await button(page, 'Merge').click();
  await button(page.getByRole('dialog', { name: /^Merge 3 samples/ }), 'Merge').click();
  await expect.poll(() => table.getAttribute('aria-rowcount')).toBe('384');
  expect(app.pageErrors).toEqual([]);
});
