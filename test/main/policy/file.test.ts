import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { isAccount, policySchema } from '../../../src/main/settings/policy';
import { policyPlaces, readPolicy, readPolicyFile } from '../../../src/main/settings/policy-file';
import { policyFile } from '../../support/policy';
import { scratchDir } from '../../support/scratch';

const manual = readFileSync(new URL('../../../docs/it/policy.md', import.meta.url), 'utf8');
const example = /```jsonc\r?\n(.*?)```/s.exec(manual)[1].replaceAll('\r', '');
const read = (content: unknown) => readPolicyFile(policyFile(content).path);
const folder = (more = {}) => ({ account: 'seqlab', path: '/data/runs', ...more });
const stool = { name: 'Stool', options: { sampleType: 'STOOL' } };

test("the manual's example loads", async () => {
  expect(await read(example)).toMatchObject({
    cause: null,
    policy: {
      locked: { baseUrl: 'https://api.example.org', limitRate: null, limitTimetable: [{ rate: 2_500_000 }] },
      defaults: { lowCredits: 50 },
      presets: [
        { name: 'CSF', policy: 'locked', join: true },
        { name: 'Stool', policy: 'default', join: false },
      ],
      folders: [
        {
          account: 'seqlab',
          path: resolve('/data/minknow'),
          includeExisting: false,
          config: { preset: 'CSF' },
        },
      ],
    },
  });
});

test('the manual names every key', () => {
  const keysOf = (node: unknown): string[] =>
    Object.entries(node instanceof Object ? node : {}).flatMap(([name, inner]: [string, object]) => [
      ...(name === 'properties' ? Object.keys(inner) : []),
      ...keysOf(inner),
    ]);
  const keys = keysOf(z.toJSONSchema(policySchema, { io: 'input' }));
  expect(keys).toEqual(expect.arrayContaining(['updateUrl', 'labFolder', 'minReads', 'barcode', 'rate']));
  expect(keys.filter((key) => !manual.includes(`\`${key}\``) && !example.includes(`"${key}":`))).toEqual([]);
});

test('only what is written is locked', async () => {
  const { policy } = await read({ locked: { proxyUrl: null } });
  expect(policy).toStrictEqual({ locked: { proxyUrl: null }, defaults: {}, presets: [], folders: [] });
});

const accented = example.replace('"Stool"', '"Fäces"');
const crlf = accented.replaceAll('\n', '\r\n');
test.each([
  ['a BOM', Buffer.from(`\uFEFF${crlf}`)],
  ['UTF-16', Buffer.from(`\uFEFF${crlf}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${crlf}`, 'utf16le').swap16()],
  ['UTF-16 with no BOM', Buffer.from(crlf, 'utf16le')],
  ['Windows-1252', Buffer.from(crlf, 'latin1')],
  ['old Mac line ends', accented.replaceAll('\n', '\r')],
])('saved with %s, it reads the same', async (_, content) => {
  const { policy } = await read(content);
  expect(policy.presets[1].name).toBe('Fäces');
  expect(policy).toEqual((await read(accented)).policy);
});

