import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SCREEN_LIST } from '../../src/shared/screens';
import { CONNECTION_LABELS } from '../../src/shared/settings';
import { startWorkstation } from '../support/app';
import { seedCredits, startTestService } from '../support/practice';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { expectAccessible } from './axe';
import { button, field, submitButton, writePairs } from './steps';

const MARKUP = '<img src=x id=injected onerror="window.injected=1"><b id=injected>&amp;';

const hasFocus = (control) => control.evaluate((element) => element === document.activeElement);

/** Presses Tab until the control has the focus. */
async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 150 && !(await hasFocus(control)); presses++)
    await page.keyboard.press('Tab');
  expect(await hasFocus(control), `${control} can be reached`).toBe(true);
}

test('every screen passes axe, the main job needs no mouse, and names stay text', async () => {
  const [expired, expiring, trial] = seedCredits();
  const service = await startTestService({ credits: [expired, expiring, trial] });
  const app = await (await startWorkstation()).launch();
  const { page } = app;
  const { keyboard } = page;
  await page.setViewportSize({ width: 1280, height: 720 });

  async function check(screen) {
    await expectAccessible(page, screen);
    expect(await page.evaluate(() => [window.injected, document.querySelector('#injected')])).toEqual([
      undefined,
      null,
    ]);
  }
  async function press(control) {
    await tabTo(page, control);
    await keyboard.press('Enter');
  }
  async function type(control, text) {
    await tabTo(page, control);
    await keyboard.press('ControlOrMeta+A');
    await keyboard.insertText(text);
  }
  /** Keys that Playwright presses never reach a native menu, so its item is called instead. */
  const choose = (id) =>
    app.inMain(({ Menu }, item) => void Menu.getApplicationMenu().getMenuItemById(item).click(), id);
  async function go(id) {
    await choose(id);
    const { label } = SCREEN_LIST.find((screen) => screen.id === id);
    await expect.poll(() => hasFocus(page.getByRole('heading', { level: 1, name: label }))).toBe(true);
  }
  async function checkTabs(screen) {
    await tabTo(page, page.getByRole('tab', { selected: true }).first());
    for (const index of (await page.getByRole('tablist').first().getByRole('tab').all()).keys()) {
      await check(`${screen}-${index}`);
      await keyboard.press('ArrowRight');
    }
  }

  await button(page, 'Save and continue').waitFor();
  await check('first-run');
  for (const [key, label] of Object.entries(CONNECTION_LABELS))
    await type(field(page, label), service.profile[key]);
  await press(button(page, 'Save and continue'));
  await button(page, 'Sign in').waitFor();
  await check('sign-in');
  await completeSignIn(await app.linkOpenedBy(() => press(button(page, 'Sign in'))));
  await page.getByText('Drop a run folder').waitFor();
  await check('new-analysis-empty');

  await app.answerDialog([writePairs(['Alpha', 'Beta']).folder]);
  await choose('open-folders');
  await type(field(page, 'Name of Alpha'), MARKUP);
  await keyboard.press('Enter');
  await tabTo(page, field(page, 'Sample type'));
  // One letter, again and again: a list forgets a word that is typed slowly.
  for (const type of ['RESPIRATORY_SPUTUM', 'STERILE_SAMPLE', 'STOOL']) {
    await keyboard.press('s');
    await expect.poll(() => field(page, 'Sample type').inputValue()).toBe(type);
  }
  await type(field(page, 'Analysis name'), MARKUP);
  await keyboard.press('Tab');
  await page.getByText('2 samples; 17 credits may apply (Metagenomic: 12, Any sample type: 5).').waitFor();
  await page.getByText('Checks finished').waitFor();
  await checkTabs('draft');
  await press(submitButton(page));

  await button(page, 'View analysis').waitFor();
  await press(button(page, `Files of ${MARKUP}`));
  await check('run');
  await press(button(page, 'View analysis'));
  await page.getByText('Succeeded', { exact: true }).waitFor();
  await page.getByRole('heading', { name: MARKUP }).waitFor();
  const saved = scratchDir();
  await app.answerDialog([saved]);
  await press(button(page, 'Download all'));
  await button(page, 'Show in folder').first().waitFor();
  expect(readdirSync(saved)).toHaveLength(1);
  await check('analysis');
  expect(await service.jobs()).toMatchObject([
    { request: { user_provided_name: MARKUP, run_options: { sample_type: 'STOOL' } } },
  ]);

  await press(page.getByRole('button', { name: /^Preview .*\.tsv$/ }).first());
  await page.getByRole('dialog').getByRole('table').waitFor();
  await check('preview');
  await keyboard.press('Escape');

  await press(button(page, 'Correct and resubmit…'));
  await page.getByRole('dialog').waitFor();
  await check('correct');
  await press(button(page.getByRole('dialog'), 'Cancel'));
  await expect.poll(() => hasFocus(button(page, 'Correct and resubmit…'))).toBe(true);

  await go('analyses');
  await button(page, MARKUP).waitFor();
  await check('analyses');

  await go('folders');
  await check('folders-empty');
  await app.answerDialog([writePairs(['Gamma']).folder]);
  await press(button(page, 'Watch a folder…'));
  await button(page, 'Start watching').waitFor();
  await check('folder-form');
  await press(button(page, 'Start watching'));
  await page.getByRole('heading', { level: 1, name: 'Watched folders' }).waitFor();
  await check('folders');

  await go('records');
  await button(page, MARKUP).waitFor();
  await checkTabs('records');
  await keyboard.press('ArrowRight');
  await type(page.getByRole('search').getByRole('textbox'), 'Beta');
  await keyboard.press('Enter');
  await button(page, 'View receipt').waitFor();
  await check('history');
  await press(button(page, 'View receipt'));
  await page.getByText(MARKUP).first().waitFor();
  await check('receipt');

  await go('today');
  await page.getByRole('table', { name: 'Runs' }).waitFor();
  await check('today');
  await tabTo(page, page.getByRole('tab', { selected: true }));
  await keyboard.press('ArrowRight');
  const alerts = page.getByRole('list', { name: 'Alerts' });
  await alerts.getByText('has 15 credits left').waitFor();
  await alerts.getByText(`${MARKUP} has finished.`).waitFor();
  await check('today-alerts');

  await go('settings');
  await press(button(page, 'New preset'));
  await type(field(page, 'Preset name'), '<b id=injected>Sputum');
  await tabTo(page, field(page, 'Sample type'));
  await keyboard.press('s');
  await expect.poll(() => field(page, 'Sample type').inputValue()).toBe('RESPIRATORY_SPUTUM');
  await check('preset-form');
  await press(button(page, 'Save preset'));
  await button(page, 'Edit <b id=injected>Sputum').waitFor();
  await check('settings');

  await go('account');
  await page.getByText('Trial', { exact: true }).waitFor();
  await check('account');
  for (const summary of (await page.locator('summary').all()).slice(0, 3)) await press(summary);
  await page
    .getByRole('heading', { name: 'Detection: Cerebrospinal fluid' })
    .first()
    .scrollIntoViewIfNeeded();
  await check('account-unfolded');

  await go('new-analysis');
  await app.answerDialog([
    writePairs(
      Array.from({ length: 16 }, (_, index) => `Well${index}`),
      2000,
    ).folder,
  ]);
  await press(button(page, 'Choose folder…'));
  await page.getByText('That may leave 1 sample without one.').waitFor();
  expect(await submitButton(page).isEnabled()).toBe(true);
  await check('too-few-credits');

  await service.close();
  await go('account');
  await page.getByText('This is the last copy that Readlift saved.').waitFor();
  await page.getByText('As they were on').waitFor();
  await page.getByRole('heading', { name: 'Clinical Microbiology' }).waitFor();
  await check('account-offline');
  expect(app.pageErrors).toEqual([]);
});
