/** What Review shows is what Approve sends, wherever it is pressed. */
import { expect, test } from 'vitest';
import { writeFileIn, writeIlluminaRun, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { outcomesOf, samplesIn, startWatching } from './rig';

const FOUR = { barcode01: null, barcode02: null, barcode03: null, barcode04: null };

const PLACES = {
  'in the draft': ({ submissions }, _, view) =>
    submissions.submitDraft(view.id, { version: view.version, again: false }),
  'on the run': ({ folders }, run) => folders.actions.approve(run.id),
  'in the queue': ({ submissions }, run) => submissions.ask(run.submissions[0].id, 'approve'),
  'on the command line': async (_, run, __, lab) => {
    const { stdout, stderr } = await lab.run('folders', 'approve', String(run.id));
    // The watcher has yet to act, and the run's state until then would only ask for the approval again.
    expect([stdout, stderr]).toEqual(['', expect.stringContaining(`Noted for ${run.name}.`)]);
  },
};

test.each([
  ['ask-before-upload', 'in the draft'],
  ['ask-before-upload', 'on the run'],
  ['ask-before-submit', 'in the queue'],
  ['ask-before-submit', 'on the command line'],
])(
  'with %s, a sample that is switched off in Review stays behind when it is approved %s',
  async (mode, place) => {
    const resultsDir = scratchDir();
    const watch = await startWatching({ config: { mode, resultsDir, filters: { barcode: ['!BC04'] } } });
    const engine = watch.engine();
    writeMinknowRun(watch.root, { barcodes: FOUR, batches: 1 });
    const run = await watch.run({ state: 'attention', code: 'needs-approval' });
    expect((await engine.folders.list())[0].counts).toMatchObject({ attention: 1, queued: 0 });

    const [id] = await engine.folders.actions.review(run.id);
    const { samples } = await engine.drafts.view(id);
    expect(samples.map(({ excluded }) => excluded)).toEqual([false, false, false, true]);
    const changes = [
      { id: samples[0].id, name: 'P-1' },
      { id: samples[1].id, excluded: true },
    ];
    await PLACES[place](engine, run, await engine.drafts.edit(id, { type: 'samples', changes }), watch.lab);

    expect((await watch.jobs(1)).map(samplesIn)).toEqual([['P-1', 'barcode03']]);
    const { submissions } = await watch.run({ state: 'queued' });
    expect(engine.deliveries.stateOf(submissions.at(-1).id).dir).toContain(resultsDir);
    await expect.poll(() => engine.drafts.list()).toEqual([]);
  },
);

test('a draft whose rules have changed since it was shown is not approved, and then shows them', async () => {
  const watch = await startWatching({ config: { mode: 'ask-before-upload' } });
  const { folders, drafts, submissions } = watch.engine();
  writeIlluminaRun(watch.root);
  const [id] = await folders.actions.review((await watch.run({ code: 'needs-approval' })).id);
  const { version } = await drafts.view(id);
  await watch.hurry({ mode: 'ask-before-upload', filters: { alias: ['!CSF-2'] } });
  await expect(submissions.submitDraft(id, { version, again: false })).rejects.toMatchObject({
    code: 'plan-changed',
  });
  expect(watch.lab.storage.seen).toEqual([]);
  await submissions.submitDraft(id, { version: (await drafts.view(id)).version, again: false });
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['CSF-1', 'NTC']]);
});

test('Analyse now obeys a sheet that has just been required', async () => {
  const watch = await startWatching();
  writeMinknowRun(watch.root, { batches: 1, finished: false });
  await expect.poll(() => watch.runs()[0]?.samples.length).toBe(2);
  const [{ id, samples }] = watch.runs();
  await watch.engine().close();
  const { folders } = await watch.lab.engine();
  await folders.update(watch.folder.id, { ...watch.folder.config, requireSheet: true });
  await expect(folders.actions.analyseNow(id, [samples[0].id])).rejects.toMatchObject({
    code: 'needs-sheet',
  });
});

