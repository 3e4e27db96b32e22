import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signInCli } from '../../support/cli';
import { FLAGS, startLab } from '../../support/lab';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';

const QUICK = ['--sample-type', 'stool', '--quiet-seconds', '0.2', '--rescan-seconds', '0.3', '--json'];
const eventsIn = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test('watch takes a run from its marker to saved results, once, and does the work of a submit beside it', async () => {
  const lab = await startLab({ analyse: false });
  const old = writeMinknowRun(lab.reads, { flowCell: 'FAX00001' });
  const results = join(lab.reads, 'results');
  const heard = join(lab.env.READLIFT_HOME, 'heard.txt');
  const command = `"${process.execPath}" -e "fs.appendFileSync(process.argv[1], fs.readFileSync(0))" "${heard}"`;
  const watch = lab.start(
    'watch',
    lab.reads,
    ...QUICK,
    '--download',
    results,
    '--name',
    'Night {flowcell}',
    '--notify-command',
    command,
  );
  await watch.untilStdout(/"watching"/);

  const second = await lab.run('watch', '--json');
  expect(second.code).toBe(4);
  expect(second.json().error.message).toContain(`readlift watch (process ${String(watch.child.pid)})`);

  const run = writeMinknowRun(lab.reads);
  await watch.untilStdout(/"finished".*\n/);
  const [subfolder] = readdirSync(results);
  expect(existsSync(join(results, subfolder, 'READLIFT_COMPLETE.json'))).toBe(true);
  const job = await lab.expectOneJobWith(run.files);
  const told = eventsIn(watch.stdout()).filter(({ type }) => type !== 'waiting');
  expect(told).toMatchObject([
    { type: 'watching', path: lab.reads, submission: null },
    { type: 'submitted', path: run.folder, submission: { name: 'Night FAX12345', jobId: job.id } },
    { type: 'results-saved', path: run.folder, resultsDir: join(results, subfolder) },
    { type: 'finished', path: run.folder, submission: { jobStatus: 'success' } },
  ]);
  expect(Object.keys(told[1])).toEqual(['type', 'time', 'path', 'submission', 'message']);
  expect(Object.keys(told[1].submission)).toHaveLength(8);
  await expect
    .poll(() => eventsIn(readFileSync(heard, 'utf8')).map(({ type }) => type))
    .toEqual(['submitted', 'finished', 'results-saved']);
  expect(eventsIn(readFileSync(heard, 'utf8'))[2].resultsDir).toBe(join(results, subfolder));
  expect(Object.keys(told[3])).toEqual(Object.keys(told[1]));
  expect((await lab.run('folders', 'runs', lab.reads, '--json')).json()).toEqual(
    expect.arrayContaining([expect.objectContaining({ path: old.folder, state: 'old' })]),
  );

  const beside = await lab.run('submit', writeReads(join(lab.reads, '..', 'other'), 'A.fastq'), ...FLAGS);
  expect(beside.code).toBe(0);
  await watch.untilStdout(new RegExp(`"submitted".*${String(beside.json().submissions[0].id)}`));

  watch.child.kill('SIGTERM');
  const { code, stdout } = await watch.done;
  expect(code).toBe(143);
  expect(eventsIn(stdout).filter(({ type }) => type === undefined)).toEqual([]);
});

