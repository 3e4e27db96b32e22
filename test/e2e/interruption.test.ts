import { expect, test } from 'vitest';
import { WAIT_LABELS } from '../../src/shared/submission';
import { recordedParts } from '../support/data-folder';
import { partNumberOf, puttingPart } from '../support/faults';
import { inspect } from './looks';
import {
  button,
  checksumsOf,
  openRun,
  openScreen,
  openTab,
  receivedBy,
  runRow,
  startWithStorageProxy,
  submit,
  watchItSucceed,
  writePairs,
} from './steps';

/** Submits a pair of two parts each, and stops with both first parts answered and a second in flight. */
async function startUploading() {
  const { storage, ...started } = await startWithStorageProxy();
  const held = storage.fail(puttingPart(2), 'hang', Infinity);
  const run = writePairs(['Alpha'], 11_000_000);
  await started.app.drop([run.folder]);
  await submit(started.page);
  await expect.poll(() => storage.count(puttingPart(2))).toBe(2);
  await expect.poll(() => recordedParts(started.station.home)).toEqual([1, 1]);
  return {
    ...started,
    run,
    /** Cuts the connections of the held parts, and lets every later one pass. */
    async stopHolding() {
      held.remove();
      await storage.goOffline();
      await storage.comeBack();
    },
    storedParts: () =>
      storage.seen.filter(({ method, status }) => method === 'PUT' && status).map(partNumberOf),
  };
}

test('killed mid-upload, it carries on by itself and makes exactly one job', async () => {
  const { service, station, app, run, stopHolding, storedParts } = await startUploading();

  await app.kill();
  expect(await service.jobs()).toEqual([]);
  await stopHolding();
  const { page } = await station.launch();
  await openRun(page, 'Run 7');
  await watchItSucceed(page);

  expect((await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
  expect(storedParts()).toEqual([1, 1, 2, 2]);
});

test('quitting mid-upload asks first, SIGTERM does not, and neither loses anything', async () => {
  const { service, station, app, run, stopHolding } = await startUploading();
  const pressQuit = () =>
    app.inMain(({ Menu }) => void Menu.getApplicationMenu().getMenuItemById('quit').click());

  await pressQuit();
  await expect
    .poll(async () => (await app.desktop()).dialogs)
    .toMatchObject([{ message: '1 submission is still being sent.' }]);
  expect(await app.invoke('queue:summary')).toMatchObject({ active: 1 });

  await app.answerDialog('Quit');
  await pressQuit().catch(() => undefined);
  expect(await app.exitCode()).toBe(0);

  const second = await station.launch();
  expect(await second.invoke('queue:summary')).toMatchObject({ active: 1 });
  second.signal('SIGTERM');
  expect(await second.exitCode()).toBe(0);

  await stopHolding();
  await station.launch();
  await expect.poll(async () => (await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
});

test('with the window closed it stays awake, finishes the upload, and tells of each event once', async () => {
  const { service, app, page, run, stopHolding } = await startUploading();
  const tray = async () => (await app.desktop()).tray;
  const titles = async () => (await app.desktop()).notifications.map(({ title }) => title);

  await expect.poll(tray).toMatchObject({ tip: expect.stringMatching(/^Readlift: Uploading, \d+% sent$/) });
  const busy = await tray();
  expect(await app.staysAwake()).toBe(true);
  await app.closeWindow();
  await expect.poll(titles).toEqual(['Readlift is still running']);
  await app.clickInTray('Show Readlift');
  await expect.poll(app.isVisible).toBe(true);
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('Run 7');
  await openScreen(page, 'Settings');
  await app.closeWindow();

  await stopHolding();
  await expect.poll(async () => (await titles()).length, { timeout: 120_000 }).toBe(3);
  expect((await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
  expect(await app.isVisible()).toBe(false);
  await expect.poll(app.staysAwake).toBe(false);
  await expect.poll(tray).toMatchObject({ tip: 'Readlift: Ready' });
  expect(new Set([null, busy.image, (await tray()).image]).size).toBe(3);

  const { items } = await app.invoke('activity:list', { page: { offset: 0, limit: 10 } });
  expect(items.map(({ type }) => type)).toEqual(['finished', 'submitted']);
  expect(await titles()).toEqual(['Readlift is still running', items[1].title, items[0].title]);
  await app.clickNotification(-1);
  await watchItSucceed(page);
  await openScreen(page, 'Today');
  await openTab(page, 'Alerts (2 new)');
  await expect.poll(() => page.getByText('New', { exact: true }).count()).toBe(2);
  await inspect(app, 'today-alerts', { practice: false });
  await button(page, 'Mark all as read').click();
  await expect.poll(() => page.getByRole('tab', { selected: true }).innerText()).toBe('Alerts');

  await app.clickInTray('Quit Readlift').catch(() => undefined);
  expect(await app.exitCode()).toBe(0);
});

test('an upload can be paused and resumed from its run’s page, and with all others from Today', async () => {
  const { service, page, run, stopHolding, storedParts } = await startUploading();

  await button(page, 'Pause').click();
  await page.getByRole('article').getByText('Paused', { exact: true }).waitFor();
  await button(page, 'Resume').click();
  await openScreen(page, 'Today');
  await runRow(page, 'Run 7').getByRole('progressbar').waitFor();
  await button(page, 'Pause all').click();
  await runRow(page, 'Run 7').getByText('Paused', { exact: true }).waitFor();
  await page.getByText('1 upload stays paused').waitFor();
  await stopHolding();
  await button(page, 'Resume all').click();
  await openRun(page, 'Run 7');
  await watchItSucceed(page);

  expect((await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
  expect(storedParts()).toEqual([1, 1, 2, 2]);
});

test('a revoked sign-in keeps the queue, which goes on after signing in again', async () => {
  const { service, app, page, run, stopHolding, storedParts } = await startUploading();

  service.revokeSignIns();
  await stopHolding();
  await page.getByRole('article').getByText(WAIT_LABELS['sign-in']).waitFor();
  await app.signIn();

  await expect.poll(async () => (await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);
  expect(storedParts()).toEqual([1, 1, 2, 2]);
});

test('real work goes on in practice mode, and the window says so', async () => {
  const { service, app, page, run, stopHolding } = await startUploading();
  await openScreen(page, 'Settings');
  await button(page, 'Try practice mode').click();

  const notice = page.getByText('1 submission is still being sent to your real service');
  await notice.waitFor();
  expect(await app.invoke('queue:summary')).toMatchObject({ active: 0 });
  await stopHolding();

  await notice.waitFor({ state: 'detached', timeout: 120_000 });
  expect((await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);

  await page.getByText(/Outside practice mode, \d events? (is|are) unread/).waitFor();
  await expect.poll(async () => (await app.desktop()).notifications[0]?.title).toMatch(/^(?!Practice)/);
  await app.clickNotification(0);
  await watchItSucceed(page);
  expect(await app.invoke('app:state')).toMatchObject({ practice: false });
});
