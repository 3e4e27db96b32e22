import { expect, test } from 'vitest';
import { startWorkstation } from '../support/app';
import { apiError, puttingPart, postingForm } from '../support/faults';
import { startLab, submitIn } from '../support/lab';
import { COLLEAGUE, REVIEWER_LAB, SUBMITTER } from '../support/practice';
import { writePair } from '../support/reads';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import { inspect } from './looks';
import { button, field, openScreen, openTab, startSignedIn } from './steps';

const OPTIONS = { platform: 'ILLUMINA', sampleType: 'STOOL' };
const asking = (word) => (request) => request.url.pathname.includes(word);

async function openWindowOn(lab) {
  const app = await (await startWorkstation({ env: lab.env, keychain: false })).launch();
  return { app, page: app.page, look: (screen) => inspect(app, screen, { practice: false }) };
}

test('Analyses and Account recover and update by themselves, and a filter never shows stale rows', async () => {
  const lab = await startLab({ pastJobs: 12, analyse: false });
  const { page, look } = await openWindowOn(lab);
  const table = page.getByRole('table', { name: 'Analyses' });
  const status = field(page.getByRole('search'), 'Status');
  await page.clock.install();
  /** Lets the window's timers run until this shows, or has gone. */
  const inTime = (locator, count = 1) =>
    expect.poll(() => page.clock.fastForward(30_000).then(() => locator.count())).toBe(count);

  await lab.api.goOffline();
  await openScreen(page, 'Analyses');
  await page.getByText('No saved copies to show').waitFor();
  await lab.api.comeBack();
  await inTime(table);

  const elsewhere = { ...lab.env, READLIFT_HOME: scratchDir(), READLIFT_TOKEN_FILE: `${scratchDir()}/token` };
  const engine = () => lab.engine({ home: elsewhere.READLIFT_HOME, env: elsewhere });
  const attempt = await (await engine()).auth.beginSignIn();
  await completeSignIn(attempt.url, { user: 'colleague' });
  await attempt.done;
  const options = { ...OPTIONS, name: 'From next door', lab: REVIEWER_LAB.id };
  await (
    await submitIn({ ...lab, engine }, writePair(lab.reads, 'A', { bytes: 2000 }), { options })
  ).done;
  await inTime(button(page, 'From next door'));

  const hang = lab.api.fail(asking('job'), 'hang', Infinity);
  await status.selectOption('failure');
  await hang.hit;
  await page.getByText('Loading…').waitFor();
  expect(await table.count()).toBe(0);
  hang.remove();
  // The next filter does not wait for the request that hangs.
  await status.selectOption('success');
  await table.waitFor({ timeout: 30_000 });

  await lab.api.goOffline();
  await field(page, 'Search by name').fill('no such name');
  await page.getByText('No saved copy matches').waitFor();
  await page.getByText('Only the copies saved on this computer were searched').waitFor();
  await look('analyses-offline-search');

  await openScreen(page, 'Account');
  await page.getByText('It keeps trying').or(page.getByRole('alert')).first().waitFor();
  await lab.api.comeBack();
  await inTime(page.getByText(/keeps trying|As they were on|Try again/), 0);
  await page.getByRole('heading', { name: REVIEWER_LAB.name }).waitFor();
  await page.getByRole('table', { name: 'Credits', exact: true }).waitFor();
});

