import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFileIn, writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { inspect } from './looks';
import { button, checksumsOf, field, openScreen, receivedBy, startSignedIn } from './steps';

const REAL = { practice: false };
const PRACTICE = { practice: true };
const barcodes = { barcode01: 'CSF-1', barcode02: 'NTC' };

/** A batch is sent under its sample's name and its number. */
const underSampleNames = (files) =>
  Object.fromEntries(
    Object.entries(checksumsOf(files)).map(([name, sum]) => [
      name.replace(/^\w+_pass_(.+)_\w{8}_\w{8}_/, '$1_'),
      sum,
    ]),
  );

async function enter(page, label, text) {
  await field(page, label).fill(text);
  await field(page, label).blur();
}

test('a watched run becomes exactly one job across a kill, and its results come back', async () => {
  const { service, station, app, page } = await startSignedIn();
  const [watched, results] = [join(scratchDir(), 'GridION'), scratchDir()];
  mkdirSync(watched);
  writeMinknowRun(watched, { barcodes, flowCell: 'FAO00001', library: 'Last-week' });

  await openScreen(page, 'Watched folders');
  await page.getByText('No sequencer is watched yet').waitFor();
  await app.answerDialog([watched]);
  await button(page, 'Watch a folder…').click();
  await page.getByText('Finished: will not be sent').waitFor();
  await field(page, 'Also send the finished run').check();
  await page.getByText('Every sample of 1 finished run will use credits').waitFor();
  await field(page, 'Also send the finished run').uncheck();

  await field(page, 'Lab').selectOption({ label: 'Respiratory Virology' });
  await expect.poll(() => field(page, 'Sample type').isDisabled()).toBe(true);
  await field(page, 'Lab').selectOption({ label: 'Nanopore 16S Bench' });
  await page.getByText('Nanopore 16S Bench does not share analyses').waitFor();
  await field(page, 'Lab').selectOption({ label: 'No lab' });
  await button(page, 'Start watching').click();
  await page.getByRole('alert').getByText('Choose a sample type').waitFor();
  await field(page, 'Lab').selectOption({ label: 'Clinical Microbiology' });
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await enter(page, 'Analysis name', '{patient}');
  await page.getByText('The name has {patient}').waitFor();
  await enter(page, 'Analysis name', '{run} on {flowcell}');
  await page.getByText('For example “Ward-7 on FAX12345”').waitFor();
  await app.answerDialog([results]);
  await button(page, 'Choose the results folder').click();
  await inspect(app, 'folder-form', REAL);
  await page.getByText('Filters').click();
  await page.getByText('Times', { exact: true }).click();
  await enter(page, 'Quiet time (seconds)', 'soon');
  await page.getByText('“soon” cannot be used').waitFor();
  await enter(page, 'Quiet time (seconds)', '0.3');
  await enter(page, 'Scan every (seconds)', '1');
  await inspect(app, 'folder-form-unfolded', REAL);
  await button(page, 'Start watching').click();
  await page.getByText('Watching', { exact: true }).waitFor();

  const run = writeMinknowRun(watched, { barcodes, library: 'Tonight', batches: 2, finished: false });
  await page.getByText('4 of 4 files uploaded').waitFor();
  await page.getByRole('img', { name: /^Yield of .*: 20 reads/ }).waitFor();
  const files = [...run.files, ...run.writeBatch(2)];
  await app.kill();
  files.push(...run.writeBatch(3));

  const again = await station.launch();
  await openScreen(again.page, 'Watched folders');
  await again.page.getByText('8 of 8 files uploaded').waitFor();
  expect(await service.jobs()).toEqual([]);
  files.push(...run.writeBatch(4));
  run.finish();
  await again.page.getByText('Results saved in').waitFor({ timeout: 90_000 });
  await again.page
    .getByRole('group', { name: 'Analysis Tonight on FAX12345' })
    .getByText('Succeeded')
    .waitFor();
  await button(again.page, '1 earlier run, not sent').click();
  const old = again.page.getByRole('article').filter({ hasText: 'Earlier run' });
  await old.waitFor();
  await inspect(again, 'folders', REAL);

  expect((await service.jobs()).map(receivedBy)).toEqual([underSampleNames(files)]);
  await button(again.page, 'Show results').click();
  const saved = readdirSync(results).map((name) => join(results, name));
  await expect.poll(async () => (await again.desktop()).shown).toEqual(saved);
  expect(existsSync(join(saved[0], 'READLIFT_COMPLETE.json'))).toBe(true);

  await button(old, 'Review').click();
  await again.page.getByLabel(/^Name of CSF-1/).waitFor();
  await expect(again.invoke('folders:play-sequencer')).rejects.toMatchObject({ code: 'not-in-practice' });
});

