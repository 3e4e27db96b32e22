import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HUMAN_SEQUENCES } from '../../src/main/privacy/indexes/known-sequences';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, openScreen, startSignedIn } from './steps';

test('a host index is refused, added and removed in Settings, and practice has its own', async () => {
  const { app, page } = await startSignedIn();
  await openScreen(page, 'Settings');
  const section = page.getByRole('region', { name: 'Privacy' });
  await section.getByText('There is no host index yet.').waitFor();
  async function addAsHuman(sequences: string[]) {
    const file = join(scratchDir(), 'genome.fa');
    writeFileSync(file, sequences.map((bases) => `>piece\n${bases}\n`).join(''));
    await field(page, 'Name of an index to add from a file').fill('human');
    await app.answerDialog([file]);
    await button(page, 'Add from file…').click();
  }
  await addAsHuman(Object.values(HUMAN_SEQUENCES).slice(0, 2));
  await section.getByText(/cannot have the name “human”.* 2 of 12/).waitFor();
  await addAsHuman(Object.values(HUMAN_SEQUENCES));
  await section.getByText('It recognises human DNA').waitFor();
  await section.scrollIntoViewIfNeeded();
  await inspect(app, 'privacy-settings', { practice: false });

  await button(page, 'Remove human').click();
  await button(page, 'Remove').click();
  await section.getByText('There is no host index yet.').waitFor();

  await app.invoke('practice:enter');
  expect(await app.invoke('host-indexes:list')).toMatchObject([{ name: 'practice-host' }]);
});
