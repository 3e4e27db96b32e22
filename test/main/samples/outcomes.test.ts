import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standingInWords } from '../../../src/shared/receipt-wording';
import { OPTIONS, startLab, submitIn } from '../../support/lab';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { ALL, textOfPdf } from '../records/rig';
import { startWatching } from '../watch/rig';

const barcode = (n: number) => `barcode${String(n).padStart(2, '0')}`;
const barcodes = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [barcode(index + 1), null]));
const brief = (outcomes) => outcomes.map(({ sample, outcome }) => `${sample} ${outcome}`);
const unsentAlerts = ({ notices }) =>
  notices.list(ALL).items.filter(({ type }) => type === 'samples-not-sent');

async function setStatus(lab, engine, { id, jobId }, status: string) {
  await lab.service.setJobStatus(jobId, status);
  expect(await engine.records.refresh([id])).toBe(true);
}

test('the 96th sample of a sheet, which has no reads, is on the receipt, in history and in one alert', async () => {
  const lab = await startLab({ analyse: false });
  const run = writeMinknowRun(lab.reads, { barcodes: barcodes(95), batches: 1 });
  const rows = Object.keys(barcodes(96)).map((code, index) => `${code},P-${index + 1}`);
  const sheet = writeFileIn(lab.reads, 'plate.csv', ['barcode,sample', ...rows].join('\n'));
  const out = scratchDir();
  const sent = await lab.run(
    'submit',
    run.folder,
    '--sheet',
    sheet,
    '--sample-type',
    'stool',
    '--download',
    out,
    '--json',
  );
  const [{ id, jobId }] = sent.json().submissions;

  const [csv, pdf] = [join(out, 'r.csv'), join(out, 'r.pdf')];
  const { outcomes } = (await lab.run('receipt', id, '--csv', csv, '--pdf', pdf, '--json')).json();
  const missed = {
    sample: 'P-96',
    remoteName: null,
    barcode: 'barcode96',
    run: 'Ward-7',
    role: 'sample',
    outcome: 'no-reads',
    reason: expect.stringContaining('plate.csv'),
    jobId: null,
    interim: false,
    reads: 0,
    bases: 0,
    meanQuality: null,
    hostReads: null,
  };
  expect(outcomes).toHaveLength(96);
  expect(outcomes[95]).toEqual(missed);
  expect(outcomes[0]).toMatchObject({
    sample: 'P-1',
    remoteName: 'P-1',
    outcome: 'analysed',
    reason: null,
    jobId,
    reads: 5,
  });
  expect(parse(readFileSync(csv), { bom: true, columns: true })).toContainEqual(
    expect.objectContaining({ record: 'outcome', sample: 'P-96', value: 'no-reads', reads: '0' }),
  );
  expect(textOfPdf(pdf)).toMatch(/Samples not sent[^]*P-96 +barcode96 +plate\.csv/);

  const { stdout } = await lab.run('history', 'p-96');
  expect(stdout).toContain('Not sent: P-96 (barcode96) of run Ward-7. plate.csv');
  expect(stdout).not.toMatch(/Succeeded|all analysed/);
  const engine = await lab.engine();
  const history = engine.records.history('p-96', ALL);
  expect(history.outcomes).toEqual([missed]);
  expect(history.runs[0].complete).toBe(false);
  expect(standingInWords(history.runs[0])).toContain(
    '1 sample not sent: P-96 (barcode96). 95 others chosen: 95 analysed',
  );
  expect(unsentAlerts(engine)).toMatchObject([
    { message: expect.stringContaining('P-96'), submission: { id } },
  ]);
});