test('a person answers what runs wait for, and practice mode plays a sequencer', async () => {
  const { service, app, page } = await startSignedIn();
  const watched = join(scratchDir(), 'MinION');
  for (let n = 1; n <= 6; n++)
    writeMinknowRun(watched, { batches: 1, flowCell: `FAO0000${n}`, library: `Old-${n}` });
  const config = { quietSeconds: 0.3, rescanSeconds: 1, abandonedSeconds: 1, requireSheet: true };
  await app.invoke('folders:add', { path: watched, config, includeExisting: false });
  await openScreen(page, 'Watched folders');
  await button(page, 'Edit').click();
  await field(page, 'When a run is found').selectOption({ label: 'Upload, then ask me' });
  await button(page, 'Save changes').click();
  await page.getByText('Upload, then ask me · Clinical Microbiology').waitFor();

  const three = { barcode01: null, barcode02: null, barcode03: null };
  const run = writeMinknowRun(watched, { batches: 1, barcodes: three });
  await app.answerDialog([
    writeFileIn(
      scratchDir(),
      'sheet.csv',
      'barcode,alias\nbarcode01,CSF-1\nbarcode02,NTC\nbarcode03,CSF-3\n',
    ),
  ]);
  await button(page, 'Attach a sheet…').click();
  await button(page, 'Approve').waitFor();
  await inspect(app, 'folders-approval', REAL);
  expect(await service.jobs()).toEqual([]);
  await page.getByText('7 runs · 1 needs you').waitFor();
  await button(page, 'Review').click();
  await button(page, /^Approve 3 samples/).waitFor();
  await page.getByLabel('Send CSF-3').click();
  await button(page, /^Approve 2 samples/).waitFor();
  await inspect(app, 'folders-review', REAL);
  await button(page, /^Approve 2 samples/).click();
  await button(page, 'View analysis').waitFor();
  const sent = (await service.jobs()).map((job) => Object.values(receivedBy(job)).sort());
  expect(sent).toEqual([Object.values(checksumsOf(run.files.slice(0, 2))).sort()]);

  await openScreen(page, 'Watched folders');
  await button(page, '6 earlier runs, not sent').click();
  const earlier = page.getByRole('article').filter({ hasText: 'Earlier run' });
  await expect.poll(() => earlier.count()).toBe(5);
  await button(page, 'Next page').click();
  await expect.poll(() => earlier.count()).toBe(1);

  await button(page, 'Edit').click();
  await field(page, 'Wait for each run’s sample sheet').uncheck();
  await button(page, 'Save changes').click();
  await page.getByRole('heading', { level: 1, name: 'Watched folders' }).waitFor();
  const [stopped, abandoned] = ['Stopped', 'Abandoned'].map((library, n) => ({
    ...writeMinknowRun(watched, { barcodes, library, flowCell: `FAS0000${n}`, finished: false }),
    // One that is already silent when first seen is not read, and goes by its folder's name.
    row: page.getByRole('article').filter({ hasText: `FAS0000${n}` }),
  }));
  for (const { row } of [stopped, abandoned]) await row.getByText('Needs you').waitFor();
  await inspect(app, 'folders-stalled', REAL);
  await button(abandoned.row, 'Dismiss…').click();
  await button(page, 'Dismiss').click();
  await abandoned.row.getByText('It was dismissed').waitFor();
  await button(stopped.row, 'Submit what is there…').click();
  await button(page, 'Submit what is there').click();
  await button(stopped.row, 'View analysis').waitFor();
  expect(await service.jobs()).toHaveLength(2);
  expect((await service.jobs()).map(receivedBy)).toContainEqual(underSampleNames(stopped.files));

  await openScreen(page, 'Account');
  await completeSignIn(await app.linkOpenedBy(() => button(page, /Switch user/).click()), {
    user: 'colleague',
  });
  await openScreen(page, 'Watched folders');
  await button(page, 'Take over…').click();
  await button(page, 'Take over').click();
  await page.getByText('as colleague@practice.example').waitFor();
  renameSync(watched, `${watched} away`);
  await page.getByText('Cannot be read', { exact: true }).waitFor();
  await inspect(app, 'folders-lost', REAL);
  await button(page, 'Remove…').click();
  await button(page, 'Stop watching').click();
  await page.getByText('No sequencer is watched yet').waitFor();

  await app.invoke('practice:enter');
  await page.getByRole('region', { name: 'Practice mode' }).waitFor();
  await app.signIn();
  await openScreen(page, 'Watched folders');
  await button(page, 'Play a practice run').waitFor();
  await inspect(app, 'folders-empty', PRACTICE);
  await button(page, 'Play a practice run').click();
  await page.getByRole('img', { name: /^Yield of / }).waitFor();
  await button(page, 'Analyse now…').click();
  await page.getByText(/Controls go too: NTC \(\d+ reads · [\d,]+ bases\)/).waitFor();
  await page.getByRole('checkbox', { name: /^Practice-02/ }).check();
  await inspect(app, 'folders-analyse-now', PRACTICE);
  await button(page, 'Analyse 1 sample now').click();
  await page
    .getByRole('group', { name: /\(interim 1\)$/ })
    .getByText('Submitted')
    .waitFor();
  await inspect(app, 'folders-practice', PRACTICE);
});
