/** What format 2 stored. A later release may add to what is expected here, and changes none of it. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAuditFile } from '../../src/main/records/audit-file';
import { verifyChain } from '../../src/main/records/audit-verify';
import { ProxyPassword } from '../../src/main/secrets/proxy-password';
import { fixtureDir, fixtureText, restoreLabFolder, submissionId } from '../fixtures/fixture';
import { partNumberOf } from '../support/faults';
import { OPTIONS } from '../support/lab';
import { sha256Of } from '../support/reads';
import { copiesOf } from './copies';

const ALL = { offset: 0, limit: 500 };
const [FINISHED, GROWING, ASKING, HERD, UNANSWERED, HALF] = [6, 7, 8, 9, 10, 11].map(submissionId);
const [KEY, FORMER_KEY] = ['240c818bf2fdadc1', '62ce1edf6fc6ebe7'];
const [HERD_CODE, MIXED_CODE] = ['ADEZVE997KEWPM', 'S033M96M919CFG'];
const PRIVATE = { codedNames: true, removeHost: 'cow', minReads: 2 };
const stored = (name: string) => fixtureText(2, name);
const { openCopy, openCopyAtWork } = copiesOf(2, [GROWING, UNANSWERED, HALF]);

test('the queue, the receipts and what became of each sample', async () => {
  const { submissions, records, overview, notices } = await openCopy();
  expect(submissions.list(ALL).items.map(({ name, state, jobId }) => [name, state, jobId])).toEqual([
    ['Paused', 'paused', null],
    ['Held', 'held', null],
    ['Growing FAX00002', 'collecting', null],
    ['Asking FAX00003', 'uploading', null],
    ['Unanswered', 'submitting', null],
    ['Half', 'uploading', null],
    ['Herd', 'submitted', 'job-4'],
    ['Finished FAX00001', 'submitted', 'job-3'],
    ['Ward 5', 'submitted', 'job-2'],
    ['Ward 5', 'submitted', 'job-1'],
    ['Cancelled', 'cancelled', null],
  ]);
  const receipts = stored('receipts.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(receipts).toHaveLength(11);
  for (const receipt of receipts)
    expect(records.receipt(receipt.submissionId)).toMatchObject({ ...receipt, issuedAt: expect.any(String) });
  expect(records.receipt(FINISHED).checksums).toBe("matches the instrument's checksums");
  expect(records.receipt(HERD).outcomes).toMatchObject([
    { sample: 'Mixed', remoteName: MIXED_CODE, outcome: 'analysed', hostReads: 2, readsSent: 3 },
    { sample: 'Hosty', outcome: 'no-reads', hostReads: 2 },
    { sample: 'Few', outcome: 'failed-qc' },
    { sample: 'Lost', outcome: 'no-reads' },
  ]);
  // A person was told of these three, and acknowledged it.
  expect(notices.list(ALL).items.map(({ type }) => type)).toContain('samples-not-sent');
  expect((await overview.needs()).map(({ code }) => code)).not.toContain('samples-not-sent');
});

test('codes, their keys and the list of host indexes', async () => {
  const { codes, records, hostIndexes, home } = await openCopy();
  expect([codes.currentKeyId(), codes.keyIds()]).toEqual([KEY, [KEY, FORMER_KEY]]);
  expect(codes.codeOf(KEY, 'analysis', 'Herd')).toBe(HERD_CODE);
  expect(codes.codeOf(KEY, 'sample', 'Mixed')).toBe(MIXED_CODE);
  expect(records.history(MIXED_CODE, ALL).items).toMatchObject([{ name: 'Herd', codedName: HERD_CODE }]);
  mkdirSync(join(home, 'host-indexes'));
  writeFileSync(join(home, 'host-indexes', 'indexes.json'), stored('host-indexes.json'));
  expect(hostIndexes.list()).toMatchObject([records.receipt(HERD).recipe.host]);
});

test('presets, watched folders and settings', async () => {
  const { presets, folders, settings } = await openCopy();
  expect(presets.list()).toMatchObject([
    { name: 'Stool' },
    { name: 'Trial' },
    { name: 'Veterinary', options: PRIVATE },
  ]);
  expect(await presets.import(join(fixtureDir(2), 'presets.json'), { replace: false })).toMatchObject({
    unchanged: ['Stool', 'Trial', 'Veterinary'],
  });
  const found = await folders.list();
  expect(found).toMatchObject([
    { path: '/lab/gridion', preset: { name: 'Stool' }, config: { resultsDir: '/lab/results' } },
    { path: '/lab/promethion', config: { join: false } },
    { path: '/lab/minion', config: { mode: 'ask-before-submit' } },
    { path: '/lab/archive', config: { requireControl: true } },
  ]);
  expect(found.flatMap(({ id }) => folders.runs(id, ALL).items)).toMatchObject([
    { state: 'queued', submissions: [{ id: FINISHED }] },
    { state: 'waiting', submissions: [{ id: GROWING }] },
    { code: 'needs-approval', submissions: [{ id: ASKING }] },
    { state: 'old', submissions: [] },
  ]);
  const { values, notices } = settings.view();
  expect([notices, values.labFolder]).toEqual([[], '/lab/shared']);
  expect({ ...values, ...values.service }).toMatchObject(JSON.parse(stored('settings.json')));
});

test('the audit log, its exports and the keychain’s entries', async () => {
  const { audit, presets, auth, home, settings, keychain } = await openCopy();
  const entries = stored('events.sql').match(/^\(/gm).length + 1;
  presets.remove('Trial');
  for (const name of ['audit.jsonl', 'audit.csv']) {
    const exported = await verifyChain(readAuditFile(join(fixtureDir(2), name)), {});
    expect(exported.intact).toBe(true);
    expect(await audit.verify(exported.head)).toMatchObject({ intact: true, entries });
  }
  expect(await auth.status()).toMatchObject({
    state: 'signed-in',
    userId: 'user_submitter',
    storage: 'keychain',
  });
  expect(await auth.isSignedIn({ ...(await auth.requireOwner()), userId: 'user_colleague' })).toBe(true);
  expect(await new ProxyPassword(home, settings, keychain).read()).toBe('not a password '.repeat(90));
});

test('what was half done is finished, and a run that was kept back still waits for a person', async () => {
  const { lab, large, engine } = await openCopyAtWork();
  const { submissions, folders, drafts } = engine;
  const requestsBefore = lab.storage.seen.length;
  const around = await folders.add(
    join(lab.reads, 'retired'),
    { preset: 'Stool', quietSeconds: 0.2, rescanSeconds: 0.3 },
    { includeExisting: true },
  );
  engine.start('A test');
  await expect
    .poll(() => [GROWING, UNANSWERED, HALF].map((id) => submissions.get(id).state))
    .toEqual(['submitted', 'submitted', 'submitted']);
  await expect
    .poll(() => folders.runs(around.id, ALL).items)
    .toMatchObject([{ code: 'needs-approval', submissions: [] }]);

  const jobs = await lab.service.jobs();
  expect(jobs.map(({ name }) => name).sort()).toEqual(['Growing FAX00002', 'Half', 'Unanswered']);
  expect(jobs.find(({ name }) => name === 'Half').inputs).toMatchObject([{ sha256: await sha256Of(large) }]);
  expect(lab.storage.seen.slice(requestsBefore).map(partNumberOf)).toEqual([2]);
  expect(drafts.get(submissions.reopen(HERD, null)).chosen).toMatchObject(PRIVATE);
});

test('the lab folder gives its key and news, and keeps another workstation’s reads from going twice', async () => {
  const { lab, swaps, engine } = await openCopyAtWork();
  const { labFolder, labKey, labNews, records, submissions } = engine;
  const elsewhere = () => records.history('annex', ALL).elsewhere.items.map(({ name }) => name);
  expect(elsewhere()).toEqual(['Annex-1']);
  restoreLabFolder(2, join(lab.reads, 'shared'), swaps);
  await labFolder.choose(join(lab.reads, 'shared'));
  expect(await labNews.catchUp(60_000)).toBeNull();
  expect(labNews.condition()).toMatchObject({ away: null, key: null, flaws: [] });
  expect([labKey.id(), elsewhere()]).toEqual([KEY, ['Annex-2', 'Annex-1']]);

  const asked = submissions.submitPaths([join(lab.reads, 'Annex-1')], {
    options: OPTIONS,
    again: false,
    checks: 'full',
  });
  await expect(asked).rejects.toMatchObject({
    code: 'needs-again',
    message: expect.stringContaining('by colleague@practice.example'),
  });
});
