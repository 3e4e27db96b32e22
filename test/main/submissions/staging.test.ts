import { createHash } from 'node:crypto';
import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { submissionTask } from '../../../src/main/cli/submission-report';
import { recordedParts } from '../../support/data-folder';
import { apiError, partNumberOf, posting, postingForm, puttingPart, s3Error } from '../../support/faults';
import { FLAGS, OPTIONS, startLab, submitIn } from '../../support/lab';
import { MIB, sha256Of, writeFastq, writePair } from '../../support/reads';
import { writeFileIn } from '../../support/runs';
import { addHost, basesIn, stagedFiles, storedReads, writeMixed } from '../../support/staging';
import { startWindow } from './rig';

const ALL = { offset: 0, limit: 100 };
const CODED = { options: { ...OPTIONS, codedNames: true } };
const FILTERED = { options: { ...OPTIONS, removeHost: 'cow' } };
const STAMP = new Date('2026-01-01T00:00:00Z');

function inLedger(lab, sql: string) {
  const ledger = new DatabaseSync(join(lab.env.READLIFT_HOME, 'ledger.sqlite'));
  try {
    ledger.exec('PRAGMA busy_timeout = 10000');
    return ledger.prepare(sql).all();
  } finally {
    ledger.close();
  }
}

/** Keeps the matching requests to storage in flight until they are let go. */
function holdBack(lab, match = postingForm) {
  let [arrive, letGo] = [(): void => undefined, (): void => undefined];
  const arrived = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (letGo = resolve));
  lab.storage.fail(match, async ({ forward }) => (arrive(), await released, forward()), Infinity);
  return { arrived, letGo };
}

const outcomeOf = (engine, sample: string) => engine.records.history(sample, ALL).outcomes[0];

test('only what is left of each sample goes, and one with nothing left stops no other', async () => {
  const { lab, engine, folder, drop, drafts, send } = await startWindow();
  await addHost(engine);
  const write = (sample, lane, counts) =>
    [1, 2].map((mate) =>
      writeMixed(join(folder, `${sample}_S1_L00${lane}_R${mate}_001.fastq`), {
        ...counts,
        mate,
        seed: sample + lane,
      }),
    );
  const lanes = [
    write('Mixed', 1, { host: 3, other: 2 }),
    write('Mixed', 2, { host: 4 }),
    write('Mixed', 3, { other: 1 }),
  ];
  write('Hosty', 1, { host: 5 });
  write('NTC', 1, { host: 2 });
  const draft = await drop();
  await drafts.edit(draft, { type: 'options', options: FILTERED.options, join: true });
  const [view] = await send(draft);

  expect(view).toMatchObject({
    state: 'submitted',
    sampleCount: 1,
    notSent: 2,
    fileCount: 2,
    preparing: null,
  });
  const [job] = await lab.service.jobs();
  const stored = Object.entries(storedReads(lab, job)).map(([name, reads]) => [name, basesIn(reads)]);
  expect(Object.fromEntries(stored)).toEqual({
    'Mixed_R1.fastq.gz': lanes.flatMap(([first]) => first),
    'Mixed_R2.fastq.gz': lanes.flatMap(([, second]) => second),
  });
  expect(lab.storage.count(postingForm)).toBe(2);
  expect(job.request.user_provided_metadata).toEqual([expect.objectContaining({ sample: 'Mixed' })]);
  expect(['Mixed', 'Hosty', 'NTC'].map((sample) => outcomeOf(engine, sample))).toMatchObject([
    { outcome: 'analysing', reads: 20, hostReads: 14 },
    { outcome: 'no-reads', reads: 10, hostReads: 10, remoteName: null, jobId: null },
    { outcome: 'no-reads', hostReads: 4, role: 'negative-control' },
  ]);
  expect(engine.notices.list(ALL).items).toContainEqual(
    expect.objectContaining({ type: 'samples-not-sent', message: expect.stringMatching(/Hosty.*host’s/) }),
  );
  const pieces = inLedger(
    lab,
    'SELECT path, source_sha256 FROM pieces JOIN sources USING (upload_id, position)',
  );
  expect(pieces).toHaveLength(10);
  for (const { path, source_sha256 } of pieces) expect(source_sha256).toBe(await sha256Of(path as string));
  expect(stagedFiles(lab)).toEqual([]);
});

test('with nothing at all left there is no job, and a person is told', async () => {
  const { lab, engine, folder, command } = await startWindow();
  await addHost(engine);
  writeMixed(join(folder, 'Hosty.fastq'), { host: 5 });
  expect(await command(FILTERED)).toMatchObject([{ state: 'held', reasonCode: 'nothing-left' }]);
  expect([await lab.service.jobs(), lab.storage.seen]).toEqual([[], []]);
  expect(outcomeOf(engine, 'Hosty')).toMatchObject({ outcome: 'no-reads', hostReads: 5 });
  expect(engine.notices.list(ALL).items).toMatchObject([{ type: 'held' }]);
});

