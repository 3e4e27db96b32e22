import { DatabaseSync } from '@photostructure/sqlite';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hashOf } from '../../../src/main/ledger/chain';
import { openLedger } from '../../../src/main/ledger/ledger';
import { Audit } from '../../../src/main/records/audit';
import { readAuditFile } from '../../../src/main/records/audit-file';
import { verifyChain } from '../../../src/main/records/audit-verify';
import { runCli } from '../../support/cli';
import { startLab, submitIn } from '../../support/lab';
import { COLLEAGUE, SUBMITTER } from '../../support/practice';
import { writePair } from '../../support/reads';
import { scratchDir } from '../../support/scratch';

const AWKWARD = '=1+1;=2 "é"\r\n\u2028\u001b[31m\ud800';
const PAGE = { offset: 0, limit: 100 };

function logOf(length = 5) {
  const home = scratchDir();
  const path = join(home, 'ledger.sqlite');
  const ledger = openLedger(path);
  const sqlite = new DatabaseSync(path);
  onTestFinished(() => {
    sqlite.close();
    ledger.close();
  });
  const append = (n = 0) => {
    ledger.record({
      type: 'preset-removed',
      user: n % 2 ? '=x@lab.test' : undefined,
      data: { n, name: AWKWARD },
    });
  };
  for (let n = 1; n <= length; n++) append(n);
  return { home, sqlite, append, audit: new Audit(ledger), env: { READLIFT_HOME: home } };
}

const linesIn = (path) => readFileSync(path, 'utf8').trimEnd().split('\n');
const verifyFile = (path) => verifyChain(readAuditFile(path), {});
const SWAP =
  'UPDATE events SET seq = 0 WHERE seq = 2; UPDATE events SET seq = 2 WHERE seq = 4; UPDATE events SET seq = 4 WHERE seq = 0';

test.each([
  ...['time', 'type', 'submission_id', 'os_user', 'user', 'data', 'previous', 'hash'].map((column) => [
    `UPDATE events SET ${column} = 'x' WHERE seq = 3`,
    'changed',
    3,
  ]),
  ['DELETE FROM events WHERE seq = 1', 'missing', 1],
  ['DELETE FROM events WHERE seq = 3', 'missing', 3],
  ['DELETE FROM events WHERE seq >= 4', 'missing', 4],
  ['DELETE FROM events', 'missing', 1],
  ['DELETE FROM events WHERE seq = 3; UPDATE events SET seq = seq - 1 WHERE seq > 3', 'missing', 3],
  [SWAP, 'out-of-order', 2],
])('%s is found, also once the log has grown', async (sql, code, seq) => {
  const { sqlite, audit, append } = logOf();
  sqlite.exec(sql);
  expect(await audit.verify()).toMatchObject({ intact: false, entries: seq - 1, fault: { code, seq } });
  append();
  expect((await audit.verify()).fault).toMatchObject({ code, seq });
  expect(audit.list(PAGE).items[0].seq).toBe(6);
});

test('an entry given a fitting new hash is found by the next, and a cut end by an earlier head', async () => {
  const { sqlite, audit, append } = logOf();
  const { head } = await audit.verify();
  append();
  expect((await audit.verify(head)).intact).toBe(true);

  sqlite.exec("DELETE FROM events WHERE seq > 4; UPDATE sqlite_sequence SET seq = 4 WHERE name = 'events'");
  expect((await audit.verify()).intact).toBe(true);
  expect((await audit.verify(head)).fault.code).toBe('head-not-found');

  const { path } = await audit.export(join(scratchDir(), 'log.jsonl'));
  const hash = hashOf({ ...JSON.parse(linesIn(path)[1]), data: '{}' });
  sqlite.exec(`UPDATE events SET data = '{}', hash = '${hash}' WHERE seq = 2`);
  expect((await audit.verify()).fault).toMatchObject({ code: 'changed', seq: 2 });
});

test('an export can be checked with the recipe in the manual', async () => {
  const { audit } = logOf(450);
  const { path, verdict } = await audit.export(join(scratchDir(), 'log.jsonl'));
  let head = '0'.repeat(64);
  for (const { seq, time, type, submissionId, osUser, user, data } of linesIn(path).map((line) =>
    JSON.parse(line),
  )) {
    head = createHash('sha256')
      .update(JSON.stringify([head, seq, time, type, submissionId, osUser, user, data]))
      .digest('hex');
  }
  expect(verdict).toEqual({ intact: true, entries: 450, head, fault: null });
});

