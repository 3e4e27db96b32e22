/** What the desktop and the network ask of the window. */
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { s3Error, startFaultProxy } from '../support/faults';
import { listen } from '../support/peers/proxy';
import { mountShare } from '../support/peers/share';
import { scratchDir } from '../support/scratch';
import { completeSignIn } from '../support/sign-in';
import {
  button,
  checksumsOf,
  openScreen,
  receivedBy,
  startSignedIn,
  startWithStorageProxy,
  submit,
  writePairs,
} from './steps';

test("Chromium's transport follows storage's 307, and names Readlift to storage and to a proxy", async () => {
  const { app, page, service, storage } = await startWithStorageProxy({}, { READLIFT_TRANSPORT: 'electron' });
  const regional = await startFaultProxy(storage.url);
  onTestFinished(() => regional.close());
  const redirected = new Set();
  storage.fail(
    ({ url, size }) => !redirected.has(url.href + size) && redirected.add(url.href + size).size > 0,
    ({ url }) => ({
      ...s3Error(307, 'TemporaryRedirect'),
      headers: { location: regional.url + url.pathname + url.search },
    }),
    Infinity,
  );
  const run = writePairs(['Alpha'], 9_000_000);
  await app.drop([run.folder]);
  await page.getByLabel('Sample type').selectOption({ label: 'Stool' });
  await submit(page);
  await expect.poll(async () => (await service.jobs()).map(receivedBy)).toEqual([checksumsOf(run.files)]);

  const agents = regional.seen.map(({ headers }) => headers['user-agent']);
  expect(agents).toHaveLength(4);
  const proxy = await listen(
    createServer().on('connect', ({ headers }, socket) => {
      agents.push(headers['user-agent']);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    }),
  );
  await app.invoke('settings:save-network', { proxyUrl: proxy.url });
  const secure = proxy.url.replace('http', 'https');
  await app.invoke('settings:try-service', { ...service.profile, baseUrl: secure, authUrl: secure });
  expect(agents.length).toBeGreaterThan(4);
  expect(agents.filter((agent) => !agent?.startsWith('Readlift/'))).toEqual([]);
});

test('it keeps the pickers’ folders, asks who signs in after a sign-out, and says when notifications fail', async () => {
  const { app, page } = await startSignedIn();
  const [saved, watched] = [scratchDir(), scratchDir()];
  await app.answerDialog([join(saved, 'audit.jsonl')]);
  await app.invoke('audit:export');
  await app.invoke('presets:export');
  await app.answerDialog([join(watched, 'receipts')]);
  await app.invoke('records:copy-to', { action: 'choose' });
  await app.invoke('settings:ca-file', { action: 'choose' });
  expect((await app.desktop()).dialogs).toMatchObject([
    {},
    { defaultPath: join(saved, 'readlift-presets.json') },
    {},
    { defaultPath: watched },
  ]);

  await openScreen(page, 'Account');
  await button(page, 'Sign out').click();
  const link = await app.linkOpenedBy(() => button(page, 'Sign in').click());
  expect(new URL(link).searchParams.get('prompt')).toBe('login');
  await completeSignIn(link);
  await page.getByText(/This is \S+ again/).waitFor();

  await app.closeWindow();
  await expect.poll(async () => (await app.desktop()).notifications).toHaveLength(1);
  await app.inMain(() => void globalThis.notifications[0].emit('failed', {}, 'not signed'));
  await app.clickNotification(0);
  await page.getByText('Notifications are off').waitFor();
});

test('a watched share that hangs is told of in a window that still answers, and quits', async (context) => {
  const share = await mountShare(context);
  const { app, page } = await startSignedIn({}, { READLIFT_STALL_SECONDS: '5' });
  await app.answerDialog([share.path]);
  await app.invoke('folders:pick', { purpose: 'watch' });
  await app.invoke('folders:add', { path: share.path, config: { rescanSeconds: 1 }, includeExisting: false });
  await expect.poll(() => app.invoke('folders:list')).toMatchObject([{ health: 'watching' }]);
  share.hang();
  await openScreen(page, 'Today');
  await page.getByText('does not answer').first().waitFor();
  app.signal('SIGTERM');
  await app.exitCode();
});
