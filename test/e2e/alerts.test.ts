import { expect, test } from 'vitest';
import { SECRET, startReceiver } from '../support/receiver';
import { expectAccessible } from './axe';
import { button, field, openScreen, startSignedIn } from './steps';

test('Settings saves, tests and removes the addresses, and shows only their hosts', async () => {
  const { app, page } = await startSignedIn({}, { READLIFT_TRANSPORT: 'electron' });
  const [chat, monitor] = [await startReceiver(), await startReceiver()];
  await openScreen(page, 'Settings');
  const [webhook, heartbeat] = ['Webhook', 'Heartbeat'].map((name) => page.getByRole('group', { name }));
  const address = field(page, 'Webhook address');
  await address.fill('chat.example.org/hooks/key');
  await address.press('Enter');
  await webhook.getByText('beginning with https://').waitFor();
  await address.fill(chat.url);
  await button(webhook, 'Save address').click();
  await button(webhook, 'Send test').click();
  await webhook.getByText(`${chat.host} took the test`).waitFor();
  expect(chat.types()).toEqual(['test']);

  monitor.refuse({ status: 404 });
  await field(page, 'Heartbeat address').fill(monitor.url);
  await field(page, 'Post problems only').click();
  await button(heartbeat, 'Send test').click();
  await heartbeat.getByText(`${monitor.host} answered with status 404`).waitFor();
  await expectAccessible(page, 'alerts');
  const view = () => page.evaluate(() => window.readlift.invoke('alerts:view'));
  await expect.poll(view).toMatchObject({ value: { problemsOnly: true } });
  expect(JSON.stringify([await view(), await page.content(), await address.inputValue()])).not.toContain(
    SECRET,
  );

  await button(webhook, 'Remove').click();
  await expect
    .poll(view)
    .toMatchObject({ value: { hosts: { notifyUrl: null, heartbeatUrl: monitor.host } } });
  expect(app.pageErrors).toEqual([]);
});