test.each([
  ['log.jsonl', 0],
  ['log.CSV', 1],
])('%s verifies, and shows edited, deleted, moved and cut lines', async (name, header) => {
  const { audit } = logOf();
  const { path, verdict } = await audit.export(join(scratchDir(), name));
  expect(await verifyFile(path)).toEqual(verdict);
  const lines = readFileSync(path, 'utf8').split('\n');
  if (header) expect(lines[1]).toContain(",'=x@lab.test,");
  const [a, b, c, d] = lines.slice(header);
  for (const [entries, code] of [
    [[a, b.replace('removed', 'changed'), c], 'changed'],
    [[a, c, d], 'missing'],
    [[a, c, b, d], 'out-of-order'],
    [[a, b.slice(0, -150)], 'changed'],
  ]) {
    writeFileSync(path, [...lines.slice(0, header), ...entries].join('\n'));
    expect((await verifyFile(path)).fault).toMatchObject({ code, seq: 2 });
  }
});

test.each(['log.jsonl', 'log.csv'])('%s verifies when saved again in another encoding', async (name) => {
  const { path, verdict } = await logOf(450).audit.export(join(scratchDir(), name));
  const text = readFileSync(path, 'utf8').replace(/^\uFEFF?/, '\uFEFF');
  const saved = [
    Buffer.from(text.replace(/\r?\n/g, '\r\n')),
    Buffer.from(text.slice(1).replaceAll('\r\n', '\n')),
    Buffer.from(text, 'utf16le'),
    Buffer.from(text, 'utf16le').swap16(),
  ];
  for (const bytes of saved) {
    writeFileSync(path, bytes);
    expect(await verifyFile(path)).toEqual({ ...verdict, intact: true, entries: 450 });
  }
});

test('an export never lands on the ledger, and another kind of file is not called intact', async () => {
  const { audit, home } = logOf();
  await expect(audit.export(join(home, 'ledger.sqlite'))).rejects.toThrow('own data folder');
  await expect(audit.export(join(home, 'no', 'log.csv'))).rejects.toThrow('no such folder');
  const empty = join(scratchDir(), 'log.jsonl');
  writeFileSync(empty, '');
  for (const path of [empty, home, join(home, 'ledger.sqlite'), join(home, 'none')])
    await expect(verifyFile(path)).rejects.toMatchObject({ code: 'not-an-audit-log' });
});

test('sign-ins, submissions, overrides, cancellations and settings are logged, with who and no secret', async () => {
  const lab = await startLab({ analyse: false });
  const files = writePair(lab.reads, 'A', { bytes: 2000 });
  const first = await submitIn(lab, files, {
    options: { platform: 'ILLUMINA', sampleType: 'STOOL', name: 'Ward' },
  });
  const { jobId } = await first.done;
  const { engine } = first;
  const { submissions } = await engine.submissions.submitPaths(files, {
    options: { platform: 'ILLUMINA', sampleType: 'BLOOD', name: 'Twice' },
    again: true,
    checks: 'quick',
  });
  engine.submissions.ask(submissions[0].id, 'cancel');
  const [draft] = await engine.drafts.add([lab.reads]);
  await engine.drafts.edit(draft, {
    type: 'samples',
    changes: [{ id: (await engine.drafts.view(draft)).samples[0].id, excluded: true }],
  });
  await engine.drafts.edit(draft, { type: 'put-back', paths: files });
  await engine.auth.signOut();
  writeFileSync(
    join(engine.home, 'settings.json'),
    JSON.stringify({ proxyUrl: 'http://me:hunter2@localhost:1' }),
  );
  await engine.settings.save({ stallSeconds: 5, lastOpenFolder: '/remembered', notifications: true });
  await engine.settings.save({ proxyUrl: null, notifyCommand: 'true hunter2' });

  const entries = engine.audit.list(PAGE).items.reverse();
  const osUser = userInfo().username;
  for (const summary of [
    `${SUBMITTER.email} signed in.`,
    `“Ward” was submitted as analysis ${jobId}.`,
    'Override: “Twice” was accepted, even if its reads were sent before.',
    '“Twice” was cancelled.',
    expect.stringMatching(/^Override: put back into “(A|reads)”: .* and 1 other$/),
    `${SUBMITTER.email} signed out.`,
  ])
    expect(entries).toContainEqual(expect.objectContaining({ summary, osUser, user: SUBMITTER.email }));
  expect(
    entries.filter(({ type }) => type === 'setting-changed').map(({ summary, user }) => [summary, user]),
  ).toEqual([
    ['Stall seconds was changed from 60 to 5.', null],
    ['Proxy address was changed from (withheld) to none.', null],
    ['Notify command was changed from none to (withheld).', null],
  ]);
  const { path, verdict } = await engine.audit.export(join(scratchDir(), 'log.jsonl'));
  expect(verdict.intact).toBe(true);
  expect(readFileSync(path, 'utf8')).not.toMatch(/hunter2|remembered/);
});

