import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { readInputs } from '../../../src/main/intake/drafts/read-inputs';
import { examineAll } from '../../../src/main/intake/drafts/unreviewed';
import { draftOf } from '../../../src/main/intake/plan/draft';
import { refOf } from '../../../src/main/intake/plan/edits';
import { mixedReadsProblems } from '../../../src/main/intake/plan/mixed-reads';
import { reviewDraft } from '../../../src/main/intake/plan/review';
import { createChecker } from '../../../src/main/reads/checker';
import { writeBam } from '../../support/bam';
import { workerPath } from '../../support/built';
import { writeFileIn } from '../../support/runs';
import { scratchDir } from '../../support/scratch';

let made = 0;
/** So many reads for each text that follows a header's name. No two reads are alike. */
function reads(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([tags, count]) =>
    Array.from({ length: count }, () => {
      const hex = createHash('sha256').update(String(made++)).digest('hex');
      const name = tags.includes(':N:')
        ? `M01234:42:000000000-TESTS:1:1101:${made}:2000`
        : hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
      const bases = hex.replace(/./g, (digit) => 'ACGT'[parseInt(digit, 16) % 4]);
      return `@${name}${tags}\n${bases}\n+\n${'I'.repeat(64)}\n`;
    }),
  );
}
const barcode = (number: number) => ` barcode=barcode0${number}`;

function openChecker() {
  const checker = createChecker(workerPath());
  onTestFinished(() => checker.close());
  return checker;
}

async function draftFrom(files: Record<string, string[]>, sheetText?: string) {
  const [dir, checker] = [scratchDir(), openChecker()];
  for (const [name, records] of Object.entries(files))
    writeFileIn(
      dir,
      join('reads', name),
      name.endsWith('.gz') ? gzipSync(records.join('')) : records.join(''),
    );
  const sheet = sheetText && writeFileIn(dir, 'names.csv', sheetText);
  const drafts = (await readInputs([join(dir, 'reads')], { checker, sheet })).map((inputs) =>
    draftOf(inputs),
  );
  const [{ inputs }] = drafts;
  return draftOf({ ...inputs, found: (await examineAll(checker, drafts, 'full')).measured(inputs.found) });
}
const verdictOf = (draft) => mixedReadsProblems(draft).map(({ severity, code }) => `${severity} ${code}`);

const SHEET = 'barcode,sample\nbarcode01,Ann\nbarcode02,Bo\n';
const POOL = { [barcode(1)]: 20, [barcode(2)]: 20, [barcode(3)]: 20, ' barcode=unclassified': 30 };
const [ERROR, WARNING] = [['error pooled-reads'], ['warning pooled-reads']];

test.each([
  ['a pool that nothing names', 'calls.fastq.gz', POOL, undefined, WARNING],
  ['a pool that a sheet names', 'calls.fastq.gz', POOL, SHEET, ERROR],
  ['a pool in a barcode’s folder', 'barcode02/a.fastq', POOL, undefined, ERROR],
  ['a pool named as a barcode', 'barcode02.fastq', POOL, undefined, ERROR],
  ['a pool that shows late', 'calls.fastq.gz', { [barcode(1)]: 6000, [barcode(2)]: 200 }, SHEET, ERROR],
  ['BC tags', 'a.fastq', { '\tBC:Z:SQK-X_barcode01': 9, '\tBC:Z:SQK-X_barcode02': 9 }, undefined, WARNING],
  ['read groups', 'a.fastq', { '\tRG:Z:r_m_barcode01': 9, '\tRG:Z:r_m_barcode02': 9 }, undefined, WARNING],
  ['aliases', 'a.fastq', { '\tal:Z:Ann\tch:i:4': 9, '\tal:Z:Bo\tch:i:4': 9 }, undefined, WARNING],
  [
    'indexes',
    'a.fastq',
    { ' 1:N:0:ACGTACGT+TTGGCCAA': 9, ' 1:N:0:ACGTACGT+GACTGATC': 9 },
    undefined,
    WARNING,
  ],
  [
    'misread indexes',
    'a.fastq',
    { ' 1:N:0:ACGTACGT': 9, ' 1:N:0:NCGTACGA': 8, ' 1:N:0:ACCTACGT': 8 },
    undefined,
    [],
  ],
  ['read groups of two runs', 'a.fastq', { '\tRG:Z:one_model': 9, '\tRG:Z:two_model': 9 }, undefined, []],
  ['a few strays', 'a.fastq', { [barcode(1)]: 97, [barcode(2)]: 2, [barcode(3)]: 1 }, SHEET, []],
  ['unclassified reads', 'a.fastq', { [barcode(1)]: 9, ' barcode=unclassified': 90 }, SHEET, []],
  ['tags that are all stale', 'barcode02/a.fastq', { [barcode(1)]: 30 }, SHEET, []],
  ['some stale tags', 'barcode01/a.fastq', { [barcode(1)]: 90, [barcode(2)]: 10 }, SHEET, WARNING],
  ['a tag added later', 'a.fastq', { [barcode(2) + barcode(1)]: 9, [barcode(3) + barcode(1)]: 9 }, SHEET, []],
  [
    'a stale read group',
    'a.fastq',
    { '\tBC:Z:barcode01\tRG:Z:r_barcode02': 9, '\tBC:Z:barcode01\tRG:Z:r_barcode03': 9 },
    SHEET,
    [],
  ],
])('%s', async (_, name, counts, sheet, verdict) => {
  const draft = await draftFrom({ [name]: reads(counts) }, sheet);
  expect(draft.samples.map(({ exclusion, files }) => [exclusion, files[0].measure?.reads])).toEqual([
    [null, Object.values<number>(counts).reduce((a, b) => a + b)],
  ]);
  expect(verdictOf(draft)).toEqual(verdict);
});

