import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { holds, spellingOf } from '../../../src/main/intake/plan/name-search';
import { planDraft } from '../../../src/main/intake/plan/plan';
import { safeStem } from '../../../src/main/intake/plan/remote-names';
import { openLedger } from '../../../src/main/ledger/ledger';
import { Codes } from '../../../src/main/privacy/codes';
import { draftOf, fileOf, sampleOf } from '../../support/drafts';
import { practiceLab, SUBMITTER } from '../../support/practice';
import { scratchDir } from '../../support/scratch';

const CODE = '[0-9A-Z]{13}';
const lab = practiceLab({
  id: 'micro',
  name: 'Microbiology',
  metadata_keys: ['note'],
  member_preferences: { is_default_for_submission: true },
});
const profile = { metadataSampleKey: 'sample', metadataControlKey: 'negative_control' };
const host = (name, recognisesHuman = true) => ({ name, sha256: `${name}-sum`, keys: 1, recognisesHuman });

function openCodes(path = join(scratchDir(), 'ledger.sqlite')) {
  const ledger = openLedger(path);
  onTestFinished(() => ledger.close());
  return new Codes(ledger);
}

function planner(more = {}) {
  const codes = openCodes();
  const privacy = {
    keyId: null,
    makeKey: () => codes.requireKeyId(),
    codeOf: (keyId, kind, name) => codes.codeOf(keyId, kind, name),
    hosts: [host('human'), host('pangenome'), host('mouse', false)],
    recipeOf: () => null,
    optionsOfFolder: () => ({}),
    ...more,
  };
  const plan = (samples, chosen: object = { codedNames: true }, fields = {}) =>
    planDraft(
      draftOf(samples, { chosen: { platform: 'NANOPORE', sampleType: 'STOOL', ...chosen }, ...fields }),
      { account: { user: SUBMITTER, labs: [lab] }, profile, privacy },
    );
  return { codes, privacy, plan };
}
const said = ({ problems }) => problems.map(({ code }) => code);

test('a code depends on the key, the kind and the name alone, and old keys stay known', () => {
  const path = join(scratchDir(), 'ledger.sqlite');
  const [codes, elsewhere] = [openCodes(path), openCodes()];
  expect(codes.keyIds()).toEqual([]);
  const first = codes.requireKeyId();
  const code = codes.codeOf(first, 'sample', 'Zoë');
  expect(openCodes(path).codeOf(first, 'sample', 'Zoë'.normalize('NFD'))).toBe(code);
  expect(codes.codeOf(first, 'analysis', 'Zoë').slice(1)).not.toBe(code.slice(1));
  expect(() => elsewhere.codeOf(first, 'sample', 'Zoë')).toThrow(/not in this computer’s ledger/);

  const shared = codes.addKey(Buffer.alloc(32, 7));
  expect([elsewhere.addKey(Buffer.alloc(32, 7)), codes.requireKeyId()]).toEqual([shared, first]);
  codes.makeCurrent(shared);
  expect([codes.requireKeyId(), codes.keyIds()]).toEqual([shared, [first, shared]]);
  expect(codes.codeOf(shared, 'sample', 'Zoë')).toBe(elsewhere.codeOf(shared, 'sample', 'Zoë'));
  expect(codes.codeOf(shared, 'sample', 'Zoë')).not.toBe(code);
  expect(() => codes.makeCurrent('unknown')).toThrow();
  expect(codes.requireKeyId()).toBe(shared);

  const many = Array.from({ length: 2000 }, (_, n) => codes.codeOf(first, 'sample', `P_${n}_R1`));
  expect(new Set(many).size).toBe(2000);
  expect(many.map(safeStem)).toEqual(many);
  expect(new Set(many.map((one) => one.at(-1))).size).toBe(32);
});

test('only the request has codes, whatever the names, and a BAM goes as FASTQ', () => {
  const { plan } = planner();
  const twin = (id) => sampleOf('Twin', { id, files: [fileOf(`/${id}/Twin.fastq`)] });
  const bam = sampleOf('Иванов', { files: [fileOf('/reads/a.bam')], metadata: { note: 'ICU' } });
  const planned = plan([bam, twin('a'), twin('b'), sampleOf('NTC')], { codedNames: true, name: 'Ward 7' });
  const [{ name, request, samples, uploads }] = planned.plans;
  expect(said(planned).sort()).toEqual(['bam-as-fastq', 'control-by-name', 'same-name']);
  expect([name, ...samples.map((one) => one.name)]).toEqual(['Ward 7', 'Иванов', 'Twin', 'Twin', 'NTC']);
  expect(request.user_provided_name).toMatch(new RegExp(`^A${CODE}$`));
  const stems = request.user_provided_metadata.map(({ sample }) => sample);
  expect(new Set(stems).size).toBe(4);
  for (const stem of stems) expect(stem).toMatch(new RegExp(`^S${CODE}$`));
  expect(uploads.map(({ remoteName }) => remoteName)).toEqual(stems.map((stem) => `${stem}.fastq.gz`));
  expect(plan([sampleOf('Иванов')]).plans[0].samples[0].stem).toBe(stems[0]);
});

