import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { CONNECTION_LABELS } from '../../src/shared/settings';
import { startWorkstation } from '../support/app';
import { textsUnder } from '../support/data-folder';
import { DEFAULT_LAB, startTestService, SUBMITTER } from '../support/practice';
import { scratchDir } from '../support/scratch';
import {
  button,
  checksumsOf,
  receivedBy,
  startWithStorageProxy,
  submit,
  watchItSucceed,
  writePairs,
} from './steps';

const filesUnder = (folder) => textsUnder(folder).map(([path]) => path);

test('from the first run to downloaded results', async () => {
  const service = await startTestService({ jobStepMs: 300 });
  const app = await (await startWorkstation()).launch();
  const { page } = app;
  const run = writePairs(['Alpha', 'Beta']);

  for (const [key, label] of Object.entries(CONNECTION_LABELS)) {
    await page.getByLabel(label, { exact: true }).fill(service.profile[key]);
  }
  await button(page, 'Save and continue').click();
  await app.signIn();
  await page.getByText('Drop a run folder').waitFor();

  await app.drop([run.folder]);
  await page.getByLabel('Name of Beta').waitFor();
  await page.getByLabel('Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await page.getByLabel('Analysis name').fill('Ward 4 <b>Monday</b>');
  await submit(page);
  await watchItSucceed(page);
  await page.getByRole('heading', { name: 'Ward 4 <b>Monday</b>' }).waitFor();

  const [job, ...others] = await service.jobs();
  expect(others).toEqual([]);
  expect(receivedBy(job)).toEqual(checksumsOf(run.files));
  expect(job.request).toMatchObject({
    user_provided_name: 'Ward 4 <b>Monday</b>',
    lab_id: DEFAULT_LAB.id,
    run_options: { platform: 'ILLUMINA', sample_type: 'CEREBROSPINAL_FLUID' },
  });

  const folder = scratchDir();
  await app.answerDialog([folder]);
  await button(page, 'Download all').click();
  await button(page, 'Show in folder').click();
  const [subfolder] = readdirSync(folder);
  const saved = filesUnder(folder);
  const { outputs } = (await app.invoke('jobs:results', { id: job.id })).results;
  expect(subfolder).toContain(job.id);
  expect(saved.map((path) => relative(join(folder, subfolder), path).replaceAll(sep, '/')).sort()).toEqual(
    [...outputs.map(({ filename }) => filename), 'READLIFT_COMPLETE.json', 'READLIFT_SAMPLES.csv'].sort(),
  );
  expect(saved.map((path) => readFileSync(path, 'utf8')).join()).toContain(job.inputs[0].sha256);
  await expect.poll(async () => (await app.desktop()).shown).toEqual([expect.toBeOneOf(saved)]);

  const another = scratchDir();
  await app.answerDialog([another]);
  await button(page, `Download ${outputs[0].filename}`).click();
  await page.getByText(`Saved 1 file in ${another}`).waitFor();
  expect(filesUnder(another).sort()).toEqual(
    ['.readlift-incomplete', outputs[0].filename].map((name) => join(another, subfolder, name)),
  );
  expect((await app.desktop()).dialogs.at(-1).defaultPath).toBe(folder);

  const link = await app.linkOpenedBy(() => button(page, 'Open results in browser').click());
  expect(link).toContain(job.id);
  expect(app.pageErrors).toEqual([]);
  expect(await app.quit()).toBe(0);
});

test('no token or presigned address reaches the window, the ledger or the log', async () => {
  const accessTokens = new Set();
  const tokenFile = join(scratchDir(), 'token');
  const verifyToken = (token) => accessTokens.add(token) && SUBMITTER.id;
  const { app, page, station, storage } = await startWithStorageProxy(
    { verifyToken },
    { READLIFT_TOKEN_FILE: tokenFile },
  );
  await page.evaluate(() => {
    window.pushed = [];
    window.readlift.on('download', (progress) => window.pushed.push(progress));
  });

  await app.drop([writePairs(['Gamma'], 9_000_000).folder]);
  await submit(page);
  await watchItSucceed(page);
  const paging = { offset: 0, limit: 50 };
  const queue = await app.invoke('queue:list', { page: paging });
  const [{ id, jobId }] = queue.items;
  await app.answerDialog([scratchDir()]);
  const seenByWindow = JSON.stringify([
    queue,
    await app.invoke('jobs:download', { id: jobId }),
    await app.invoke('queue:uploads', { id, page: paging }),
    await app.invoke('jobs:list', paging),
    await app.invoke('jobs:results', { id: jobId }),
    await app.invoke('account:get', { fresh: true }),
    await app.invoke('app:state'),
    await app.invoke('settings:view'),
    await page.evaluate(() => window.pushed),
    await page.content(),
  ]);
  await app.kill();

  const signatures = storage.seen
    .flatMap(({ url }) => [...url.searchParams].filter(([key]) => /signature/i.test(key)))
    .map(([, value]) => value);
  const refreshTokens = JSON.parse(readFileSync(tokenFile, 'utf8')).signIns.map(
    ({ refreshToken }) => refreshToken,
  );
  for (const secrets of [signatures, refreshTokens, [...accessTokens]]) {
    expect(secrets[0]).toMatch(/.{20}/);
  }
  const texts = textsUnder(station.home);
  const kept = texts.map(([path]) => path);
  const log = kept.find((path) => dirname(path) === join(station.home, 'logs'));
  expect(kept).toContain(join(station.home, 'ledger.sqlite'));
  expect(readFileSync(log, 'utf8')).not.toMatch(/Gamma|Run 7/);
  for (const [place, text] of [['window', seenByWindow], ...texts]) {
    expect(
      [...signatures, ...refreshTokens, ...accessTokens].filter((secret) => text.includes(secret)),
      place,
    ).toEqual([]);
  }
});