test('the log and its exports name the owner apart from who was at the desk', async () => {
  const lab = await startLab({ analyse: false });
  const { engine, id, follow } = await submitIn(lab, writePair(lab.reads, 'A', { bytes: 2000 }));
  const first = await engine.auth.requireOwner();
  const { jobId } = await follow();
  const folder = await engine.folders.add(scratchDir(), {}, { includeExisting: false });
  await lab.signIn({ user: 'colleague' });
  await engine.jobs.waitUntilEnded(first, jobId);
  await lab.service.setJobStatus(jobId, 'marked_in_error');
  await engine.jobs.refresh(first, [jobId]);
  await engine.folders.remove(folder.id);
  await engine.auth.signOut(first);
  await engine.settings.save({ stallSeconds: 5 });

  const { items } = engine.audit.list(PAGE);
  expect(items.slice(0, 4).map(({ type, owner, user }) => [type, owner, user])).toEqual([
    ['setting-changed', null, COLLEAGUE.email],
    ['signed-out', SUBMITTER.email, COLLEAGUE.email],
    ['folder-removed', SUBMITTER.email, COLLEAGUE.email],
    ['job-status', SUBMITTER.email, COLLEAGUE.email],
  ]);
  const ofSubmission = items.filter(({ submissionId }) => submissionId === id);
  expect(new Set(ofSubmission.map(({ owner }) => owner))).toEqual(new Set([SUBMITTER.email]));
  // An owner does not depend on what else is on the page.
  expect(items.flatMap((_, offset) => engine.audit.list({ offset, limit: 1 }).items)).toEqual(items);

  for (const name of ['log.csv', 'log.jsonl']) {
    const { path, verdict } = await engine.audit.export(join(scratchDir(), name));
    expect(await verifyFile(path)).toEqual({ ...verdict, intact: true });
    const lines = linesIn(path);
    if (name === 'log.jsonl')
      expect(lines.map((line) => JSON.parse(line).owner).reverse()).toEqual(items.map(({ owner }) => owner));
    const at = lines.length - 4;
    lines[at] = lines[at].replace(SUBMITTER.email, COLLEAGUE.email);
    writeFileSync(path, lines.join('\n'));
    expect((await verifyFile(path)).fault).toMatchObject({ code: 'changed', seq: items[3].seq });
  }

  await lab.signIn();
  expect((await lab.run('logout')).stderr).toContain(`${COLLEAGUE.email} stays signed in on this computer.`);
});

test('the command line keeps one chain with other writers, and exits 1 on a broken one', async () => {
  const { sqlite, audit, append, env } = logOf();
  const run = (...args) => runCli(args, { env });
  const { head } = await audit.verify();
  // The pause follows each write, so that on a slow disk the lock is still free most of the time.
  let writing = setTimeout(function write() {
    const began = performance.now();
    append();
    writing = setTimeout(write, 5 + 2 * (performance.now() - began));
  });
  const saves = await Promise.all(
    ['a', 'b', 'c'].map((name) => run('presets', 'save', name, '--sample-type', 'stool')),
  );
  clearTimeout(writing);
  expect(saves.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(await run('audit', 'verify', '--head', head.toUpperCase())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Head: ${(await audit.verify()).head}`),
  });
  const { stdout } = await run('audit', 'list', '--all');
  expect(stdout.match(/The preset “.” was saved/g)).toHaveLength(3);
  expect(stdout).not.toContain('\u001b');

  sqlite.exec("UPDATE events SET data = '{}' WHERE seq = 2");
  const file = join(scratchDir(), 'log.csv');
  for (const args of [['verify'], ['export', file], ['verify', file]])
    expect(await run('audit', ...args)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Entry 2 was changed'),
    });
});
