import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { postingForm } from '../../support/faults';
import { startLab } from '../../support/lab';
import { writeFileIn, writeMinknowRun, writeReads } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { completeSignIn } from '../../support/sign-in';
import { emptyFolder } from '../lab-folder/rig';
import { QUICK, samplesIn } from './rig';

const ALL = { offset: 0, limit: 100 };
const SHEET = 'barcode,sample\nbarcode01,Ann\nbarcode02,Bob\n';

/** Workstations of one lab, each of which mounts the sequencer's folder at a path of its own. */
async function startTeam(labFolder = emptyFolder()) {
  const lab = await startLab({ analyse: false });
  mkdirSync(lab.reads);

  async function addWorkstation(config = {}, share = lab.reads, takeoverSeconds = 1) {
    const dir = scratchDir();
    const [home, mount] = [join(dir, 'home'), join(dir, 'mount')];
    symlinkSync(share, mount, 'junction');
    const env = { ...lab.env, READLIFT_LAB_FOLDER: labFolder, READLIFT_TOKEN_FILE: join(dir, 'token') };
    let skippedMs = 0;
    let aheadMs = 0;
    const clock = {
      ...systemClock,
      now: () => systemClock.now() + aheadMs,
      monotonic: () => systemClock.monotonic() + skippedMs,
    };
    let engine = await lab.engine({ home, env, clock });
    const attempt = await engine.auth.beginSignIn();
    await completeSignIn(attempt.url, {});
    await attempt.done;
    const folder = await engine.folders.add(mount, { ...QUICK, ...config }, { includeExisting: true });
    const told: { type: string; message: string }[] = [];
    const work = async () => {
      engine.notices.arrived.on((notice) => void told.push(notice));
      await engine.folders.watch('A test', { config: {}, includeExisting: false, takeoverSeconds });
      engine.start('A test');
    };
    await work();
    const runs = () => engine.folders.runs(folder.id, ALL).items;
    return {
      folder,
      mount,
      runs,
      engine: () => engine,
      told: (type: string) => told.filter((notice) => notice.type === type).map(({ message }) => message),
      skip: (seconds: number) => (skippedMs += seconds * 1000),
      setAhead: (seconds: number) => (aheadMs = seconds * 1000),
      async run(match) {
        await expect.poll(runs).toContainEqual(expect.objectContaining(match));
        return runs().find((each) => expect.objectContaining(match).asymmetricMatch(each))!;
      },
      die: () => engine.close(),
      async wake() {
        engine = await lab.engine({ home, env, clock });
        await work();
      },
    };
  }

  const claims = () =>
    readdirSync(join(labFolder, 'claims'), { recursive: true, encoding: 'utf8' })
      .filter((name) => /^[^.].*\.json$/.test(basename(name)))
      .map((name) => join(labFolder, 'claims', name));
  return {
    lab,
    labFolder,
    join: addWorkstation,
    claims,
    uploads: () => lab.storage.count(postingForm),
    async job() {
      await expect.poll(async () => (await lab.service.jobs()).length).toBe(1);
      return (await lab.service.jobs())[0];
    },
    /** Waits until a claim says this. */
    published: (text: string | RegExp) =>
      expect
        .poll(() =>
          claims()
            .map((path) => readFileSync(path, 'utf8'))
            .join(),
        )
        .toMatch(text),
  };
}

test('one workstation uploads a run; the other shows who has it, and then that it was sent', async () => {
  const team = await startTeam();
  const first = await team.join({ mode: 'ask-before-submit' });
  const run = writeMinknowRun(team.lab.reads);
  const { id } = await first.run({ code: 'needs-approval' });
  const second = await team.join({ overdueSeconds: 0 });
  const { name } = first.engine().labFolder.me;
  expect(await second.run({ code: 'with-other' })).toMatchObject({
    detail: expect.stringContaining(name),
    actions: [],
  });
  expect(second.engine().notices.overdue()).toEqual([]);

  first.engine().folders.actions.approve(id);
  await second.run({ code: 'sent-by-other', detail: `It was sent by the workstation ${name}.` });
  await team.lab.expectOneJobWith(run.files);
  expect(team.uploads()).toBe(run.files.length);
  expect(second.told('overdue')).toEqual([]);
  expect(await second.engine().overview.needs()).toEqual([]);
  expect((await second.engine().overview.runs(ALL)).items).toMatchObject([{ stage: 'sent-elsewhere' }]);
});