test('two people share a window: each has their own figures, and every sign-in and its work shows and can be ended', async () => {
  const lab = await startLab({ analyse: false });
  for (const match of [puttingPart(), postingForm]) lab.storage.fail(match, 'hang', Infinity);
  const { submissions, close } = await lab.engine();
  await submissions.submitPaths(writePair(lab.reads, 'A', { bytes: 2000 }), {
    options: { ...OPTIONS, name: 'Ward 4' },
    again: false,
    checks: 'quick',
  });
  await close();
  const { app, page, look } = await openWindowOn(lab);
  const bar = page.getByRole('contentinfo', { name: 'Status' });
  const signIns = page.getByRole('region', { name: 'Sign-ins on this computer' });
  const dialog = page.getByRole('dialog').or(page.getByRole('alertdialog'));
  const work = '1 upload and 1 watched folder';
  await app.invoke('folders:add', { path: scratchDir(), config: {}, includeExisting: false });
  await openScreen(page, 'Account');
  await page.getByRole('table', { name: 'Credits', exact: true }).waitFor();
  await bar.getByText(/\d credits/).waitFor();

  // The first user's last request is answered only after the colleague has signed in, and the colleague's fail.
  let answer;
  const released = new Promise((resolve) => (answer = resolve));
  let isAsked = false;
  const late = lab.api.fail(asking('credit'), async ({ forward }) => {
    isAsked = true;
    await released;
    return forward();
  });
  const failing = lab.api.fail(asking('credit'), apiError(403), Infinity);
  await button(page, 'Refresh').click();
  await expect.poll(() => isAsked).toBe(true);
  await completeSignIn(await app.linkOpenedBy(() => button(page, 'Switch user').click()), {
    user: 'colleague',
  });
  await bar.getByText(`Also signed in: ${SUBMITTER.email} (${work})`).waitFor();
  const credits = page.getByRole('region', { name: 'Credits' });
  await button(credits, 'Try again').waitFor();
  answer();
  await late.hit;
  await look('account-colleague');
  expect(await credits.innerText()).not.toMatch(/left/i);
  expect(await bar.innerText()).not.toContain('credit');
  await expect(app.invoke('account:credits', { userId: SUBMITTER.id })).rejects.toMatchObject({
    code: 'user-changed',
  });
  failing.remove();
  expect(await signIns.getByRole('listitem').allInnerTexts()).toEqual([
    expect.stringMatching(new RegExp(`You[^]*${COLLEAGUE.email}[^]*No work under way`)),
    expect.stringMatching(new RegExp(`In the background[^]*${SUBMITTER.email}[^]*${work}[^]*Ward 4`)),
  ]);
  await signIns.scrollIntoViewIfNeeded();
  await look('account-sign-ins');

  const [{ id }] = (await app.invoke('queue:list', { page: { offset: 0, limit: 1 } })).items;
  await app.invoke('queue:ask', { id, action: 'pause' });
  await openScreen(page, 'Records');
  await openTab(page, 'Audit log');
  const cells = page.getByRole('row', { name: '“Ward 4” was paused.' }).getByRole('cell');
  await expect
    .poll(async () => (await cells.allInnerTexts()).slice(3))
    .toEqual([SUBMITTER.email, expect.stringContaining(COLLEAGUE.email)]);
  await look('audit-owner');

  await openScreen(page, 'Account');
  await button(page, 'Sign out').click();
  await dialog.getByText(`You have no work under way. ${SUBMITTER.email} stays signed in`).waitFor();
  await button(dialog, 'Sign out').click();
  await bar.getByText(`Still signed in: ${SUBMITTER.email} (${work})`).waitFor();
  await look('signed-out-with-work');

  await button(signIns, `Sign out ${SUBMITTER.email}`).click();
  await dialog.getByText(`Their ${work} will wait until they sign in again`).waitFor();
  await button(dialog, 'Sign out').click();
  await bar.getByText('Not signed in', { exact: true }).waitFor();
  expect(await app.invoke('account:sign-ins')).toEqual([]);
  expect(await signIns.count()).toBe(0);
});

test('whatever a colleague does to a watched run names its owner, who is the one that sends it', async () => {
  const { app, page, service } = await startSignedIn();
  const path = scratchDir();
  const config = {
    mode: 'ask-before-upload',
    quietSeconds: 0.3,
    rescanSeconds: 1,
    options: { sampleType: 'STOOL' },
  };
  await app.invoke('folders:add', { path, config, includeExisting: true });
  writeMinknowRun(path, { batches: 1, barcodes: { barcode01: 'CSF-1', barcode02: 'NTC' } });
  await openScreen(page, 'Account');
  await completeSignIn(await app.linkOpenedBy(() => button(page, 'Switch user').click()), {
    user: 'colleague',
  });
  await page.getByText(`Also signed in: ${SUBMITTER.email}`).waitFor();

  await openScreen(page, 'Watched folders');
  await button(page, 'Review').click();
  const bar = page.getByRole('region', { name: 'Submit' });
  const approve = button(bar, /^Approve 2 samples/);
  expect(await approve.innerText()).toContain(`as ${SUBMITTER.email}`);
  expect(await bar.innerText()).toContain(`the credits of ${SUBMITTER.email}`);
  expect(await bar.innerText()).not.toContain('may apply');
  // The colleague may submit to this lab, but the owner may not.
  const lab = await field(page, 'Lab').inputValue();
  await field(page, 'Lab').selectOption({ label: REVIEWER_LAB.name });
  await bar.getByText(`${SUBMITTER.email} is only a reviewer`).waitFor();
  await inspect(app, 'review-colleague', { practice: false });

  await field(page, 'Lab').selectOption(lab);

  const dialog = page.getByRole('dialog');
  for (const [screen, action, what] of [
    ['Watched folders', 'Remove…', 'folder'],
    ['Watched folders', 'Dismiss…', 'run'],
    ['Watched folders', 'Approve', 'run'],
    ['Today', 'Approve', 'run'],
  ]) {
    await openScreen(page, screen);
    await button(page, action).click();
    await dialog.getByText(`This ${what} belongs to ${SUBMITTER.email}.`).waitFor();
    if (screen === 'Today') await inspect(app, 'approve-colleague', { practice: false });
    await button(dialog, /^Keep/).click();
  }
  expect(await service.jobs()).toEqual([]);

  await openScreen(page, 'New analysis');
  await approve.click();
  await expect.poll(() => service.jobs()).toHaveLength(1);
  expect((await app.invoke('queue:list', { page: { offset: 0, limit: 2 } })).items).toMatchObject([
    { ownerEmail: SUBMITTER.email },
  ]);
});
