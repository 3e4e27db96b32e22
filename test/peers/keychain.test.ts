import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ADDRESS_LINE, runCli, startCli, startProcess } from '../support/cli';
import { startKeyring } from '../support/peers/keyring';
import { startOidc } from '../support/peers/oidc';
import { scratchDir } from '../support/scratch';

const LIST = `require('keytar').findCredentials('Readlift').then((all) => console.log(JSON.stringify(all)))`;
const isLinux = process.platform === 'linux';
// Elsewhere the keychain is the developer's own, and is not for a test to list.
const mayList = isLinux || inject('underWine');

test('a 4,000-character token from oidc-provider lives in the keychain from login to logout', async () => {
  const keyring = await startKeyring();
  onTestFinished(keyring.close);
  const oidc = await startOidc({ tokenLength: 4000 });
  const home = scratchDir();
  const env = { ...oidc.env, ...keyring.env, READLIFT_HOME: home };
  const entries = async () => (await startProcess(process.execPath, ['-e', LIST], { env }).done).json();

  const login = startCli(['login', '--no-browser'], { env });
  const [address] = await login.untilStdout(ADDRESS_LINE);
  expect(await oidc.signIn(address)).toContain('first@example.org');
  expect(await login.done).toMatchObject({ code: 0 });
  expect(oidc.refreshTokens[0]).toHaveLength(4000);

  expect((await runCli(['whoami', '--json'], { env })).json()).toMatchObject({ email: 'first@example.org' });
  const ledger = readdirSync(home).filter((name) => name.startsWith('ledger'));
  expect(ledger).not.toEqual([]);
  for (const name of ledger) rmSync(join(home, name), { recursive: true });
  expect((await runCli(['whoami', '--json'], { env })).json()).toMatchObject({ email: 'first@example.org' });
  expect(oidc.counts.refreshes).toBe(2);

  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const written = files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join();
  for (const token of oidc.refreshTokens) expect(written).not.toContain(token.slice(0, 20));
  if (mayList) {
    const pieces = (await entries()).sort((a, b) => a.account.localeCompare(b.account)).slice(1);
    expect(pieces.map(({ password }) => password).join('')).toBe(oidc.refreshTokens.at(-1));
  }

  expect(await runCli(['logout'], { env })).toMatchObject({ code: 0 });
  expect(await runCli(['whoami'], { env })).toMatchObject({ code: 3 });
  if (mayList) expect(await entries()).toEqual([]);
});

test.runIf(isLinux)('with no keychain, login refuses before the browser and names the way out', async () => {
  const oidc = await startOidc();
  const env = { ...oidc.env, READLIFT_HOME: scratchDir(), DBUS_SESSION_BUS_ADDRESS: 'disabled:' };
  const { code, stdout, stderr } = await runCli(['login', '--no-browser'], { env });
  expect([code === 0, stdout]).toEqual([false, '']);
  expect(stderr).toContain('READLIFT_TOKEN_FILE');
});