test('a receipt without a job keeps each sample beside its own outcome when one was all host', async () => {
  const { lab, engine, folder, command } = await startWindow();
  await addHost(engine);
  writeMixed(join(folder, 'Hosty.fastq'), { host: 5 });
  writeMixed(join(folder, 'Mixed.fastq'), { host: 1, other: 3 });
  lab.api.fail(posting('/v1/jobs/'), apiError(402));
  const [{ id, state }] = await command(FILTERED);

  // The screen and the PDF take each outcome's metadata from the sample at the same place.
  const { samples, outcomes } = engine.records.receipt(id);
  expect([state, outcomes.map(({ sample }) => sample)]).toEqual(['held', ['Mixed', 'Hosty']]);
  expect(samples.map(({ name }) => name)).toEqual(['Mixed']);
});

test('a damaged source holds, and none of it leaves', async () => {
  const lab = await startLab({ analyse: false });
  const path = writeFastq(join(lab.reads, 'A.fastq'), { bytes: 3 * MIB });
  const bytes = readFileSync(path);
  bytes.write('x', bytes.indexOf('\n+\n', 1.5 * MIB) + 1);
  writeFileSync(path, bytes);
  const { done } = await submitIn(lab, [path], { ...CODED, checks: 'quick' });
  expect(await done).toMatchObject({ reasonCode: 'bad-reads', reason: expect.stringContaining(path) });
  expect([lab.storage.seen, stagedFiles(lab)]).toEqual([[], []]);
});

test('the gate checks the original, even where it was rewritten with its old time', async () => {
  const lab = await startLab({ analyse: false });
  const path = writeFastq(join(lab.reads, 'A.fastq'), { bytes: MIB });
  utimesSync(path, STAMP, STAMP);
  const held = holdBack(lab);
  const { done } = await submitIn(lab, [path], CODED);
  await held.arrived;
  const bytes = readFileSync(path);
  bytes.write('N', bytes.indexOf(':N:0:1\n', MIB / 2) + 7);
  writeFileSync(path, bytes);
  utimesSync(path, STAMP, STAMP);
  held.letGo();
  expect(await done).toMatchObject({ state: 'held', reasonCode: 'source-changed' });
  expect(await lab.service.jobs()).toEqual([]);
});

test('after kill -9 the staged file is kept, leftovers go, and only the part in flight is sent again', async () => {
  const lab = await startLab({ analyse: false });
  const path = writeFastq(join(lab.reads, 'big.fastq'), { bytes: 24 * MIB });
  const { hit } = lab.storage.fail(puttingPart(2), 'hang');
  const { child, done } = lab.start('submit', path, '--coded-names', ...FLAGS);
  await hit;
  await expect.poll(() => recordedParts(lab.env.READLIFT_HOME)).toEqual([1]);
  child.kill('SIGKILL');
  await done;

  const [staged] = stagedFiles(lab);
  const [sha256, { mtimeMs }] = [await sha256Of(staged), statSync(staged)];
  writeFileIn(dirname(staged), 'half-written.part', 'reads');
  writeFileIn(dirname(dirname(staged)), 'of-a-lost-ledger/a.fastq.gz', 'reads');
  const held = holdBack(lab, puttingPart(2));
  const engine = await lab.engine();
  const resumed = engine.submissions.follow(engine.submissions.unfinished());
  await held.arrived;
  await expect.poll(() => stagedFiles(lab)).toEqual([staged]);
  expect(statSync(staged).mtimeMs).toBe(mtimeMs);
  held.letGo();
  await resumed;

  const [job] = await lab.service.jobs();
  expect(job.inputs).toMatchObject([{ sha256 }]);
  expect(lab.storage.seen.map(partNumberOf).sort()).toEqual([1, 2, 2]);
  expect(stagedFiles(lab)).toEqual([]);
});

