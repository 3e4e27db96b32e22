import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { saveResultSet } from '../../../src/main/results/result-set';
import { hostFragment, writeHostGenome } from '../../../src/practice/made-up-host';
import { OPTIONS, startLab, submitIn } from '../../support/lab';
import { fastqText, sha256Of } from '../../support/reads';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { ALL, textOfPdf } from '../records/rig';

const NAME = 'Zebrafinch <ward> 4';
const SAMPLE = 'Quillfeather';
const KEY = Buffer.from(Array.from({ length: 32 }, (_, index) => index * 7 + 3));

const hostReads = (count: number) =>
  Array.from(
    { length: count },
    (_, n) => `@h${n}\n${hostFragment(n / count, 150)}\n+\n${'I'.repeat(150)}\n`,
  ).join('');

test('people see and find their own names, which reach neither the service nor its search', async () => {
  const lab = await startLab({ pastJobs: 3 });
  const first = await lab.engine();
  const keyId = first.codes.addKey(KEY);
  first.codes.makeCurrent(keyId);
  await first.hostIndexes.add('mouse', await writeHostGenome(scratchDir()));
  await first.close();
  const source = writeFileIn(lab.reads, `${SAMPLE}.fastq`, fastqText({ reads: 20 }) + hostReads(7));
  const options = { ...OPTIONS, name: NAME, codedNames: true, removeHost: 'mouse' };
  const { engine, id, done } = await submitIn(lab, [source], { options });
  const results = scratchDir();
  engine.deliveries.want(id, results);
  const { jobId } = await done;
  const code = engine.codes.codeOf(keyId, 'analysis', NAME);
  const sampleCode = engine.codes.codeOf(keyId, 'sample', SAMPLE);
  const owner = await engine.auth.requireOwner();
  engine.start('A test');
  await expect.poll(() => engine.deliveries.stateOf(id).state, { timeout: 30_000 }).toBe('saved');

  // Results: as sent, and with the names put back.
  const { dir } = engine.deliveries.stateOf(id);
  const read = (...path: string[]) => readFileSync(join(dir, ...path), 'utf8');
  const marker = JSON.parse(read('READLIFT_COMPLETE.json'));
  const { outputs } = (await engine.jobs.results(owner, jobId)).results;
  expect(basename(dir)).toBe(`Zebrafinch _ward_ 4_${code}_${jobId}`);
  expect(marker).toMatchObject({
    name: code,
    localName: NAME,
    files: outputs,
    named: outputs.map(({ filename }) => ({ filename })),
  });
  for (const { path, sha256 } of [...marker.files, ...marker.named])
    expect(await sha256Of(join(dir, path))).toBe(sha256);
  for (const { path } of marker.files) expect(read(path)).not.toMatch(/Zebrafinch|Quillfeather/);
  for (const { path } of marker.named)
    expect(path + read(path)).not.toMatch(new RegExp(`${code}|${sampleCode}`));
  expect(JSON.parse(read('named/summary/summary.json'))).toMatchObject({
    name: NAME,
    samples: [{ sample: SAMPLE }],
  });
  expect(read('named/report.html')).toContain('Zebrafinch &#60;ward&#62; 4');
  expect(readdirSync(join(dir, 'named/samples'))).toEqual([SAMPLE]);
  expect(engine.deliveries.savedOutputsIn(dir).size).toBe(2 * outputs.length);

  expect(parse(read('READLIFT_SAMPLES.csv'), { columns: true, bom: true })).toMatchObject([
    {
      sample: SAMPLE,
      remoteName: sampleCode,
      hostReads: '7',
      outputs: `samples/${sampleCode}/read-lengths.tsv|named/samples/${SAMPLE}/read-lengths.tsv`,
    },
  ]);

  // A repeat adds nothing, and spares a copy that was edited.
  writeFileSync(join(dir, 'named/report.html'), 'my notes');
  await engine.jobs.download(owner, jobId, { dir });
  await engine.jobs.download(owner, jobId, { dir });
  expect(read('named/report.html')).toBe('my notes');
  expect(readdirSync(join(dir, 'named')).sort()).toEqual([
    'checksums.txt',
    'report (2).html',
    'report.html',
    'samples',
    'summary',
  ]);

  // Without its copies, a set is not complete.
  const blocked = join(scratchDir(), basename(dir));
  mkdirSync(blocked);
  writeFileSync(join(blocked, 'named'), '');
  const { results: job } = await engine.jobs.results(owner, jobId);
  const { failed } = await saveResultSet(engine.jobs, owner, job, { parent: dirname(blocked) });
  expect([failed[0].code, existsSync(join(blocked, 'READLIFT_COMPLETE.json'))]).toEqual([
    'folder-in-the-way',
    false,
  ]);

  // Search.
  for (const name of ['zebraf', code.toLowerCase()]) {
    const found = [{ id: jobId, user_provided_name: code, localName: NAME }];
    expect((await engine.jobs.scan(owner, { ...ALL, name })).items).toMatchObject(found);
    expect(await engine.jobs.all(owner, { name })).toMatchObject(found);
  }
  expect((await engine.jobs.list(owner, { ...ALL, name: 'Zebrafinch, not sent yet' })).items).toEqual([]);
  for (const text of [NAME, code, SAMPLE, sampleCode])
    expect(engine.records.history(text, ALL).items).toMatchObject([
      { name: NAME, codedName: code, samples: [{ name: SAMPLE, code: sampleCode }] },
    ]);

  // The receipt, in each form.
  const receipt = engine.records.receipt(id);
  const [original, sent] = [
    await sha256Of(source),
    (await lab.service.jobs()).find((job) => job.id === jobId).inputs[0].sha256,
  ];
  const index = engine.hostIndexes.find('mouse');
  expect(receipt).toMatchObject({
    name: NAME,
    codedName: code,
    recipe: { keyId, host: { name: 'mouse', sha256: index.sha256 } },
    outcomes: [{ sample: SAMPLE, remoteName: sampleCode, reads: 27, hostReads: 7, readsSent: 20 }],
    files: [
      {
        sha256: sent,
        sources: [
          {
            prepared: {
              originalSha256: original,
              sentSha256: sent,
              readsIn: 27,
              readsRemoved: 7,
              readsSent: 20,
            },
          },
        ],
      },
    ],
  });
  const saved = scratchDir();
  for (const format of ['csv', 'pdf'] as const) await engine.records.save(id, format, join(saved, format));
  const forms = [
    parse(readFileSync(join(saved, 'csv')), { bom: true }).join(),
    textOfPdf(join(saved, 'pdf')),
  ];
  for (const form of forms)
    for (const text of [
      NAME,
      code,
      SAMPLE,
      sampleCode,
      keyId,
      index.sha256,
      original,
      sent,
      '27 in, 7 removed, 20 sent',
    ])
      expect(form).toContain(text);

  // The commands.
  const target = scratchDir();
  const [jobs, one, queue, download] = await Promise.all([
    lab.run('jobs', '--name', 'Zebrafinch'),
    lab.run('job', jobId),
    lab.run('queue'),
    lab.run('download', jobId, target, '--json'),
  ]);
  for (const { stdout } of [jobs, one, queue]) expect(stdout).toContain(`${NAME} (${code})`);
  expect(one.stdout).toContain(`${SAMPLE}.fastq.gz (${sampleCode}.fastq.gz)`);
  expect([download.json().files.length, download.json().named.length]).toEqual([
    outputs.length,
    outputs.length,
  ]);
  expect(readFileSync(join(target, 'named/summary/samples.tsv'), 'utf8')).toContain(`\n${SAMPLE}\t1\t20\t`);
  expect([...lab.api.seen, ...lab.storage.seen].map(({ url }) => url.href).join()).not.toMatch(
    /zebraf|quillf/i,
  );

  // The key is in no log, receipt or bundle; not in the bundle even if a fault were to log it.
  const key = new RegExp(
    `${KEY.toString('hex')}|${KEY.toString('base64').slice(0, 40).replaceAll('+', '\\+')}`,
    'i',
  );
  expect(
    readFileSync(join(engine.home, 'logs/readlift.log'), 'utf8') + JSON.stringify(receipt) + forms.join(),
  ).not.toMatch(key);
  engine.log.error('A scan failed', {
    cause: `stumbled over ${KEY.toString('hex')}`,
    code: KEY.toString('hex'),
  });
  await engine.diagnostics.saveBundle(join(saved, 'zip'), await engine.diagnostics.run());
  const bundle = Object.values(unzipSync(readFileSync(join(saved, 'zip'))))
    .map((bytes) => strFromU8(bytes))
    .join();
  expect(bundle).toContain('stumbled over');
  expect(bundle).not.toMatch(key);
  expect(bundle).not.toMatch(/zebraf|quillf/i);
});

