/** A specimen that is sequenced again, through the command line, the window's engine and a watched folder. */
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isGivenName } from '../../../src/main/intake/plan/given-name';
import { sampleOf } from '../../../src/practice/analysis/samples';
import { factsOf } from '../../../src/shared/receipt-wording';
import { postingForm } from '../../support/faults';
import { startLab } from '../../support/lab';
import { sha256Of } from '../../support/reads';
import { writeIlluminaRun, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from '../watch/rig';
import { startWindow } from './rig';

const STOOL = { sampleType: 'STOOL' };

/** Two batches of five reads for each name. */
function writeRun(flowCell: string, names: (string | null)[], parent = scratchDir()) {
  const barcodes = Object.fromEntries(names.map((name, at) => [`barcode0${at + 1}`, name]));
  const run = writeMinknowRun(parent, { flowCell, barcodes });
  return { ...run, of: (name) => run.files.filter((path) => path.includes(`_${name}_`)) };
}

const hashesOf = async (paths) => (await Promise.all(paths.map(sha256Of))).sort();
const heldBy = ({ inputs }, name) =>
  inputs
    .filter(({ filename }) => sampleOf(filename) === name)
    .map(({ sha256 }) => sha256)
    .sort();
const jobOf = async (lab, { jobId }) => (await lab.service.jobs()).find(({ id }) => id === jobId);

async function startSending() {
  const window = await startWindow();
  const submit = async ({ folder }, { options = {}, ...choices } = {}) => {
    const [view] = await window.command({ options: { ...STOOL, ...options }, ...choices }, [folder]);
    return view;
  };
  const open = async ({ folder }) => {
    const [id] = await window.drafts.add([folder]);
    return window.drafts.edit(id, { type: 'options', options: STOOL });
  };
  return { ...window, submit, open, job: (view) => jobOf(window.lab, view) };
}

test('the command line tells of a name that was sent, adds its reads only when asked, and can be repeated', async () => {
  const lab = await startLab({ analyse: false });
  const submit = ({ folder }, ...flags) =>
    lab.run('submit', folder, '--sample-type', 'stool', '--json', ...flags);
  const first = writeRun('FAA11111', ['P-1', 'P-2', 'Blank', null]);
  const second = writeRun('FAB22222', ['P-3', 'P-1', 'Blank']);
  const third = writeRun('FAC33333', ['P-1']);
  const all = await hashesOf([first, second, third].flatMap((run) => run.of('P-1')));
  const [earlier] = (await submit(first)).json().submissions;

  const unasked = await submit(writeRun('FAD44444', ['P-2']));
  expect(unasked).toMatchObject({ code: 0, stderr: expect.stringMatching(/sent before.*P-2.*--top-up/) });
  expect((await jobOf(lab, unasked.json().submissions[0])).inputs).toHaveLength(2);

  rmSync(first.folder, { recursive: true });
  const uploaded = lab.storage.count(postingForm);
  const [topUp] = (await submit(second, '--top-up')).json().submissions;
  const job = await jobOf(lab, topUp);
  expect(['P-1', 'P-3', 'Blank'].map((name) => heldBy(job, name).length)).toEqual([4, 2, 2]);
  expect(new Set(job.inputs.map(({ filename }) => filename)).size).toBe(8);
  expect(lab.storage.count(postingForm) - uploaded).toBe(6);

  const [last] = (await submit(third, '--top-up')).json().submissions;
  expect(heldBy(await jobOf(lab, last), 'P-1')).toEqual(all);
  const again = await submit(second, '--top-up');
  expect([again.code, again.json().submissions[0].jobId]).toEqual([0, topUp.jobId]);
  expect(await lab.service.jobs()).toHaveLength(4);

  const receipt = (await lab.run('receipt', last.id, '--json')).json();
  expect(receipt.addedRuns).toMatchObject([
    { submissionId: earlier.id, run: { flowCell: 'FAA11111' }, samples: ['P-1'] },
    { submissionId: topUp.id, run: { flowCell: 'FAB22222' }, samples: ['P-1'] },
  ]);
  expect(receipt.outcomes).toMatchObject([{ sample: 'P-1', reads: 30 }]);
  expect(factsOf(receipt)).toContainEqual(['Reads added from', expect.stringMatching(/FAA11111.*for P-1$/)]);

  const doubt = await submit(writeRun('FAE55555', ['P-2']), '--top-up');
  expect(doubt).toMatchObject({ code: 1, stderr: expect.stringContaining(earlier.jobId) });
  expect(doubt.stderr).toContain(unasked.json().submissions[0].jobId);
  expect(await lab.service.jobs()).toHaveLength(4);
});

test('default names, and analyses that failed, were corrected or are another lab’s, are never matched', async () => {
  const { submit, open, fail, submissions, change, send } = await startSending();
  await submit(writeRun('FAA11111', [null]));
  await fail(await submit(writeRun('FAB22222', ['Failed'])));
  await submit(writeRun('FAC33333', ['Personal']), { options: { lab: null } });
  const correction = submissions.reopen((await submit(writeRun('FAD44444', ['Wrong']))).id, 'Wrong tube');
  await change(correction, { Wrong: { name: 'Right' } });
  await send(correction);

  const nothing = { added: null, offer: null, obstacles: [] };
  expect((await open(writeRun('FAE55555', [null]))).topUp).toEqual(nothing);
  const { topUp } = await open(writeRun('FAF66666', ['Failed', 'Personal', 'Wrong', 'Right']));
  expect(topUp.offer).toMatch(/another run: Right \(from/);
});

test.each([
  ['barcode01', false],
  ['NB07', false],
  ['SQK-RBK114-24_barcode01.trimmed', false],
  ['IonXpress_033', false],
  ['all_reads', false],
  ['FAX12345', false],
  ['BC-20417', true],
  ['P-7_barcode01', true],
  ['2403117', true],
])('%s is a given name: %s', (name, isGiven) => {
  expect(isGivenName({ name, barcode: null, flowCell: 'FAX12345' })).toBe(isGiven);
});

test('pairs keep their mates when joined, and another platform, layout or type is refused', async () => {
  const { submit, job, lab } = await startSending();
  const illumina = (number, more = {}) =>
    writeIlluminaRun(scratchDir(), { samples: ['P-1'], number, ...more });
  await submit(illumina(1));
  const refusal = (run, options = {}) => submit(run, { topUp: true, options }).catch(({ code }) => code);
  expect(await refusal(writeRun('FAA11111', ['P-1']))).toBe('top-up-platform');
  expect(await refusal(illumina(2, { paired: false }))).toBe('top-up-platform');
  expect(await refusal(illumina(3), { sampleType: 'URINE' })).toBe('top-up-type');
  expect(await lab.service.jobs()).toHaveLength(1);

  const { inputs } = await job(await submit(illumina(4, { lanes: [1, 2] }), { topUp: true, join: true }));
  expect(inputs.map(({ filename }) => filename).sort()).toEqual(
    ['L002_R1', 'L002_R2', 'R1', 'R2'].map((part) => `P-1_${part}.fastq.gz`),
  );
});

test('what cannot be reused is uploaded afresh, and is an error once it is gone', async () => {
  const { submit, job } = await startSending();
  const first = writeRun('FAA11111', ['P-1', 'P-2']);
  await submit(first);
  const elsewhere = { topUp: true, options: { storageRegion: 'eu-west-2' } };
  const second = writeRun('FAB22222', ['P-1']);
  expect(heldBy(await job(await submit(second, elsewhere)), 'P-1')).toEqual(
    await hashesOf([...first.of('P-1'), ...second.files]),
  );
  const [gone] = first.of('P-2');
  rmSync(gone);
  await expect(submit(writeRun('FAC33333', ['P-2']), elsewhere)).rejects.toMatchObject({
    code: 'top-up-file-gone',
    message: expect.stringContaining(gone),
  });
});

test('in a draft it is an edit, which stays with the name through Run again and Correct', async () => {
  const { submit, open, job, drafts, submissions, change, send, uploaded, fail } = await startSending();
  const [first, second] = [writeRun('FAA11111', ['P-1']), writeRun('FAB22222', ['P-1', 'P-2'])];
  const both = await hashesOf([...first.files, ...second.of('P-1')]);
  await submit(first);
  rmSync(first.folder, { recursive: true });
  const { id, topUp: offered } = await open(second);
  expect(await drafts.edit(id, { type: 'top-up' })).toMatchObject({
    topUp: { added: expect.stringContaining('P-1'), offer: null },
    samples: [{ fileCount: 4 }, { fileCount: 2 }],
  });
  expect((await drafts.edit(id, { type: 'undo' })).topUp).toEqual(offered);
  await drafts.edit(id, { type: 'top-up' });
  const renamed = await change(id, { 'P-1': { name: 'P-9' } });
  expect(renamed.samples[0].fileCount).toBe(2);
  expect(renamed.problems).toContainEqual(expect.objectContaining({ code: 'top-up-unused' }));
  await drafts.edit(id, { type: 'undo' });
  const [sent] = await send(id);

  const before = uploaded();
  const [again] = await send(submissions.reopen(sent.id, null));
  const correction = submissions.reopen(again.id, 'It is urine');
  await drafts.edit(correction, { type: 'options', options: { sampleType: 'URINE' } });
  const [corrected] = await send(correction);
  for (const view of [sent, again, corrected]) expect(heldBy(await job(view), 'P-1')).toEqual(both);
  expect(uploaded()).toBe(before);

  const [late] = await drafts.add([writeRun('FAC33333', ['P-2']).folder]);
  await drafts.edit(late, { type: 'options', options: { sampleType: 'URINE' } });
  await drafts.edit(late, { type: 'top-up' });
  await fail(corrected);
  await expect(send(late)).rejects.toMatchObject({ code: 'top-up-outdated' });
});

test('a watched run is topped up in Review, and never by itself', async () => {
  const watch = await startWatching();
  const { folders, drafts, submissions } = watch.engine();
  const first = writeRun('FAA11111', ['P-1', 'P-2'], watch.root);
  await watch.jobs(1);
  writeRun('FAB22222', ['P-2'], watch.root);
  expect((await watch.jobs(2)).map(({ inputs }) => inputs.length).sort()).toEqual([2, 4]);

  const asking = scratchDir();
  const { id: folderId } = await watch.add(asking, { mode: 'ask-before-submit' });
  const third = writeRun('FAC33333', ['P-1'], asking);
  const [id] = await folders.actions.review((await watch.run({ code: 'needs-approval' }, folderId)).id);
  expect((await drafts.view(id)).topUp.offer).toContain('P-1');
  const both = await hashesOf([...first.of('P-1'), ...third.files]);
  for (const path of first.of('P-1')) rmSync(path);
  const { version } = await drafts.edit(id, { type: 'top-up' });
  await submissions.submitDraft(id, { version, again: false });
  expect((await watch.jobs(3)).map((job) => heldBy(job, 'P-1'))).toContainEqual(both);
});

test('limits judge the sum of a sample’s runs', async () => {
  const { submit, open, job, drafts } = await startSending();
  await submit(writeRun('FAA11111', ['P-1', 'P-2']));
  const options = { minReads: 15 };
  const { inputs } = await job(await submit(writeRun('FAB22222', ['P-1', 'P-3']), { topUp: true, options }));
  expect(inputs.map(({ filename }) => sampleOf(filename))).toEqual(['P-1', 'P-1', 'P-1', 'P-1']);

  const { id } = await open(writeRun('FAC33333', ['P-2']));
  await drafts.edit(id, { type: 'options', options: { ...STOOL, ...options } });
  await expect.poll(async () => (await drafts.view(id)).samples[0].excluded).toBe(true);
  expect((await drafts.edit(id, { type: 'top-up' })).samples).toMatchObject([
    { excluded: false, stats: { reads: 20 } },
  ]);
});

test('an interim is not matched, and nor is a name that two samples here have', async () => {
  const watch = await startWatching();
  const { folders, drafts } = watch.engine();
  writeMinknowRun(watch.root, { barcodes: { barcode01: 'Early' }, finished: false });
  await expect.poll(() => watch.runs()[0]?.samples.length).toBe(1);
  await watch.moreScans(2);
  const [{ id: runId, samples }] = watch.runs();
  await folders.actions.analyseNow(runId, [samples[0].id]);
  writeRun('FAA11111', ['P-1'], watch.root);
  await watch.jobs(2);
  await watch.moreScans(1);

  const [id] = await drafts.add([writeRun('FAB22222', ['Early', 'P-1', 'P-2']).folder]);
  const view = await drafts.edit(id, { type: 'options', options: STOOL });
  expect(view.topUp.offer).toMatch(/another run: P-1 \(from/);
  const changes = [{ id: view.samples[2].id, name: 'p-1' }];
  expect((await drafts.edit(id, { type: 'samples', changes })).topUp).toMatchObject({
    offer: null,
    obstacles: [expect.stringContaining('More than one sample here')],
  });
});