test.each([
  ['', 'it is empty'],
  ['[]', 'at line 1, column 1, the policy must be keys and values between { and }'],
  ['{\r\n "locked": {}\r\n "defaults": {}\r\n}', 'at line 3, column 2, a comma is missing'],
  ['{ "locked": {', 'at line 1, column 14, a closing } is missing'],
  ['{ “locked”: {} }', 'at line 1, column 3, this is not JSON; text needs straight double quotation marks'],
  ['{ "locked": { "caFile": "D:\\certs" } }', 'at line 1, column 25, a backslash must be written twice'],
  ['{ "locked": { "caFile": "D:\\new\\root" } }', '"caFile" must have each backslash written twice'],
  ['{ "locked": {},\n"locked": {} }', 'at line 2, column 1, "locked" is given twice'],
  [{ Locked: {} }, 'at line 2, column 3, "Locked" is misspelt'],
  [{ locked: { proxyURL: null } }, 'at line 3, column 5, "proxyURL" is misspelt'],
  [{ locked: { storageRegion: 'eu' } }, '"storageRegion" is misspelt'],
  [{ locked: { caFile: 'ca.pem' } }, 'at line 3, column 15, "caFile" must be a full path'],
  [{ locked: { limitRate: '20M' } }, '"limitRate" must be a number'],
  [{ locked: { proxyUrl: 'http://me:secret@proxy' } }, '"proxyUrl" must not hold a user name or password'],
  [
    { locked: { limitTimetable: [{ days: ['mon'], from: '08:00', to: '09:00', speed: 1 }] } },
    '"speed" is misspelt',
  ],
  [{ locked: { presets: [{ name: 'A', options: { sampletype: 'STOOL' } }] } }, '"sampletype" is misspelt'],
  [{ locked: { presets: [{ name: 'A', options: { platform: 'x' } }] } }, '"platform" must be one of '],
  [{ locked: { presets: [{ name: 'A', options: {} }] } }, '"options" must not be empty'],
  [{ locked: { presets: [stool] }, defaults: { presets: [{ ...stool, name: 'stool' }] } }, 'another preset'],
  [{ locked: { folders: [{ path: '/data' }] } }, 'at line 4, column 7, "account" is missing'],
  [{ locked: { folders: [folder({ filters: { barcodes: [] } })] } }, '"barcodes" is misspelt'],
  [{ locked: { folders: [folder({ options: { kitt: 'x' } })] } }, '"kitt" is misspelt'],
  [{ locked: { folders: [folder({ options: { name: '{ward}' } })] } }, '"name" has {ward}'],
  [{ locked: { folders: [folder({ preset: 'Stool' })] }, defaults: { presets: [stool] } }, 'a locked preset'],
  [{ locked: { folders: [folder(), folder()] } }, '"path" is given twice'],
  [{ locked: { folders: [folder(), folder({ account: 'b', path: '/data' })] } }, 'another account'],
])('%j is broken: %s', async (content, words) => {
  const { cause } = await read(content);
  expect(cause).toContain(words);
  expect(cause).not.toContain('secret');
});

test('a file that is there but cannot be read is broken, not absent', async () => {
  const dir = scratchDir();
  const causeAt = async (name: string) => (await readPolicy({ machine: [join(dir, name)] })).cause;
  mkdirSync(join(dir, 'folder'));
  symlinkSync(join(dir, 'nowhere'), join(dir, 'link'), 'junction');
  expect(await causeAt('absent')).toBeNull();
  expect(await causeAt('folder')).toBe('it is not a plain file');
  expect(await causeAt('link')).toBe('there is no such file');
});

test.runIf(process.getuid?.())('so is one in a folder that may not be searched', async () => {
  const { path, places } = policyFile();
  chmodSync(dirname(path), 0);
  const { cause } = await readPolicy(places);
  chmodSync(dirname(path), 0o700);
  expect(cause).toBe('permission was denied');
});

test("a named file counts only where the machine has none, even if the machine's is broken", async () => {
  const [machine, named] = [policyFile('{'), policyFile()];
  const places = { ...machine.places, named: named.path };
  expect(await readPolicy(places)).toMatchObject({ file: machine.path, cause: expect.any(String) });
  rmSync(machine.path);
  expect(await readPolicy(places)).toMatchObject({ file: named.path, cause: null });
  rmSync(named.path);
  expect((await readPolicy(places)).cause).toBe('there is no such file');
});

test('each system has its place, which no variable takes away', () => {
  const env = { ProgramData: 'D:\\Mine', READLIFT_POLICY_FILE: 'mine.json' };
  expect(policyPlaces(env, 'linux')).toEqual({
    machine: ['/etc/readlift/policy.json'],
    named: resolve('mine.json'),
  });
  expect(policyPlaces(env, 'darwin').machine).toEqual(['/Library/Application Support/Readlift/policy.json']);
  expect(policyPlaces(env, 'win32').machine).toEqual([
    'C:\\ProgramData\\Readlift\\policy.json',
    'D:\\Mine\\Readlift\\policy.json',
  ]);
});

test.each([
  ['linux', 'seqlab', true],
  ['linux', 'SeqLab', false],
  ['darwin', 'SeqLab', true],
  ['win32', 'SEQLAB', true],
  ['win32', 'hospital\\seqlab', true],
  ['win32', 'other\\seqlab', false],
] as const)('on %s, "%s" names the account seqlab: %s', (platform, written, expected) => {
  expect(isAccount(written, 'seqlab', { platform, env: { USERDOMAIN: 'HOSPITAL' } })).toBe(expected);
});
