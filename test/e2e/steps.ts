/** What a person does in the window, shared by the tests of this folder. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startWorkstation } from '../support/app';
import { startFaultProxy } from '../support/faults';
import { startTestService } from '../support/practice';
import { writePair } from '../support/reads';
import { scratchDir } from '../support/scratch';

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const openScreen = (page, name) =>
  button(page.getByRole('navigation', { name: 'Screens' }), name).click();

/** A run's row on Today. */
export const runRow = (page, name) =>
  page
    .getByRole('table', { name: 'Runs' })
    .getByRole('row')
    .filter({ has: button(page, name) });

export const openRun = (page, name) => button(runRow(page, name), name).click();

export async function startSignedIn(serviceOptions = {}, env = {}) {
  const service = await startTestService(serviceOptions);
  const station = await startWorkstation({ env: { ...service.env, ...env } });
  const app = await station.launch();
  await app.signIn();
  await app.page.getByText('Drop a run folder').waitFor();
  return { service, station, app, page: app.page };
}

/** The same, with a fault proxy in front of the service's storage. */
export async function startWithStorageProxy(serviceOptions = {}, env = {}) {
  let storage;
  const publicStorageUrl = async (url) => (storage = await startFaultProxy(url)).url;
  onTestFinished(() => storage?.close());
  return { ...(await startSignedIn({ ...serviceOptions, publicStorageUrl }, env)), storage };
}

export const field = (page, name) => page.getByLabel(name, { exact: true });
export const openTab = (page, name) => page.getByRole('tab', { name }).click();
export const submitButton = (page) => page.getByRole('button', { name: /^Submit \d/ });

/** Submits the open draft, and gives the submission's card on its run's page. */
export async function submit(page) {
  await submitButton(page).click();
  const card = page.getByRole('article');
  await card.waitFor();
  return card;
}

/** Follows a submission to its analysis, and waits for that to succeed. */
export async function watchItSucceed(page) {
  await button(page, 'View analysis').click({ timeout: 120_000 });
  await button(page, 'Download all').waitFor();
  await page.getByText('Succeeded', { exact: true }).waitFor({ timeout: 120_000 });
}

/** A folder with an R1 and an R2 of about `bytes` each for every sample. */
export function writePairs(samples, bytes = 40_000) {
  const folder = join(scratchDir(), 'Run 7');
  return { folder, files: samples.flatMap((sample) => writePair(folder, sample, { bytes })) };
}

/** What the service should hold of these files, by name. */
export function checksumsOf(paths) {
  return Object.fromEntries(
    paths.map((path) => [basename(path), createHash('sha256').update(readFileSync(path)).digest('hex')]),
  );
}

export function receivedBy(job) {
  return Object.fromEntries(job.inputs.map(({ filename, sha256 }) => [filename, sha256]));
}
