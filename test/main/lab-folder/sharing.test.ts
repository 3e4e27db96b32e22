import { strFromU8, unzipSync } from 'fflate';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { launchWithNode } from '../../../src/main/lab-folder/access/launch';
import { CURRENT, LAB_KEY } from '../../../src/main/privacy/lab-key';
import { ENTRIES, JOURNALS } from '../../../src/main/records/lab-journal';
import { systemClock } from '../../../src/main/support/clock';
import { runCli, startCli } from '../../support/cli';
import { postingForm } from '../../support/faults';
import { FLAGS, OPTIONS, startLab, submitIn } from '../../support/lab';
import { startTestService } from '../../support/practice';
import { writeFastq } from '../../support/reads';
import { scratchDir } from '../../support/scratch';
import { ALL } from '../records/rig';
import { startWatching } from '../watch/rig';
import { entryOf } from './entry';
import { emptyFolder, workstationOn } from './rig';

const CODED = { ...OPTIONS, codedNames: true };
const needsOf = async ({ overview }) => (await overview.needs()).map(({ code }) => code);

test('workstations that start together get one key, and keep those they had', async () => {
  const folder = emptyFolder();
  const all = await Promise.all([1, 2, 3].map(() => workstationOn(folder)));
  await all[0].labNews.catchUp();
  expect(readdirSync(folder)).not.toContain(LAB_KEY.name);
  const former = all.slice(1).map(({ codes }) => codes.requireKeyId());
  expect(all.map(({ labKey }) => labKey.make())).toEqual([null, null, null]);

  await Promise.all(all.map(({ labKey }) => labKey.fetch()));
  await Promise.all(all.map(({ labNews }) => labNews.catchUp()));
  const codes = all.map(({ codes, labKey }) => codes.codeOf(labKey.make(), 'sample', 'P-7'));
  expect(new Set(codes).size).toBe(1);
  for (const { codes } of all) expect(codes.keyIds()).toEqual(expect.arrayContaining(former));
});

test.each([
  ['torn', '{"readlift":"code-key","vers'],
  ['foreign', 'shopping list'],
  ['empty', ''],
])('a key file that is %s is named and left, and nothing is coded meanwhile', async (_, text) => {
  const { profile } = await startTestService();
  const engine = await workstationOn(emptyFolder(), { flags: { service: profile } });
  engine.codes.requireKeyId();
  const path = engine.labFolder.pathOf(LAB_KEY, CURRENT);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  await expect(engine.labKey.wait(AbortSignal.timeout(10_000))).rejects.toThrow(path);
  expect(await needsOf(engine)).toEqual(['code-key-unreadable']);

  const [id] = await engine.drafts.add([writeFastq(join(scratchDir(), 'Quill.fastq'), { bytes: 2000 })]);
  const { problems } = await engine.drafts.edit(id, { type: 'options', options: CODED });
  expect(problems).toContainEqual(expect.objectContaining({ code: 'code-key-awaited', severity: 'error' }));
  expect((await engine.drafts.outgoing(id)).analyses).toEqual([]);
  await engine.labKey.close();
  expect(readFileSync(path, 'utf8')).toBe(text);

  rmSync(path);
  await engine.labNews.catchUp();
  expect((await engine.drafts.view(id)).analyses[0].code).toMatch(/^A\w{13}$/);
  expect(await needsOf(engine)).toEqual([]);
});

test('another workstation finds what was sent, before the lab folder too, and puts the names back', async () => {
  const folder = emptyFolder();
  const lab = await startLab({ jobStepMs: 10 });
  const reads = (name) => writeFastq(join(lab.reads, `${name}.fastq`), { bytes: 3000 });
  const early = await submitIn(lab, [reads('Wrenlow')], { options: { ...CODED, name: 'Early' } });
  const { jobId: earlyJob } = await early.done;
  await early.engine.close();

  const env = { ...lab.env, READLIFT_LAB_FOLDER: folder, READLIFT_HOME: join(scratchDir(), 'home') };
  const second = await lab.engine({ home: env.READLIFT_HOME, env });
  await second.labKey.fetch();
  const sampleCode = second.codes.codeOf(second.labKey.id(), 'sample', 'Quillféather');

  // The first has a key of its own, and waits for the lab's.
  renameSync(folder, `${folder} away`);
  const first = { env: { ...lab.env, READLIFT_LAB_FOLDER: folder } };
  const sending = startCli(['submit', reads('Quillféather'), ...FLAGS, '--coded-names', '--wait'], first);
  await sending.untilStderr(/Waiting for the key for coded names/);
  renameSync(`${folder} away`, folder);
  expect((await sending.done).code).toBe(0);
  const job = (await lab.service.jobs()).find(({ id }) => id !== earlyJob);
  expect(job.inputs[0].filename).toContain(sampleCode);

  const { stdout } = await runCli(['history', 'QUILLFÉ'], { env });
  const { email } = await second.auth.requireOwner();
  expect(stdout).toContain(`Sent from ${second.labFolder.me.name} by ${email}. Analysis ${job.id}`);

  renameSync(folder, `${folder} away`);
  expect(await second.labNews.catchUp()).toContain(folder);
  expect(await needsOf(second)).toEqual(['lab-folder-away']);
  expect(second.records.history(sampleCode, ALL)).toMatchObject({
    total: 0,
    elsewhere: { items: [{ jobId: job.id, email }] },
    outcomes: [{ sample: 'Quillféather', remoteName: sampleCode, outcome: 'analysed', sentFrom: { email } }],
  });
  const owner = await second.auth.requireOwner();
  expect((await second.jobs.waitUntilEnded(owner, earlyJob, { forOutputs: true })).localName).toBe('Early');
  const dir = scratchDir();
  await second.jobs.download(owner, earlyJob, { dir });
  expect(readdirSync(join(dir, 'named', 'samples'))).toEqual(['Wrenlow']);

  const bundle = join(dir, 'bundle.zip');
  await runCli(['doctor', '--bundle', bundle], { env });
  const told = [
    ...Object.values(unzipSync(readFileSync(bundle))).map((file) => strFromU8(file)),
    (await runCli(['audit', '--all', '--json'], { env })).stdout,
  ].join();
  for (const keyId of second.codes.keyIds())
    expect(told).not.toContain(second.codes.secretOf(keyId).toString('hex'));
});

