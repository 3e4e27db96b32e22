import { parse } from 'csv-parse/sync';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { receiptPdf } from '../../../src/main/records/receipt-pdf';
import { saveExport } from '../../../src/main/support/export-file';
import { FLAGS, startLab, submitIn } from '../../support/lab';
import { sha256Of, writePair } from '../../support/reads';
import { writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from '../watch/rig';
import { afterOneRun, ALL, textOfPdf } from './rig';

test('a receipt tells what the service received, and history follows the run until its results are saved', async () => {
  const { lab, engine, id, jobId, succeed, download } = await afterOneRun({ analyse: true });
  const { records } = engine;
  const [job] = await lab.service.jobs();
  const receipt = records.receipt(jobId);
  expect(receipt).toMatchObject({
    schemaVersion: 1,
    submissionId: id,
    workstation: hostname(),
    optionsPosted: true,
    run: { flowCell: 'FAX12345' },
    job: { id: jobId, foundBy: 'reply' },
    resultsSaved: 'none',
  });
  expect({ ...receipt.options, file_ids: receipt.files.map(({ fileId }) => fileId) }).toEqual(job.request);
  expect(receipt.files.map(({ sample, barcode }) => [sample, barcode])).toEqual([
    ['Émile-Ж', 'barcode01'],
    ['Ward 5', 'barcode02'],
  ]);
  for (const file of receipt.files) {
    const bytes = Buffer.concat(file.sources.map(({ path }) => readFileSync(path)));
    expect(job.inputs).toContainEqual(
      expect.objectContaining({ filename: file.remoteName, sha256: file.sha256 }),
    );
    expect(file).toMatchObject({
      sha256: createHash('sha256').update(bytes).digest('hex'),
      size: bytes.length,
      transfer: 'uploaded',
      md5Confirmed: true,
      sources: [
        { checked: 'full', reads: 5 },
        { checked: 'full', reads: 5 },
      ],
    });
  }

  const samplesFor = (text) =>
    records.history(text, ALL).items.flatMap(({ samples }) => samples.map(({ name }) => name));
  expect(['éMILE-ж', 'e\u0301mile', 'BARCODE02', 'fax12345', '*', '%', '[a'].map(samplesFor)).toEqual([
    ['Émile-Ж'],
    ['Émile-Ж'],
    ['Ward 5'],
    ['Émile-Ж', 'Ward 5'],
    [],
    [],
    [],
  ]);
  const standing = () => records.history('FAX12345', ALL).runs[0];
  expect(standing().leftOut.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['failed', 'unclassified']),
  );
  const { outputs, pipeline_version } = await succeed();
  await download([outputs[0].filename]);
  expect([records.receipt(id).resultsSaved, standing().complete]).toEqual(['some', false]);
  await download();
  const final = records.receipt(id);
  expect([final.resultsSaved, standing().complete]).toEqual(['all', true]);
  expect(final.job).toMatchObject({ status: 'success', pipelineVersion: pipeline_version });
  expect(final.job.endedAt).toMatch(/\.\d{3}Z$/);
  expect(final.outputs).toHaveLength(outputs.length);
  for (const { path, sha256 } of final.outputs) expect(await sha256Of(path)).toBe(sha256);

  const draftId = engine.submissions.reopen(id, 'Mislabelled');
  const mislabelled = engine.drafts.get(draftId).samples.find(({ name }) => name === 'Ward 5');
  await engine.drafts.edit(draftId, { type: 'samples', changes: [{ id: mislabelled.id, name: 'Ward 6' }] });
  const [{ id: newId }] = await engine.submissions.submitDraft(draftId, { again: false });
  await engine.submissions.follow([newId]);
  const corrected = records.receipt(newId);
  expect(corrected.supersedes).toEqual({ submissionId: id, jobId, reason: 'Mislabelled' });
  expect(corrected.files.map(({ transfer }) => transfer)).toEqual(['reused', 'uploaded']);
  expect(corrected.edits.join()).toContain('Ward 6');
  expect(records.receipt(id).supersededBy).toEqual({
    submissionId: newId,
    jobId: corrected.job.id,
    reason: 'Mislabelled',
  });
  expect(standing()).toMatchObject({ complete: false, samples: [{ name: 'Émile-Ж' }, { name: 'Ward 6' }] });
});

test('a receipt claims nothing of a job that was only linked, or of an upload that was cancelled', async () => {
  const lab = await startLab({ analyse: false });
  const pair = writePair(lab.reads, 'A');
  const { jobId } = await (await submitIn(lab, pair)).done;
  const other = await lab.engine({ home: scratchDir() });
  const send = async (paths) => {
    const choices = { options: { platform: 'ILLUMINA', sampleType: 'STOOL' }, again: false, checks: 'quick' };
    return (await other.submissions.submitPaths(paths, choices)).submissions[0].id;
  };
  const id = await send(pair);
  await other.submissions.follow([id]);
  other.submissions.ask(id, 'link');
  expect(other.records.receipt(jobId)).toMatchObject({
    optionsPosted: false,
    job: { foundBy: 'link' },
    files: [{ transfer: 'linked', sources: [{ checked: 'quick' }] }, { transfer: 'linked' }],
  });
  const cancelled = await send(writePair(lab.reads, 'B'));
  other.submissions.ask(cancelled, 'cancel');
  expect(other.records.receipt(cancelled)).toMatchObject({
    optionsPosted: false,
    job: null,
    submittedAt: null,
  });
  expect(other.records.receipt(cancelled).files[0]).toMatchObject({
    transfer: 'not-stored',
    sha256: null,
    md5Confirmed: null,
  });
});