test.each([
  ['is gone', (staged) => rmSync(staged), 1],
  ['is damaged', (staged) => writeFileSync(staged, readFileSync(staged).fill(0, 9 * MIB, 10 * MIB)), 2],
  [
    'comes out as other bytes',
    (staged, lab) => (rmSync(staged), inLedger(lab, `UPDATE pieces SET sha256 = 'of an older packer'`)),
    2,
  ],
])('a staged file that %s is made again, and the job holds the right bytes', async (_, spoil, firstParts) => {
  const lab = await startLab({ analyse: false });
  const path = writeFastq(join(lab.reads, 'big.fastq'), { bytes: 24 * MIB });
  const { hit } = lab.storage.fail(puttingPart(2), 'hang');
  const { engine, id } = await submitIn(lab, [path], CODED);
  await hit;
  await expect.poll(() => recordedParts(lab.env.READLIFT_HOME)).toEqual([1]);
  await engine.close();
  const [staged] = stagedFiles(lab);
  const sha256 = createHash('sha256').update(readFileSync(staged)).digest('hex');
  spoil(staged, lab);

  expect(await (await lab.engine()).submissions.follow([id])).toMatchObject([{ state: 'submitted' }]);
  expect(await lab.service.jobs()).toMatchObject([{ inputs: [{ sha256 }] }]);
  expect(lab.storage.count(puttingPart(1))).toBe(firstParts);
});

test.each([
  [1, { state: 'submitted' }],
  [2, { state: 'held', reasonCode: 'cannot-stage' }],
])('a staged folder that is cleared %d times in mid-write ends as %o', async (times, end) => {
  const lab = await startLab({ analyse: false });
  const path = writeFastq(join(lab.reads, 'big.fastq'), { bytes: 12 * MIB });
  const { done } = await submitIn(lab, [path], CODED);
  for (let cleared = 0; cleared < times; cleared++) {
    await expect.poll(() => stagedFiles(lab), { interval: 1 }).toEqual([expect.stringMatching(/\.part$/)]);
    rmSync(dirname(stagedFiles(lab)[0]), { recursive: true });
  }
  expect(await done).toMatchObject(end);
  const stored = (await lab.service.jobs()).flatMap((job) => Object.values(storedReads(lab, job)));
  expect(stored.map((reads) => basesIn(reads).join())).toEqual(
    times === 1 ? [basesIn(readFileSync(path)).join()] : [],
  );
});

test('a small staged file that changes between two tries is made again, and its new bytes never leave', async () => {
  const lab = await startLab({ analyse: false });
  const path = join(lab.reads, 'small.fastq');
  const own = writeMixed(path, { other: 20 });
  lab.storage.fail(postingForm, () => {
    const [staged] = stagedFiles(lab);
    writeFileSync(staged, readFileSync(staged).fill(0, 100, 200));
    return s3Error(500, 'InternalError');
  });

  expect(await (await submitIn(lab, [path], CODED)).done).toMatchObject({ state: 'submitted' });
  const [job] = await lab.service.jobs();
  expect(Object.values(storedReads(lab, job)).map(basesIn)).toEqual([own]);
  expect(lab.storage.count(postingForm)).toBe(2);
});

test('a joined upload begins again if a piece was wrong when it was read, though it is right by the end', async () => {
  const lab = await startLab({ analyse: false });
  const paths = [1, 2].map((lane) =>
    writeFastq(join(lab.reads, `big_S1_L00${lane}_R1_001.fastq`), { bytes: 10 * MIB }),
  );
  const flipping = ({ forward }) => {
    for (const staged of stagedFiles(lab)) {
      const bytes = readFileSync(staged);
      bytes[100] ^= 1;
      writeFileSync(staged, bytes, { flag: 'r+' });
    }
    return forward();
  };
  lab.api.fail(posting('/multipart/init'), flipping);
  lab.storage.fail(puttingPart(1), flipping);

  const { done } = await submitIn(lab, paths, { ...CODED, join: true });
  const { jobId } = await done;
  const [stored] = (await lab.service.inputsOf(jobId)).values();
  expect(basesIn(gunzipSync(stored))).toHaveLength(
    paths.flatMap((path) => basesIn(readFileSync(path))).length,
  );
  expect(lab.storage.count(puttingPart(1))).toBe(2);
});

test('stored files serve again under their recipe alone', async () => {
  const { lab, engine, folder, command, submissions, drafts, send, uploaded } = await startWindow();
  await addHost(engine);
  const path = join(folder, 'A.fastq');
  writeMixed(path, { host: 2, other: 3 });
  writeMixed(join(folder, 'B.fastq'), { host: 2 });
  const [{ id }] = await command(FILTERED);
  const again = () => send(submissions.reopen(id, null));

  expect([await again(), uploaded()]).toMatchObject([[{ state: 'submitted' }], 1]);
  expect(outcomeOf(engine, 'A')).toMatchObject({ hostReads: 2 });
  await addHost(engine, 'second');
  expect([await again(), uploaded()]).toMatchObject([[{ state: 'submitted' }], 2]);

  rmSync(path);
  expect([await again(), uploaded()]).toMatchObject([[{ state: 'submitted' }], 2]);
  const stricter = submissions.reopen(id, null);
  await drafts.edit(stricter, { type: 'options', options: { codedNames: true } });
  expect(await send(stricter)).toMatchObject([{ state: 'held', reasonCode: 'source-unreadable' }]);
  expect([uploaded(), (await lab.service.jobs()).length]).toEqual([2, 4]);
});

