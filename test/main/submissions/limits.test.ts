import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseLimit } from '../../../src/shared/limits';
import { startLab } from '../../support/lab';
import { writePlate } from '../../support/plate';
import { writeMinknowRun } from '../../support/runs';
import { outcomesOf, samplesIn, startWatching } from '../watch/rig';

const FLAGS = ['--platform', 'nanopore', '--sample-type', 'stool', '--json'];
const PLATE = { Good: 60, Fine: 50, Few: 2, Poor: 50, NTC: 8 };
const PAGE = { offset: 0, limit: 100 };

test('a limit is read as it is meant, or not at all', () => {
  const read = (text: string) => parseLimit('minReads', text);
  expect(['50M', '1.1k', '5,000', '0'].map(read)).toEqual([50e6, 1100, 5000, 0]);
  expect([read('1,5M'), parseLimit('minQuality', '12,5')]).toEqual([1_500_000, 12.5]);
  expect(['1,500M', '1,5', '5.000', '-1', 'many', ''].map(read)).toEqual(Array(6).fill(undefined));
});

test('what fails stays behind with its figures, and an override sends only that, once', async () => {
  const lab = await startLab({ analyse: false });
  const args = [
    writePlate(lab.reads, PLATE, ['Poor']),
    ...FLAGS,
    '--min-reads',
    '10',
    '--min-quality',
    '7',
    '--checks',
    'quick',
  ];
  const inspected = await lab.run('inspect', ...args);
  expect(inspected.code).toBe(0);
  expect(
    JSON.parse(inspected.stdout).drafts[0].problems.filter(({ code }) => code === 'failed-qc'),
  ).toHaveLength(2);

  const first = await lab.run('submit', ...args);
  expect([first.code, first.stderr]).toEqual([
    1,
    expect.stringContaining('2 of 4 passed; repeat these two: Few, Poor'),
  ]);
  const receipt = await lab.run('receipt', JSON.parse(first.stdout).submissions[0].id, '--json');
  expect(JSON.parse(receipt.stdout).outcomes).toContainEqual(
    expect.objectContaining({ sample: 'Few', outcome: 'failed-qc', reads: 2, bases: 200 }),
  );

  const override = () => lab.run('submit', ...args, '--override-qc', 'No specimen left');
  const [second, third] = [await override(), await override()];
  expect([second.code, third.code]).toEqual([0, 0]);
  const names = (job) =>
    job.inputs
      .map(({ filename }) => filename.split('.')[0])
      .sort()
      .join();
  expect((await lab.service.jobs()).map(names).sort()).toEqual(['Few,NTC,Poor', 'Fine,Good,NTC']);
  expect((await lab.run('receipt', JSON.parse(second.stdout).submissions[0].id)).stdout).toContain(
    'No specimen left',
  );
  expect((await lab.run('audit')).stdout).toContain('Reason: No specimen left');
  const alerts = (await lab.engine()).notices
    .list(PAGE)
    .items.filter(({ type }) => type === 'samples-not-sent');
  expect(alerts.map(({ title }) => title)).toEqual(['2 of 4 passed; repeat these two']);
});

test.each([
  ['a control is over its limit', ['--max-control-reads', '7'], 'NTC'],
  ['only controls are left', ['--min-bases', '1M'], 'Good'],
])('when %s, nothing is sent until an override, which is safe to repeat', async (_, limit, failed) => {
  const lab = await startLab({ analyse: false });
  const args = ['submit', writePlate(lab.reads, PLATE), ...FLAGS, ...limit];
  expect((await lab.run(...args)).code).toBe(1);
  expect(lab.storage.seen).toEqual([]);
  const { outcomes } = JSON.parse((await lab.run('history', failed, '--json')).stdout);
  expect(outcomes).toMatchObject([{ outcome: 'failed-qc', reads: PLATE[failed] }]);
  for (let turn = 0; turn < 2; turn++)
    expect((await lab.run(...args, '--override-qc', 'Known')).code).toBe(0);
  expect((await lab.service.jobs()).map(({ inputs }) => inputs.length)).toEqual([5]);
});

test('with no limits, odd yields are warned of and sent', async () => {
  const lab = await startLab({ analyse: false });
  const args = [writePlate(lab.reads, { ...PLATE, NTC: 180 }, ['Poor']), ...FLAGS];
  const { problems } = JSON.parse((await lab.run('inspect', ...args)).stdout).drafts[0];
  expect(problems.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['few-reads', 'low-quality', 'high-control']),
  );
  const { code, stderr } = await lab.run('submit', ...args);
  expect(code).toBe(0);
  for (const words of ['Few has only 2 reads', 'Poor has reads of very low', 'NTC has 180 reads'])
    expect(stderr).toContain(words);
});

test('a growing run is uploaded, and judged when it ends', async () => {
  const watch = await startWatching({ config: { options: { sampleType: 'STOOL', minReads: 10 } } });
  const run = writeMinknowRun(watch.root, { batches: 1, finished: false });
  await expect.poll(() => watch.runs()[0]?.submissions[0]?.fileCount).toBe(2);
  expect(watch.runs()[0].samples[0]).toMatchObject({ reads: 5, bases: 320 });
  const [, lost] = run.writeBatch(1);
  writeFileSync(lost, gzipSync(''));
  run.finish();
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['barcode01']]);
  expect(outcomesOf(watch, 'barcode02')).toMatchObject([{ outcome: 'failed-qc', reads: 5 }]);
});

test('a watched run that its control holds goes by an override in its Review', async () => {
  const watch = await startWatching({ config: { options: { sampleType: 'STOOL', maxControlReads: 4 } } });
  const { folders, drafts, submissions } = watch.engine();
  writeMinknowRun(watch.root, { barcodes: { barcode01: 'CSF-1', barcode02: 'Blank' }, batches: 1 });
  const held = await watch.run({ state: 'attention', code: 'failed-qc' });
  expect(held.actions).not.toContain('approve');
  const [id] = await folders.actions.review(held.id);
  await expect.poll(async () => (await drafts.view(id)).verdict?.failures.length).toBe(1);
  const ids = (await drafts.view(id)).verdict.failures.map((failure) => failure.id);
  const refusal = { code: 'reason-needed' };
  await expect(drafts.edit(id, { type: 'override-qc', reason: ' ', ids })).rejects.toMatchObject(refusal);
  await expect(
    drafts.edit(id, { type: 'samples', changes: [{ id: ids[0], excluded: true }] }),
  ).rejects.toMatchObject(refusal);
  expect(await watch.lab.service.jobs()).toEqual([]);
  const { version } = await drafts.edit(id, { type: 'override-qc', reason: 'Known', ids });
  await submissions.submitDraft(id, { version, again: false });
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['Blank', 'CSF-1']]);
});
