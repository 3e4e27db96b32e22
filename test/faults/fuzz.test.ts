/** Whatever comes in, each parser gives a value or a Failure. A hang shows as a test that times out. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { beginBrowserSignIn } from '../../src/main/auth/browser-sign-in';
import { retryAfterMs } from '../../src/main/http/retry';
import { storageFailure } from '../../src/main/http/storage-failure';
import { LocalNames, resultsFolderName } from '../../src/main/jobs/local-names';
import { Roster } from '../../src/main/secrets/roster';
import { interpretReply } from '../../src/main/service/reply';
import { SETTING_KEYS } from '../../src/main/settings/layers';
import { openSettings } from '../../src/main/settings/settings';
import { openConfFile } from '../../src/main/settings/settings-file';
import { readVariables, VARIABLES } from '../../src/main/settings/variables';
import { systemClock } from '../../src/main/support/clock';
import { Failure } from '../../src/main/support/errors';
import { fillName, filterOf } from '../../src/main/intake/plan/folder-rules';
import { checkNameTemplate } from '../../src/main/watch/folders/checks';
import { NAME_LIMIT } from '../../src/shared/options';
import { folderConfig } from '../../src/shared/watch';
import { startTestService } from '../support/practice';
import { scratchDir } from '../support/scratch';

const ODD = ['\0', '\n', '\u001b[2J', '\u202e', '\ud800', '😀', ' ', '__proto__', 'constructor'];
const UNPRINTABLE = /[\p{Cc}\u202e]/u;

/** Text made mostly of the pieces that a parser looks for. */
const textOf = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...pieces), weight: 5 },
        fc.constantFrom(...ODD),
        fc.string({ unit: 'binary' }),
      ),
      { maxLength: 12 },
    )
    .map((parts) => parts.join(''));

const fuzz = (input, check, numRuns = 500) =>
  fc.assert(
    fc.asyncProperty(input, async (value) => void (await check(value))),
    { seed: 5, numRuns },
  );

async function outcomeOf(work) {
  try {
    return { value: await work() };
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    expect(failure.message).toMatch(/^\S.{15,}/s);
    return { failure };
  }
}

const status = fc.constantFrom(200, 204, 302, 400, 401, 403, 404, 407, 422, 429, 500, 501, 503, 511, 999);
const headers = fc.record({ 'content-type': fc.constantFrom('text/html', 'application/json', undefined) });
const SIGNED = ' https://s3.example.test/key?Signature=hush ';
const expected = { action: 'list analyses', reply: z.object({ id: z.string() }), aboutUpload: true };

test("the service's replies", async () => {
  const words = textOf(SIGNED, ' Bearer hush ', 'NoSuchUpload', '<html>', '<Code>', '{"', '"}', '[');
  const explained = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 5 },
      words,
      fc.jsonValue({ maxDepth: 1 }),
      fc.array(tie('node'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('detail', 'msg', 'loc', 'error', 'id'), tie('node'), { maxKeys: 3 }),
    ),
  })).node;
  const body = fc.oneof(
    words,
    explained.map((value) => JSON.stringify(value)),
  );
  await fuzz(fc.tuple(status, headers, body), async ([status, headers, text]) => {
    const { value, failure } = await outcomeOf(() => interpretReply({ status, headers }, text, expected));
    if (!failure) return expect([status < 300, typeof value.id]).toEqual([true, 'string']);
    expect(failure.message).not.toMatch(UNPRINTABLE);
    expect(failure.message).not.toContain('hush');
    expect(failure.message.length).toBeLessThan(800);
  });
});

test.each(['http://', 'eyJ-', ' ', '<Code>', '[', '"Code" '])(
  'a reply of %j a million times',
  async (piece) => {
    const text = piece.repeat(1_000_000);
    for (const body of [text, JSON.stringify({ detail: text })]) {
      const response = { status: 400, headers: {}, body: Readable.from([Buffer.from(body)]) };
      expect(() => interpretReply(response, body, expected)).toThrow(/^The service refused.{1,700}$/);
      expect((await storageFailure(response)).message).toBe('Storage answered 400.');
    }
  },
);

test("storage's error replies", async () => {
  const body = textOf(
    '<Code>',
    '</Code>',
    '<Code>AccessDenied</Code>',
    '<Code>constructor</Code>',
    'expired',
    SIGNED,
  );
  await fuzz(fc.tuple(status, headers, body), async ([status, headers, text]) => {
    const { message, facts } = await storageFailure({
      status,
      headers,
      body: Readable.from([Buffer.from(text)]),
    });
    expect(message).toMatch(/^Storage answered \d+( \w+)?\.$|^A web page answered/);
    expect(facts.retry).toMatch(/^(offline|busy|expired|denied|fatal)$/);
  });
});

test('Retry-After', async () => {
  const date = fc.date().map((date) => date.toUTCString());
  const value = fc.oneof(date, fc.double().map(String), textOf('1', '-', '.', 'e', '9'.repeat(400), 'GMT'));
  await fuzz(fc.record({ 'retry-after': value, date: value }), (headers) => {
    const ms = retryAfterMs(headers) ?? 0;
    expect(ms >= 0 && ms <= 3_600_000).toBe(true);
  });
});

