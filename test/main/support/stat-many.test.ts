import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardFolders, threadFor } from '../../../src/main/support/shares/guard';
import { statMany } from '../../../src/main/support/shares/stat-many';
import { scratchDir } from '../../support/scratch';

test('many paths are answered for in order, across calls and folders, with null for the missing', async () => {
  const [outer, unguarded] = [scratchDir(), scratchDir()];
  const inner = join(outer, 'inner');
  mkdirSync(inner);
  guardFolders(outer, inner);
  const paths = [...Array(520).fill(outer), inner, inner, unguarded, unguarded, outer].map((folder, index) =>
    join(folder, String(index)),
  );
  const expected = paths.map((path, index) => {
    if (index % 2 === 1) return null;
    writeFileSync(path, 'x'.repeat(index));
    const { mtimeMs, ctimeMs } = statSync(path);
    return { path, size: index, mtimeMs, ctimeMs };
  });
  expect(await statMany(paths)).toEqual(expected);
  // With no time, as on a slow share, a call still answers for one path.
  expect(await threadFor(outer).call('statSome', paths, -1)).toHaveLength(3);
});
