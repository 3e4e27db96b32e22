import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Presets } from '../../../src/main/presets/presets';
import { openLedger } from '../../../src/main/ledger/ledger';
import { MachinePolicy } from '../../../src/main/settings/machine-policy';
import { describeChoices } from '../../../src/shared/presets';
import { FLAGS, startLab } from '../../support/lab';
import { writePair } from '../../support/reads';
import { writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { startWatching } from '../watch/rig';

const noPolicy = await MachinePolicy.open({ machine: [] });
const KEEP = { replace: false };
const CSF = {
  name: 'Liquor ü',
  options: { lab: null, sampleType: 'CEREBROSPINAL_FLUID', testMode: true },
  join: true,
};
const TYPED = `{"Presets": [\r\n{"Name": " Liquor ü ", "join": "Yes", "options": {"lab": null, "Sample type": "cerebrospinal fluid", "test_mode": "TRUE", "kit": ""}}]}\r\n`;

function store() {
  const home = scratchDir();
  const ledger = openLedger(join(home, 'ledger.sqlite'));
  onTestFinished(() => {
    ledger.close();
  });
  const presets = new Presets(ledger, noPolicy, () => []);
  const file = join(scratchDir(), 'presets.json');
  const take = (content, how = KEEP) => {
    writeFileSync(
      file,
      Buffer.isBuffer(content) || typeof content === 'string' ? content : JSON.stringify(content),
    );
    return presets.import(file, how);
  };
  return { presets, file, take, names: () => presets.list().map(({ name }) => name) };
}

test('a preset’s file keeps coded names, a host, and the choice of no host', async () => {
  const { presets, take } = store();
  await take([
    { name: 'Plain', options: { removeHost: null } },
    { name: 'Private', options: { 'Coded names': 'yes', remove_host: ' human ' } },
  ]);
  expect(presets.list().map(describeChoices)).toEqual([
    'No host reads removed',
    'Coded names: yes · Host reads to remove: human',
  ]);
});

test('an export imports as it was, and again without a change', async () => {
  const [from, to] = [store(), store()];
  from.presets.save(CSF, KEEP);
  await from.presets.export(from.file);
  expect((await to.presets.import(from.file, KEEP)).added).toEqual([CSF.name]);
  expect((await to.presets.import(from.file, KEEP)).unchanged).toEqual([CSF.name]);
  expect(to.presets.get('LIQUOR\u00a0U\u0308')).toEqual(CSF);
});

test.each([
  ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TYPED}`)],
  ['UTF-16 LE', Buffer.from(`\uFEFF${TYPED}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\uFEFF${TYPED}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TYPED, 'latin1')],
])('a typed file in %s is understood', async (_, bytes) => {
  const { presets, take } = store();
  await take(bytes);
  expect(presets.get(CSF.name)).toEqual(CSF);
});

test.each([
  [[CSF, { name: 'B', options: { sampleType: 'soup' } }], /preset “B”, sampleType is "soup".*STOOL/],
  [[CSF, { name: 'B', options: { sampelType: 'stool' } }], /preset “B”, "sampelType" is not known/],
  [[CSF, { name: 'B', join: 'maybe' }], /preset “B”, join is "maybe"/],
  [[CSF, { options: {} }], /preset 2, its name is missing/],
  [[CSF, { ...CSF, name: 'LIQUOR Ü' }], /two presets called/],
  [{ schemaVersion: 2, presets: [CSF] }, /newer Readlift/],
  ['{\n"presets": [],\n}', /not valid JSON at line 3/],
  ['{}', /no list of presets/],
  ['', /is empty/],
])('%j imports nothing, and says why', async (content, cause) => {
  const { take, file, names } = store();
  const { message, kind } = await take(content).catch((error) => error);
  expect([message, message, kind]).toEqual([
    expect.stringMatching(cause),
    expect.stringContaining(file),
    'input',
  ]);
  expect(names()).toEqual([]);
});

test('a huge file is refused unread', async () => {
  const { presets, file } = store();
  writeFileSync(file, '');
  truncateSync(file, 20_000_000);
  await expect(presets.import(file, KEEP)).rejects.toThrow('over 1 MB');
});

test('a file with a preset that sets nothing is refused', async () => {
  await expect(store().take([CSF, { name: 'New' }])).rejects.toThrow('In preset “New”, no option is set.');
});

test('a different preset of the same name is replaced only when asked', async () => {
  const { presets, take, names } = store();
  presets.save(CSF, KEEP);
  const other = { name: 'liquor Ü', options: { sampleType: 'BLOOD' }, join: false };
  expect(() => presets.save(other, KEEP)).toThrow('already saved');
  await expect(take([{ name: 'New', join: true }, other])).rejects.toMatchObject({ code: 'preset-exists' });
  expect([names(), presets.get(CSF.name)]).toEqual([[CSF.name], CSF]);
  expect(await take([{ name: 'New', join: true }, other], { replace: true })).toEqual({
    added: ['New'],
    replaced: [CSF.name],
    unchanged: [],
  });
  expect(presets.get(CSF.name)).toEqual({ ...other, name: CSF.name });
});

test("a preset's later change reaches its folder, under the folder's own options", async () => {
  const watch = await startWatching();
  const { presets, folders } = watch.engine();
  await expect(folders.update(watch.folder.id, { preset: 'Night' })).rejects.toMatchObject({
    code: 'unknown-preset',
  });
  presets.save({ name: 'Night', options: { sampleType: 'URINE' }, join: false }, KEEP);
  await folders.update(watch.folder.id, {
    ...watch.folder.config,
    preset: 'night',
    options: { moleculeType: 'RNA' },
  });
  const run = writeMinknowRun(watch.root, { barcodes: { barcode01: null }, batches: 2, finished: false });
  await watch.run({ state: 'waiting' });
  presets.save(
    { name: 'Night', options: { sampleType: 'BLOOD', moleculeType: 'DNA' }, join: true },
    { replace: true },
  );
  await watch.moreScans(2);
  run.finish();
  const [job] = await watch.jobs(1);
  expect(job.request.run_options).toMatchObject({ sample_type: 'BLOOD', molecule_type: 'RNA' });
  expect(job.inputs).toHaveLength(1);

  expect(() => presets.remove('Night')).toThrow(watch.root);
  await folders.remove(watch.folder.id);
  presets.remove('Night');
  expect(presets.list()).toEqual([]);
});

test('--preset lies under the flags, and under what a lab enforces', async () => {
  const { run, reads, service } = await startLab({ analyse: false });
  writePair(reads, 'A', { bytes: 2000 });
  await run(
    'presets',
    'save',
    'Ward',
    '--platform',
    'illumina',
    '--sample-type',
    'blood',
    '--molecule-type',
    'rna',
  );
  for (const command of [['submit'], ['inspect'], ['watch'], ['folders', 'add']])
    expect(await run(...command, reads, '--preset', 'Wart')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('“Ward”'),
    });
  expect((await run('inspect', reads, '--preset', 'ward', '--json')).json().drafts[0].sampleType).toBe(
    'BLOOD',
  );
  const refused = await run('submit', reads, '--preset', 'Ward', '--lab', 'Respiratory Virology');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('Respiratory Virology') });
  expect((await run('submit', reads, '--preset', 'Ward', ...FLAGS)).code).toBe(0);
  expect((await service.jobs()).map(({ request }) => request.run_options)).toMatchObject([
    { sample_type: 'STOOL', molecule_type: 'RNA' },
  ]);
});