test('a standby that never gets to take over tells of the finished run in the end', async () => {
  const team = await startTeam();
  const first = await team.join({ mode: 'ask-before-submit' });
  writeMinknowRun(team.lab.reads);
  await first.run({ code: 'needs-approval' });
  const { name } = first.engine().labFolder.me;
  await first.die();
  const second = await team.join({ overdueSeconds: 0 }, team.lab.reads, 86_400);
  await second.run({ code: 'with-other' });
  await expect.poll(() => second.engine().folders.awaited()[0]?.finishedAt).toBeTruthy();
  expect(second.engine().notices.overdue()).toEqual([]);

  second.setAhead(31 * 60);
  await expect.poll(() => second.told('overdue')).toEqual([expect.stringContaining(name)]);
});

test('a standby finishes a run with the sheet and options of the first, which sends nothing when it wakes', async () => {
  const team = await startTeam();
  const first = await team.join({ requireSheet: true, options: { sampleType: 'BLOOD', name: 'Night run' } });
  const run = writeMinknowRun(team.lab.reads, { finished: false });
  const sheet = writeFileIn(scratchDir(), 'names.csv', SHEET);
  await first.engine().folders.actions.attachSheet((await first.run({ code: 'needs-sheet' })).id, sheet);
  const second = await team.join();
  await second.run({ code: 'with-other' });
  await expect.poll(team.uploads).toBe(run.files.length);
  await first.die();
  rmSync(sheet);

  const files = [...run.files, ...run.writeBatch(2)];
  await expect.poll(team.uploads).toBe(run.files.length + files.length);
  await first.wake();
  await first.run({ code: 'with-other' });
  run.finish();
  await first.run({ code: 'sent-by-other' });

  const job = await team.lab.expectOneJobWith(files);
  expect(samplesIn(job)).toEqual(['Ann', 'Bob']);
  expect(second.runs()[0].submissions).toMatchObject([{ name: 'Night run' }]);
  expect(team.uploads()).toBe(run.files.length + files.length);
  expect(first.engine().submissions.list(ALL).items).toMatchObject([{ state: 'cancelled' }]);
});

