import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../../src/main/ledger/ledger';
import { MIGRATIONS } from '../../../src/main/ledger/migrations';
import { apiError, posting } from '../../support/faults';
import { writeFastq } from '../../support/reads';
import { writeIlluminaRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { MIXED, startWindow } from './rig';

const NO_CREDITS = [posting('/v1/jobs/'), apiError(402, 'No credits are left')];
const movedOn = { code: 'moved-on' };

test('Run again and Correct start from the current analysis, and an older draft cannot make a second', async () => {
  const { submissions, write, drop, send, change, namesIn, filesSent } = await startWindow();
  write('A', 'B');
  const [first] = await send(await drop());
  const [correction, rival, stale] = ['Swapped', 'Wrong', null].map((why) =>
    submissions.reopen(first.id, why),
  );
  await change(correction, { A: { name: 'B' }, B: { name: 'A' } });
  const [second] = await send(correction);
  await expect(send(rival)).rejects.toMatchObject(movedOn);
  await expect(send(stale)).rejects.toMatchObject(movedOn);

  const again = submissions.reopen(first.id, null);
  expect(namesIn(again)).toEqual(['B', 'A']);
  const [third] = await send(again);
  const [fourth] = await send(submissions.reopen(first.id, 'Wrong database'));
  expect([first, second, third, fourth].map(({ id }) => submissions.get(id).supersededBy?.jobId)).toEqual([
    fourth.jobId,
    fourth.jobId,
    fourth.jobId,
    undefined,
  ]);
  expect(await filesSent()).toEqual(['A.fastq B.fastq', ...Array(3).fill('B.fastq A.fastq')]);
});

test('a correction that is held, is cancelled or fails supersedes nothing', async () => {
  const { lab, submissions, write, drop, send, fail } = await startWindow();
  write('A');
  const [first] = await send(await drop());
  const standing = () => [submissions.get(first.id).supersededBy, submissions.current(first.id).id];
  lab.api.fail(...NO_CREDITS);
  const [held] = await send(submissions.reopen(first.id, 'One'));
  expect(standing()).toEqual([null, held.id]);
  expect(() => submissions.reopen(first.id, 'Two')).toThrow('still in the queue');

  const [replacement] = await send(await submissions.backToDraft(held.id));
  expect(standing()).toEqual([{ jobId: replacement.jobId, reason: 'One' }, replacement.id]);
  await fail(replacement);
  expect(standing()).toEqual([null, first.id]);

  lab.api.fail(...NO_CREDITS);
  submissions.ask((await send(submissions.reopen(replacement.id, 'Three')))[0].id, 'cancel');
  expect(standing()).toEqual([null, first.id]);
});

test('a held correction does not give way to a fresh drop of its files', async () => {
  const { lab, submissions, write, command, send, change } = await startWindow();
  write('A');
  const [first] = await command();
  const correction = submissions.reopen(first.id, 'Mislabelled');
  await change(correction, { A: { name: 'B' } });
  lab.api.fail(...NO_CREDITS);
  const [held] = await send(correction);
  await command({ again: true });
  expect(submissions.get(held.id).state).toBe('held');
});

test('one analysis of a mixed run reopens alone, with its sheet, its edits and what was left out', async () => {
  const { engine, drafts, submissions, write, drop, send, change, namesIn, uploaded } = await startWindow();
  write('A', 'B', 'NTC', 'X');
  const id = await drop(`${MIXED}X,urine\nGone,urine\n`);
  await change(id, { B: { name: 'Patient' }, X: { excluded: true } });
  const [stool, urine] = await send(id);
  const before = uploaded();

  const correction = submissions.reopen(urine.id, 'Wrong ward');
  expect(namesIn(correction)).toEqual(['Patient', 'NTC', '(X)']);
  expect(drafts.get(correction).sheets).toHaveLength(1);
  const [corrected] = await send(correction);
  expect([corrected.name, uploaded(), submissions.get(stool.id).supersededBy]).toEqual([
    urine.name,
    before,
    null,
  ]);
  const { outcomes, leftOut } = engine.records.receipt(corrected.id);
  expect(Object.fromEntries(outcomes.map(({ sample, outcome }) => [sample, outcome]))).toEqual({
    Patient: 'analysing',
    NTC: 'analysing',
    X: 'left-out',
    Gone: 'no-reads',
  });
  expect(leftOut).toMatchObject([{ path: expect.stringContaining('X.fastq') }]);
});

test('a correction that splits an analysis leaves both halves current, each with a line of its own', async () => {
  const { submissions, write, drop, send, change, namesIn } = await startWindow();
  write('A', 'B');
  const [first] = await send(await drop());
  const split = submissions.reopen(first.id, 'B is urine');
  await change(split, { B: { sampleType: 'URINE' } });
  const [stool, urine] = await send(split);
  const correction = submissions.reopen(stool.id, 'Wrong ward');
  expect(namesIn(correction)).toEqual(['A']);
  await send(correction);
  expect([first, stool, urine].map(({ id }) => submissions.get(id).supersededBy !== null)).toEqual([
    true,
    true,
    false,
  ]);
});

test('a held submission stays until its draft is submitted, which keeps its edits and stored files', async () => {
  const { lab, engine, drafts, submissions, write, drop, send, change, namesIn, uploaded } =
    await startWindow();
  write('A', 'B', 'NTC');
  const id = await drop(MIXED);
  await change(id, { A: { name: 'Typed' }, B: { name: 'Also typed' } });
  lab.api.fail(...NO_CREDITS);
  const held = (await send(id)).find(({ state }) => state === 'held');
  drafts.discard(await submissions.backToDraft(held.id));
  const draftId = await submissions.backToDraft(held.id);
  const names = namesIn(draftId);
  expect(names).toEqual([expect.stringMatching(/typed/i), 'NTC']);
  expect([await submissions.backToDraft(held.id), submissions.get(held.id).state]).toEqual([draftId, 'held']);
  await engine.close();

  const next = (await lab.engine()).submissions;
  const [{ id: newId }] = await next.submitDraft(draftId, { again: false });
  expect(await next.follow([newId, held.id])).toMatchObject([
    { name: held.name, state: 'submitted' },
    { state: 'cancelled', replacedBy: newId },
  ]);
  expect([uploaded(), (await lab.service.jobs()).length]).toEqual([4, 2]);
});

test('the draft of a held submission that has been retried meanwhile sends nothing', async () => {
  const { lab, submissions, write, drop, send, follow, filesSent } = await startWindow();
  write('A');
  lab.api.fail(...NO_CREDITS);
  const [held] = await send(await drop());
  const draftId = await submissions.backToDraft(held.id);
  submissions.ask(held.id, 'retry');
  await follow([held]);
  await expect(send(draftId)).rejects.toMatchObject(movedOn);
  await expect(submissions.backToDraft(held.id)).rejects.toMatchObject({ code: 'not-possible' });
  expect(await filesSent()).toHaveLength(1);
});

test('a stored file of a held submission is not sent once its source has changed', async () => {
  const { lab, submissions, write, drop, send, filesSent } = await startWindow();
  const [path] = write('A');
  lab.api.fail(...NO_CREDITS);
  const [held] = await send(await drop());
  writeFastq(path, { seed: 'another specimen' });
  const [changed] = await send(await submissions.backToDraft(held.id));
  expect([changed.reasonCode, await filesSent()]).toEqual(['source-changed', []]);
  await send(await submissions.backToDraft(changed.id));
  await lab.expectOneJobWith([path]);
});

test('files that moved after they were chosen are reopened where they are now', async () => {
  const { lab, folder, submissions, write, command, send, change } = await startWindow();
  write('A');
  lab.api.fail(...NO_CREDITS);
  await command();
  renameSync(folder, `${folder} moved`);
  const [first] = await command({}, [`${folder} moved`]);
  const correction = submissions.reopen(first.id, 'Mislabelled');
  await change(correction, { A: { name: 'B' } });
  expect(await send(correction)).toMatchObject([{ state: 'submitted' }]);
});

test('one without kept inputs, as format 1 stored it, reopens from its rows and reuses every file', async () => {
  const { lab, submissions, command, send, uploaded } = await startWindow();
  const run = writeIlluminaRun(lab.reads, { samples: ['A_1', 'A'], lanes: [3, 4] });
  const [first] = await command({}, [run.folder]);
  const ledger = openLedger(join(lab.env.READLIFT_HOME, 'ledger.sqlite'));
  expect(ledger.run('DELETE FROM submission_inputs')).toBe(1);
  ledger.close();
  await send(submissions.reopen(first.id, null));
  const [old, again] = await lab.service.jobs();
  expect([again.request, uploaded()]).toEqual([old.request, 8]);
});

test('results are asked for where the rules say, also for a correction', async () => {
  const { lab, engine, drafts, submissions, folder, write, drop, send } = await startWindow();
  write('A');
  const { inputs } = drafts.get(await drop());
  const filters = { path: [], barcode: [], alias: [], project: [] };
  const rules = {
    ...inputs.rules,
    folder: { path: folder, filters, resultsDir: join(lab.reads, 'results') },
  };
  const [first] = await send(drafts.open({ inputs: { ...inputs, rules } }));
  const [second] = await send(submissions.reopen(first.id, 'Mislabelled'));
  for (const { id } of [first, second])
    expect(engine.deliveries.stateOf(id).dir).toBe(rules.folder.resultsDir);
});

test('of format 1’s two opposite corrections the newer is current, and the halves of a split both are', () => {
  const path = join(scratchDir(), 'ledger.sqlite');
  const old = openLedger(path, MIGRATIONS.slice(0, 1));
  for (const [id, follows, reason, minute] of [
    ['a', null, null, 0],
    ['b', 'a', 'Swapped', 1],
    ['c', 'a', 'Swapped', 2],
    ['x', null, null, 3],
    ['y', 'x', 'Split', 4],
    ['z', 'x', 'Split', 4],
  ])
    old.run(
      `INSERT INTO submissions (id, service, user_id, email, created_at, name, sample_count, request, checks, content_key,
         options_key, follows, correction, status) VALUES (?1, '', '', '', ?2, ?1, 0, '{}', 'full', ?1, '', ?3, ?4, ?5)`,
      id,
      `2025-03-04T10:0${minute}:00.000Z`,
      follows,
      reason,
      JSON.stringify({ state: 'submitted', jobId: id }),
    );
  old.close();
  const ledger = openLedger(path);
  const rows = ledger.all(z.any(), 'SELECT superseded_by AS later FROM submission_facts ORDER BY seq');
  ledger.close();
  expect(rows.map(({ later }) => later)).toEqual(['c', 'c', null, 'z', null, null]);
});