test('a mixed run gives one alert, and each receipt has its own samples and those in no analysis', async () => {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const run = writeMinknowRun(lab.reads, { barcodes: barcodes(4), batches: 1 });
  const sheet = writeFileIn(
    lab.reads,
    'mixed.csv',
    'barcode,sample,sample_type,negative_control\nbarcode01,A,stool,\nbarcode02,B,blood,\nbarcode03,Water,,yes\nbarcode09,Lost,stool,\n',
  );
  const engine = await lab.engine();
  const { records, submissions } = engine;
  const choices = { options: { sampleType: 'STOOL' }, sheet, again: false, checks: 'full' };
  const send = async (more = {}) =>
    (await submissions.submitPaths([run.folder], { ...choices, ...more })).submissions.map(({ id }) => id);
  const ids = await send();
  expect(records.receipt(ids[0]).outcomes[0]).toMatchObject({
    outcome: 'waiting',
    remoteName: null,
    reads: null,
  });
  expect(unsentAlerts(engine)).toEqual([]);
  const views = await submissions.follow(ids);
  expect(ids.map((id) => brief(records.receipt(id).outcomes).sort()).sort()).toEqual([
    ['A analysing', 'Lost no-reads', 'Water analysing', 'barcode04 left-out'],
    ['B analysing', 'Lost no-reads', 'Water analysing', 'barcode04 left-out'],
  ]);

  // The control is in both analyses, and has the outcome of the one that did not fail.
  await setStatus(lab, engine, views[0], 'success');
  await setStatus(lab, engine, views[1], 'failure');
  expect(records.history('water', ALL).outcomes).toMatchObject([
    { role: 'negative-control', outcome: 'analysed', jobId: views[0].jobId },
  ]);
  expect(records.history('FAX12345', ALL).outcomes).toHaveLength(5);

  submissions.acknowledge(ids);
  await submissions.follow(await send({ again: true }));
  const [alert, ...more] = unsentAlerts(engine);
  expect([more, /Lost/.test(alert.message), /barcode04/.test(alert.message)]).toEqual([[], true, false]);
});

test('statistics add up over a sample’s files as inspect’s do, and are never those of a part', async () => {
  const lab = await startLab({ analyse: false });
  const fastq = (name: string, quality: string) =>
    `@${name}\n${'ACGT'.repeat(quality.length / 4)}\n+\n${quality}\n`;
  const paths = [
    writeFileIn(lab.reads, 'A_S1_L001_R1_001.fastq', fastq('a', 'I'.repeat(12))),
    writeFileIn(lab.reads, 'A_S1_L002_R1_001.fastq', fastq('b', '+'.repeat(4))),
  ];
  const options = { ...OPTIONS, platform: 'ILLUMINA_SINGLE_END' };
  const whole = await submitIn(lab, paths, { options });
  await whole.done;
  expect(whole.engine.records.receipt(whole.id).outcomes).toMatchObject([
    { reads: 2, bases: 16, meanQuality: expect.closeTo(-10 * Math.log10((12 * 1e-4 + 4 * 0.1) / 16), 6) },
  ]);
  await whole.engine.close();

  const lanes = [
    writeReads(lab.reads, 'B_S2_L001_R1_001.fastq'),
    writeReads(lab.reads, 'B_S2_L002_R1_001.fastq', { reads: 20_000, style: 'unknown' }),
  ];
  const quick = await submitIn(lab, lanes, { options: { ...options, name: 'Quick' }, checks: 'quick' });
  await quick.done;
  const { files, outcomes } = quick.engine.records.receipt(quick.id);
  expect(files.map(({ sources }) => sources[0].reads)).toEqual([5, null]);
  expect(outcomes).toMatchObject([{ reads: null, bases: null, meanQuality: null }]);
});

