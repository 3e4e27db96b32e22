/** What must become of the work that fixtures/release-1.long.ts leaves in a data folder. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runCli } from '../support/cli';
import { FLAGS, type TestLab } from '../support/lab';
import { digest } from '../practice/api-user';

const ALL = { offset: 0, limit: 100 };

export const submitArgs = (root: string, name: string) => [
  ...['submit', join(root, name), '--name', name, ...FLAGS],
  ...(name === 'Ward' ? ['--sheet', join(root, 'ward.csv')] : []),
];

export async function carriesOn(lab: TestLab, env: TestLab['env']) {
  const root = lab.reads;
  const earlier = new Set((await lab.service.jobs()).map(({ id }) => id));
  const requestsBefore = lab.storage.seen.length;

  // The same command again is answered from the ledger.
  const repeat = await runCli(submitArgs(root, 'Ward'), { env });
  expect(repeat.code, repeat.stderr).toBe(0);
  expect([(await lab.service.jobs()).length, lab.storage.seen.length]).toEqual([
    earlier.size,
    requestsBefore,
  ]);

  const engine = await lab.engine({ home: env.READLIFT_HOME, env });
  const { submissions, drafts, records, audit, folders } = engine;
  const all = () => submissions.list(ALL).items;
  const named = (name: string) =>
    all()
      .filter((view) => view.name === name)
      .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const outcomes = ({ id }) =>
    Object.fromEntries(records.receipt(id).outcomes.map(({ sample, outcome }) => [sample, outcome]));
  expect(all()).toHaveLength(8);
  expect(outcomes(named('Held')[0])).toEqual({ 'H-1': 'waiting' });
  expect(outcomes(named('FAX00001')[0])).toEqual({
    'FAX00001-A': 'analysed',
    'FAX00001-B': 'analysed',
    barcode03: 'left-out',
  });

  submissions.ask(named('Held')[0].id, 'retry');
  expect(
    drafts
      .list()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['Monday', 'Ward']);
  for (const { id } of drafts.list())
    await submissions.submitDraft(id, { again: false, version: (await drafts.view(id)).version });
  engine.start('A test');
  await expect
    .poll(() =>
      all().flatMap(({ name, state, reason }) => (state === 'submitted' ? [] : [[name, state, reason]])),
    )
    .toEqual([]);

  const sha256 = (...paths: string[]) =>
    digest('sha256', Buffer.concat(paths.map((path) => readFileSync(join(root, path)))));
  const batches = (sample: string) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.includes(`_pass_${sample}_`))
      .sort();
  const jobs = (await lab.service.jobs()).filter(({ id }) => !earlier.has(id));
  const sent = Object.fromEntries(
    jobs.map(({ name, inputs }) => [
      name,
      Object.fromEntries(inputs.map(({ filename, sha256 }) => [filename, sha256])),
    ]),
  );
  expect(jobs).toHaveLength(7);
  expect({ ...sent, FAX00003: Object.values(sent.FAX00003).sort() }).toEqual({
    Half: { 'Deep.fastq': sha256('large/Deep.fastq') },
    Held: { 'H-1.fastq': sha256('Held/H-1.fastq') },
    Monday: {
      'D-1.fastq': sha256('Monday/D-1.fastq'),
      'D-20.fastq': sha256('Monday/D-2.fastq'),
      'D-4.fastq': sha256('Monday/D-4.fastq'),
    },
    Swapped: {
      'P-1.fastq': sha256('Swapped/P-2.fastq'),
      'P-2.fastq': sha256('Swapped/P-1.fastq'),
      'P-3.fastq': sha256('Swapped/P-3.fastq'),
    },
    Ward: {
      'CSF-9.fastq': sha256('Ward/CSF-1.fastq'),
      'CSF-2.fastq': sha256('Ward/CSF-2.fastq'),
      'NTC.fastq': sha256('Ward/NTC.fastq'),
    },
    FAX00002: {
      'FAX00002-A.fastq.gz': sha256(...batches('FAX00002-A')),
      'FAX00002-B.fastq.gz': sha256(...batches('FAX00002-B')),
    },
    FAX00003: [...batches('FAX00003-A'), ...batches('FAX00003-B')].map((path) => sha256(path)).sort(),
  });
  // The second part of Half, and only the files that were not stored yet: Monday's 3, 3 renamed, 2 joined, 2 new batches.
  const stores = lab.storage.seen
    .slice(requestsBefore)
    .map(({ method }) => method)
    .filter((method) => method !== 'GET');
  expect(stores.sort()).toEqual([...Array(10).fill('POST'), 'PUT']);

  expect(records.receipt(named('Monday')[0].id).samples).toMatchObject([
    { name: 'D-1', metadata: { ward: 'ICU' } },
    { name: 'D-20', metadata: { ward: 'Theatre' } },
    { name: 'D-4', negativeControl: true },
  ]);
  expect(outcomes(named('Monday')[0])).toMatchObject({ 'D-3': 'left-out' });
  expect(outcomes(named('Ward')[0])).toMatchObject({ 'CSF-1': 'superseded', NTC: 'superseded' });
  expect(outcomes(named('Ward')[1])).toMatchObject({ Unlisted: 'left-out' });
  expect(outcomes(named('Swapped')[0])).toEqual({
    'P-1': 'superseded',
    'P-2': 'superseded',
    'P-3': 'superseded',
  });

  const runs = (await folders.list()).flatMap(({ id }) => folders.runs(id, ALL).items);
  expect(runs.map(({ submissions }) => submissions.map(({ name }) => name)).sort()).toEqual([
    ['FAX00001'],
    ['FAX00002'],
    ['FAX00003'],
  ]);
  expect(all()).toHaveLength(10);
  expect(await audit.verify()).toMatchObject({ intact: true });
}
