import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { speltAsOnDisk } from '../../src/main/support/files';
import {
  absolutePath,
  foldersAbove,
  isSamePath,
  isWithin,
  liesWithin,
  namesBelow,
  speltLike,
} from '../../src/main/support/paths';
import { pathsOf, readOne } from '../main/intake/reading';
import { writeReads } from '../support/runs';
import { scratchDir } from '../support/scratch';

const [COMPOSED, DECOMPOSED] = ['Zo\u00eb', 'Zoe\u0308'];

test.each([
  ['d:/runs/a/', 'D:\\runs\\a'],
  ['d:\\', 'D:\\'],
  ['D:\\runs\\..\\other', 'D:\\other'],
  ['\\\\?\\d:\\runs', 'D:\\runs'],
  ['\\\\.\\D:\\runs', 'D:\\runs'],
  ['//nas/seq/runs/', '\\\\nas\\seq\\runs'],
  ['\\\\nas\\seq', '\\\\nas\\seq\\'],
  ['\\\\?\\UNC\\nas\\seq\\runs', '\\\\nas\\seq\\runs'],
  ['\\\\?\\Volume{1234}\\runs', '\\\\?\\Volume{1234}\\runs'],
])('on Windows, %s is kept as %s', (given, kept) => {
  expect(absolutePath(given, 'win32')).toBe(kept);
  expect(absolutePath(kept, 'win32')).toBe(kept);
});

test.each([
  ['win32', 'D:\\Runs\\\u00c9', 'd:/runs/\u00e9/', true],
  ['win32', '\\\\NAS\\Seq', '\\\\?\\UNC\\nas\\seq\\', true],
  ['win32', `D:\\${COMPOSED}`, `D:\\${DECOMPOSED}`, false],
  ['win32', 'D:\\Stra\u00dfe', 'D:\\STRASSE', false],
  ['win32', 'D:\\runs', 'E:\\runs', false],
  ['darwin', `/Volumes/${COMPOSED}`, `/volumes/${DECOMPOSED}/`, true],
  ['linux', `/${COMPOSED}`, `/${DECOMPOSED}`, false],
  ['linux', '/Runs', '/runs', false],
  ['linux', '/a\\b', '/a/b', false],
] as const)('on %s, %s and %s are one path: %s', (platform, a, b, expected) => {
  expect(isSamePath(a, b, platform)).toBe(expected);
});

test.each([
  ['D:\\', 'D:\\run', true],
  ['D:\\run', 'D:\\run', true],
  ['D:\\run', 'D:\\run2\\a.fq', false],
  ['D:\\run', 'E:\\run\\a.fq', false],
  ['\\\\nas\\seq\\', '\\\\nas\\seq\\run', true],
  ['\\\\nas\\seq\\', '\\\\nas\\seq2\\run', false],
])('on Windows, %s holds %s: %s', (folder, path, expected) => {
  expect(isWithin(folder, path, 'win32')).toBe(expected);
  expect(liesWithin(folder.toLowerCase(), path.toUpperCase(), 'win32')).toBe(expected);
});

test('the way up ends at the root of a drive or share', () => {
  expect(foldersAbove('D:\\a\\b', 'win32')).toEqual(['D:\\a', 'D:\\']);
  expect(foldersAbove('\\\\nas\\seq\\a\\b', 'win32')).toEqual(['\\\\nas\\seq\\a', '\\\\nas\\seq\\']);
  expect(namesBelow('D:\\', 'D:\\a\\b', 'win32')).toEqual(['a', 'b']);
  expect(namesBelow('\\\\nas\\seq\\', '\\\\nas\\seq\\a', 'win32')).toEqual(['a']);
});

test.each([
  ['win32', 'D:\\runs\\FASTQ_PASS', 'D:\\Runs\\fastq_pass', 'D:\\Runs\\fastq_pass'],
  ['win32', 'Z:\\runs', '\\\\nas\\seq\\Runs', 'Z:\\Runs'],
  ['darwin', `/link/${COMPOSED}`, `/Volumes/Seq/${DECOMPOSED}`, `/link/${DECOMPOSED}`],
] as const)('on %s, %s takes the spelling of %s but keeps its way there', (platform, typed, real, spelt) => {
  expect(speltLike(typed, real, platform)).toBe(spelt);
});

// Wine has no junctions.
const linkTest = test.skipIf(inject('underWine'));

linkTest('a typed path keeps its links, and need not exist', async () => {
  const dir = scratchDir();
  mkdirSync(join(dir, 'share', 'Run'), { recursive: true });
  symlinkSync(join(dir, 'share'), join(dir, 'link'), 'junction');
  for (const name of ['Run', 'missing'])
    expect(await speltAsOnDisk(`${dir}/link/./${name}/`)).toBe(join(dir, 'link', name));
});

test.runIf(process.platform !== 'linux')('on a case-blind disk, two spellings are one folder', async () => {
  const folder = join(scratchDir(), 'Run');
  const path = writeReads(folder, 'a.fastq');
  expect(await speltAsOnDisk(path.toUpperCase())).toBe(path);
  expect(pathsOf(await readOne([folder, folder.toLowerCase()]))).toEqual([path]);
});

linkTest('a folder that is also reached through a junction counts once', async () => {
  const dir = scratchDir();
  const path = writeReads(join(dir, 'run'), 'a.fastq');
  symlinkSync(join(dir, 'run'), join(dir, 'link'), 'junction');
  expect(pathsOf(await readOne(dir))).toEqual([path]);
});
