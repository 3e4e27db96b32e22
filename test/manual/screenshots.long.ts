/** Plays a lab's day in the real window, and writes the manual's pictures to docs/images. */
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/project.js';
import { button, field, openRun, openScreen, runRow, startSignedIn, submit } from '../e2e/steps';
import { writePair } from '../support/reads';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';

const YESTERDAY = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
const CONTROL = 'Blank';

/** A Nanopore run whose last barcode is its negative control. `first` numbers its specimens and its flow cell. */
function sequence(parent, library, { prefix, first, samples, finished = true }) {
  const barcodes = Object.fromEntries(
    Array.from({ length: samples }, (_, n) => [
      `barcode${String(n + 1).padStart(2, '0')}`,
      n === samples - 1 ? CONTROL : `${prefix}-${first + n}`,
    ]),
  );
  const readsOf = (label) => {
    const number = Number(label.split('-')[1]);
    return number ? 400 + ((number * 379) % 900) : 7;
  };
  const flowCell = `FAX3${first}`;
  return writeMinknowRun(parent, {
    barcodes,
    library,
    flowCell,
    finished,
    readsOf,
    batches: 2,
    day: YESTERDAY,
  });
}

/** Runs in the page: shows the scene's temporary folder under the name that a lab might give it. */
function renameFolder([real, shown]) {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue.replaceAll(real, shown);
}

test('the pictures of the manual', async () => {
  const { app, page } = await startSignedIn({ jobStepMs: 100 });
  await page.setViewportSize({ width: 1280, height: 720 });
  const data = scratchDir();
  const resultsDir = join(data, 'Results');
  mkdirSync(resultsDir);

  async function photograph(name) {
    await expect.poll(() => page.getByText('Loading…').count()).toBe(0);
    await page.mouse.move(90, 600);
    await page.evaluate(renameFolder, [data, '/data']);
    expect(await page.locator('body').innerText()).not.toContain(tmpdir());
    await page.screenshot({ path: join(root, 'docs', 'images', `${name}.png`), animations: 'disabled' });
  }
  async function watch(name, mode) {
    const path = join(data, name);
    mkdirSync(path);
    const config = { mode, quietSeconds: 0.3, rescanSeconds: 1, resultsDir };
    await app.invoke('folders:add', { path, config, includeExisting: false });
    return path;
  }
  const reaches = (library, status) =>
    runRow(page, `${library} ${YESTERDAY}`).getByText(status, { exact: true }).waitFor({ timeout: 180_000 });

  await app.drop([sequence(data, 'Respiratory-12', { prefix: 'BAL', first: 2041, samples: 10 }).folder]);
  await field(page, 'Sample type').selectOption({ label: 'Bronchoalveolar lavage' });
  await page.getByText('Checks finished').waitFor();
  await photograph('draft');
  await submit(page);

  const gridion = await watch('GridION', 'automatic');
  await openScreen(page, 'Today');
  sequence(gridion, 'Blood-cultures-17', { prefix: 'BLD', first: 1710, samples: 12 });
  await reaches('Blood-cultures-17', 'Done');
  sequence(gridion, 'CSF-panel-41', { prefix: 'CSF', first: 4101, samples: 8 });
  await reaches('CSF-panel-41', 'Done');
  sequence(gridion, 'CSF-panel-42', { prefix: 'CSF', first: 4201, samples: 8, finished: false });
  await reaches('CSF-panel-42', 'Sequencing');

  await openRun(page, `CSF-panel-41 ${YESTERDAY}`);
  await button(page, 'Correct and resubmit…').waitFor();
  await photograph('run-page');

  await openScreen(page, 'Watched folders');
  await button(page, 'Analyse now…').waitFor();
  await photograph('watched-folder');

  const minion = await watch('MinION', 'ask-before-submit');
  sequence(minion, 'Joint-fluids-06', { prefix: 'JF', first: 6001, samples: 6 });
  await openScreen(page, 'Today');
  await runRow(page, `Joint-fluids-06 ${YESTERDAY}`).getByText('Needs you', { exact: true }).waitFor();
  await app.invoke('settings:save-network', { limitRate: 2_000_000 });
  const stools = join(data, 'Stool surveillance');
  for (const sample of ['ST-201', 'ST-202', 'ST-203', 'ST-204'])
    writePair(stools, sample, { bytes: 7_000_000 });
  await app.drop([stools]);
  await submit(page);
  await openScreen(page, 'Today');
  await runRow(page, 'Stool surveillance')
    .getByText(/^[23]\d\.\d MB of .* left$/)
    .waitFor();
  await photograph('today');
  expect(app.pageErrors).toEqual([]);
});