test('a pasted address signs in only with the right state, and wrong ones do not end the wait', async () => {
  const { profile } = await startTestService();
  const attempt = await beginBrowserSignIn({
    profile,
    switchUser: false,
    clock: systemClock,
    signal: new AbortController().signal,
    finish: (code) => Promise.resolve({ email: code }),
  });
  const state = new URL(attempt.url).searchParams.get('state');
  const pasted = textOf(
    profile.redirectUri,
    '?',
    '&',
    '#',
    '%',
    '%ff',
    '"',
    'code=x',
    'state=',
    `state=0${state}`,
  );
  await fuzz(pasted, async (text) => {
    expect((await outcomeOf(() => attempt.paste(text))).failure?.code).toBe('bad-redirect');
  });
  attempt.paste(` "${profile.redirectUri}?code=right&state=${state}#" `);
  expect(await attempt.done).toEqual({ email: 'right' });
});

const setting = textOf(
  'https://',
  'http://',
  'localhost',
  '[::1]',
  ':',
  '@',
  '/',
  '?',
  '%',
  '0',
  '.',
  '99999',
  '-',
);

test('settings from variables', async () => {
  await fuzz(
    fc.tuple(fc.constantFrom(...Object.values(VARIABLES)), setting),
    async ([name, text]) => {
      const { value, failure } = await outcomeOf(() => readVariables({ [name]: text }));
      if (failure) expect(failure.message).toContain(name);
      else expect(Object.keys(value)).toHaveLength(text.trim() ? 1 : 0);
    },
    1500,
  );
});

/** A file as it is, cut short, or with something written into it. */
const damaging = (texts) =>
  fc
    .tuple(
      texts,
      fc.nat(400),
      fc.constantFrom(0, 0, 1, 10_000),
      fc.constantFrom('', '', '', '"', '}', ...ODD),
    )
    .map(([text, at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed));

test('the settings file always opens, with usable values', async () => {
  const key = fc.constantFrom(...SETTING_KEYS, '__proto__', '__internal__', 'a.b');
  const file = fc.dictionary(key, fc.oneof(setting, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 6 });
  await fuzz(
    damaging(file.map((values) => JSON.stringify(values))),
    async (text) => {
      const home = scratchDir();
      writeFileSync(join(home, 'settings.json'), text);
      const settings = await openSettings({ home, env: {}, openFile: openConfFile });
      expect(Math.min(settings.current().stallSeconds, settings.current().settleSeconds)).toBeGreaterThan(0);
    },
    100,
  );
});

test('the token file is read or named, and is never quoted or changed', async () => {
  const path = join(scratchDir(), 'token.json');
  const names = { service: 's', userId: 'u', email: 'e', name: 'n', id: 'i', revision: 'r' };
  const signIn = {
    ...names,
    refreshToken: 'hush',
    signedInAt: '2026-01-01T00:00:00Z',
    current: true,
    place: 'file',
  };
  const change = fc.dictionary(fc.constantFrom(...Object.keys(signIn)), fc.jsonValue({ maxDepth: 1 }), {
    maxKeys: 1,
  });
  const file = change.map((changed) => JSON.stringify({ version: 1, signIns: [{ ...signIn, ...changed }] }));
  await fuzz(
    damaging(file),
    async (text) => {
      writeFileSync(path, text);
      const { value, failure } = await outcomeOf(() => new Roster(path, path).read());
      if (failure)
        expect([failure.message.includes(path), failure.message.includes('hush')]).toEqual([true, false]);
      else for (const { signedInAt } of value.signIns) expect(Date.parse(signedInAt)).not.toBeNaN();
      expect(readFileSync(path)).toEqual(Buffer.from(text));
    },
    200,
  );
});

test('names of results and of their folders', async () => {
  const name = textOf('..', '/', '\\', 'C:', 'nul', '.', '.tar.gz', 'é'.repeat(150));
  await fuzz(fc.tuple(name, name), ([text, id]) => {
    const { folders, file } = new LocalNames([text, id]).of(text);
    for (const segment of [resultsFolderName({ id, user_provided_name: text }), ...folders, file]) {
      expect(segment).not.toMatch(/^$|[/\\:\p{Cc}\p{Cs}]|[. ]$|^nul *(\.|$)/iu);
      expect(Buffer.byteLength(segment)).toBeLessThanOrEqual(255);
    }
  });
});

test('name templates', async () => {
  const template = textOf(
    '{',
    '}',
    '{run}',
    '{Flow Cell}',
    '{date}',
    '{constructor}',
    '$&',
    '😀'.repeat(NAME_LIMIT / 4),
  );
  await fuzz(
    template.filter((text) => text.isWellFormed()),
    async (text) => {
      const { failure } = await outcomeOf(() => checkNameTemplate(text));
      if (failure) return expect(failure.message).toContain('Use {run}');
      const name = fillName(text, { run: null, defaultName: 'Ward $& 7' });
      expect([name.length <= NAME_LIMIT, name.isWellFormed()]).toEqual([true, true]);
      expect(name).not.toMatch(/undefined|null|function/);
    },
  );
});

test('filters', async () => {
  const pattern = textOf(
    '*',
    '**',
    '?',
    '!',
    '[',
    ']',
    '(',
    ')',
    '{',
    '}',
    '{1..9}',
    '..',
    ',',
    '|',
    '+(',
    '@(',
    '\\',
    '/',
    'a',
    '[:alpha:]',
  );
  await fuzz(
    fc.tuple(fc.array(pattern, { maxLength: 3 }), textOf('a', 'barcode01', '.')),
    ([patterns, name]) => {
      const { data: config } = folderConfig.safeParse({ filters: { alias: patterns, path: patterns } });
      if (!config) return;
      const sample = {
        name,
        barcode: null,
        project: null,
        files: [{ path: join('/runs', name, 'a.fastq') }],
      };
      expect(filterOf({ ...config, path: '/runs' })(sample)).toBeTypeOf('boolean');
    },
    1500,
  );
});
