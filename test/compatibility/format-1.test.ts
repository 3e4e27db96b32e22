/** What the first release stored. A later release may add to what is expected here, and changes none of it. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAuditFile } from '../../src/main/records/audit-file';
import { verifyChain } from '../../src/main/records/audit-verify';
import { ProxyPassword } from '../../src/main/secrets/proxy-password';
import { fixtureDir, fixtureText, submissionId } from '../fixtures/fixture';
import { partNumberOf } from '../support/faults';
import { MIB, sha256Of } from '../support/reads';
import { scratchDir } from '../support/scratch';
import { copiesOf } from './copies';

const ALL = { offset: 0, limit: 500 };
const [WARD_5, CORRECTION, FINISHED, GROWING, ASKING, UNANSWERED, HALF] = [4, 5, 6, 7, 8, 9, 10].map(
  submissionId,
);
const stored = (name: string) => fixtureText(1, name);
const { openCopy, openCopyAtWork } = copiesOf(1, [GROWING, UNANSWERED, HALF]);

test('the queue', async () => {
  const { submissions, deliveries } = await openCopy();
  const { items } = submissions.list(ALL);
  expect(
    items.map((view) => [
      view.name,
      view.state,
      view.filesStored,
      view.fileCount,
      view.jobId,
      view.jobStatus,
    ]),
  ).toEqual([
    ['Paused', 'paused', 0, 1, null, null],
    ['Held', 'held', 1, 1, null, null],
    ['Growing FAX00002', 'collecting', 2, 2, null, null],
    ['Asking FAX00003', 'uploading', 1, 1, null, null],
    ['Unanswered', 'submitting', 1, 1, null, null],
    ['Half', 'uploading', 0, 1, null, null],
    ['Finished FAX00001', 'submitted', 1, 1, 'job-3', 'success'],
    ['Ward 5', 'submitted', 4, 4, 'job-2', 'success'],
    ['Ward 5', 'submitted', 4, 4, 'job-1', 'success'],
    ['Cancelled', 'cancelled', 0, 1, null, null],
  ]);
  expect(items[0]).toMatchObject({
    ownerEmail: 'colleague@practice.example',
    labName: 'Clinical Microbiology',
  });
  expect(items[1]).toMatchObject({
    reasonCode: 'refused',
    reason: expect.stringContaining('No credits are left'),
  });
  expect(submissions.get(ASKING).actions).toContain('approve');
  expect(submissions.uploads(HALF, ALL).items).toMatchObject([
    { remoteName: 'Deep.fastq', paths: ['/lab/large/Deep.fastq'], bytes: 9_061_890, bytesSent: 8 * MIB },
  ]);
  expect(submissions.origins(['job-1'])).toEqual({
    'job-1': {
      submissionId: WARD_5,
      supersededBy: { jobId: 'job-2', reason: 'CSF-1 was mislabelled' },
      ownerEmail: submissions.get(WARD_5).ownerEmail,
      notSent: submissions.get(WARD_5).notSent,
    },
  });
  expect(deliveries.stateOf(WARD_5)).toEqual({
    dir: '/lab/results/Ward 5_job-1',
    state: 'saved',
    detail: null,
  });
});

test('every receipt still says all that it said, and no copy is owed', async () => {
  const { records } = await openCopy();
  const receipts = stored('receipts.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(receipts).toHaveLength(10);
  for (const receipt of receipts)
    expect(records.receipt(receipt.submissionId)).toMatchObject({ ...receipt, issuedAt: expect.any(String) });
  expect(records.receipt('job-1')).toMatchObject({
    workstation: 'bench-1',
    osUser: 'technologist',
    sheets: ['/lab/ward-5.csv'],
    samples: [
      { name: 'CSF-1', negativeControl: false, metadata: { ward: 'Süd 5' } },
      { name: 'NTC', negativeControl: true },
    ],
    outputs: [{ path: '/lab/results/Ward 5_job-1/summary/inputs.tsv' }],
    resultsSaved: 'all',
  });
  expect(records.receipt(CORRECTION).files.map(({ remoteName, transfer }) => [remoteName, transfer])).toEqual(
    [
      ['CSF-2_R1.fastq', 'uploaded'],
      ['CSF-2_R2.fastq', 'uploaded'],
      ['NTC_R1.fastq', 'reused'],
      ['NTC_R2.fastq', 'reused'],
    ],
  );
  expect(records.copies.status()).toEqual({ folder: '/lab/receipts', waiting: 0, problem: null });
});

test('history, drafts, running again, notices and the account', async () => {
  const { records, drafts, submissions, notices, account, auth } = await openCopy();
  expect(records.history('fax00001', ALL)).toMatchObject({
    items: [{ submissionId: FINISHED, samples: [{ name: 'barcode01', filesStored: 1 }] }],
    runs: [{ run: { flowCell: 'FAX00001' }, complete: true }],
  });
  expect(drafts.list()).toMatchObject([{ name: 'For Monday', sampleCount: 1 }]);
  expect(drafts.get(submissions.reopen(CORRECTION, null))).toMatchObject({
    chosen: { lab: 'lab_microbiology', platform: 'ILLUMINA', sampleType: 'STOOL' },
    samples: [{ name: 'CSF-2', files: [{ mate: 1 }, { mate: 2 }] }, { name: 'NTC' }],
  });
  expect(notices.list(ALL).items.map(({ message }) => message)).toContain('Finished FAX00001 has finished.');
  expect(notices.unread()).toBe(0);
  expect(account.known(await auth.requireOwner()).labs.map(({ name }) => name)).toContain(
    'Respiratory Virology',
  );
});

test('watched folders and their runs', async () => {
  const { folders } = await openCopy();
  const found = await folders.list();
  expect(found).toMatchObject([
    {
      path: '/lab/gridion',
      ownerEmail: 'submitter@practice.example',
      preset: { name: 'Stool' },
      config: {
        options: { name: 'Finished {flowcell}' },
        resultsDir: '/lab/results',
        filters: { barcode: ['!barcode96'] },
      },
    },
    { path: '/lab/promethion', config: { join: false, quietSeconds: 0.2, abandonedSeconds: 86_400 } },
    { path: '/lab/minion', config: { mode: 'ask-before-submit' } },
    {
      path: '/lab/archive',
      preset: null,
      config: { options: { sampleType: 'BLOOD' }, requireControl: true },
    },
  ]);
  expect(found.flatMap(({ id }) => folders.runs(id, ALL).items)).toMatchObject([
    { state: 'queued', samples: [{ name: 'barcode01', files: 2 }], submissions: [{ id: FINISHED }] },
    { state: 'waiting', facts: { flowCell: 'FAX00002' }, submissions: [{ id: GROWING }] },
    { state: 'attention', code: 'needs-approval', submissions: [{ id: ASKING }] },
    { state: 'old', facts: { flowCell: 'FAX00004' }, submissions: [] },
  ]);
});

test('presets, and a file of them', async () => {
  const { presets } = await openCopy();
  expect(presets.list()).toMatchObject([
    { name: 'Stool', options: { sampleType: 'STOOL', lab: 'lab_microbiology' }, join: true },
    { name: 'Trial', options: { lab: null, testMode: true, moleculeType: 'RNA' }, join: false },
  ]);
  presets.remove('trial');
  expect(await presets.import(join(fixtureDir(1), 'presets.json'), { replace: false })).toEqual({
    added: ['Trial'],
    replaced: [],
    unchanged: ['Stool'],
  });
});

test('settings', async () => {
  const { values, notices } = (await openCopy()).settings.view();
  expect(notices).toEqual([]);
  expect({ ...values, ...values.service }).toMatchObject(JSON.parse(stored('settings.json')));
  expect(values).toMatchObject({
    service: { baseUrl: 'https://api.practice.example', metadataSampleKey: 'specimen', signInDays: 14 },
    proxyUrl: 'http://proxy.hospital.example:8080',
    limitTimetable: [{ days: ['mon', 'fri'], from: '08:00', to: '18:00', rate: 625_000 }],
    notifications: false,
  });
});

test('the audit log verifies, also against the head of an export, and grows on', async () => {
  const { audit, presets } = await openCopy();
  const { items, total } = audit.list(ALL);
  expect(items.at(-1)).toMatchObject({ seq: 1, type: 'signed-in', osUser: 'technologist' });
  expect(items.filter(({ submissionId, owner }) => submissionId && !owner)).toEqual([]);
  expect(total).toBe(stored('events.sql').match(/^\(/gm).length);
  presets.remove('Trial');
  for (const [name, entries] of [
    ['audit.jsonl', 12],
    ['audit.csv', 11],
  ] as const) {
    const exported = await verifyChain(readAuditFile(join(fixtureDir(1), name)), {});
    expect(exported).toMatchObject({ intact: true, entries });
    expect(await audit.verify(exported.head)).toMatchObject({ intact: true, entries: total + 1 });
  }
});

test('the keychain’s entries, whole and in pieces', async () => {
  expect(Object.keys(JSON.parse(stored('keychain.json'))).sort()).toEqual([
    'Readlift/30f963781f8acc5478eb0c0b2968e047',
    'Readlift/befbbd8cedd3451d5a11d37144c2e16a',
    'Readlift/proxy-93f5f70a43c8dd9778beca73da9e5e18',
    'Readlift/proxy-93f5f70a43c8dd9778beca73da9e5e18.a0',
    'Readlift/proxy-93f5f70a43c8dd9778beca73da9e5e18.a1',
  ]);
  const { auth, home, settings, keychain } = await openCopy();
  expect(await auth.status()).toMatchObject({
    state: 'signed-in',
    name: 'Practice Submitter',
    storage: 'keychain',
  });
  expect(await auth.isSignedIn({ ...(await auth.requireOwner()), userId: 'user_colleague' })).toBe(true);
  expect(await new ProxyPassword(home, settings, keychain).read()).toBe('not a password '.repeat(90));
});

test('a token file', async () => {
  const path = join(scratchDir(), 'token.json');
  writeFileSync(path, stored('token-file.json'));
  const { auth } = await openCopy({ files: ['settings.json'], env: { READLIFT_TOKEN_FILE: path } });
  expect(await auth.status()).toMatchObject({
    state: 'signed-in',
    userId: 'user_submitter',
    storage: 'file',
  });
});

test('what was half done is finished from where it stood, and nothing is sent twice', async () => {
  const { lab, large, engine } = await openCopyAtWork();
  const { submissions, folders } = engine;
  const requestsBefore = lab.storage.seen.length;
  const started = Date.now();
  engine.start('A test');
  await expect
    .poll(() => [GROWING, UNANSWERED, HALF].map((id) => submissions.get(id).state))
    .toEqual(['submitted', 'submitted', 'submitted']);
  await expect
    .poll(async () =>
      (await folders.list()).map(
        ({ health, lastScanAt }) => health !== 'lost' && Date.parse(lastScanAt) > started,
      ),
    )
    .toEqual([true, true, true, true]);

  const jobs = await lab.service.jobs();
  expect(jobs.map(({ name }) => name).sort()).toEqual(['Growing FAX00002', 'Half', 'Unanswered']);
  expect(jobs.find(({ name }) => name === 'Half').inputs).toMatchObject([{ sha256: await sha256Of(large) }]);
  expect(lab.storage.seen.slice(requestsBefore).map(partNumberOf)).toEqual([2]);

  const asked = await submissions.submitPaths([join(lab.reads, 'Unanswered')], {
    options: { platform: 'ILLUMINA', sampleType: 'STOOL', name: 'Unanswered' },
    again: false,
    checks: 'full',
  });
  expect(asked.submissions).toMatchObject([{ id: UNANSWERED }]);
  expect(asked.problems.map(({ code }) => code)).toContain('already-submitted');
  expect(submissions.list(ALL).total).toBe(10);
});

test('credits and analyses show from their saved copies while the service is away', async () => {
  const { lab, engine } = await openCopyAtWork();
  const owner = await engine.auth.requireOwner();
  await lab.api.goOffline();
  const [{ credits }, { results, saved }, { items }] = await Promise.all([
    engine.account.latestCredits(owner),
    engine.jobs.results(owner, 'job-1', { orSaved: true }),
    engine.jobs.list(owner, ALL, { orSaved: true }),
  ]);
  expect(credits).toContainEqual(expect.objectContaining({ id: 'credit_isolate', remaining_count: 48 }));
  expect([results.inputs.length, saved.length]).toEqual([4, 1]);
  expect(items.map(({ id }) => id)).toEqual(['job-3', 'job-2', 'job-1']);
});