test('checksum lists verify against the named copies, and each code’s outputs go to its own sample', async () => {
  const lab = await startLab();
  const names = ['S1', 'S10', 'S1_B'];
  const sources = names.map((name, at) =>
    writeFileIn(lab.reads, `${name}.fastq`, fastqText({ reads: 5 + at })),
  );
  const first = await lab.engine();
  const keyId = first.codes.addKey(KEY);
  first.codes.makeCurrent(keyId);
  await first.close();
  const { engine, done } = await submitIn(lab, sources, { options: { ...OPTIONS, codedNames: true } });
  const { jobId } = await done;
  const owner = await engine.auth.requireOwner();
  await engine.jobs.waitUntilEnded(owner, jobId);

  const hash = (algorithm: string, body) => createHash(algorithm).update(body).digest('hex');
  const codes = names.map((name) => engine.codes.codeOf(keyId, 'sample', name));
  const tables = codes.map((code) => ({ filename: `tables/${code}.tsv`, body: `${code}\t1\n` }));
  const wrong = hash('sha256', 'something else');
  await lab.service.setJobOutputs(jobId, [
    {
      filename: 'checksums.txt',
      body: [
        ...tables.map(({ filename, body }) => `${hash('sha256', body)}  ./${filename}\n`),
        `${wrong} *${tables[0].filename}\n${wrong}  ${codes[0]}.fastq\n`,
      ].join(''),
    },
    { filename: 'tables/MD5SUMS', body: `MD5 (${codes[1]}.tsv) = ${hash('md5', tables[1].body)}\r\n` },
    ...tables,
  ]);
  const { results: job } = await engine.jobs.results(owner, jobId);
  const parent = scratchDir();
  // The list arrives before what it lists.
  await saveResultSet(engine.jobs, owner, job, { parent, filenames: ['checksums.txt'] });
  const { dir, failed } = await saveResultSet(engine.jobs, owner, job, { parent });
  const read = (path: string) => readFileSync(join(dir, path), 'utf8');
  expect([failed, read('named/tables/S10.tsv')]).toEqual([[], 'S10\t1\n']);
  expect(read('named/checksums.txt').split('\n')).toEqual([
    ...names.map((name) => `${hash('sha256', read(`named/tables/${name}.tsv`))}  tables/${name}.tsv`),
    `${wrong} *tables/S1.tsv`,
    `${wrong}  S1.fastq`,
    '',
  ]);
  expect(read('named/tables/MD5SUMS')).toBe(`MD5 (S10.tsv) = ${hash('md5', 'S10\t1\n')}\r\n`);
  for (const { path, sha256 } of JSON.parse(read('READLIFT_COMPLETE.json')).named)
    expect(await sha256Of(join(dir, path))).toBe(sha256);
  const rows = parse(read('READLIFT_SAMPLES.csv'), { columns: true, bom: true });
  expect(Object.fromEntries(rows.map(({ sample, outputs }) => [sample, outputs]))).toEqual(
    Object.fromEntries(names.map((name, at) => [name, `${tables[at].filename}|named/tables/${name}.tsv`])),
  );
});

test('a search stays here as soon as coding is set up, and looks through the whole list', async () => {
  const lab = await startLab({ pastJobs: 1500 });
  const { auth, jobs, presets } = await lab.engine();
  const owner = await auth.requireOwner();
  const { user_provided_name: name, id } = (await jobs.all(owner)).at(-1);
  const searches = () => lab.api.count(({ url }) => url.searchParams.has('user_provided_name'));
  const find = async () => (await jobs.list(owner, { offset: 0, limit: 20, name })).items;
  expect([await find(), searches()]).toMatchObject([[{ id }], 1]);
  presets.save({ name: 'Clinical', options: { codedNames: true }, join: false }, { replace: false });
  expect([await find(), searches()]).toMatchObject([[{ id }], 1]);
});
