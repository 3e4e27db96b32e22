import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { systemClock } from '../../../src/main/support/clock';
import { getting } from '../../support/faults';
import { startLab, submitIn } from '../../support/lab';
import { COLLEAGUE } from '../../support/practice';
import { writePair } from '../../support/reads';
import { scratchDir } from '../../support/scratch';

const DAY_MS = 86_400_000;

async function withHistory(pastJobs) {
  const lab = await startLab({ pastJobs });
  const time = { ahead: 0 };
  const engine = await lab.engine({ clock: { ...systemClock, now: () => Date.now() + time.ahead } });
  const owner = await engine.auth.requireOwner();
  const { items } = await engine.jobs.scan(owner, { offset: 0, limit: 3, status: 'success' });
  const listings = () => lab.api.seen.filter(getting('/v1/jobs/'));
  return { lab, time, jobs: engine.jobs, owner, ids: items.map(({ id }) => id), listings };
}

test('a status is found a bounded stretch at a time, each job once, also offline', async () => {
  const { lab, jobs, owner, listings } = await withHistory(1200);
  const all = await jobs.all(owner);
  async function walk(status, filter = {}) {
    const found = [];
    for (let page = { next: 0, hasMore: true, items: [] }; page.hasMore; found.push(...page.items)) {
      const before = listings().length;
      page = await jobs.scan(owner, { ...filter, status, offset: page.next, limit: 7 }, { orSaved: true });
      expect(listings().length - before).toBeLessThanOrEqual(5);
    }
    return found;
  }
  const failed = all.filter((job) => job.job_status === 'failure');
  const theirs = failed.filter((job) => job.owner_id === COLLEAGUE.id);
  expect(theirs.length).toBeGreaterThan(7);
  expect(await walk('failure')).toEqual(failed);
  expect(await walk('failure', { ownerId: COLLEAGUE.id })).toEqual(theirs);
  expect(await jobs.scan(owner, { status: 'archived', offset: 0, limit: 7 })).toMatchObject({
    items: [],
    hasMore: true,
    next: 500,
  });
  await lab.api.goOffline();
  expect(await walk('failure', { ownerId: COLLEAGUE.id })).toEqual(theirs);
});

test('saved successes are checked together, daily, for 30 days, and flagged when withdrawn', async () => {
  const { lab, time, jobs, owner, ids, listings } = await withHistory(20);
  const [withdrawn, sound] = ids;
  const [share, other] = [join(scratchDir(), 'share'), scratchDir()];
  const { saved } = await jobs.download(owner, withdrawn, { dir: share });
  await jobs.download(owner, sound, { dir: other, filenames: ['report.html'] });
  async function askedOnDay(day) {
    time.ahead = day * DAY_MS;
    const before = listings().length;
    await jobs.recheck();
    return listings()
      .slice(before)
      .map(({ url }) => url.searchParams.getAll('ids').sort());
  }
  expect(await askedOnDay(0.5)).toEqual([]);
  expect(await askedOnDay(1.1)).toEqual([[withdrawn, sound].sort()]);
  expect(await askedOnDay(1.5)).toEqual([]);

  await lab.service.setJobStatus(withdrawn, 'marked_in_error');
  renameSync(share, `${share}-away`);
  await askedOnDay(2.2);
  expect(jobs.statusOf(owner.service, withdrawn)).toBe('marked_in_error');
  renameSync(`${share}-away`, share);
  expect(await askedOnDay(2.3)).toEqual([]);
  for (const { path } of saved) {
    const notice = join(dirname(path), `MARKED_IN_ERROR_analysis_${withdrawn}.txt`);
    expect(readFileSync(notice, 'utf8'), basename(path)).toMatch(/^DO NOT RELY/);
  }
  expect(readdirSync(other)).toEqual(['report.html']);
  const { notices } = await lab.engine();
  expect(notices.list({ offset: 0, limit: 5 }).items).toMatchObject([
    { type: 'failed', code: 'withdrawn', title: 'An analysis was withdrawn' },
  ]);

  expect(await askedOnDay(29)).toEqual([[sound]]);
  expect(await askedOnDay(31)).toEqual([[sound]]);
  expect(await askedOnDay(33)).toEqual([]);
});

test('an analysis sent from here is checked though nothing was saved, and its withdrawal notifies', async () => {
  const lab = await startLab();
  const sent = await submitIn(lab, writePair(lab.reads, 'Alpha', { bytes: 2000 }));
  const { jobId } = await sent.done;
  await sent.engine.jobs.waitUntilEnded(await sent.engine.auth.requireOwner(), jobId);
  await sent.engine.close();
  await lab.service.setJobStatus(jobId, 'marked_in_error');

  const engine = await lab.engine({ clock: { ...systemClock, now: () => Date.now() + 2 * DAY_MS } });
  engine.jobs.startPolling();
  await expect
    .poll(() => engine.notices.list({ offset: 0, limit: 1 }).items[0])
    .toMatchObject({ type: 'failed', message: expect.stringMatching(/in error/) });
});

test('previews are bounded, and what cannot be shown is named', async () => {
  const { lab, jobs, owner, ids } = await withHistory(10);
  await lab.service.setJobOutputs(ids[0], [
    { filename: 'a.csv', body: '\uFEFFname,note\r\n"x, y",<b>\n' },
    { filename: 'long.tsv.gz', body: gzipSync('5" tube\t1\n'.repeat(2_000_000)) },
    { filename: 'long.txt', body: `a${'é'.repeat(300_000)}` },
    { filename: 'huge.png', body: Buffer.alloc(10_000_001) },
    { filename: 'broken.txt.gz', body: gzipSync('some text').subarray(0, 15) },
    { filename: 'binary.txt', body: Buffer.from([1, 0, 2]) },
    { filename: 'reads.bam', body: 'BAM' },
  ]);
  const preview = (filename) => jobs.preview(owner, ids[0], filename);
  expect(await preview('a.csv')).toEqual({
    kind: 'table',
    rows: [
      ['name', 'note'],
      ['x, y', '<b>'],
    ],
    isCut: false,
  });
  expect(await preview('long.tsv.gz')).toEqual({
    kind: 'table',
    rows: Array(501).fill(['5" tube', '1']),
    isCut: true,
  });
  expect(await preview('long.txt')).toEqual({ kind: 'text', text: `a${'é'.repeat(99_999)}`, isCut: true });
  await expect(preview('huge.png')).rejects.toThrow(/"huge.png".*larger than 10/);
  await expect(preview('broken.txt.gz')).rejects.toThrow(/damaged/);
  await expect(preview('binary.txt')).rejects.toThrow(/not plain text/);
  await expect(preview('reads.bam')).rejects.toThrow(/does not know its format/);
});
