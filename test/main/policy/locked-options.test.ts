import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePolicy } from '../../../src/main/settings/policy-text';
import { PIPELINE_VERSIONS } from '../../../src/shared/service/enums';
import { runCli } from '../../support/cli';
import { postingForm } from '../../support/faults';
import { FLAGS, OPTIONS, startLab } from '../../support/lab';
import { policyFile } from '../../support/policy';
import { writePair } from '../../support/reads';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';
import { QUICK } from '../watch/rig';

const CHOICES = { options: OPTIONS, again: false, checks: 'full' } as const;
const LOCKED = { code: 'option-locked' };

async function startUnder(first?: object) {
  const lab = await startLab({ analyse: false });
  const file = policyFile({ locked: { options: first } });
  const engine = await lab.engine({ policyPlaces: file.places });
  const lock = (options?: object) => (file.write({ locked: { options } }), engine.settings.refresh());
  const follow = async (id: string) => (await engine.submissions.follow([id]))[0];
  const submit = async (id: string) =>
    follow((await engine.submissions.submitDraft(id, { again: false }))[0].id);
  const sent = async () => JSON.stringify(await lab.service.jobs());
  /** Where each upload was asked to be stored. */
  const regions: unknown[] = [];
  lab.api.fail(
    ({ method }) => method === 'POST',
    (request) => {
      if (request.body.includes('"filename"')) regions.push(JSON.parse(String(request.body)).storage_region);
      return request.forward();
    },
    Infinity,
  );
  return { lab, file, engine, lock, follow, submit, sent, regions };
}

test.for([
  [{ locked: { options: { codednames: true } } }, '"codednames" is misspelt'],
  [{ locked: { options: { name: 'Run' } } }, '"name" is misspelt, or has no place there'],
  [{ defaults: { options: {} } }, '"options" is misspelt, or has no place there'],
  [{ locked: { options: { codedNames: 'yes' } } }, '"codedNames" must be true or false'],
  [{ locked: { options: { removeHost: ' ' } } }, '"removeHost" must not be empty'],
  [{ locked: { options: { storageRegion: '' } } }, '"storageRegion" must not be empty'],
  [{ locked: { options: { minReads: 'lots' } } }, '"minReads" must be'],
] as const)('a policy of %j is refused', ([policy, words]) => {
  expect(() => parsePolicy(JSON.stringify(policy))).toThrow(words);
});

test('a lock reaches an open draft, beats its edits, refuses its sheet, and leaves nothing behind', async () => {
  const { lab, engine, lock } = await startUnder();
  const { drafts } = engine;
  writeReads(lab.reads, 'A.fastq.gz', { style: 'nanopore', reads: 30 });
  writeReads(lab.reads, 'B.fastq.gz', { style: 'nanopore', reads: 3 });
  const [id] = await drafts.add([lab.reads]);
  const before = await drafts.edit(id, {
    type: 'options',
    options: { sampleType: 'STOOL', codedNames: false },
  });

  await lock({ codedNames: true, minReads: 10, sampleType: 'STOOL' });
  await expect.poll(async () => (await drafts.view(id)).checking).toBeNull();
  const { samples, problems } = await drafts.view(id);
  expect(samples).toMatchObject([{ remoteName: expect.stringMatching(/^S\w{13}$/) }, { excluded: true }]);
  expect(problems).toContainEqual(expect.objectContaining({ ...LOCKED, severity: 'warning' }));
  await expect(
    engine.submissions.submitDraft(id, { version: before.version, again: false }),
  ).rejects.toMatchObject({ code: 'plan-changed' });

  const path = writeFileIn(join(lab.reads, '..'), 'types.csv', 'sample,sample_type\nA,blood\nB,stool\n');
  await drafts.edit(id, { type: 'import-sheet', path });
  await expect(engine.submissions.submitDraft(id, { again: false })).rejects.toThrow(
    'A: Your administrator has locked “Sample type: Stool”',
  );

  await lock();
  expect((await drafts.view(id)).samples).toMatchObject([{ remoteName: 'A' }, { remoteName: 'B' }]);
});

test('queued work that differs is held before any upload, and Back to draft and Run again obey', async () => {
  const { lab, engine, lock, follow, submit, sent } = await startUnder();
  const { submissions } = engine;
  const [{ id }] = (await submissions.submitPaths(writePair(lab.reads, 'A'), CHOICES)).submissions;
  for (const options of [
    { codedNames: true },
    { removeHost: 'human' },
    { minReads: 2 },
    { lab: 'Other' },
    { cloudRegion: 'north' },
    { storageRegion: 'north' },
    { pipelineVersion: PIPELINE_VERSIONS[0] },
  ]) {
    await lock(options);
    expect(await follow(id)).toMatchObject({ state: 'held', reason: expect.stringContaining('has locked') });
    submissions.ask(id, 'retry');
  }
  await lock({ includeInLabDb: false });
  await follow(id);
  expect(lab.storage.seen).toEqual([]);

  const done = await submit(await submissions.backToDraft(id));
  expect([done.state, await sent()]).toEqual([
    'submitted',
    expect.stringContaining('"include_in_lab_db":false'),
  ]);

  await lock({ includeInLabDb: true });
  for (const reason of [null, 'A wrong name'])
    expect(
      (await engine.drafts.view(submissions.reopen(done.id, reason))).resolved.values.includeInLabDb,
    ).toBe(true);
});

