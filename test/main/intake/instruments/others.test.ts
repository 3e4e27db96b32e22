import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runEnding } from '../../../../src/main/intake/find/run-folders';
import {
  writeAvitiRun,
  writeFileIn,
  writeIonTorrentRun,
  writeMgiRun,
  writePacbioRun,
  writeReads,
} from '../../../support/runs';
import { scratchDir } from '../../../support/scratch';
import { codesOf, leftOutOf, pathsOf, readOne, shapeOf } from '../reading';

test('PacBio: named samples, cells kept apart, and a marker for each cell', async () => {
  const run = writePacbioRun(scratchDir(), {
    cells: [{ bc2001: 'A', bc2002: 'B' }, { bc2001: 'C' }],
    finished: false,
  });
  run.finishCell(0);
  expect(await runEnding(run.folder)).toMatchObject({
    state: 'waiting',
    reason: expect.stringContaining('1_B01'),
  });
  const marker = run.finishCell(1);
  expect(await runEnding(run.folder)).toMatchObject({
    state: 'finished',
    markers: [expect.any(String), marker],
  });
  const draft = await readOne(run.folder);
  expect([shapeOf(draft), codesOf(draft)]).toEqual([['A: -', 'B: -', 'C: -'], []]);
  expect(draft).toMatchObject({
    run: { id: run.id },
    defaultName: 'Isolates 2025-03-04',
    detected: { platform: 'PACBIO', kit: 'HIFI' },
  });
  expect(shapeOf(await readOne(join(run.folder, '1_B01')))).toEqual(['C: -']);
  rmSync(pathsOf(draft)[0]);
  expect(await runEnding(run.folder)).toMatchObject({ state: 'waiting', hasMarker: true });
});

test('Ion Torrent', async () => {
  const draft = await readOne(writeIonTorrentRun(scratchDir()).folder);
  expect([shapeOf(draft), draft.detected.platform]).toEqual([
    ['IonXpress_001: -', 'IonXpress_002: -'],
    'ION_TORRENT',
  ]);
  expect(Object.values(leftOutOf(draft))).toEqual(['aligned', 'unclassified']);
});

test.each([
  [true, '12', 'OTHER_SHORT_READ_PAIRED_END'],
  [false, '-', 'OTHER_SHORT_READ_SINGLE_END'],
])('MGI, paired %s: barcodes 1 and 2 are not mates', async (paired, mates, platform) => {
  const { folder, id } = writeMgiRun(scratchDir(), { paired });
  const draft = await readOne(folder);
  expect(shapeOf(draft)).toEqual([`${id}_L01_1: ${mates}`, `${id}_L01_2: ${mates}`]);
  expect(draft).toMatchObject({ run: { id }, detected: { platform }, problems: [] });
});

test('AVITI is not taken for Illumina, and ends with Bases2Fastq', async () => {
  const { folder, finish } = writeAvitiRun(scratchDir(), { finished: false });
  expect((await runEnding(folder)).state).toBe('waiting');
  finish();
  const draft = await readOne(folder);
  expect(shapeOf(draft)).toEqual(['Stool-1: 12', 'Stool-2: 12']);
  expect(draft).toMatchObject({ detected: { platform: 'OTHER_SHORT_READ_PAIRED_END' }, problems: [] });
  expect(draft.samples[0].project).toBe('Stools');
});

test('SRA: unpaired reads stay out, and only the original header tells the platform', async () => {
  const dir = scratchDir();
  const [, , unpaired] = ['_1', '_2', ''].map((end) =>
    writeReads(dir, `SRR1234567${end}.fastq`, { style: 'unknown' }),
  );
  const draft = await readOne(dir);
  expect([shapeOf(draft), codesOf(draft), draft.detected]).toEqual([['SRR1234567: 12'], ['unpaired'], {}]);
  expect(shapeOf(await readOne(dir, { putBack: [unpaired] })).sort()).toEqual([
    'SRR1234567: -',
    'SRR1234567: 12',
  ]);
  const kept = writeFileIn(
    dir,
    'ERR7654321_1.fastq',
    '@ERR7654321.1 QX7TK:00012:00001 length=4\nACGT\n+\nIIII\n',
  );
  expect((await readOne(kept)).detected).toEqual({ platform: 'ION_TORRENT' });
});