test('a person’s name for a pool makes the warning an error that says how to split it', async () => {
  const { inputs, samples } = await draftFrom({ 'calls.fastq': reads(POOL) });
  const changes = [{ sample: refOf(samples[0]), name: 'Ann' }];
  const [problem] = reviewDraft(draftOf({ ...inputs, edits: [{ type: 'samples', changes }] }), null).problems;
  expect(problem.severity).toBe('error');
  expect(problem.message).toMatch(/calls\.fastq.*barcode01 \(20\), barcode02 \(20\).*dorado demux/);
});

test('a batch of another barcode is named, and stops a sample that a sheet names', async () => {
  const batch = (number: number) => `barcode01/fastq_runid_${'7c'.repeat(20)}_${number}_0.fastq`;
  const files = Object.fromEntries([1, 1, 2].map((own, at) => [batch(at), reads({ [barcode(own)]: 20 })]));
  const [unnamed] = mixedReadsProblems(await draftFrom(files));
  expect(unnamed).toMatchObject({ severity: 'warning', path: expect.stringContaining('_2_0.fastq') });
  expect(verdictOf(await draftFrom(files, SHEET))).toEqual(ERROR);
});

test('two barcodes that a person merged are no pool', async () => {
  const { inputs, samples } = await draftFrom({
    'barcode01/a.fastq': reads({ [barcode(1)]: 20 }),
    'barcode02/a.fastq': reads({ [barcode(2)]: 20 }),
  });
  const merged = draftOf({ ...inputs, edits: [{ type: 'merge', samples: samples.map(refOf) }] });
  expect([merged.samples.length, verdictOf(merged)]).toEqual([1, []]);
});

test('a BAM’s barcodes are counted from its records’ tags', async () => {
  const moves = Buffer.from('mvBc\x03\0\0\0BC:qsf\0\0\0\0', 'latin1');
  const records = ['01', '02', '02'].map((number, at) => ({
    name: `read-${at}`,
    bases: 'ACGTA',
    qualities: 'IIIII',
    tags: Buffer.concat([moves, Buffer.from(`RGZrun_model\0BCZSQK-X_barcode${number}\0`)]),
  }));
  const { whole } = await openChecker().check(
    writeBam(join(scratchDir(), 'a.bam'), { reads: records }),
    'full',
  );
  expect(whole?.evidence?.barcodes).toEqual({ barcode01: 1, barcode02: 2 });
});

test('the report stays small when every read has another index', async () => {
  const indexOf = (at: number) =>
    at
      .toString(4)
      .padStart(10, '0')
      .replace(/\d/g, (digit) => 'ACGT'[+digit]);
  const counts = Object.fromEntries(
    Array.from({ length: 10_000 }, (_, at) => [` 1:N:0:${indexOf(at * 97)}`, 2]),
  );
  const report = await openChecker().check(
    writeFileIn(scratchDir(), 'a.fastq', reads(counts).join('')),
    'full',
  );
  expect(report.whole?.reads).toBe(20_000);
  expect(JSON.stringify(report).length).toBeLessThan(1000);
});

const parts = Array.from({ length: 30 }, () => reads({ '': 10 }));
const batches = Object.fromEntries(
  parts.map((part, at) => [`barcode01/FAX1_pass_barcode01_466c0000_7c7c7c7c_${at}.fastq`, part]),
);
/** Out of order, and starting with no batch's first read, by which it would be left out at once. */
const mixedUp = (some: string[][]) => [
  ...some.flatMap((part) => part.slice(1)).toSorted(),
  ...some.map((part) => part[0]),
];

test.each([
  ['all batches', parts, ['error same-reads']],
  ['the first batches', parts.slice(0, 20), ['error same-reads']],
  ['two batches far apart', [parts[3], parts[17]], ['error same-reads']],
  ['one batch', [parts[5]], ['error same-reads']],
  ['most reads of the batches', parts.map((part) => part.slice(1)), ['warning shared-reads']],
  ['other reads', [reads({ '': 300 })], []],
])('a sorted and compressed file of %s', async (_, some, verdict) => {
  const draft = await draftFrom({ ...batches, 'merged/Ann.fastq.gz': mixedUp(some) });
  expect(draft.samples).toHaveLength(2);
  expect([...new Set(verdictOf(draft))]).toEqual(verdict);
});

test('a copy under its sample’s name is not advised to be merged', async () => {
  const draft = await draftFrom({ ...batches, 'merged/barcode01.fastq.gz': mixedUp(parts) });
  const { problems } = reviewDraft(draft, null);
  expect(problems.map(({ code }) => code)).toEqual(['same-reads', 'same-name']);
  expect(problems[1].message).not.toContain('merge them');
});