test('outcomes follow a correction, its failure, a withdrawal and a cancellation', async () => {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const run = writeMinknowRun(lab.reads, { batches: 1 });
  const sheet = writeFileIn(lab.reads, 'names.csv', 'barcode,sample\nbarcode01,Wrong\nbarcode02,Extra\n');
  const { engine, done } = await submitIn(lab, [run.folder], { options: { sampleType: 'STOOL' }, sheet });
  const { records, submissions, drafts } = engine;
  const found = (text: string) => brief(records.history(text, ALL).outcomes).sort();
  const first = await done;
  await setStatus(lab, engine, first, 'success');

  const draftId = submissions.reopen(first.id, 'Mislabelled');
  const idOf = (name: string) => drafts.get(draftId).samples.find((sample) => sample.name === name).id;
  const changes = [
    { id: idOf('Wrong'), name: 'Right' },
    { id: idOf('Extra'), excluded: true },
  ];
  await drafts.edit(draftId, { type: 'samples', changes });
  const [{ id }] = await submissions.submitDraft(draftId, { again: false });
  const [correction] = await submissions.follow([id]);
  await setStatus(lab, engine, correction, 'success');
  expect(found('FAX12345')).toEqual(['Extra left-out', 'Right analysed']);
  expect(records.history('wrong', ALL).outcomes).toMatchObject([
    { outcome: 'superseded', reason: 'Mislabelled', jobId: first.jobId },
  ]);
  expect(brief(records.receipt(first.id).outcomes).sort()).toEqual(['Extra superseded', 'Wrong superseded']);
  expect(records.history('FAX12345', ALL).runs[0]).toMatchObject({
    samples: [{ name: 'Right' }],
    notSent: [{ sample: 'Extra' }],
  });

  await setStatus(lab, engine, correction, 'marked_in_error');
  expect(records.receipt(id).outcomes).toMatchObject([
    { sample: 'Right', outcome: 'analysis-failed', reason: expect.stringContaining('withdrawn') },
  ]);
  expect(found('FAX12345')).toEqual(['Extra analysed', 'Wrong analysed']);

  const choices = { options: { ...OPTIONS, platform: 'ILLUMINA_SINGLE_END' }, again: false, checks: 'full' };
  const loose = await submissions.submitPaths([writeReads(lab.reads, 'Dropped.fastq')], choices);
  submissions.ask(loose.submissions[0].id, 'cancel');
  expect(records.history('dropped', ALL).outcomes).toMatchObject([
    { outcome: 'cancelled', remoteName: null, run: null },
  ]);
});

test('a watched run’s samples wait through an interim analysis, and only the final one raises the alert', async () => {
  const writeSheet = (folder: string) => {
    const rows = ['barcode01,A', 'barcode02,B', 'barcode03,Lost'].map(
      (row) => `FAX12345,SQK-RBK114-24,Ward,${row}`,
    );
    const name = `sample_sheet_FAX12345_20250304_1015_${folder.slice(-8)}.csv`;
    writeFileIn(folder, name, ['flow_cell_id,kit,experiment_id,barcode,alias', ...rows].join('\n'));
  };
  const { made, engine, jobs, run } = await startWatching({
    before(root) {
      const growing = writeMinknowRun(root, {
        barcodes: { barcode01: 'A', barcode02: 'B' },
        finished: false,
      });
      writeSheet(growing.folder);
      return growing;
    },
    includeExisting: true,
    jobStepMs: Infinity,
  });
  const outcomes = () => engine().records.history('FAX12345', ALL).outcomes;
  await expect.poll(() => brief(outcomes())).toEqual(['A waiting', 'B waiting', 'Lost waiting']);
  const { id, samples } = await run({ actions: expect.arrayContaining(['analyse-now']) });
  await engine().folders.actions.analyseNow(id, [samples.find(({ name }) => name === 'A').id]);
  const [interim] = await jobs(1);
  await expect
    .poll(() => engine().records.history(interim.id, ALL).outcomes[0])
    .toMatchObject({ sample: 'A', outcome: 'analysing', interim: true });
  expect(brief(engine().records.receipt(interim.id).outcomes)).toEqual(['A analysing']);
  expect([brief(outcomes()), unsentAlerts(engine())]).toEqual([
    ['A waiting', 'B waiting', 'Lost waiting'],
    [],
  ]);

  made.finish();
  writeSheet(made.folder);
  await expect.poll(() => brief(outcomes())).toEqual(['A analysing', 'B analysing', 'Lost no-reads']);
  expect(outcomes().some(({ interim: isInterim }) => isInterim)).toBe(false);
  expect(unsentAlerts(engine())).toMatchObject([
    { path: made.folder, message: expect.stringContaining('Lost') },
  ]);
});

test('a watched run that makes no submission still gives its samples an outcome', async () => {
  const { engine, run } = await startWatching({
    before: (root) => writeMinknowRun(root, { barcodes: { barcode01: 'Passed-over' } }),
    config: { filters: { path: [], barcode: ['barcode77'], alias: [], project: [] } },
    includeExisting: true,
  });
  await run({ state: 'skipped' });
  expect(engine().records.history('passed-over', ALL)).toMatchObject({
    total: 0,
    outcomes: [{ sample: 'Passed-over', outcome: 'left-out', reason: expect.stringContaining('filters') }],
    runs: [{ complete: false, notSent: [{ sample: 'Passed-over' }] }],
  });
});