test('watch sees a folder added later, outlasts a sign-out, and sends a run once it is approved', async () => {
  const lab = await startLab({ analyse: false });
  mkdirSync(lab.reads);
  const watch = lab.start('watch', '--json', '--alias', '!Other');
  await watch.untilStderr(/No folder is saved/);
  const added = await lab.run('folders', 'add', lab.reads, ...QUICK, '--mode', 'ask-before-submit');
  expect(added.json()).toMatchObject([
    { path: lab.reads, config: { mode: 'ask-before-submit', quietSeconds: 0.2, batchSeconds: 900 } },
  ]);
  await watch.untilStdout(/"watching"/);

  await lab.run('logout');
  const run = writeMinknowRun(lab.reads, { barcodes: { barcode01: 'Ours', barcode02: 'Other' } });
  await watch.untilStdout(/"signed-out"/);
  await signInCli(lab.env);
  const [held] = await watch.untilStdout(/.*"type":"held".*\n/);
  expect(await lab.service.jobs()).toEqual([]);
  const { id } = JSON.parse(held).submission;
  expect((await lab.run('folders', 'runs')).stdout).toContain(`readlift queue approve ${String(id)}`);
  expect((await lab.run('queue', 'approve', id)).code).toBe(0);
  await lab.expectOneJobWith(run.files.filter((path) => path.includes('Ours')));

  expect((await lab.run('folders', 'remove', lab.reads, '--json')).json()).toEqual([]);
  watch.child.kill('SIGINT');
  const { code, stdout } = await watch.done;
  expect(code).toBe(130);
  expect(eventsIn(stdout).filter(({ type }) => type === 'signed-out')).toHaveLength(1);
});

test('a filter given to watch never lets out what the saved folder leaves out', async () => {
  const lab = await startLab({ analyse: false });
  mkdirSync(lab.reads);
  await lab.run('folders', 'add', lab.reads, ...QUICK, '--alias', '!CSF-2', '--path', '!CSF-3');
  const watch = lab.start('watch', lab.reads, '--json', '--alias', 'CSF-*');
  await watch.untilStdout(/"watching"/);
  const barcodes = { barcode01: 'CSF-1', barcode02: 'CSF-2', barcode03: 'CSF-3', barcode04: 'Stool' };
  const run = writeMinknowRun(lab.reads, { barcodes });
  await watch.untilStdout(/"submitted"/);
  await lab.expectOneJobWith(run.files.filter((path) => path.includes('CSF-1')));
});

test('watch makes no results folder in the bare mount point of its share', async () => {
  const lab = await startLab({ analyse: false });
  writeFileIn(lab.reads, 'notes.txt');
  const start = () => lab.start('watch', lab.reads, ...QUICK, '--download', join(lab.reads, 'results'));
  const first = start();
  await first.untilStdout(/"watching"/);
  first.child.kill('SIGTERM');
  await first.done;
  renameSync(lab.reads, `${lab.reads}-away`);
  mkdirSync(lab.reads);
  await start().untilStdout(/"folder-lost"/);
  expect(readdirSync(lab.reads)).toEqual([]);
});

test('a run in progress can be analysed now, and then dismissed', async () => {
  const lab = await startLab({ analyse: false });
  const run = writeMinknowRun(lab.reads, { finished: false });
  const watch = lab.start('watch', lab.reads, ...QUICK);
  await watch.untilStdout(/"watching"/);
  const { folders } = await lab.engine();
  const page = { offset: 0, limit: 1 };
  await expect
    .poll(() => folders.runs(folders.knownIds()[0], page).items[0]?.submissions[0]?.filesStored)
    .toBe(4);

  const wrong = await lab.run('folders', 'analyse-now', run.folder, 'barcode09');
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining('barcode01, barcode02')]);
  expect((await lab.run('folders', 'analyse-now', run.folder, 'barcode02')).code).toBe(0);
  await lab.expectOneJobWith(run.files.filter((path) => path.includes('barcode02')));
  expect((await lab.run('folders', 'dismiss', run.folder, '--json')).json()).toMatchObject([
    { code: 'dismissed' },
  ]);
});

test('watch DIR names the saved folders that it does not watch', async () => {
  const lab = await startLab({ analyse: false });
  const other = join(lab.reads, '..', 'other');
  for (const folder of [lab.reads, other]) {
    mkdirSync(folder);
    expect((await lab.run('folders', 'add', folder, ...QUICK)).code).toBe(0);
  }
  const watch = lab.start('watch', lab.reads, '--json');
  await watch.untilStderr(/is not watched/);
  watch.child.kill('SIGTERM');
  const { stderr } = await watch.done;
  expect(stderr.match(/^.*(?= is saved, but is not watched)/gm)).toEqual([other]);
});
