import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { licenceList, NOTICES, writeNotices } from '../../scripts/lib/notices.js';
import { writeFileIn } from '../support/runs';
import { scratchDir } from '../support/scratch';

function noticesFor(bundled: object): string {
  const out = scratchDir();
  writeFileIn(out, join('main', licenceList('main').fileName), JSON.stringify([bundled]));
  writeNotices(out);
  return readFileSync(join(out, NOTICES), 'utf8');
}

test('a package that only names its licence gets the standard text, with its author', () => {
  expect(noticesFor({ name: 'dfa', version: '2.0.0', identifier: 'MIT' })).toMatch(
    /^dfa 2.0.0 \(MIT\)\n\n.*\n\nMIT License\n\nCopyright \(c\) Devon Govett.*\n\nPermission is hereby granted/m,
  );
});

test.for([
  { name: 'dfa' },
  { name: 'dfa', identifier: 'SEE LICENSE IN TERMS', text: ' ' },
  { name: 'of-no-known-author', identifier: 'MIT' },
])('the build stops for %j', (bundled) => {
  expect(() => noticesFor(bundled)).toThrow(`The package ${bundled.name} holds no licence text`);
});