test('a record number at the end of a file’s name does not leave as a batch’s', () => {
  const { plan } = planner();
  const endingOf = (name, batch) =>
    plan([
      sampleOf('A', { files: [fileOf(`/barcode01/${name}_${batch}.fastq`, { batch })] }),
    ]).plans[0].uploads[0].remoteName.slice(14);
  expect(endingOf('Doe', 4471902)).toBe('.fastq.gz');
  expect(endingOf('FAX12345_pass_barcode01_0a1b2c3d_4e5f6a7b', 1200)).toBe('_1200.fastq.gz');
});

test('with the options off there is no recipe, and no key is made', () => {
  const { plan, codes } = planner();
  expect(plan([sampleOf('A')], {}).plans[0].recipe).toBeNull();
  expect(codes.keyIds()).toEqual([]);
});

test('two samples with one code are not sent', () => {
  const planned = planner({ codeOf: () => 'S0000000000000' }).plan([sampleOf('Ann'), sampleOf('Bob')]);
  expect([said(planned), planned.plans]).toEqual([['code-collision'], []]);
});

test.each([
  ['P001', 'repeat of p001', true],
  ['P001', 'P-001b', true],
  ['P001', 'P0012', false],
  ['Müller_Jan', 'MULLER, Jan', true],
  ['Smith-John', 'mrsmithjohn', true],
  ['Ann', 'planned', false],
  ['Ann', 'fromAnn', true],
  ['4471902', 'MRN4471902', true],
  ['Иванов', 'пациент ИВАНОВ', true],
  ['王伟', '患者王伟的', true],
])('the name %s in “%s”: %s', (name, text, expected) => {
  expect(holds(spellingOf(text), spellingOf(name))).toBe(expected);
});

test('metadata that holds a sample’s name, or its former one, stops a coded draft', () => {
  const { plan } = planner();
  const noted = (name, note, more = {}) => sampleOf(name, { metadata: { note }, ...more });
  const error = ['name-in-metadata'];
  expect(said(plan([noted('P001', 'twin of p002'), noted('P002', 'ICU')]))).toEqual(error);
  expect(said(plan([noted('P001', 'Jane Doe', { knownAs: ['Doe_Jane', 'JaneDoe'] })]))).toEqual(error);
  expect(said(plan([noted('1', '1'), noted('2', '2')]))).toEqual(error);
  expect(said(plan([noted('1', '1'), noted('2', '2024-1-2')]))).toEqual([]);
  expect(said(plan([noted('P001', 'P001')], {}))).toEqual([]);
  expect(said(plan([sampleOf('P001', { metadata: { unsent: 'P001' } })]))).toEqual(['columns-not-sent']);
});

test('a replaced name is warned of only where it would leave', () => {
  const { plan } = planner();
  const renamed = (header) =>
    sampleOf('P001', { knownAs: ['DoeJane', 'barcode01'], firstReads: { header, meanLength: 500 } });
  const telling = renamed('read barcode=barcode01 barcode_alias=DoeJane');
  expect(said(plan([telling], {}))).toEqual(['name-in-headers']);
  expect(said(plan([telling]))).toEqual([]);
  expect(said(plan([renamed('read barcode=barcode01')], {}))).toEqual([]);
  expect(said(plan([renamed('read')], { name: 'Doe Jane, blood' }))).toEqual(['name-in-analysis-name']);
});

test('a host needs its index, and short reads are warned of', () => {
  const { plan } = planner();
  const ofLength = (meanLength) => [sampleOf('A', { firstReads: { header: '', meanLength } })];
  const missing = plan(ofLength(150), { removeHost: 'cow' });
  expect([said(missing), missing.plans]).toEqual([['host-index-missing'], []]);
  expect(said(plan(ofLength(150), { removeHost: 'Human' }))).toEqual([]);
  expect(said(plan(ofLength(50), { removeHost: 'human' }))).toEqual(['short-reads']);
  expect(said(plan(ofLength(50)))).toEqual([]);
});

test('what follows an analysis has its recipe, or today’s rules where those are stricter', () => {
  const { plan, codes, privacy } = planner();
  const old = codes.requireKeyId();
  codes.makeCurrent(codes.addKey(Buffer.alloc(32, 1)));
  const after = (earlier, chosen, fields = {}) => {
    privacy.recipeOf = () => earlier;
    const follows = { submissionId: 'first', name: 'First', reason: null };
    const planned = plan([sampleOf('A')], chosen, { follows, ...fields });
    const { keyId, host: used } = planned.plans[0]?.recipe ?? {};
    return planned.plans.length > 0 ? [keyId, used?.name] : said(planned);
  };
  const both = { keyId: old, host: host('human') };
  expect(after(both, { codedNames: false, removeHost: null })).toEqual([old, 'human']);
  expect(after(both, { codedNames: true, removeHost: 'pangenome' })).toEqual([old, 'pangenome']);
  expect(after(both, { removeHost: 'mouse' })).toEqual(['host-differs']);
  expect(after({ keyId: null, host: host('gone') }, {})).toEqual(['host-index-missing']);
  expect(after(null, { codedNames: true })).toEqual([codes.requireKeyId(), undefined]);

  privacy.optionsOfFolder = () => ({ codedNames: true, removeHost: 'human' });
  const { inputs } = draftOf([]);
  const watched = { ...inputs, rules: { ...inputs.rules, folder: { path: '/reads', resultsDir: null } } };
  expect(after(null, {}, { inputs: watched })).toEqual([codes.requireKeyId(), 'human']);
});