test('want of room or of the index is said before work starts, or holds it, and nothing leaves', async () => {
  const lab = await startLab({ analyse: false });
  const path = join(lab.reads, 'A.fastq');
  writeMixed(path, { host: 2, other: 3 });
  const asked = { ...FILTERED, again: false, checks: 'full' } as const;
  const cramped = await lab.engine({ stagingLimits: { reserveBytes: 1e18 } });
  await addHost(cramped);
  await expect(cramped.submissions.submitPaths([path], asked)).rejects.toMatchObject({ code: 'no-room' });
  expect(cramped.submissions.list(ALL).total).toBe(0);

  const roomy = await lab.engine();
  const [{ id }] = (await roomy.submissions.submitPaths([path], asked)).submissions;
  expect(await cramped.submissions.follow([id])).toMatchObject([{ state: 'held', reasonCode: 'no-room' }]);
  await expect(cramped.submissions.submitPaths([path], asked)).resolves.toMatchObject({
    submissions: [{ id }],
  });
  await cramped.submissions.follow([id]);
  await roomy.hostIndexes.remove('cow');
  roomy.submissions.ask(id, 'retry');
  expect(await roomy.submissions.follow([id])).toMatchObject([{ reasonCode: 'host-index-gone' }]);
  expect(lab.storage.seen).toEqual([]);

  await addHost(roomy);
  roomy.submissions.ask(id, 'retry');
  expect(await roomy.submissions.follow([id])).toMatchObject([{ state: 'submitted' }]);
});

test('an index that is replaced in mid-upload begins the uploads again, and what had left is said', async () => {
  const lab = await startLab({ analyse: false });
  const other = await lab.engine();
  await addHost(other);
  for (const sample of ['A', 'B']) writeMixed(join(lab.reads, `${sample}.fastq`), { host: 2, other: 3 });
  lab.storage.fail(postingForm, ({ forward }) => forward());
  lab.storage.fail(postingForm, 'hang');
  const { engine, view, done } = await submitIn(lab, [lab.reads], FILTERED);
  await expect.poll(() => [view().filesStored, lab.storage.count(postingForm)]).toEqual([1, 2]);
  const { sha256 } = await addHost(other, 'second');

  expect(await done).toMatchObject({ state: 'submitted' });
  expect(lab.storage.count(postingForm)).toBe(4);
  expect(inLedger(lab, `SELECT recipe ->> '$.host.sha256' AS sha256 FROM submission_facts`)).toEqual([
    { sha256 },
  ]);
  expect(engine.notices.list(ALL).items.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/1 file .* had already left, .* earlier index “cow”/),
  );
  expect(engine.records.receipt(view().id).events.map(({ detail }) => detail)).toContainEqual(
    expect.stringMatching(/^Had already left, .*[AB]\.fastq\.gz/),
  );
  expect(stagedFiles(lab)).toEqual([]);
});

test('preparing shows progress, and stays within its budget without blocking; a cancel clears its files', async () => {
  const lab = await startLab({ analyse: false });
  const engine = await lab.engine({ stagingLimits: { budgetBytes: 1 } });
  const { submissions } = engine;
  const submit = async (run: string, samples: number) => {
    for (let sample = 0; sample < samples; sample++) writePair(join(lab.reads, run), `${run}-${sample}`);
    const asked = { ...CODED, again: false, checks: 'full' } as const;
    return (await submissions.submitPaths([join(lab.reads, run)], asked)).submissions[0].id;
  };
  const held = holdBack(lab);
  submissions.work();
  const first = await submit('first', 8);
  await held.arrived;
  await expect.poll(() => submissions.get(first).preparing?.bytesDone).toBeGreaterThan(0);
  expect(submissionTask(submissions.get(first))).toMatchObject({ status: 'Preparing the reads' });
  submissions.ask(first, 'pause');
  expect(stagedFiles(lab).length).toBeLessThanOrEqual(2 * engine.preparer.atOnce);

  held.letGo();
  const second = await submit('second', 8);
  expect(await submissions.follow([second])).toMatchObject([{ state: 'submitted', filesStored: 16 }]);
  expect(stagedFiles(lab)).not.toEqual([]);
  submissions.ask(first, 'cancel');
  await engine.close();
  expect(stagedFiles(lab)).toEqual([]);
});