test('a watched run is partial until it is sealed', async () => {
  const { made, engine, jobs } = await startWatching({
    before: (root) => writeMinknowRun(root, { finished: false }),
    includeExisting: true,
  });
  const history = () => engine().records.history('FAX12345', ALL);
  await expect.poll(() => history().runs).toMatchObject([{ partial: true, complete: false }]);
  made.writeBatch();
  made.finish();
  const [job] = await jobs(1);
  await expect.poll(() => history().items[0].job?.id).toBe(job.id);
  expect(engine().records.receipt(job.id).files).toHaveLength(6);
  expect(history().runs[0].partial).toBe(false);
});

test('copies wait for a folder that is away, and are renewed when results are saved', async () => {
  const { lab, engine, id, succeed, download } = await afterOneRun();
  const folder = join(lab.reads, 'share');
  const { copies } = engine.records;
  await engine.settings.save({ receiptsFolder: folder });
  engine.start('A test');
  await expect.poll(() => copies.status().problem).toContain('there is no such folder');
  expect(existsSync(folder)).toBe(false);
  mkdirSync(folder);
  await succeed();
  await download();
  copies.nudge();
  await expect.poll(() => copies.status()).toEqual({ folder, waiting: 0, problem: null });
  const names = readdirSync(folder).sort();
  expect(names).toEqual(['csv', 'json', 'pdf'].map((format) => engine.records.fileName(id, format)));
  expect(JSON.parse(readFileSync(join(folder, names[1]), 'utf8'))).toMatchObject({
    job: { status: 'success' },
    resultsSaved: 'all',
  });
});

test('a PDF of 384 samples with awkward names keeps every one, as text', async () => {
  const { lab, engine, id } = await afterOneRun();
  const receipt = engine.records.receipt(id);
  const names = Array.from({ length: 384 }, (_, index) => `Δείγμα-Проба-é-${index}.`);
  const path = join(lab.reads, 'receipt.pdf');
  const [file] = receipt.files;
  await saveExport(
    'receipt',
    path,
    await receiptPdf({
      ...receipt,
      name: `<b>(x)\\ 樣\u202e\u001b ${'Q'.repeat(200)}`,
      samples: names.map((name) => ({ ...receipt.samples[0], name })),
      outcomes: names.map((sample) => ({ ...receipt.outcomes[0], sample })),
      files: [
        { ...file, sources: names.map((_, index) => ({ ...file.sources[0], path: `/reads/${index}.fq` })) },
      ],
    }),
  );
  const text = textOfPdf(path);
  expect(text).toContain('<b>(x)\\ [U+6A23][U+202E][U+001B]');
  expect(text.match(/Q{2,}/g).join('')).toHaveLength(200);
  expect(names.filter((name, index) => !text.includes(name) || !text.includes(`/reads/${index}.fq`))).toEqual(
    [],
  );
  expect(text).toContain(file.sha256);
  expect(text).toContain('Files, continued');
});

test('the command line copies, prints, exports and searches, offline too', async () => {
  const lab = await startLab({ analyse: false });
  const [share, out] = [scratchDir(), scratchDir()];
  const json = async (...args) => JSON.parse((await lab.run(...args)).stdout);
  await lab.run('receipts', '--keep', share);
  const { submissions } = await json(
    'submit',
    ...writePair(lab.reads, 'A7'),
    ...FLAGS,
    '--name',
    '=1+1',
    '--download',
    out,
  );
  const [{ id, jobId }] = submissions;
  const [, copy, printable] = readdirSync(share).sort();
  expect(textOfPdf(join(share, printable))).toContain('All saved');
  expect(JSON.parse(readFileSync(join(share, copy), 'utf8'))).toMatchObject({
    submissionId: id,
    resultsSaved: 'all',
  });

  await lab.api.goOffline();
  const [csv, pdf] = [join(out, 'r.csv'), join(out, 'r.pdf')];
  const { files, job, error } = await json('receipt', jobId, '--csv', csv, '--pdf', pdf, '--json');
  expect([error, job?.status]).toEqual([undefined, 'success']);
  const rows = parse(readFileSync(csv), { bom: true, columns: true });
  expect(rows).toContainEqual(expect.objectContaining({ name: 'Name', value: "'=1+1" }));
  expect(rows).toContainEqual(
    expect.objectContaining({ record: 'file', sample: 'A7', sha256: files[0].sha256 }),
  );
  expect(textOfPdf(pdf)).toContain(files[1].sha256);
  expect((await lab.run('history', 'a7')).stdout).toContain(
    `Analysis ${jobId}: Succeeded. Results: all saved.`,
  );

  const today = new Date().toLocaleDateString('sv');
  expect(
    (await json('receipts', '--from', '2020-01-01', '--to', today, join(out, 'all'), '--json')).receipts,
  ).toHaveLength(1);
  expect(readdirSync(join(out, 'all'))).toHaveLength(4);
  expect((await json('receipts', '--to', '2020-01-01', '--json')).receipts).toEqual([]);
  expect((await json('receipts', '--to', '2020-02-30', '--json')).error.message).toContain('YYYY-MM-DD');
  expect((await json('receipt', 'nothing', '--json')).error.code).toBe('unknown-submission');
});
