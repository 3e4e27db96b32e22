import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENTRIES, JOURNALS } from '../../src/main/records/lab-journal';
import { entryOf } from '../main/lab-folder/entry';
import { emptyFolder, workstationOn } from '../main/lab-folder/rig';
import { inspect } from './looks';
import { button, field, openScreen, openTab, startSignedIn } from './steps';

test('a lab folder is tried and chosen, shows who is there and what they sent, and is missed', async () => {
  const folder = emptyFolder();
  const { labFolder: other } = await workstationOn(folder);
  other.heartbeats.start(1000);
  await other.write(ENTRIES, `${other.me.id}/1`, entryOf('Ward 4 Monday', ['P-7', 'P-8']));
  await other.write(JOURNALS, other.me.id, { count: 1 });
  const { app, page } = await startSignedIn();
  const look = (screen) => inspect(app, screen, { practice: false });

  await openScreen(page, 'Settings');
  await app.answerDialog([join(folder, 'gone')]);
  await button(page, 'Choose the lab folder').click();
  await page.getByText(/Not changed\. .* it is not there/).waitFor();
  expect(await field(page, 'Lab folder').inputValue()).toBe('');
  await app.answerDialog([folder]);
  await button(page, 'Choose the lab folder').click();
  await expect.poll(() => field(page, 'Lab folder').inputValue()).toBe(folder);

  await openScreen(page, 'Records');
  await openTab(page, 'History');
  await page.getByLabel('Sample, barcode').fill('p-7');
  await button(page, 'Search').click();
  await page.getByRole('article').getByText('Sent from BENCH-2 by night@example.org').waitFor();
  await look('lab-history');

  await openScreen(page, 'Today');
  await page.getByRole('list', { name: 'Workstations' }).getByText('Last heard from').waitFor();
  await look('lab-today');

  renameSync(folder, `${folder} away`);
  mkdirSync(folder);
  await page.getByText('The lab folder is out of reach').waitFor();
  await look('lab-today-away');
  await button(page, 'Open Settings').click();
  await button(page, 'Use the folder as it is now…').waitFor();
  await look('lab-settings');
  await button(page, 'Use the folder as it is now…').click();
  await button(page, 'Use it as it is').click();
  await button(page, 'Use the folder as it is now…').waitFor({ state: 'detached' });
});