test('a lock that arrives after the last upload stops the post, and one that is met does not', async () => {
  const { lab, engine, lock, follow } = await startUnder();
  const { submissions } = engine;
  const [{ id }] = (
    await submissions.submitPaths([writeReads(lab.reads, 'A.fastq.gz', { style: 'unknown' })], CHOICES)
  ).submissions;
  void lab.storage.fail(postingForm, async (upload) => {
    const reply = await upload.forward();
    await lock({ testMode: true });
    return reply;
  });
  expect([(await follow(id)).state, await lab.service.jobs()]).toEqual(['held', []]);

  await lock({
    testMode: false,
    codedNames: false,
    removeHost: null,
    includeInLabDb: true,
    sampleType: 'STOOL',
  });
  submissions.ask(id, 'retry');
  expect((await follow(id)).state).toBe('submitted');
});

test('a watched run in progress is planned again under a new lock, over its preset', async () => {
  const { lab, engine, lock, sent, regions } = await startUnder();
  mkdirSync(lab.reads);
  engine.presets.save({ name: 'Kept', options: { includeInLabDb: true }, join: false }, { replace: false });
  await engine.folders.add(lab.reads, { ...QUICK, preset: 'Kept' }, { includeExisting: true });
  engine.submissions.work();
  engine.folders.watchWhenFree('A test');
  const run = writeMinknowRun(lab.reads, { finished: false });
  await expect.poll(() => lab.storage.seen.length).toBeGreaterThan(0);
  await lock({ includeInLabDb: false, minReads: 2, storageRegion: 'north' });
  run.finish();
  await expect.poll(sent).toContain('"include_in_lab_db":false');
  await lab.expectOneJobWith(run.files);
  expect(regions.filter((region) => region === 'north')).toHaveLength(run.files.length);
});

test('a top-up and Run again send nothing that is stored in another region, or prepared against a lock', async () => {
  const { lab, engine, lock, follow, submit, regions } = await startUnder();
  const { submissions } = engine;
  const runOf = (flowCell: string) =>
    writeMinknowRun(join(lab.reads, flowCell), { flowCell, barcodes: { barcode01: 'P-1' }, batches: 1 })
      .folder;
  const options = { sampleType: 'STOOL', codedNames: true } as const;
  const send = async (flowCell: string, topUp: boolean) => {
    const accepted = await submissions.submitPaths([runOf(flowCell)], { ...CHOICES, options, topUp });
    return follow(accepted.submissions[0].id);
  };
  await send('FAA11111', false);
  await lock({ storageRegion: 'north' });
  const { id } = await send('FAB22222', true);
  expect(regions).toEqual([undefined, 'north', 'north']);

  await lock({ codedNames: false });
  await expect(submit(submissions.reopen(id, null))).rejects.toThrow('was prepared otherwise');
  expect(await lab.service.jobs()).toHaveLength(2);
});

test('a locked limit cannot be overridden, even by an earlier override, and one’s own limit can', async () => {
  const { lab, engine, lock, follow } = await startUnder();
  const { submissions, drafts } = engine;
  const [thin, fair] = [3, 8].map((reads) =>
    writeReads(lab.reads, `Of${reads}.fastq.gz`, { style: 'nanopore', reads }),
  );
  const override = (path: string, limits: object) =>
    submissions.submitPaths([path], {
      ...CHOICES,
      options: { sampleType: 'STOOL', ...limits },
      overrideQc: 'Precious',
    });
  const [{ id }] = (await override(thin, { minReads: 5 })).submissions;
  await lock({ minReads: 5 });
  expect(await follow(id)).toMatchObject({ state: 'held', reasonCode: LOCKED.code });
  submissions.ask(id, 'cancel');
  expect(await override(thin, {})).toMatchObject({
    submissions: [],
    failedQc: [expect.stringContaining('cannot be overridden')],
  });

  const [draft] = await drafts.add([thin]);
  await expect
    .poll(async () => (await drafts.view(draft)).verdict?.failures)
    .toMatchObject([{ isLocked: true }]);
  const ids = (await drafts.view(draft)).samples.map((sample) => sample.id);
  await expect(drafts.edit(draft, { type: 'override-qc', reason: 'Precious', ids })).rejects.toMatchObject(
    LOCKED,
  );

  const [own] = (await override(fair, { minBases: 1_000_000 })).submissions;
  await follow(own.id);
  await lab.expectOneJobWith([fair]);
});

test('a flag that contradicts a lock is refused, and without it the lock applies', async () => {
  const { lab, file, sent } = await startUnder({ includeInLabDb: false, removeHost: null });
  writePair(lab.reads, 'A');
  const run = (...args: string[]) => runCli(args, { env: { ...lab.env, ...file.env } });
  for (const command of [
    ['submit', lab.reads],
    ['folders', 'add', lab.reads],
  ]) {
    const { code, json } = await run(...command, ...FLAGS, '--remove-host', 'human');
    expect([code, json().error]).toEqual([
      2,
      { ...LOCKED, message: expect.stringContaining('Leave out --remove-host') },
    ]);
  }
  expect((await run('submit', lab.reads, ...FLAGS, '--no-remove-host')).code).toBe(0);
  expect(await sent()).toContain('"include_in_lab_db":false');
  expect((await run('policy')).stdout).toMatch(/locked +option includeInLabDb +false/);
});
