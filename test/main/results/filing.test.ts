import { parse } from 'csv-parse/sync';
import { existsSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { savedResultsOf } from '../../../src/main/results/saved-results';
import { openLedger } from '../../../src/main/ledger/ledger';
import { startLab, submitIn } from '../../support/lab';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from '../watch/rig';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const rowsIn = (dir: string) => parse(read(dir, 'READLIFT_SAMPLES.csv'), { columns: true, bom: true });
const markerIn = (dir: string) => JSON.parse(read(dir, 'READLIFT_COMPLETE.json'));

async function save(engine, jobId: string, parent: string) {
  const owner = await engine.auth.requireOwner();
  const job = await engine.jobs.waitUntilEnded(owner, jobId, { forOutputs: true });
  return (await engine.deliveries.saveNow(owner, job, { parent })).dir;
}

test('a folder lists its samples, and says when it has been superseded or withdrawn', async () => {
  const lab = await startLab();
  const run = writeMinknowRun(lab.reads, { batches: 1 });
  const sheet = writeFileIn(
    lab.reads,
    'names.csv',
    'barcode,sample\nbarcode01,S1\nbarcode02,S10\nbarcode09,@S9\n',
  );
  const { engine, id, done } = await submitIn(lab, [run.folder], { options: { sampleType: 'STOOL' }, sheet });
  const { jobId } = await done;
  const results = scratchDir();
  const dir = await save(engine, jobId, results);
  const { outcomes } = engine.records.receipt(id);
  expect(Object.keys(rowsIn(dir)[0])).toEqual([...Object.keys(outcomes[0]), 'outputs']);
  expect(rowsIn(dir)).toMatchObject([
    { sample: 'S1', outcome: 'analysed', jobId, interim: 'false', outputs: 'samples/S1/read-lengths.tsv' },
    { sample: 'S10', outputs: 'samples/S10/read-lengths.tsv' },
    { sample: "'@S9", outcome: 'no-reads', jobId: '', outputs: '' },
  ]);
  expect(markerIn(dir)).toMatchObject({ outcomes, interim: false, supersedes: null });
  expect(JSON.stringify(markerIn(dir).files)).not.toContain('READLIFT');

  const written = () =>
    readdirSync(dir).map((name) => statSync(join(dir, name)).isFile() && statSync(join(dir, name)).mtimeMs);
  const before = written();
  await save(engine, jobId, results);
  expect(written()).toEqual(before);
  expect(engine.records.receipt(id).events.filter(({ type }) => type === 'results-saved')).toHaveLength(1);
  const ledger = openLedger(join(engine.home, 'ledger.sqlite'));
  expect(savedResultsOf(ledger, id)).toMatchObject({ dir, savedAt: expect.any(String) });
  ledger.close();

  const draftId = engine.submissions.reopen(id, 'Mislabelled');
  const changes = [
    { id: engine.drafts.get(draftId).samples.find(({ name }) => name === 'S1').id, name: 'S2' },
  ];
  await engine.drafts.edit(draftId, { type: 'samples', changes });
  const [sent] = await engine.submissions.submitDraft(draftId, { again: false });
  const [correction] = await engine.submissions.follow([sent.id]);
  const superseded = join(dir, `SUPERSEDED_analysis_${jobId}.txt`);
  await expect.poll(() => existsSync(superseded)).toBe(true);
  expect(read(superseded)).toMatch(new RegExp(`${correction.jobId}.*Mislabelled`));
  const later = await save(engine, correction.jobId, results);
  expect(markerIn(later).supersedes).toEqual({ submissionId: id, jobId, reason: 'Mislabelled' });
  expect(readdirSync(later).filter((name) => name.startsWith('SUPERSEDED'))).toEqual([]);
  await engine.close();

  // Withdrawn while Readlift is off, and with the share away at first.
  await lab.service.setJobStatus(correction.jobId, 'marked_in_error');
  renameSync(results, `${results}-away`);
  const next = await lab.engine();
  next.start('A test');
  await expect.poll(() => next.records.receipt(sent.id).job.status).toBe('marked_in_error');
  renameSync(`${results}-away`, results);
  await next.jobs.recheck();
  expect(read(later, `MARKED_IN_ERROR_analysis_${correction.jobId}.txt`)).toContain('withdrawn');
  expect(existsSync(superseded)).toBe(false);
});

test('an interim result says so, also where only its outputs are saved', async () => {
  const { engine, run, jobs } = await startWatching({
    before: (root) => writeMinknowRun(root, { barcodes: { barcode01: 'A' }, finished: false }),
    includeExisting: true,
  });
  const { id, samples } = await run({ actions: expect.arrayContaining(['analyse-now']) });
  await engine().folders.actions.analyseNow(id, [samples[0].id]);
  const [job] = await jobs(1);
  const owner = await engine().auth.requireOwner();
  await expect.poll(() => engine().jobs.originOf(owner.service, job.id)).not.toBeNull();
  const dir = await save(engine(), job.id, scratchDir());
  const notice = `INTERIM_analysis_${job.id}.txt`;
  expect([markerIn(dir).interim, rowsIn(dir)[0].interim]).toEqual([true, 'true']);
  expect(read(dir, notice)).toContain('NOT FINAL');

  const plain = scratchDir();
  await engine().jobs.download(owner, job.id, { dir: plain });
  expect(readdirSync(plain).filter((name) => /^[A-Z]/.test(name))).toEqual([notice]);
});
