import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { scratchDir } from '../../support/scratch';

const COMMANDS = [
  'login',
  'logout',
  'whoami',
  'labs',
  'credits',
  'status',
  'submit',
  'resume',
  'queue',
  'watch',
  'folders',
  'jobs',
  'job',
  'download',
  'practice',
];
const QUEUE_COMMANDS = ['list', 'cancel', 'retry', 'pause', 'resume', 'send-anyway', 'link'].map(
  (name) => `queue ${name}`,
);

function unconfigured() {
  const cwd = scratchDir();
  return { cwd, env: { READLIFT_HOME: join(cwd, 'home') } };
}

test('help lists every command, and touches no data folder', async () => {
  const options = unconfigured();
  const { code, stdout, stderr } = await runCli(['--help'], options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  for (const name of COMMANDS) expect(stdout).toMatch(new RegExp(`^  ${name} `, 'm'));
  expect(readdirSync(options.cwd)).toEqual([]);
});

test.each([...COMMANDS, ...QUEUE_COMMANDS, 'folders add', 'alerts', 'alerts set', 'alerts test'])(
  '%s --help gives an example',
  async (command) => {
    const { code, stdout } = await runCli([...command.split(' '), '--help'], unconfigured());
    expect(code).toBe(0);
    expect(stdout.split('Examples:')[1]).toContain(`readlift ${command}`);
    expect(stdout).toContain('--json');
  },
);

test('--version is that of the package', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));
  expect(await runCli(['--version'], unconfigured())).toMatchObject({ code: 0, stdout: `${version}\n` });
});

test.each([
  [[], 'No known command'],
  [['sumbit'], 'did you mean submit'],
  [['submit'], 'path'],
  [['submit', ''], 'empty path'],
  [['submit', '.', '--frobnicate'], '--frobnicate'],
  [['submit', '.', '--sample-type', 'soup'], 'STOOL'],
  [['submit', '.', '--checks', 'none'], 'quick, full'],
  [['submit', '.', '--timeout', 'soon'], 'seconds'],
  [['submit', '.', '--timeout', '0'], 'seconds'],
  [['submit', '.', '--timeout', '99999999999'], 'seconds'],
  [['submit', '.', '--name', ' '], 'empty'],
  [['submit', '.', '--name', 'x'.repeat(201)], '--name takes at most 200'],
  [['queue', 'cancel'], 'id'],
  [['queue', 'cancel', ''], 'empty'],
  [['queue', 'link', 'abc'], 'job-id'],
  [['queue', 'cancle', 'abc'], 'cancle'],
  [['watch', '--include-existing'], 'needs the folder'],
  [['watch', '.', '--rescan-seconds', '0'], 'seconds'],
  [['folders', 'ad', '.'], 'folders ad'],
  [['audit', 'verfy'], 'audit verfy'],
  [['download', 'abc'], 'dir'],
  [['whoami', 'extra'], 'arguments'],
  [['practice', '--port', '70000'], '65535'],
])('%j is a wrong call', async (args, hint) => {
  const result = await runCli([...args, '--json'], unconfigured());
  expect(result.code).toBe(2);
  expect(result.json()).toEqual({ error: { code: 'usage', message: expect.stringContaining(hint) } });
});

test('--json also works before the command, and without it a failure leaves standard output empty', async () => {
  const options = unconfigured();
  expect((await runCli(['--json', 'sumbit'], options)).json().error.code).toBe('usage');
  expect(await runCli(['sumbit'], options)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('sumbit'),
  });
});

test('a missing path is named in full, as text', async () => {
  const options = unconfigured();
  const result = await runCli(['submit', 'run\u001b[2J', '--json'], options);
  expect(result.code).toBe(2);
  expect(result.json().error).toEqual({
    code: 'path-not-found',
    message: expect.stringContaining(join(options.cwd, 'run\u001b[2J')),
  });
  expect(result.stdout + result.stderr).not.toContain('\u001b');
});

test.each(['taken', join('taken', 'below')])(
  'a download folder at %s, which is a file, is refused first',
  async (folder) => {
    const options = unconfigured();
    writeFileSync(join(options.cwd, 'taken'), '');
    for (const args of [
      ['submit', '.', '--download', folder],
      ['download', 'abc', folder],
    ]) {
      const result = await runCli([...args, '--json'], options);
      expect([result.code, result.json().error.code]).toEqual([2, 'folder-unwritable']);
    }
  },
);

test('with no service set up, the queue is empty and the rest says what is missing', async () => {
  const options = unconfigured();
  for (const command of ['queue', 'resume']) {
    const result = await runCli([command, '--json'], options);
    expect([result.code, result.json()]).toEqual([0, { submissions: [] }]);
  }
  for (const command of ['login', 'whoami']) {
    const result = await runCli([command, '--json'], options);
    expect([result.code, result.json().error.code]).toEqual([2, 'not-configured']);
    expect(result.stderr).toContain('READLIFT_BASE_URL');
  }
});
