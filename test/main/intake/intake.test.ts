import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { walk } from '../../../src/main/intake/find/walk';
import { writeBam } from '../../support/bam';
import { writeFileIn, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { codesOf, leftOutOf, pathsOf, readAll, readOne, shapeOf } from './reading';

function folderOf(names: string, style = 'illumina', dir = scratchDir()) {
  for (const name of names.split(' ')) writeReads(dir, name, { style });
  return dir;
}

test.each([
  ['nanopore', 's_1_0.fq s_1_1.fq s_2_0.fq s_2_1.fq', ['s_1: --', 's_2: --']],
  ['nanopore', 'p_1.fq p_2.fq q_R1.fq', ['p_1: -', 'p_2: -', 'q_R1: -']],
  ['nanopore', 'day_0.fq day_7.fq', ['day_0: -', 'day_7: -']],
  ['illumina', 'run_R1_x/a_1.fq.gz run_R1_x/a_2.fq.gz', ['a: 12']],
  ['illumina', 'runA/S1_R1.fq runB/S1_R1.fq', ['S1: 1', 'S1: 1']],
  ['illumina', 'a_S1_L001_R1_001.fq a_S2_L001_R1_001.fq', ['a: 1', 'a: 1']],
  ['illumina', 'a_S1_L001_R1_001.fq a_S1_L002_R1_001.fq a_S1_L001_R2_001.fq', ['a: 121']],
  ['illumina', 'a_L001_1.fq a_L001_2.fq a_L002_2.fq', ['a: 122']],
  ['illumina', 'a_L001-ds.1/a_S1_L001_R1_001.fq a_L002-ds.2/a_S1_L002_R1_001.fq', ['a: 11']],
  ['illumina', 'a_R1.fq a_R2.fq a_R1.fq.gz a_R2.fq.gz', ['a: 12', 'a: 12']],
  ['illumina', 'a_R1_val_1.fq a_R2_val_2.fq b_R1_1.fq b_R1_2.fq', ['a: 12', 'b_R1: 12']],
  ['illumina', 'Ko\u0308ln#_R1.fq.gz K\u00f6ln#_R2.FQ.GZ', ['K\u00f6ln#: 12']],
  ['unknown', 'a_1.fq a_2.fq a_3.fq b_1.fq', ['a_1: -', 'a_2: -', 'a_3: -', 'b_1: -']],
  ['unknown', 's10_R2.fq s2_R1.fq', ['s2: 1', 's10: 2']],
])('%s: %s', async (style, names, shape) => {
  expect(shapeOf(await readOne(folderOf(names, style)))).toEqual(shape);
});

test('loose files are one draft for each platform', async () => {
  const dir = folderOf('x.fq', 'unknown', folderOf('a_R1.fq a_R2.fq b_R1.fq'));
  const draft = await readOne(dir);
  expect([shapeOf(draft), draft.defaultName]).toEqual([['a: 12', 'b: 1', 'x: -'], basename(dir)]);
  expect((await readOne(pathsOf(draft).reverse())).defaultName).toBe('a and 2 more');
  const drafts = await readAll(folderOf('n.fq', 'nanopore', dir));
  expect(drafts.map(({ detected, samples }) => [detected.platform, samples.length])).toEqual([
    ['NANOPORE', 1],
    ['ILLUMINA', 2],
    [undefined, 1],
  ]);
});

test('an empty mate is left out but still expected, and a damaged file brings its error', async () => {
  const dir = folderOf('a_1.fq.gz');
  writeReads(dir, 'a_2.fq.gz', { reads: 0 });
  writeFileIn(dir, 'bad.fq.gz', 'not gzip');
  const draft = await readOne([dir, join(dir, 'gone.fq')]);
  expect([shapeOf(draft), draft.expectsMates]).toEqual([['a: 1', 'bad: -'], true]);
  expect(draft.problems).toMatchObject([
    { code: 'no-reads' },
    { code: 'unreadable' },
    { severity: 'error', path: join(dir, 'bad.fq.gz') },
  ]);
});

test('what is not to be sent is listed, even when named outright, and only reads can come back', async () => {
  const dir = folderOf(
    'a_R1.fq a_I1.fq ._a_R1.fq b.fq.part .b.fq.Xy12Zq Undetermined_S0_R1_001.fq tmp/c.fq t.fq',
  );
  writeBam(join(dir, 't.bam'));
  const draft = await readOne(dir);
  expect(leftOutOf(draft)).toEqual({
    '._a_R1.fq': 'hidden',
    '.b.fq.Xy12Zq': 'hidden',
    'a_I1.fq': 'index-reads',
    'b.fq.part': 'temporary',
    't.bam': 'bam-twin',
    tmp: 'temporary',
    'Undetermined_S0_R1_001.fq': 'undetermined',
  });
  expect((await readOne(join(dir, 'Undetermined_S0_R1_001.fq'))).samples).toEqual([]);
  expect(shapeOf(await readOne(join(dir, 'tmp')))).toEqual(['c: -']);
  const restored = await readOne(dir, { putBack: draft.leftOut.map(({ path }) => path) });
  expect(shapeOf(restored)).toEqual(['a: 1', 'a_I1: -', 't: -', 't: -', 'Undetermined: 1']);
});

test.skipIf(process.platform === 'win32')(
  'links count once, loops end and pipes are not opened',
  async () => {
    const dir = join(folderOf('drop/z.fq outside.fq'), 'drop');
    symlinkSync(join(dir, 'z.fq'), join(dir, 'a.fq'));
    symlinkSync('..', join(dir, 'up'));
    symlinkSync('self', join(dir, 'self'));
    execFileSync('mkfifo', [join(dir, 'pipe.fq')]);
    const draft = await readOne([join(dir, 'z.fq'), dir, dir]);
    expect(pathsOf(draft)).toEqual([join(dir, 'z.fq')]);
    expect(leftOutOf(draft)).toEqual({
      'a.fq': 'reached-twice',
      'pipe.fq': 'special-file',
      self: 'unreadable',
      up: 'link-loop',
    });
  },
);

test('a folder that only looks like a run holds loose files', async () => {
  const dir = folderOf('L01/a_R1.fq');
  writeReads(dir, 'L01/a_R2.fq', { reads: 0 });
  expect(await readOne(dir)).toMatchObject({
    run: null,
    detected: { platform: 'ILLUMINA' },
    expectsMates: true,
  });
});

test('limits refuse clearly', async () => {
  await expect(readAll(folderOf(`${'d/'.repeat(33)}a.fq`))).rejects.toMatchObject({
    code: 'too-deep',
    kind: 'input',
  });
  const options = { putBack: new Set<string>(), mostFiles: 2 };
  await expect(walk([folderOf('a.fq b.fq c.fq')], options)).rejects.toMatchObject({ code: 'too-many-files' });
});

test('a table counts when dropped or given, and an instrument’s sheet for its own folder', async () => {
  const dir = folderOf('one/a_S1_R1_001.fq two/b_S1_R1_001.fq');
  const table = writeFileIn(dir, 'plate.csv', 'sample,negative_control\na,yes\nb,no\n');
  const notes = writeFileIn(dir, 'notes.txt', 'Thawed twice.\n');
  expect((await readOne(dir)).sheets).toEqual([]);
  for (const draft of [await readOne([dir, table, notes]), await readOne(dir, { sheet: table })])
    expect([draft.samples.map(({ negativeControl }) => negativeControl), codesOf(draft)]).toEqual([
      [true, false],
      [],
    ]);
  await expect(readAll(dir, { sheet: notes })).rejects.toMatchObject({ kind: 'input' });
  writeFileIn(dir, 'one/SampleSheet.csv', '[Data]\nSample_ID,Sample_Project\na,Virology\nb,Virology\n');
  expect((await readOne(dir)).samples.map(({ project }) => project)).toEqual(['Virology', null]);
});
