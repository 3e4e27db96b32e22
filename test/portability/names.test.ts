import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nameSamples, safeStem } from '../../src/main/intake/plan/remote-names';
import { isRunFolder, runEnding } from '../../src/main/intake/find/run-folders';
import { LocalNames } from '../../src/main/jobs/local-names';
import { isDeviceName } from '../../src/main/support/system-names';
import { discover } from '../../src/main/watch/scan/discover';
import { codesOf, leftOutOf, pathsOf, readOne, shapeOf } from '../main/intake/reading';
import { writeFileIn, writeIlluminaRun, writeReads } from '../support/runs';
import { scratchDir } from '../support/scratch';

const FORMS = [
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
];

test.each(['CON', 'prn', 'Aux', 'NUL', 'COM1', 'lpt9', 'COM\u00b9', 'CONIN$'])(
  'nothing is sent or saved as the device %s',
  (name) => {
    expect([name, `${name}.tar.gz`, `${name} .txt`].map(isDeviceName)).toEqual([true, true, true]);
    expect(isDeviceName(`${safeStem(name)}.fastq`)).toBe(false);
    const output = `${name}/${name}.html`;
    expect(new LocalNames([output]).of(output)).toEqual({ folders: [`_${name}`], file: `_${name}.html` });
  },
);

test.each(['control', 'COM10', 'aux_R1', 'null'])('%s is no device', (name) => {
  expect(isDeviceName(`${name}.fastq`)).toBe(false);
});

test('outputs that differ only in case or Unicode form get a file each', () => {
  const outputs = ['Zo\u00eb.tsv', 'Zoe\u0308.tsv', 'ZO\u00cb.tsv'];
  const names = new LocalNames(outputs);
  expect(new Set(outputs.map((output) => names.of(output).file.normalize().toLowerCase())).size).toBe(3);
});

test('what systems keep for themselves is neither sent nor watched', async () => {
  const dir = scratchDir();
  const kept = writeReads(join(dir, 'run'), 'a.fastq');
  const folders = ['$Recycle.Bin', 'System Volume Information', '#snapshot', '__MACOSX', '.Trashes'];
  const files = ['._a.fastq', '.DS_Store', 'Thumbs.db', 'desktop.ini'];
  for (const name of folders) writeReads(join(dir, name), 'old.fastq');
  for (const name of files) writeFileIn(dir, name, 'x');

  const draft = await readOne(dir);
  expect(pathsOf(draft)).toEqual([kept]);
  expect(leftOutOf(draft)).toEqual(
    Object.fromEntries([...folders, ...files].map((name) => [name, 'hidden'])),
  );
  const { locations } = await discover(dir, new Map(), () => false);
  expect(locations).toEqual([{ path: join(dir, 'run'), kind: 'plain', key: null }]);
});

test('a file manager’s leavings do not hide a run', () => {
  expect(isRunFolder('renamed', ['1_A01', '.DS_Store', 'Thumbs.db', '@eaDir'])).toBe(true);
});

test.each(FORMS)('files named in %s meet their rows in %s', async (onDisk, inSheet) => {
  const dir = scratchDir();
  const names = ['Zo\u00eb', '\uac80\uccb4'];
  for (const name of names) {
    writeReads(dir, `${name}_R1.fastq`.normalize(onDisk));
    writeReads(dir, `${name}_R2.fastq`.normalize(inSheet));
  }
  const rows = names.map((name, at) => `${name},P${at}\n`).join('');
  const draft = await readOne(dir, {
    sheet: writeFileIn(scratchDir(), 'samples.csv', `sample,alias\n${rows}`.normalize(inSheet)),
  });
  expect(shapeOf(draft).sort()).toEqual(['P0: 12', 'P1: 12']);
  expect(codesOf(draft)).toEqual([]);
});

test.each(FORMS)('a file named in %s has arrived though the run lists it in %s', async (onDisk, listed) => {
  const run = writeIlluminaRun(scratchDir(), { samples: ['Zo\u00eb'.normalize(onDisk)] });
  writeFileIn(run.fastqFolder, 'fastq_list.csv', run.files.join('\n').normalize(listed));
  expect(await runEnding(run.folder)).toMatchObject({ state: 'finished' });
});

test.runIf(process.platform === 'linux')('names that only Linux tells apart stay apart', async () => {
  const dir = scratchDir();
  for (const name of ['Zo\u00eb', 'Zoe\u0308', 'zo\u00eb']) writeReads(dir, `${name}.fastq`);
  expect(readdirSync(dir)).toHaveLength(3);
  const { samples } = await readOne(dir);
  expect(new Set(nameSamples(samples, false).map(({ stem }) => stem.toLowerCase())).size).toBe(3);
});
