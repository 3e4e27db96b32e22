import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeHashList } from '../support/hash-list';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { inspect } from './looks';
import { button, field, startSignedIn, submit, submitButton } from './steps';

test('a run that lacks a listed file goes only when a person says so', async () => {
  const { service, app, page } = await startSignedIn();
  const { folder, files } = writeMinknowRun(scratchDir());
  writeHashList(folder);
  rmSync(files[3]);
  await app.drop([folder]);
  await field(page, 'Sample type').selectOption('STOOL');
  await button(page, 'Send it as it is').waitFor();
  expect(await submitButton(page).isDisabled()).toBe(true);
  await inspect(app, 'incomplete-run', { practice: false });

  await button(page, 'Send it as it is').click();
  await expect.poll(() => submitButton(page).isEnabled()).toBe(true);
  await submit(page);
  await expect.poll(async () => (await service.jobs()).map(({ inputs }) => inputs.length)).toEqual([3]);
});
