import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { anyRequest, apiError, posting } from '../../support/faults';
import { fastqText } from '../../support/reads';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { MIXED, startWindow } from './rig';

const questionOf = (sending) =>
  sending.then(
    () => expect.unreachable('Nothing was asked'),
    (error) => error.question ?? Promise.reject(error),
  );

test('the window asks about the very same request, and keeps the draft until it is answered', async () => {
  const { drafts, write, drop, send, filesSent } = await startWindow();
  write('A');
  const [first] = await send(await drop());
  const id = await drop();
  const { repeats } = await questionOf(send(id));
  expect(repeats).toMatchObject([
    { standing: 'sent', earlier: [{ jobId: first.jobId, sentAt: first.createdAt, likeness: 'same' }] },
  ]);
  expect(drafts.list()).toHaveLength(1);

  const other = await drop();
  await send(id, { [repeats[0].key]: true });
  // That answer was to a question about the first analysis only.
  await questionOf(send(other, { [repeats[0].key]: true }));
  expect(await filesSent()).toEqual(['A.fastq', 'A.fastq']);
});

test.each([
  ['A', 'B'],
  ['Иванов 12', 'Петров 12'],
])('a file renamed from %s to %s needs --again', async (from, to) => {
  const { folder, write, command, filesSent } = await startWindow();
  const [path] = write(from);
  const [first] = await command();
  expect(await command()).toMatchObject([{ id: first.id }]);
  renameSync(path, join(folder, `${to}.fastq`));
  await expect(command()).rejects.toThrow(`under other names (${from})`);
  await command({ again: true });
  expect(await filesSent()).toHaveLength(2);
});

test('in a mixed run only the analyses that were answered for go again, beside the new ones', async () => {
  const { drafts, write, drop, send, filesSent } = await startWindow();
  write('A', 'B', 'NTC');
  await send(await drop(MIXED));
  write('C');
  const sheet = 'sample,sample_type,alias\nA,stool,\nB,urine,Z\nC,blood,\nNTC,,\n';
  const id = await drop(sheet);
  const { repeats, fresh } = await questionOf(send(id));
  expect([repeats.map(({ name, standing }) => [name, standing]), fresh]).toEqual([
    [
      ['Run - Stool', 'sent'],
      ['Run - Urine', 'changed'],
    ],
    ['Run - Blood'],
  ]);
  await send(id, { [repeats[0].key]: false, [repeats[1].key]: true });
  expect((await filesSent()).sort()).toEqual(['A', 'B', 'C', 'Z'].map((name) => `${name}.fastq NTC.fastq`));
  expect(drafts.list()).toEqual([]);
});

test('--again on a mixed run repeats only the analysis that needed it', async () => {
  const { lab, write, command, fail, filesSent } = await startWindow();
  write('A', 'B', 'NTC');
  const sheet = writeFileIn(lab.reads, 'sheet.csv', MIXED);
  const [stool, urine] = await command({ sheet });
  await fail(urine);
  expect((await questionOf(command({ sheet }))).repeats).toMatchObject([{ name: urine.name }]);
  expect((await command({ sheet, again: true }))[0].id).toBe(stool.id);
  expect((await filesSent()).sort()).toEqual(['A', 'B', 'B'].map((name) => `${name}.fastq NTC.fastq`));
});

test('merged reads of a sample that was sent are asked about, and those of its neighbour are not', async () => {
  const { lab, command, submissions } = await startWindow();
  const run = writeMinknowRun(lab.reads);
  const options = { sampleType: 'STOOL' };
  const merge = (barcode) => {
    const batches = run.files.filter((path) => path.includes(barcode)).map((path) => readFileSync(path));
    return writeFileIn(lab.reads, `merged/${barcode}.fastq.gz`, Buffer.concat(batches));
  };
  const [{ id }] = await command({ options }, [join(run.folder, 'fastq_pass', 'barcode01')]);
  const { repeats } = await questionOf(command({ options }, [merge('barcode01')]));
  expect(repeats).toMatchObject([{ earlier: [{ id, likeness: 'same-run', runFolder: run.folder }] }]);
  expect(await command({ options }, [merge('barcode02')])).toMatchObject([{ state: 'submitted' }]);
  expect(submissions.list({ offset: 0, limit: 9 }).total).toBe(2);
});

test('a sample that is excluded while the draft is being submitted is not sent', async () => {
  const { lab, drafts, submissions, write, drop, change, follow, filesSent } = await startWindow();
  write('A', 'B');
  const id = await drop();
  const { version } = await drafts.view(id);
  lab.api.fail(anyRequest, async ({ forward }) => {
    await change(id, { B: { excluded: true } });
    return forward();
  });
  for (let attempt = 0; attempt < 2; attempt++)
    await expect(submissions.submitDraft(id, { version, again: false })).rejects.toMatchObject({
      code: 'plan-changed',
    });
  await follow(await submissions.submitDraft(id, { version: (await drafts.view(id)).version, again: false }));
  expect(await filesSent()).toEqual(['A.fastq']);
});

test('a refusal is about the uploads only when it names one, whatever its words', async () => {
  const { lab, submissions, write, command, follow, uploaded } = await startWindow();
  write('A');
  const refusals = [
    [402, 'No payment method on file'],
    [422, 'No agreement on file'],
    [400, 'Files are not accepted from this lab'],
  ];
  for (const [status, words] of refusals) lab.api.fail(posting('/v1/jobs/'), apiError(status, words));
  lab.api.fail(posting('/v1/jobs/'), ({ body }) =>
    apiError(400, `${JSON.parse(body).file_ids[0]} has expired`),
  );
  let [held] = await command();
  const retry = async () => {
    submissions.ask(held.id, 'retry');
    [held] = await follow([held]);
  };
  for (const [, words] of refusals) {
    expect(held).toMatchObject({ reasonCode: 'refused', reason: expect.stringContaining(words) });
    await retry();
  }
  expect([held.reasonCode, uploaded()]).toEqual(['files-refused', 1]);
  await retry();
  expect([held.state, uploaded()]).toEqual(['submitted', 2]);
});

test('a held submission with a sound S1.fastq beside a cut S1.fastq.gz does not give way to its third file', async () => {
  const { folder, submissions, write, command } = await startWindow();
  mkdirSync(folder, { recursive: true });
  const packed = gzipSync(fastqText({ reads: 600 }));
  writeFileSync(join(folder, 'S1.fastq.gz'), packed.subarray(0, -2000));
  const [sound, third] = write('S1', 'S3');
  const [held] = await command();
  expect(held.reasonCode).toBe('bad-reads');
  await expect(command({}, [third])).rejects.toMatchObject({ code: 'needs-again' });
  expect(submissions.get(held.id).state).toBe('held');
  expect(await command({}, [sound, third])).toMatchObject([{ state: 'submitted' }]);
  expect(submissions.get(held.id).state).toBe('cancelled');
});

test('other features know submissions only through their view', () => {
  const strangers = readdirSync('src/main', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !/^(submissions|ledger)\b/.test(path))
    .filter((path) =>
      /\b(FROM|JOIN|UPDATE|INTO) submissions\b/.test(readFileSync(join('src/main', path), 'utf8')),
    );
  expect(strangers).toEqual([]);
});
