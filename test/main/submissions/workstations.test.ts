import { EventEmitter, once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { isUnsent } from '../../../src/shared/outcome';
import { outcomeInWords } from '../../../src/shared/outcome-wording';
import { statusInWords } from '../../../src/shared/receipt-wording';
import { monthOf } from '../../../src/shared/report';
import { apiError, posting, postingForm, type Match } from '../../support/faults';
import { OPTIONS, startLab } from '../../support/lab';
import { writeFastq } from '../../support/reads';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { completeSignIn } from '../../support/sign-in';
import { emptyFolder } from '../lab-folder/rig';

const postingJob = posting('/v1/jobs/');
const askingInputs: Match = ({ method, url }) => method === 'GET' && url.pathname.includes('/results');
const PAGE = { offset: 0, limit: 100 };

/** Workstations of two people who cannot see each other's jobs, unless a test signs one person in twice. */
async function startWorkstations(labFolder = emptyFolder()) {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const folder = join(lab.reads, 'Run');
  const write = (name: string) => writeFastq(join(folder, `${name}.fastq`), { bytes: 4000 });
  const [first] = ['A', 'B', 'NTC'].map(write);

  const clock = { ...systemClock };

  async function workstation(user = 'submitter', home = scratchDir(), more = {}) {
    const env = {
      ...lab.env,
      ...more,
      READLIFT_TOKEN_FILE: join(home, 'token'),
      READLIFT_LAB_FOLDER: labFolder,
    };
    const engine = await lab.engine({ home, env, clock });
    const attempt = await engine.auth.beginSignIn();
    await completeSignIn(attempt.url, { user });
    await attempt.done;
    const { submissions } = engine;
    const follow = async (id: string) => (await submissions.follow([id]))[0];
    const accept = async (choices = {}, paths = [folder]) => {
      const asked = { options: { ...OPTIONS, lab: null }, again: false, checks: 'full' as const, ...choices };
      return (await submissions.submitPaths(paths, asked)).submissions[0].id;
    };
    const send = async (...asked: Parameters<typeof accept>) => follow(await accept(...asked));
    return { ...engine, follow, accept, send };
  }

  const rights = () =>
    readdirSync(labFolder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /^rights.*\.json$/.test(path))
      .map((path) => join(labFolder, path));
  const jobs = async () => (await lab.service.jobs()).length;

  /** Keeps the next post from the service until it is let go. */
  function delayPost(reply?: ReturnType<typeof apiError>) {
    const events = new EventEmitter();
    lab.api.fail(postingJob, async ({ forward }) => {
      events.emit('arrived');
      await once(events, 'released');
      return reply ?? forward();
    });
    return { arrived: once(events, 'arrived'), release: () => events.emit('released') };
  }
  return { lab, clock, labFolder, folder, first, write, workstation, rights, jobs, delayPost };
}

describe('with a lab folder', () => {
  it('gives three that post together one job, and tells the others whose it is', async () => {
    const { workstation, jobs } = await startWorkstations();
    const all = [await workstation(), await workstation('colleague'), await workstation('colleague')];
    const ids = await Promise.all(
      all.map((own, index) => own.accept({ options: { ...OPTIONS, name: `Run ${index}` } })),
    );
    const views = await Promise.all(all.map((own, index) => own.follow(ids[index])));

    expect(views.map(({ state }) => state).sort()).toEqual(['held', 'held', 'submitted']);
    const { jobId, ownerEmail } = views.find(({ state }) => state === 'submitted');
    for (const { reason } of views.filter(({ state }) => state === 'held'))
      expect(reason).toMatch(new RegExp(`were sent from .+ by ${ownerEmail} on .+${jobId}`));
    expect(await jobs()).toBe(1);
  });

  it('meets a drop with who sent it before any upload, and sends it again when asked', async () => {
    const { lab, workstation, jobs, folder, write } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    const sent = await one.send();
    const uploads = lab.storage.count(postingForm);

    await expect(two.accept()).rejects.toThrow(
      `as “Run” (analysis ${sent.jobId}) by submitter@practice.example from ${one.labFolder.me.name}.`,
    );
    const added = write('C');
    const [draft] = await two.drafts.add([folder]);
    await two.drafts.edit(draft, { type: 'options', options: OPTIONS });
    const { question } = await two.submissions.submitDraft(draft, { again: false }).catch((error) => error);
    expect(question.repeats).toMatchObject([{ samples: ['A', 'B'], earlier: [{ likeness: 'some-files' }] }]);
    expect(lab.storage.count(postingForm)).toBe(uploads);

    const [again] = await two.submissions.submitDraft(draft, { again: { [question.repeats[0].key]: true } });
    expect((await two.follow(again.id)).state).toBe('submitted');
    await expect(one.accept({}, [added])).rejects.toThrow('by colleague@practice.example');
    expect((await one.send({ again: true }, [added])).state).toBe('submitted');
    const [rerun] = await one.submissions.submitDraft(one.submissions.reopen(sent.id, 'Wrong name'), {
      again: false,
    });
    expect((await one.follow(rerun.id)).state).toBe('submitted');
    expect(await jobs()).toBe(4);
  });

  it('knows repacked reads and part of a grown run, but lets a control be shared', async () => {
    const { lab, workstation, first, folder, write } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    await one.send();
    const repacked = writeFileIn(lab.reads, 'Other.fastq.gz', gzipSync(readFileSync(first)));
    expect(await two.send({}, [repacked])).toMatchObject({ state: 'held', reasonCode: 'possible-duplicate' });
    expect((await two.send({}, [write('C'), join(folder, 'NTC.fastq')])).state).toBe('submitted');

    const run = writeMinknowRun(lab.reads);
    await one.send({ options: { sampleType: 'STOOL' } }, [run.folder]);
    for (const path of run.files) rmSync(path);
    run.writeBatch(2);
    await expect(
      two.accept({ options: { sampleType: 'STOOL' }, allowIncomplete: true }, [run.folder]),
    ).rejects.toThrow('The reads of barcode01, barcode02 were already sent');
  });

  it('knows merged reads of a sample that was sent by their run, however the address is spelt', async () => {
    const { lab, workstation, jobs } = await startWorkstations();
    const address = { READLIFT_BASE_URL: `${lab.api.url.toUpperCase()}/` };
    const [one, two] = [await workstation(), await workstation('colleague', scratchDir(), address)];
    const run = writeMinknowRun(lab.reads);
    const options = { sampleType: 'STOOL' } as const;
    const merge = (barcode: string, folder = scratchDir()) => {
      const batches = run.files.filter((path) => path.includes(barcode)).map((path) => readFileSync(path));
      return writeFileIn(folder, `${barcode}.fastq.gz`, Buffer.concat(batches));
    };
    const early = await two.accept({ options }, [merge('barcode01')]);
    const { jobId } = await one.send({ options }, [join(run.folder, 'fastq_pass', 'barcode01')]);

    expect(await two.follow(early)).toMatchObject({ state: 'held', reason: expect.stringContaining(jobId) });
    two.submissions.ask(early, 'cancel');
    await expect(two.accept({ options }, [merge('barcode01')])).rejects.toThrow(
      'Reads of the same sample and run were already sent',
    );
    expect((await two.send({ options }, [merge('barcode02')])).state).toBe('submitted');
    expect(await jobs()).toBe(2);
  });

  it('gives the rights back on a cancel, also when the folder was away just then', async () => {
    const { labFolder, workstation, delayPost, rights } = await startWorkstations();
    const one = await workstation();
    const post = delayPost(apiError(429, 'Not now'));
    const id = await one.accept();
    const following = one.follow(id);
    await post.arrived;
    expect(rights()).not.toEqual([]);
    renameSync(labFolder, `${labFolder} away`);
    one.submissions.ask(id, 'cancel');
    post.release();
    expect((await following).state).toBe('cancelled');
    await one.close();

    renameSync(`${labFolder} away`, labFolder);
    (await workstation('submitter', one.home)).submissions.work();
    await expect.poll(rights).toEqual([]);
    expect((await (await workstation('colleague')).send()).state).toBe('submitted');
  });

  it('gives the rights back on a refusal, so that one who waited for them posts', async () => {
    const { workstation, delayPost, jobs } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    const waiting = await two.accept();
    const post = delayPost(apiError(402, 'No credits'));
    const refused = one.send();
    await post.arrived;
    const sent = two.follow(waiting);
    await expect.poll(() => two.submissions.get(waiting).waitingFor).toBe('other-workstation');
    post.release();
    expect([(await refused).reasonCode, (await sent).state, await jobs()]).toEqual([
      'refused',
      'submitted',
      1,
    ]);
  });

  it('waits for a folder that is away, and records a job that was made meanwhile after a restart', async () => {
    const { clock, labFolder, workstation, delayPost, jobs } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    const waiting = await two.accept();
    const post = delayPost();
    const sending = one.send();
    await post.arrived;
    renameSync(labFolder, `${labFolder} away`);
    mkdirSync(labFolder);
    post.release();
    const { jobId } = await sending;
    await one.close();
    two.submissions.work();
    const view = () => two.submissions.get(waiting);
    await expect
      .poll(view)
      .toMatchObject({ waitingFor: 'lab-folder', reason: expect.stringContaining(labFolder) });
    clock.now = () => Date.now() + 2000 * 1000;
    expect(two.notices.overdue()).toMatchObject([{ code: 'lab-folder' }]);
    clock.now = Date.now;

    rmSync(labFolder, { recursive: true });
    renameSync(`${labFolder} away`, labFolder);
    await expect.poll(view, { timeout: 20_000 }).toMatchObject({
      reasonCode: 'right-taken',
      reason: expect.stringContaining(`Start Readlift on ${one.labFolder.me.name}`),
    });
    (await workstation('submitter', one.home)).submissions.work();
    await expect.poll(() => view().reason).toContain(jobId);
    expect(await jobs()).toBe(1);
  });

  it('keeps the rights of an unclear post, which does not post again once another has sent anyway', async () => {
    const { lab, workstation, jobs } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    lab.api.fail(postingJob, 'reset', 2);
    const unclear = await one.send();
    expect(unclear.reasonCode).toBe('outcome-unknown');
    await expect(two.accept()).rejects.toThrow('may already have been sent');
    const { jobId } = await two.send({ again: true });

    one.submissions.ask(unclear.id, 'retry');
    expect((await one.follow(unclear.id)).reason).toContain(jobId);
    await expect((await workstation()).accept()).rejects.toThrow(jobId);
    expect(await jobs()).toBe(1);
  });

  it.each([
    ['is empty', () => ''],
    ['was written by a newer Readlift', (text: string) => text.replace('"version":1', '"version":2')],
  ])('holds for a right that %s, names it, and takes none', async (words, damage) => {
    const { workstation, rights } = await startWorkstations();
    await (await workstation()).send();
    const [path, ...others] = rights();
    for (const other of others) rmSync(other);
    writeFileSync(path, damage(readFileSync(path, 'utf8')));

    const two = await workstation('colleague');
    const held = await two.send();
    expect(held).toMatchObject({
      reasonCode: 'right-taken',
      reason: expect.stringContaining(`${path} ${words}`),
    });
    expect(rights()).toEqual([path]);
    two.submissions.ask(held.id, 'send-anyway');
    expect((await two.follow(held.id)).state).toBe('submitted');
  });

  it('ends a watched run quietly when another has sent it, however that joined its batches', async () => {
    const { lab, workstation, jobs } = await startWorkstations();
    const [one, two] = [await workstation(), await workstation('colleague')];
    const root = scratchDir();
    const run = writeMinknowRun(root);
    const options = { sampleType: 'STOOL' } as const;
    const { jobId } = await one.send({ options, join: false }, [run.folder]);
    const uploads = lab.storage.count(postingForm);

    const config = { quietSeconds: 0.2, rescanSeconds: 0.3, join: true, options };
    await two.folders.add(root, config, { includeExisting: true });
    two.start('A test');
    await expect
      .poll(() => two.submissions.list(PAGE).items)
      .toMatchObject([{ state: 'cancelled', sentBy: { jobId } }]);
    expect(two.notices.list(PAGE).items).toEqual([]);
    expect([await jobs(), lab.storage.count(postingForm)]).toEqual([1, uploads]);

    const receipt = two.records.receipt(two.submissions.list(PAGE).items[0].id);
    const sent = receipt.outcomes.filter((outcome) => !isUnsent(outcome));
    expect(sent[0]).toMatchObject({
      outcome: 'cancelled',
      sentFrom: { email: expect.stringContaining('@') },
    });
    expect(new Set([statusInWords(receipt), ...sent.map(outcomeInWords)])).toEqual(
      new Set(['Sent from elsewhere']),
    );
    const { counts } = await two.reports.of(monthOf(new Date()));
    expect(counts.map(({ outcome }) => outcome)).toContain('sent-elsewhere');
  });
});

describe('with no lab folder', () => {
  it('waits for the inputs of a namesake', async () => {
    const { lab, workstation, jobs } = await startWorkstations('');
    const [one, two] = [await workstation(), await workstation()];
    const { jobId } = await one.send();
    lab.api.fail(askingInputs, async ({ forward }) => {
      const reply = await forward();
      return { ...reply, body: JSON.stringify({ ...JSON.parse(String(reply.body)), inputs: [] }) };
    });
    expect(await two.send()).toMatchObject({ reasonCode: 'possible-duplicate', candidateJobIds: [jobId] });
    expect(await jobs()).toBe(1);
  });

  it('raises an alert when two have posted together', async () => {
    const { workstation, delayPost } = await startWorkstations('');
    const [one, two] = [await workstation(), await workstation()];
    const post = delayPost();
    const sending = one.send();
    await post.arrived;
    const { jobId } = await two.send();
    post.release();
    const told = { code: 'sent-twice', message: expect.stringContaining(jobId) };
    expect(one.submissions.lateWarnings([(await sending).id])).toMatchObject([told]);
    expect(one.notices.list(PAGE).items).toContainEqual(expect.objectContaining(told));
    expect(await one.overview.needs()).toContainEqual(expect.objectContaining(told));
  });
});
