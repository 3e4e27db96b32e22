import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { postingForm } from '../support/faults';
import { PROXY_LOGIN, startTinyproxy } from '../support/peers/proxy';
import { scratchDir } from '../support/scratch';
import {
  button,
  checksumsOf,
  field,
  openScreen,
  receivedBy,
  startSignedIn,
  startWithStorageProxy,
  submit,
  watchItSucceed,
  writePairs,
} from './steps';

test("a proxy entered in Settings carries an upload and a download on Chromium's transport", async () => {
  const proxy = await startTinyproxy();
  const { app, page, service, station } = await startSignedIn(
    { jobStepMs: 100 },
    { READLIFT_TRANSPORT: 'electron' },
  );
  const saved = async () => (await app.invoke('settings:view')).values;
  async function enter(label, text, key) {
    await field(page, label).fill(text);
    await field(page, label).press('Enter');
    await expect.poll(async () => (await saved())[key]).not.toBeNull();
  }
  await openScreen(page, 'Settings');
  await enter('Proxy address', proxy.url, 'proxyUrl');
  await enter('Proxy user name', PROXY_LOGIN.user, 'proxyUser');
  await enter('Proxy password', PROXY_LOGIN.password, 'proxyPasswordSavedAt');
  await enter('Speed limit (Mbit/s)', '400', 'limitRate');
  await button(page, 'Add hours with their own limit').click();
  await page.getByLabel('Sat', { exact: true }).check();
  await expect.poll(saved).toMatchObject({
    limitRate: 50_000_000,
    limitTimetable: [{ days: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat'], rate: 2_500_000 }],
  });
  await button(page, 'Remove these hours').click();
  await app.answerDialog([join(station.home, 'settings.json')]);
  await button(page, 'Choose file…').click();
  await page.getByText('it is not a certificate').waitFor();
  expect(readFileSync(join(station.home, 'settings.json'), 'utf8')).not.toContain(PROXY_LOGIN.password);

  const run = writePairs(['Alpha'], 9_000_000);
  await openScreen(page, 'New analysis');
  await app.drop([run.folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await submit(page);
  await watchItSucceed(page);
  const [job, ...others] = await service.jobs();
  expect(others).toEqual([]);
  expect(receivedBy(job)).toEqual(checksumsOf(run.files));
  expect(proxy.requests().filter((line) => line.startsWith('PUT')).length).toBeGreaterThanOrEqual(4);

  const folder = scratchDir();
  await app.answerDialog([folder]);
  await button(page, 'Download all').click();
  await button(page, 'Show in folder').waitFor();
  const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  expect(texts.join()).toContain(job.inputs[0].sha256);
});

test("Chromium's transport has more than six requests open to storage at once", async () => {
  const { app, page, service, storage } = await startWithStorageProxy({}, { READLIFT_TRANSPORT: 'electron' });
  const run = writePairs(['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J']);
  let answerAll;
  const answering = new Promise((resolve) => (answerAll = resolve));
  storage.fail(postingForm, (exchange) => answering.then(() => exchange.forward()), Infinity);

  await app.drop([run.folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Cerebrospinal fluid' });
  await submit(page);
  await expect.poll(() => storage.count(postingForm)).toBe(20);
  answerAll();
  await expect.poll(async () => (await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
  expect(storage.count(postingForm)).toBe(20);
});