test.each([true, false])(
  'a standby keeps the edits of the first, and its approval: %s',
  async (isApproved) => {
    const team = await startTeam();
    const first = await team.join({ mode: 'ask-before-upload' });
    const run = writeMinknowRun(team.lab.reads);
    const { folders, drafts } = first.engine();
    const { id } = await first.run({ code: 'needs-approval' });
    const [draftId] = await folders.actions.review(id);
    const [one, two] = drafts.get(draftId).samples;
    const changes = [
      { id: one.id, name: 'Ann' },
      { id: two.id, excluded: true },
    ];
    await drafts.edit(draftId, { type: 'samples', changes });
    const unclassified = join(first.mount, basename(run.folder), 'fastq_pass', 'unclassified');
    await drafts.edit(draftId, { type: 'put-back', paths: [unclassified] });
    const cut = team.lab.storage.fail(postingForm, 'hang', Infinity);
    if (isApproved) folders.actions.approve(id);
    await team.published(isApproved ? /"approval":\{/ : 'put-back');
    await first.die();
    cut.remove();

    const second = await team.join();
    if (!isApproved) {
      const waiting = await second.run({ code: 'needs-approval' });
      expect(team.uploads()).toBe(0);
      second.engine().folders.actions.approve(waiting.id);
    }
    expect(samplesIn(await team.job())).toEqual(['Ann', 'unclassified']);
  },
);

/** Reads with no run's id, whose claim is named by their content. The first excludes B, and is yet to approve. */
async function startWithPlainReads(folder: string) {
  const team = await startTeam();
  const config = { batchSeconds: 0.3, options: { ...QUICK.options, platform: 'ILLUMINA' } };
  const write = (name: string) => writeReads(join(team.lab.reads, folder), `${name}.fastq`);
  for (const name of ['A', 'B']) write(name);
  const first = await team.join({ ...config, mode: 'ask-before-upload' });
  const { id } = await first.run({ code: 'needs-approval' });
  const { folders, drafts } = first.engine();
  const [draftId] = await folders.actions.review(id);
  const changes = [{ id: drafts.get(draftId).samples[1].id, excluded: true }];
  await drafts.edit(draftId, { type: 'samples', changes });
  await team.published('excluded');
  const second = await team.join(config, team.lab.reads, 60);
  await second.run({ code: 'with-other' });
  const sent = async () =>
    (await team.lab.service.jobs()).map(({ inputs }) => inputs.map(({ filename }) => filename[0]).join(''));
  return { team, first, second, id, write, sent };
}

test('a file that joins a plain folder after the first has died does not make it a new run', async () => {
  const { first, second, write, sent } = await startWithPlainReads('batch');
  await first.die();
  write('C');
  await expect.poll(() => (second.skip(5), second.runs()[0].code)).toBe('needs-approval');
  second.engine().folders.actions.approve(second.runs()[0].id);
  await expect.poll(sent).toEqual(['AC']);
});

test('a loose file that comes while the first sends a batch does not make the standby send that batch', async () => {
  const { team, first, second, id, write, sent } = await startWithPlainReads('');
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  team.lab.storage.fail(postingForm, ({ forward }) => released.then(() => forward()));
  first.engine().folders.actions.approve(id);
  await expect.poll(team.uploads).toBe(1);
  write('C');
  const next = await first.run({ code: 'needs-approval' });
  const lastScan = async () => (await second.engine().folders.list())[0].lastScanAt;
  for (let scan = 0; scan < 4; scan++) await expect.poll(lastScan).not.toBe(await lastScan());
  await second.run({ code: 'with-other' });
  release();
  await second.run({ code: 'sent-by-other' });
  first.engine().folders.actions.approve(next.id);
  await expect.poll(() => second.runs().map(({ code }) => code)).toEqual(['sent-by-other', 'sent-by-other']);
  expect([(await sent()).sort(), team.uploads()]).toEqual([['A', 'C'], 2]);
});

test('a run that was dismissed on one workstation is sent by none', async () => {
  const team = await startTeam();
  const first = await team.join({ mode: 'ask-before-upload' });
  const run = writeMinknowRun(team.lab.reads, { finished: false });
  await first.engine().folders.actions.dismiss((await first.run({ code: 'marker' })).id);
  await first.die();
  run.finish();
  const second = await team.join();
  await second.run({ code: 'dismissed', detail: expect.stringContaining('on the workstation') });
  expect(team.uploads()).toBe(0);
});

test('a plain folder that was dismissed while it was being copied is sent by none', async () => {
  const team = await startTeam();
  const options = { ...QUICK.options, platform: 'ILLUMINA' };
  const write = (name: string) => writeReads(join(team.lab.reads, 'batch'), `${name}.fastq`);
  write('A');
  const first = await team.join({ options });
  await first.engine().folders.actions.dismiss((await first.run({ code: 'batch' })).id);
  write('B');
  await expect.poll(team.claims).toHaveLength(2);
  const second = await team.join({ options, batchSeconds: 0.3 });
  await second.run({ code: 'dismissed' });
  expect(team.uploads()).toBe(0);
});

test('a standby codes the names as the first did', async () => {
  const team = await startTeam();
  const first = await team.join({ options: { ...QUICK.options, codedNames: true } });
  const run = writeMinknowRun(team.lab.reads, { finished: false });
  await expect.poll(team.uploads).toBe(run.files.length);
  const { id } = first.runs()[0].submissions[0];
  const recipe = first.engine().submissions.recipeOf(id);
  await first.die();
  const second = await team.join();
  run.finish();
  expect(JSON.stringify(await team.job())).not.toMatch(/barcode0|Ward/);
  expect(second.engine().submissions.recipeOf(second.runs()[0].submissions[0].id)).toEqual(recipe);
});

test('a standby that lacks the host index of the first sends nothing, and says so', async () => {
  const team = await startTeam();
  const first = await team.join();
  const host = (bases: string) => writeFileIn(scratchDir(), 'host.fa', `>host\n${bases.repeat(9)}\n`);
  await first.engine().hostIndexes.add('cow', host('ACGTTGCATGCCGATAGCTAGCTAGGATCGATCGGCTAAT'));
  await first
    .engine()
    .folders.update(first.folder.id, { ...QUICK, options: { ...QUICK.options, removeHost: 'cow' } });
  const run = writeMinknowRun(team.lab.reads, { finished: false });
  await expect.poll(team.uploads).toBe(run.files.length);
  await team.published('sha256');
  await first.die();

  const second = await team.join();
  run.finish();
  await second.run({ code: 'host-index-missing' });
  await second.engine().hostIndexes.add('cow', host('TTGACCATGCAGGATTTACGCGCATATCGAGCTTAGGCAC'));
  const { id } = await second.run({ code: 'cannot-follow' });
  await expect.poll(() => second.told('held')).toContainEqual(expect.stringContaining('another index'));
  expect(team.uploads()).toBe(run.files.length);
  second.engine().folders.actions.approve(id);
  await team.job();
});

test('a run that a person paused is not finished by a standby unasked', async () => {
  const team = await startTeam();
  const first = await team.join();
  const run = writeMinknowRun(team.lab.reads, { finished: false });
  await expect.poll(team.uploads).toBe(run.files.length);
  first.engine().submissions.ask(first.runs()[0].submissions[0].id, 'pause');
  await team.published('paused');
  await first.die();
  run.finish();
  const second = await team.join();
  await second.run({ code: 'cannot-follow', detail: expect.stringContaining('paused') });
  expect(team.uploads()).toBe(run.files.length);
});

test('a standby sends only the analyses that the first had not', async () => {
  const team = await startTeam();
  const sheets = scratchDir();
  writeFileIn(
    sheets,
    'FAX12345.csv',
    'barcode,sample,sample_type\nbarcode01,Ann,blood\nbarcode02,Bob,stool\n',
  );
  const first = await team.join({ sheetsDir: sheets, mode: 'ask-before-submit' });
  writeMinknowRun(team.lab.reads);
  const { submissions } = await first.run({ code: 'needs-approval' });
  first.engine().submissions.ask(submissions[0].id, 'approve');
  await team.published(/"settled":\["/);
  await first.die();

  const second = await team.join();
  const waiting = await second.run({ code: 'needs-approval' });
  expect(waiting.submissions).toHaveLength(1);
  second.engine().folders.actions.approve(waiting.id);
  await expect
    .poll(async () => (await team.lab.service.jobs()).map(samplesIn).sort())
    .toEqual([['Ann'], ['Bob']]);
});

test.each(['has stopped watching', 'is signed out'])(
  'one that lives on but %s loses its claim',
  async (how) => {
    const team = await startTeam();
    const first = await team.join();
    const run = writeMinknowRun(team.lab.reads, { finished: false });
    await expect.poll(team.uploads).toBe(run.files.length);
    const second = await team.join();
    await second.run({ code: 'with-other' });
    const { folders, auth } = first.engine();
    await (how === 'is signed out' ? auth.signOut() : folders.remove(first.folder.id));
    run.finish();
    await expect.poll(() => (second.skip(1), second.runs()[0].state)).toBe('queued');
    await team.job();
  },
);

test('with the lab folder out of reach a run waits, is told of, and goes when the folder is back', async () => {
  const team = await startTeam();
  const only = await team.join({ overdueSeconds: 0 });
  await only.engine().labFolder.confirm();
  renameSync(team.labFolder, `${team.labFolder} away`);
  const run = writeMinknowRun(team.lab.reads);
  await only.run({ code: 'lab-folder', state: 'waiting' });
  await expect.poll(() => only.told('overdue')).toEqual([expect.stringContaining(team.labFolder)]);
  expect(team.uploads()).toBe(0);
  renameSync(`${team.labFolder} away`, team.labFolder);
  await team.job();
  await team.lab.expectOneJobWith(run.files);
});

test('a torn claim is named, and nothing is sent on it', async () => {
  const team = await startTeam();
  const first = await team.join({ mode: 'ask-before-upload' });
  writeMinknowRun(team.lab.reads);
  await first.run({ code: 'needs-approval' });
  await first.die();
  const [path] = team.claims();
  writeFileSync(path, '{"readlift":"claims","ver');
  const second = await team.join();
  await expect.poll(() => (second.skip(1), second.runs()[0]?.detail)).toContain(`${path} is cut short`);
  expect(team.uploads()).toBe(0);
  rmSync(path);
  await team.job();
});

test('other runs, other filters and other services have claims of their own', async () => {
  const team = await startTeam();
  const [here, there] = [scratchDir(), scratchDir()];
  const options = { ...QUICK.options, platform: 'ILLUMINA' };
  const control = writeReads(join(here, 'batch'), 'Blank.fastq');
  cpSync(control, join(there, 'batch', 'Blank.fastq'));
  for (const share of [here, there]) writeReads(join(share, 'batch'), 'S1.fastq');
  writeMinknowRun(team.lab.reads);
  const elsewhere = await startTeam(team.labFolder);
  const stations = [
    await team.join({ batchSeconds: 0.3, options }, here),
    await team.join({ batchSeconds: 0.3, options }, there),
    await team.join({ filters: { barcode: ['barcode01'] } }),
    await team.join({ filters: { barcode: ['barcode02'] } }),
    await elsewhere.join({ filters: { barcode: ['barcode01'] } }, team.lab.reads),
  ];
  for (const station of stations) await station.run({ code: 'queued' });
  expect(team.claims()).toHaveLength(5);
});

test('reads that differ from those which another workstation sent under the same id are shown', async () => {
  const team = await startTeam();
  await team.join();
  writeMinknowRun(team.lab.reads);
  await team.published('"outcome":"sent"');
  const share = scratchDir();
  writeMinknowRun(share);
  const second = await team.join({}, share);
  await second.run({ code: 'differs-from-other', actions: ['review', 'dismiss'] });
});
