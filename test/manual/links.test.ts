import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/project.js';
import { readManual, textOf, type Page } from './pages';

/** As GitHub makes them. */
function anchorsOf({ nodes }: Page): string[] {
  return nodes
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

test('every relative link, picture and anchor of the manual resolves', async () => {
  const manual = await readManual();
  const anchors = new Map(manual.map((page) => [page.name, anchorsOf(page)]));
  const links = manual.flatMap(({ name, nodes }) =>
    nodes.flatMap(({ url }) => (url === undefined || /^[a-z]+:/.test(url) ? [] : { page: name, url })),
  );
  const broken = links.filter(({ page, url }) => {
    const [path, anchor] = decodeURI(url).split('#');
    const target = path ? join(dirname(page), path) : page;
    return anchor === undefined ? !existsSync(join(root, target)) : !anchors.get(target)?.includes(anchor);
  });
  expect(links.length).toBeGreaterThan(manual.length);
  expect(broken).toEqual([]);
});
