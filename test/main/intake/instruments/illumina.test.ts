import { renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runEnding } from '../../../../src/main/intake/find/run-folders';
import { ILLUMINA_SYSTEMS, writeFileIn, writeIlluminaRun } from '../../../support/runs';
import { scratchDir } from '../../../support/scratch';
import { codesOf, leftOutOf, pathsOf, readAll, readOne, shapeOf } from '../reading';

test.each(Object.keys(ILLUMINA_SYSTEMS))('%s', async (system) => {
  const run = writeIlluminaRun(scratchDir(), { system, lanes: [1, 2], finished: false });
  expect(await runEnding(run.folder)).toMatchObject({ state: 'waiting', hasMarker: false });
  expect(codesOf(await readOne(run.folder))).toEqual(['unfinished-run']);
  run.finish();
  expect((await runEnding(run.folder)).state).toBe(system === 'bcl2fastq' ? 'no-marker' : 'finished');

  const draft = await readOne(run.folder);
  expect(shapeOf(draft)).toEqual(['CSF-1: 1212', 'CSF-2: 1212', 'NTC: 1212']);
  expect(pathsOf(draft)).toEqual(run.files);
  expect(draft).toMatchObject({
    defaultName: 'Ward 7 2025-03-04',
    run: { id: run.id },
    detected: { platform: 'ILLUMINA' },
    sheets: [{ path: run.sheet }],
  });
  expect(codesOf(draft)).toEqual([]);
  expect(leftOutOf(draft)).toMatchObject({
    L001: 'signal',
    'CSF-1_S1_L001_I1_001.fastq.gz': 'index-reads',
    'Undetermined_S0_L002_R2_001.fastq.gz': 'undetermined',
  });
  const part = await readOne(run.files.slice(0, 2));
  expect([part.run.id, shapeOf(part), codesOf(part)]).toEqual([run.id, ['CSF-1: 12'], []]);
});

test.each(['miniseq', 'nextseq2000'])(
  '%s: only the newest analysis counts, and root markers go stale',
  async (system) => {
    const dir = scratchDir();
    writeIlluminaRun(dir, { system });
    const old = writeIlluminaRun(dir, { system, analysis: 9 });
    const run = writeIlluminaRun(dir, { system, analysis: 10, samples: ['CSF-1'], finished: false });
    writeFileIn(run.folder, 'CopyComplete.txt');
    expect((await runEnding(run.folder)).state).toBe('waiting');
    run.finish();
    const draft = await readOne(run.folder);
    expect([pathsOf(draft), draft.sheets[0].path, codesOf(draft)]).toEqual([run.files, run.sheet, []]);
    expect(draft.leftOut.filter(({ code }) => code === 'older-analysis')).toHaveLength(2);
    const restored = await readOne(run.folder, { putBack: old.files.slice(0, 2) });
    expect(shapeOf(restored)).toEqual(['CSF-1: 12', 'CSF-1: 12']);
  },
);

test('the root’s CopyComplete.txt speaks only for reads that came before it', async () => {
  const { folder } = writeIlluminaRun(scratchDir(), { system: 'nextseq2000', finished: false });
  const marker = writeFileIn(folder, 'CopyComplete.txt');
  expect(await runEnding(folder)).toMatchObject({ state: 'finished', markers: [marker] });
  utimesSync(marker, 1000, 1000);
  expect((await runEnding(folder)).state).toBe('waiting');
});

test('NovaSeq X needs both markers, the listed files and no error', async () => {
  const run = writeIlluminaRun(scratchDir(), { system: 'novaseqX' });
  rmSync(run.finish()[0]);
  expect(await runEnding(run.folder)).toMatchObject({
    reason: expect.stringContaining('Secondary_Analysis'),
  });
  run.finish();
  writeFileIn(
    run.fastqFolder,
    'Reports/fastq_list.csv',
    'RGSM,Read1File\nLate,/out/Late_S4_L001_R1_001.fastq.gz\n',
  );
  expect(await runEnding(run.folder)).toMatchObject({
    hasMarker: true,
    reason: expect.stringContaining('Late_S4'),
  });
  writeFileIn(run.folder, 'Analysis/1/Data/Error_Summary.json', '{"result":"error"}');
  expect((await runEnding(run.folder)).state).toBe('failed');
});

test('a half-written marker waits, and a whole one ends the run', async () => {
  const { folder } = writeIlluminaRun(scratchDir());
  expect(await runEnding(folder)).toMatchObject({
    state: 'finished',
    markers: [join(folder, 'CompletedJobInfo.xml')],
  });
  writeFileIn(folder, 'CompletedJobInfo.xml', '<?xml version="1.0"?>\n<AnalysisJobInfo><Error />');
  expect((await runEnding(folder)).state).toBe('waiting');
});

test('several runs are several drafts, single-end or paired as they were set up', async () => {
  const dir = scratchDir();
  const single = writeIlluminaRun(dir, { paired: false, number: 1 });
  const paired = writeIlluminaRun(dir, { samples: ['A'], number: 2 });
  rmSync(paired.files[1]);
  expect(await readAll(dir)).toMatchObject([
    { roots: [single.folder], detected: { platform: 'ILLUMINA_SINGLE_END' }, expectsMates: false },
    { roots: [paired.folder], detected: { platform: 'ILLUMINA' }, expectsMates: true },
  ]);
});

test('a sheet that cannot be read is an error of its entry, and ORA must be converted', async () => {
  const run = writeIlluminaRun(scratchDir(), { system: 'novaseqX' });
  writeFileIn(run.sheet, '', 'nothing of use\n');
  for (const file of run.files) renameSync(file, file.replace(/gz$/, 'ora'));
  const draft = await readOne(join(run.folder));
  expect(draft.sheets).toMatchObject([{ path: run.sheet, problems: [{ severity: 'error' }] }]);
  expect(draft.problems).toContainEqual(
    expect.objectContaining({ severity: 'error', message: expect.stringContaining('orad') }),
  );
});