test.each([
  ['barcode,alias\nbarcode01,P-1\nbarcode20,P-2\n', /barcode20.*barcode02/, ['P-1']],
  ['barcode,alias\nbarcode01,\nbarcode02,\n', /all blank.*barcode01/, ['barcode01', 'barcode02']],
])('the sheet %j holds a finished run until a person approves it', async (text, named, sent) => {
  const sheetsDir = scratchDir();
  writeFileIn(sheetsDir, 'FAX12345.csv', text);
  const watch = await startWatching({ config: { sheetsDir } });
  writeMinknowRun(watch.root, { batches: 1 });
  const { id } = await watch.run({
    state: 'attention',
    code: 'sheet-mismatch',
    detail: expect.stringMatching(named),
  });
  await watch.jobs(0);
  watch.engine().folders.actions.approve(id);
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([sent]);
});

test('a row CSF-22 beside reads CSF-2 holds the run, and the corrected sheet lets it go', async () => {
  const sheetsDir = scratchDir();
  writeFileIn(sheetsDir, 'Ward 7.csv', 'sample\nCSF-1\nCSF-22\nNTC\n');
  const watch = await startWatching({ config: { sheetsDir } });
  writeIlluminaRun(watch.root);
  await watch.run({ code: 'sheet-mismatch', detail: expect.stringMatching(/"CSF-22".*"CSF-2"/) });
  expect(outcomesOf(watch, 'CSF-2')).toMatchObject([
    { sample: 'CSF-2', outcome: 'waiting', remoteName: null },
    { sample: 'CSF-22', outcome: 'no-reads' },
  ]);
  writeFileIn(sheetsDir, 'Ward 7.csv', 'sample\nCSF-1\nCSF-2\nNTC\n');
  expect((await watch.jobs(1)).map(samplesIn)).toEqual([['CSF-1', 'CSF-2', 'NTC']]);
  expect(outcomesOf(watch, 'CSF-2')).toMatchObject([{ sample: 'CSF-2' }]);
});

test('the samples of a dismissed run are on record as left out', async () => {
  const watch = await startWatching({ config: { mode: 'ask-before-upload' } });
  writeIlluminaRun(watch.root);
  await watch.engine().folders.actions.dismiss((await watch.run({ code: 'needs-approval' })).id);
  expect(outcomesOf(watch, 'CSF-2')).toMatchObject([
    { outcome: 'left-out', reason: 'Its run was dismissed.' },
  ]);
});

test('a run that is held at its end, after its uploads began, says so of its samples, and its card counts the unsent', async () => {
  const sheetsDir = scratchDir();
  writeFileIn(sheetsDir, 'FAX12345.csv', 'barcode,alias\nbarcode01,P-1\nbarcode20,P-2\n');
  const watch = await startWatching({ config: { sheetsDir } });
  const run = writeMinknowRun(watch.root, { batches: 1, finished: false });
  const growing = { outcome: 'waiting', reason: expect.stringContaining('still being written') };
  await expect.poll(() => outcomesOf(watch, 'P-')).toMatchObject([growing, growing]);

  run.finish();
  const { id } = await watch.run({ code: 'sheet-mismatch' });
  expect(outcomesOf(watch, 'P-')).toMatchObject([
    { sample: 'P-1', outcome: 'waiting', reason: 'Its run needs a person.' },
    { sample: 'P-2', outcome: 'no-reads', reason: expect.stringContaining('FAX12345.csv') },
  ]);

  const { folders, submissions } = watch.engine();
  await expect
    .poll(() => submissions.list({ offset: 0, limit: 10 }).items)
    .toMatchObject([{ reason: expect.stringContaining('needs a person'), notSent: 0 }]);
  folders.actions.approve(id);
  await expect
    .poll(() => submissions.list({ offset: 0, limit: 10 }).items)
    .toMatchObject([{ state: 'submitted', sampleCount: 1, notSent: 2 }]);
});