test('a watched run is not uploaded until the lab’s key can be read', async () => {
  const folder = emptyFolder();
  const other = await workstationOn(folder);
  await other.labKey.fetch();
  const path = other.labFolder.pathOf(LAB_KEY, CURRENT);
  const whole = readFileSync(path);
  writeFileSync(path, whole.subarray(0, 40));
  const watch = await startWatching({
    env: { READLIFT_LAB_FOLDER: folder },
    config: { options: CODED, batchSeconds: 0.2 },
  });
  writeFastq(join(watch.root, 'Run', 'Quill.fastq'), { bytes: 3000 });
  await watch.run({ code: 'code-key-unreadable' });
  expect(watch.lab.storage.count(postingForm)).toBe(0);

  writeFileSync(path, whole);
  const [job] = await watch.jobs(1);
  expect(job.inputs[0].filename).toContain(other.codes.codeOf(other.labKey.id(), 'sample', 'Quill'));
});

test('news is read once, and a flawed entry is named, passed over and tried again', async () => {
  const folder = emptyFolder();
  const [sender, reader] = await Promise.all([workstationOn(folder), workstationOn(folder)]);
  const { labFolder } = sender;
  const keyOf = (number) => `${labFolder.me.id}/${number}`;
  async function tell(from, to) {
    const numbers = Array.from({ length: to - from + 1 }, (_, index) => from + index);
    await labFolder.writeAll(
      ENTRIES,
      numbers.map((n) => ({ key: keyOf(n), value: entryOf(`Ward ${n}`) })),
    );
    await labFolder.write(JOURNALS, labFolder.me.id, { count: to });
  }
  const found = () => reader.records.history('ward', { offset: 0, limit: 1 }).elsewhere.total;
  await tell(1, 40);
  await reader.labNews.catchUp();
  expect(found()).toBe(40);

  await tell(41, 43);
  const [old, torn] = [7, 42].map((number) => labFolder.pathOf(ENTRIES, keyOf(number)));
  for (const path of [old, torn]) writeFileSync(path, '{"readlift":"se');
  await reader.labNews.catchUp();
  expect([found(), reader.labNews.condition().flaws]).toEqual([42, [`${torn} is cut short or damaged`]]);
  expect(await needsOf(reader)).toEqual(['lab-files-unreadable']);

  await tell(42, 43);
  await reader.labNews.catchUp();
  expect([found(), await needsOf(reader)]).toEqual([43, []]);
});

test('a workstation is timed by this computer’s clock, whatever its own says', async () => {
  const folder = emptyFolder();
  let now = Date.parse('2030-01-01T08:00:00Z');
  const here = await workstationOn(folder, { clock: { ...systemClock, now: () => now } });
  const there = await workstationOn(folder, { clock: { ...systemClock, now: () => Date.now() + 9e11 } });
  const beatOf = async () => (await there.labFolder.heartbeats.workstations()).workstations[0]?.at;
  async function lookAfter(ms, { beats = false } = {}) {
    const before = await beatOf();
    if (beats) {
      there.labFolder.heartbeats.start(3_600_000);
      there.labFolder.heartbeats.nudge();
      await expect.poll(beatOf).not.toBe(before);
    }
    now += ms;
    await here.labNews.catchUp();
    return (await here.overview.status(0)).workstations[0];
  }
  expect(await lookAfter(0, { beats: true })).toMatchObject({ state: 'unknown', heard: null });
  const heard = { after: '2030-01-01T08:00:00.000Z', by: '2030-01-01T08:00:10.000Z' };
  expect(await lookAfter(10_000, { beats: true })).toMatchObject({ state: 'working', heard });
  expect(await lookAfter(90_000)).toMatchObject({ state: 'silent', heard });
  // It may have stopped at any time in the hour.
  expect(await lookAfter(3_600_000, { beats: true })).toMatchObject({ state: 'unknown' });
});

test('a share that hangs is a need, and holds up no command', async () => {
  // The process that makes the file calls never answers, as when one of them hangs.
  const launch = (program, on) => ({ ...launchWithNode(program, on), send: () => undefined });
  const engine = await workstationOn(emptyFolder(), { launch });
  expect(await engine.labNews.catchUp(50)).toContain('does not answer');
  expect(await needsOf(engine)).toEqual(['lab-folder-away']);
});
