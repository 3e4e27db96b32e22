/** A drop and a watch see the same files. */
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discover } from '../../../src/main/watch/scan/discover';
import { listRun } from '../../../src/main/watch/scan/listing';
import { writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { leftOutOf, pathsOf, readOne } from '../intake/reading';

const CLOSED = ['images', 'Thumbnail_Images', 'tmp', 'intermediate', 'pod5', '.hidden', 'BaseCalls/L001'];

test('a watch lists just the reads that a drop of its folder sends', async () => {
  const root = scratchDir();
  const path = join(root, 'plain');
  const sent = [writeReads(path, 'a.fastq'), writeReads(path, `${'deep/'.repeat(14)}b.fastq`)];
  for (const closed of CLOSED) for (const folder of [path, root]) writeReads(folder, `${closed}/c.fastq`);
  writeReads(root, 'beside.fastq');
  symlinkSync(root, join(path, 'up'), 'junction');
  symlinkSync(join(path, 'deep'), join(path, 'again'), 'junction');

  const draft = await readOne(path);
  expect(pathsOf(draft)).toEqual(sent);
  expect(Object.keys(leftOutOf(draft, path)).sort()).toEqual([...CLOSED, 'again', 'up'].sort());

  const { locations } = await discover(root, new Map(), () => false);
  expect(locations).toMatchObject([
    { path, kind: 'plain' },
    { path: root, kind: 'loose' },
  ]);
  const { files } = await listRun(locations[0], () => false);
  expect(files.map((file) => file.path)).toEqual(sent);
});

test('a folder of images that is chosen by itself is opened', async () => {
  const folder = join(scratchDir(), 'images');
  const path = writeReads(folder, 'a.fastq');
  expect(pathsOf(await readOne(folder))).toEqual([path]);
  expect((await discover(folder, new Map(), () => false)).locations).toMatchObject([{ kind: 'loose' }]);
});
