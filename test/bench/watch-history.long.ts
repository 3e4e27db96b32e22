/** What `history` costs when every one of 2,000 submissions matches, and what Today costs beside them. */
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openLedger } from '../../src/main/ledger/ledger';
import { cliPath } from '../support/built';
import { startProcess } from '../support/cli';
import { startLab } from '../support/lab';
import { seedCredits } from '../support/practice';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';
import { fetchTokens } from '../support/sign-in';
import { barcodesUpTo } from './usage';

const SUBMISSIONS = 2000;
/** The newest, about which the service is asked. */
const REAL_JOBS = 100;
const TURNS = 2;
const FLOW_CELL = 'FAX12345';

/** Copies the one real submission for each of these jobs, each as a run of its own. */
function multiply(ledgerPath: string, { id, jobId }, jobIds: string[]) {
  const ledger = openLedger(ledgerPath);
  const { uploads } = ledger.one(z.object({ uploads: z.number() }), 'SELECT max(id) AS uploads FROM uploads');
  const copy = (table: string, where: string, keys: Record<string, string> = {}) => {
    const columns = ledger.all(
      z.object({ name: z.string(), type: z.string() }),
      'SELECT name, type FROM pragma_table_info(?)',
      table,
    );
    const values = columns.map(
      ({ name, type }) =>
        keys[name] ??
        (type === 'TEXT'
          ? `replace(replace(replace("${name}", '${id}', printf('%012x', n)), '${jobId}', job), '${FLOW_CELL}', 'FAX' || (20000 + n))`
          : `"${name}"`),
    );
    ledger.run(
      `INSERT INTO ${table} (${columns.map(({ name }) => `"${name}"`).join()}) SELECT ${values.join()}
       FROM (SELECT key + 1 AS n, value AS job FROM json_each(?)) CROSS JOIN ${table} WHERE ${where}`,
      JSON.stringify(jobIds),
    );
  };
  ledger.transaction(() => {
    copy('submissions', `id = '${id}'`, { seq: 'seq + n' });
    copy('manifests', 'seq = 1', { seq: 'seq + n' });
    copy('samples', 'manifest = 1', { manifest: 'manifest + n' });
    copy('uploads', `id <= ${uploads}`, { id: `id + n * ${uploads}` });
    copy('sources', `upload_id <= ${uploads}`, {
      upload_id: `upload_id + n * ${uploads}`,
      fingerprint: 'fingerprint || n',
    });
    copy('events', `submission_id = '${id}'`, { seq: 'NULL' });
    copy('jobs', `id = '${jobId}'`);
    copy('job_viewers', `job_id = '${jobId}'`);
  });
  ledger.close();
}

test.each([2, 12])('history over 2,000 submissions of %i samples', async (samples) => {
  const credits = seedCredits().map((credit) => ({ ...credit, initial_count: 1e6, remaining_count: 1e6 }));
  const lab = await startLab({ analyse: false, credits });
  const { folder } = writeMinknowRun(lab.reads, { barcodes: barcodesUpTo(samples), flowCell: FLOW_CELL });
  const [first] = (await lab.run('submit', folder, '--sample-type', 'stool', '--wait', '--json')).json()
    .submissions;
  const [{ request }] = await lab.service.jobs();
  const { access_token: token } = await fetchTokens(lab.service.profile);
  const jobIds = Array.from({ length: SUBMISSIONS - 1 - REAL_JOBS }, () => randomUUID());
  while (jobIds.length < SUBMISSIONS - 1) {
    const reply = await fetch(`${lab.service.profile.baseUrl}/v1/jobs/`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(request),
    });
    expect(reply.ok).toBe(true);
    jobIds.push((await reply.json()).id);
  }
  multiply(join(lab.env.READLIFT_HOME, 'ledger.sqlite'), first, jobIds);

  const usage = join(scratchDir(), 'usage');
  async function timed(...args: string[]) {
    const note = fileURLToPath(new URL('../support/note-usage.js', import.meta.url));
    const seconds = [];
    let result;
    for (let turn = 0; turn < TURNS; turn++) {
      result = await startProcess(process.execPath, ['--import', note, cliPath(), 'history', ...args], {
        env: { ...lab.env, USAGE_FILE: usage },
      }).done;
      seconds.push(JSON.parse(readFileSync(usage, 'utf8')).cpuSeconds.toFixed(2));
    }
    console.info(`history ${args.join(' ')}: ${seconds.join(', ')} s of processor time. ${result.stderr}`);
    return result;
  }
  console.info(`${SUBMISSIONS} submissions, each a run of ${samples} samples in 2 files`);
  const { total, runs, outcomes } = (await timed('barcode', '--json')).json();
  expect([total, runs.length, outcomes.length]).toEqual([SUBMISSIONS, SUBMISSIONS, SUBMISSIONS * samples]);
  expect((await timed('Ward-7')).stdout.match(/\(submission /g)).toHaveLength(SUBMISSIONS);

  const { overview } = await lab.engine();
  const page = { offset: 0, limit: 30 };
  const { items, total: listed } = await overview.runs(page);
  expect([items.length, listed]).toEqual([page.limit, SUBMISSIONS]);
  const looks = {
    needs: () => overview.needs(),
    rows: () => overview.runs(page),
    page: () => overview.run(items[0].key),
  };
  for (const [name, look] of Object.entries(looks)) {
    const before = process.cpuUsage();
    for (let turn = 0; turn < 10; turn++) await look();
    const { user, system } = process.cpuUsage(before);
    console.info(`${name}: ${((user + system) / 10_000).toFixed(1)} ms of processor time`);
  }
});
