import { expect, test } from 'vitest';
import { execLine } from '../../../src/main/desktop/autostart-entry';
import { notificationText } from '../../../src/main/desktop/notification-text';

test.each([
  ['/opt/Readlift/readlift', '/opt/Readlift/readlift'],
  ['/opt/Lab tools/readlift', '"/opt/Lab tools/readlift"'],
  ['/100%/$x/`y`/"z"', '"/100%%/\\\\$x/\\\\`y\\\\`/\\\\"z\\\\""'],
  ['/a\\b\nc', '"/a\\\\\\\\b\\nc"'],
])('an autostart entry holds the path %j as one argument', (path, written) => {
  expect(execLine([path, '--hidden'])).toBe(`Exec=${written} --hidden\n`);
});

test('a notification keeps a name as text, and marks practice', () => {
  const notice = { title: 'Held: <b>R&D</b>', message: '<b>R&D</b> was sent before.' };
  expect(notificationText(notice, { practice: true, platform: 'linux' })).toEqual({
    title: 'Practice: Held: <b>R&D</b>',
    body: '&lt;b&gt;R&amp;D&lt;/b&gt; was sent before.',
  });
  expect(notificationText(notice, { practice: false, platform: 'win32' })).toEqual({
    title: 'Held: <b>R&D</b>',
    body: '<b>R&D</b> was sent before.',
  });
});
