/** The reads outrank their names. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { runEnding } from '../../../src/main/intake/find/run-folders';
import { reviewDraft } from '../../../src/main/intake/plan/review';
import { writeBam } from '../../support/bam';
import { writeFileIn, writeMinknowRun } from '../../support/runs';
import { scratchDir } from '../../support/scratch';
import { codesOf, leftOutOf, readOne } from './reading';

type Header = (n: number) => string;
type Files = Record<string, Header | [Header, length: number]>;

const hex = (seed: string, length: number) =>
  createHash('shake256', { outputLength: length }).update(seed).digest('hex').slice(0, length);
const basesOf = (seed: string, length: number) =>
  hex(seed, length).replace(/./g, (digit) => 'ACGT'[parseInt(digit, 16) % 4]);
const uuid = (seed: string) => hex(seed, 32).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const cluster = (who: string, n: number, lane = 1, cell = 'HKT2MDSX7') =>
  `A01987:41:${cell}:${lane}:1101:${1000 + n}:${parseInt(hex(who, 4), 16)}`;
const illumina =
  (who: string, mate: number, { lane = 1, index = basesOf(who, 8), from = 0, cell = 'HKT2MDSX7' } = {}) =>
  (n: number) =>
    `${cluster(who, from + n, lane, cell)} ${mate}:N:0:${index}`;
const sra =
  (accession: string, from = 1) =>
  (n: number) =>
    `${accession}.${from + n} ${from + n} length=150`;
const counted =
  (mark = '') =>
  (n: number) =>
    `read${n + 1}${mark}`;
const ont =
  (seed: string, barcode = '', run = '7c') =>
  (n: number) =>
    `${uuid(`${seed} ${n}`)} runid=${run.repeat(20)}${barcode && ` barcode=${barcode}`}`;
/** `#` in the name stands for the mate's number. */
const pair = (name: string, who: string, options = {}): Files =>
  Object.fromEntries([1, 2].map((mate) => [name.replace('#', `${mate}`), illumina(who, mate, options)]));

function folderOf(files: Files, dir = join(scratchDir(), 'drop')) {
  for (const [name, spec] of Object.entries(files)) {
    const [header, length] = Array.isArray(spec) ? spec : [spec, 150];
    const records = Array.from(
      { length: 8 },
      (_, n) => `@${header(n)}\n${basesOf(`${name} ${n}`, length)}\n+\n${'I'.repeat(length)}\n`,
    );
    writeFileIn(dir, name, name.includes('.gz') ? gzipSync(records.join('')) : records.join(''));
  }
  return dir;
}

async function outcomeOf(dir: string, options = {}) {
  const draft = await readOne(dir, options);
  const short = (path: string) => relative(dir, path).split(sep).join('/');
  return {
    samples: draft.samples.map(
      ({ name, files }) =>
        `${name}: ${files.map(({ path, mate }) => short(path) + (mate ? `/${mate}` : '')).join(' ')}`,
    ),
    leftOut: leftOutOf(draft, dir),
    codes: codesOf(draft),
  };
}

type Case = [title: string, files: Files, samples: string[], codes?: string[], leftOut?: object];
const each = (cases: Case[]) =>
  test.each(cases)('%s', async (...[, files, samples, codes = [], leftOut = {}]) => {
    expect(await outcomeOf(folderOf(files))).toEqual({ samples, codes, leftOut });
  });

describe('mates', () => {
  const [g1, g2] = [illumina('g', 1), illumina('g', 2)];
  each([
    ['with a suffix', pair('g_#.clean.fq.gz', 'g'), ['g.clean: g_1.clean.fq.gz/1 g_2.clean.fq.gz/2']],
    ['_F and _R', { 'g_F.fq': g1, 'g_R.fq': g2 }, ['g: g_F.fq/1 g_R.fq/2']],
    ['in the order of their headers', { 'pondA.fq': g2, 'pondB.fq': g1 }, ['pond: pondB.fq/1 pondA.fq/2']],
    ['in two folders', { 'fwd/g.fq': g1, 'rev/g.fq': g2 }, ['g: fwd/g.fq/1 rev/g.fq/2']],
    ['named by their folder', { 'g/left.fq': g1, 'g/right.fq': g2 }, ['g: g/left.fq/1 g/right.fq/2']],
    ['with nothing in common', { 'x.fq': g1, 'yy.fq': g2 }, ['x: x.fq/1 yy.fq/2'], ['paired-by-reads']],
    [
      'whose read names end in .1 and .2',
      { 'g_a.fq': (n) => `${cluster('g', n)}.1`, 'g_b.fq': (n) => `${cluster('g', n)}.2` },
      ['g: g_a.fq/1 g_b.fq/2'],
    ],
    [
      'of replicates called R1 and R2',
      { ...pair('M_R1_#.m.fq', 'a'), ...pair('M_R2_#.m.fq', 'b') },
      ['M_R1.m: M_R1_1.m.fq/1 M_R1_2.m.fq/2', 'M_R2.m: M_R2_1.m.fq/1 M_R2_2.m.fq/2'],
    ],
    [
      'numbered 1 and 3',
      { 'ERR9900112_1.fq': sra('ERR9900112'), 'ERR9900112_3.fq': sra('ERR9900112') },
      ['ERR9900112: ERR9900112_1.fq/1 ERR9900112_3.fq/2'],
    ],
    [
      'renumbered, but marked and named as mates',
      { 'a_F.fq': counted('/1'), 'a_R.fq': counted('/2'), 'b_F.fq': counted('/1'), 'b_R.fq': counted('/2') },
      ['a: a_F.fq/1 a_R.fq/2', 'b: b_F.fq/1 b_R.fq/2'],
    ],
    [
      'around a UMI',
      { 'g_S1_L001_R1_001.fq': g1, 'g_S1_L001_R2_001.fq': [g2, 9], 'g_S1_L001_R3_001.fq': illumina('g', 3) },
      ['g: g_S1_L001_R1_001.fq/1 g_S1_L001_R3_001.fq/2'],
      ['short-reads'],
      { 'g_S1_L001_R2_001.fq': 'short-reads' },
    ],
    [
      'after an archive’s index read',
      { 'x_1.fq': [sra('SRR9900001'), 8], 'x_2.fq': sra('SRR9900001'), 'x_3.fq': sra('SRR9900001') },
      ['x: x_2.fq/1 x_3.fq/2'],
      ['short-reads'],
      { 'x_1.fq': 'short-reads' },
    ],
    [
      'beside barcodes of any name',
      { 'forward.fq': g1, 'reverse.fq': g2, 'tags.fq': [g1, 12] },
      ['drop: forward.fq/1 reverse.fq/2'],
      ['short-reads'],
      { 'tags.fq': 'short-reads' },
    ],
    ['in one file', { 'g.fq': (n) => illumina('g', (n % 2) + 1)(n >> 1) }, ['g: g.fq'], ['interleaved']],
    ['in one file, unmarked', { 'g.fq': (n) => sra('SRR9900001')(n >> 1) }, ['g: g.fq'], ['interleaved']],
  ]);
});

describe('no mates', () => {
  each([
    [
      'renumbered alike',
      { 'Ann.fq': counted('/1'), 'Bob.fq': counted('/2') },
      ['Ann: Ann.fq', 'Bob: Bob.fq'],
    ],
    [
      'renumbered and unmarked',
      { 'p_1.cut.fq': counted(), 'p_2.cut.fq': counted() },
      ['p_1.cut: p_1.cut.fq', 'p_2.cut: p_2.cut.fq'],
      ['may-be-mates'],
    ],
    [
      'two accessions',
      { 'p_1.fq': sra('SRR9900001'), 'p_2.fq': sra('SRR9900002') },
      ['p_1: p_1.fq', 'p_2: p_2.fq'],
      ['not-mates', 'not-mates'],
    ],
    [
      'single-end replicates',
      { 'M_R1.fq': illumina('a', 1), 'M_R2.fq': illumina('b', 1) },
      ['M_R1: M_R1.fq', 'M_R2: M_R2.fq'],
      ['not-mates', 'not-mates'],
    ],
    [
      'reads and their trimmed copy',
      { 'p_raw.fq': sra('SRR9900001'), 'p_cut.fq': [sra('SRR9900001'), 120] },
      ['p_cut: p_cut.fq', 'p_raw: p_raw.fq'],
    ],
    [
      'swapped second files are left for the checks to refuse',
      {
        'a_R1.fq': illumina('a', 1),
        'a_R2.fq': illumina('b', 2),
        'b_R1.fq': illumina('b', 1),
        'b_R2.fq': illumina('a', 2),
      },
      ['a: a_R1.fq/1 a_R2.fq/2', 'b: b_R1.fq/1 b_R2.fq/2'],
    ],
  ]);

  test.each([
    ['ILLUMINA', ['unpaired-files']],
    ['OTHER_SHORT_READ_PAIRED_END', ['unpaired-files']],
    ['ILLUMINA_SINGLE_END', []],
  ])('unpaired files on %s', async (platform, codes) => {
    const draft = await readOne(folderOf({ 'a.fq': counted() }));
    const { problems } = reviewDraft({ ...draft, chosen: { platform } }, null);
    expect(problems.map(({ code }) => code)).toEqual(codes);
  });
});

describe('lanes and batches', () => {
  const guppy = (batch: number) => `barcode01/fastq_runid_${'7c'.repeat(20)}_${batch}_0.fastq`;
  const lane = (number: number, more = {}) => illumina('f', 1, { lane: number, ...more });
  each([
    [
      'in a folder named after both',
      { 'l1-l2/f_L1.fq': lane(1), 'l1-l2/f_L2.fq': lane(2) },
      ['f: l1-l2/f_L1.fq l1-l2/f_L2.fq'],
    ],
    [
      'lanes with no index and no name',
      { 'lane1.fq': lane(1, { index: '1' }), 'lane2.fq': lane(2, { index: '1' }) },
      ['lane1: lane1.fq', 'lane2: lane2.fq'],
    ],
    [
      'a series copied in instalments',
      { [`mon/${guppy(0)}`]: ont('a'), [`tue/${guppy(1)}`]: ont('b') },
      [`barcode01: mon/${guppy(0)} tue/${guppy(1)}`],
    ],
    [
      'a series called twice',
      { [`hac/${guppy(0)}`]: ont('a'), [`sup/${guppy(0)}`]: ont('b') },
      [`barcode01: hac/${guppy(0)}`, `barcode01: sup/${guppy(0)}`],
    ],
    [
      'L2 and L4',
      {
        ...pair('f_L2_R#.fq', 'f', { lane: 2 }),
        ...pair('f_L4_R#.fq', 'f', { lane: 4 }),
        ...pair('g_L2_R#.fq', 'g', { lane: 2 }),
      },
      ['f: f_L2_R1.fq/1 f_L2_R2.fq/2 f_L4_R1.fq/1 f_L4_R2.fq/2', 'g_L2: g_L2_R1.fq/1 g_L2_R2.fq/2'],
    ],
    [
      'lanes whose mates only the reads show',
      { ...pair('f_#.lane1.fq', 'f'), ...pair('f_#.lane2.fq', 'f', { lane: 2 }) },
      ['f: f_1.lane1.fq/1 f_2.lane1.fq/2 f_1.lane2.fq/1 f_2.lane2.fq/2'],
    ],
    [
      'a folder for each lane',
      { 'Lane1/f.fq': lane(1), 'Lane2/f.fq': lane(2) },
      ['f: Lane1/f.fq Lane2/f.fq'],
    ],
    [
      'pieces of a lane',
      { 'f.part_001.fq': lane(1), 'f.part_002.fq': lane(1, { from: 8 }) },
      ['f: f.part_001.fq f.part_002.fq'],
    ],
    [
      'a misread index',
      { 'f_L1.fq': lane(1, { index: 'ACGTACGT' }), 'f_L2.fq': lane(2, { index: 'NCGTACGT' }) },
      ['f: f_L1.fq f_L2.fq'],
    ],
    [
      'another index',
      { 'f_L1.fq': lane(1), 'f_L2.fq': illumina('g', 1, { lane: 2 }) },
      ['f_L1: f_L1.fq', 'f_L2: f_L2.fq'],
    ],
    [
      'another flow cell',
      { 'f_L1.fq': lane(1), 'f_L2.fq': lane(2, { cell: 'HZZ' }) },
      ['f_L1: f_L1.fq', 'f_L2: f_L2.fq'],
    ],
    [
      'an index used again in another lane',
      { 'Ann.fq': lane(1), 'Bob.fq': lane(2) },
      ['Ann: Ann.fq', 'Bob: Bob.fq'],
      ['may-be-one-sample'],
    ],
    [
      'a folder for each sample',
      {
        'h/reads0.fq': ont('a', 'barcode01'),
        'h/reads1.fq': ont('b', 'barcode01'),
        'o/x.fq': ont('c', 'barcode02'),
        'o/y.fq': ont('d', 'barcode02'),
      },
      ['h: h/reads0.fq h/reads1.fq', 'o: o/x.fq o/y.fq'],
    ],
    [
      'names that change with the barcode',
      { 'h_1.fq': ont('a', 'barcode01'), 'h_2.fq': ont('b', 'barcode01'), 'o.fq': ont('c', 'barcode02') },
      ['h: h_1.fq h_2.fq', 'o: o.fq'],
    ],
    [
      'one barcode of two runs',
      { 'h/reads0.fq': ont('a', 'barcode01'), 'h/reads1.fq': ont('b', 'barcode01', '8d') },
      ['reads0: h/reads0.fq', 'reads1: h/reads1.fq'],
    ],
    [
      'stale tags',
      { 'BC01.fq': ont('a', 'barcode07'), 'BC02.fq': ont('b', 'barcode07') },
      ['BC01: BC01.fq', 'BC02: BC02.fq'],
    ],
    [
      'tags that may be stale',
      { 'patient1.fq': ont('a', 'barcode07'), 'patient2.fq': ont('b', 'barcode07') },
      ['patient1: patient1.fq', 'patient2: patient2.fq'],
      ['may-be-one-sample'],
    ],
  ]);

  test('a duplex run is one sample for each barcode, and ends by its count', async () => {
    const batch = (kind: string, n: number) =>
      `fastq_pass_${kind}/barcode01/FAX1_pass_${kind}_barcode01_abcdef12_7c7c7c7c_${n}.fastq.gz`;
    const failed = batch('simplex', 0).replaceAll('pass', 'fail');
    const dir = folderOf({
      [batch('simplex', 0)]: ont('a'),
      [batch('simplex', 1)]: ont('b'),
      [batch('duplex', 0)]: (n) => `${uuid(`a ${n}`)};${uuid(`b ${n}`)}`,
    });
    writeFileIn(
      dir,
      'final_summary_FAX1_abcdef12_7c7c7c7c.txt',
      'fastq_files_in_final_dest=4\nfastq_files_in_fallback=0\n',
    );
    writeFileIn(dir, 'fastq_fail_simplex/note.txt');
    expect((await runEnding(dir)).state).toBe('waiting');
    folderOf({ [failed]: ont('c') }, dir);
    expect(await outcomeOf(dir)).toMatchObject({
      samples: [`barcode01: ${batch('simplex', 0)} ${batch('simplex', 1)}`],
      leftOut: { 'fastq_pass_duplex/barcode01': 'duplex', fastq_fail_simplex: 'failed' },
      codes: [],
    });
  });
});

describe('leftovers', () => {
  const bin = 'likely-unclassified';
  each([
    [
      'Porechop’s',
      { 'BC01.fq': ont('a'), 'none.fq': ont('b') },
      ['BC01: BC01.fq'],
      [bin],
      { 'none.fq': bin },
    ],
    [
      'known by their tags',
      { 'Ann.fq': ont('a', 'barcode01'), 'rest.fq': ont('b', 'unclassified') },
      ['Ann: Ann.fq'],
      [bin],
      { 'rest.fq': bin },
    ],
    [
      'a specimen that sounds like one',
      { 'Ann.fq': ont('a'), 'Fever_unknown.fq': ont('b') },
      ['Ann: Ann.fq', 'Fever_unknown: Fever_unknown.fq'],
    ],
    [
      'an archive’s orphans',
      {
        'x_pass_1.fq': sra('SRR9900116'),
        'x_pass_2.fq': sra('SRR9900116'),
        'x_pass.fq': sra('SRR9900116', 50),
      },
      ['x_pass: x_pass_1.fq/1 x_pass_2.fq/2'],
      ['unpaired'],
      { 'x_pass.fq': 'unpaired' },
    ],
    [
      'a trimmer’s orphans',
      {
        ...pair('g_R#_paired.fq', 'g'),
        'g_R1_unpaired.fq': illumina('g', 1, { from: 20 }),
        'g_R2_unpaired.fq': illumina('g', 2, { from: 40 }),
      },
      ['g_paired: g_R1_paired.fq/1 g_R2_paired.fq/2'],
      ['unpaired', 'unpaired'],
      { 'g_R1_unpaired.fq': 'unpaired', 'g_R2_unpaired.fq': 'unpaired' },
    ],
    [
      'another specimen is no orphan',
      { ...pair('g_R#.fq', 'g'), 'g_b.fq': illumina('b', 1) },
      ['g: g_R1.fq/1 g_R2.fq/2', 'g_b: g_b.fq'],
    ],
  ]);

  test.each([
    ['b_R1.fastq.gz.1', 'Rename it'],
    ['b.cram', 'samtools fastq'],
  ])('%s says what to do', async (name, advice) => {
    const draft = await readOne(folderOf({ 'a.fq': counted(), [name]: counted() }));
    expect(draft.problems).toMatchObject([{ severity: 'warning', message: expect.stringContaining(advice) }]);
  });

  test('an empty stray file is no analysis and no sample, but an empty specimen is missed', async () => {
    const dir = scratchDir();
    writeMinknowRun(dir);
    writeFileIn(dir, 'calls.bam');
    expect(await readOne(dir)).toMatchObject({
      missing: [],
      problems: [{ code: 'no-reads', severity: 'warning' }],
    });
    const loose = folderOf({ 'Ann.fq': ont('a') });
    for (const name of ['calls.bam', 'Bob.fq']) writeFileIn(loose, name);
    expect((await readOne(loose)).missing).toMatchObject([{ name: 'Bob' }]);
  });
});

describe('copies', () => {
  const batches = [0, 1, 2].map((n) => `barcode01/FAX1_pass_barcode01_abcdef12_7c7c7c7c_${n}.fastq.gz`);
  const filesOf = (names: string[]) =>
    Object.fromEntries(names.map((name) => [name, ont(name, 'barcode01')]));
  const cat = (dir: string, names: string[]) =>
    Buffer.concat(names.map((name) => readFileSync(join(dir, name))));

  test.each([
    ['barcode01/all.fastq.gz', batches, (bytes: Buffer) => bytes],
    ['merged/Ann.fastq.gz', batches, (bytes: Buffer) => gzipSync(gunzipSync(bytes))],
    ['barcode01/all.fastq.gz', ['barcode01/x.fastq.gz', 'barcode01/y.fastq.gz'], (bytes: Buffer) => bytes],
    ['h/all.fastq.gz', ['h/reads0.fastq.gz', 'h/reads1.fastq.gz'], (bytes: Buffer) => bytes],
  ])('%s beside %s', async (copy, parts, pack) => {
    const dir = folderOf(filesOf(parts));
    const alone = await readOne(dir);
    const path = writeFileIn(dir, copy, pack(cat(dir, parts.toReversed())));
    const draft = await readOne(dir);
    expect([alone.samples.length, draft.samples]).toEqual([1, alone.samples]);
    expect([codesOf(draft), leftOutOf(draft, dir)]).toEqual([['joined-copy'], { [copy]: 'joined-copy' }]);
    expect((await readOne(dir, { putBack: [path] })).samples).toHaveLength(2);
  });

  test('lanes joined', async () => {
    const dir = folderOf({
      ...pair('f_L2_R#.fq', 'f', { lane: 2 }),
      ...pair('f_L4_R#.fq', 'f', { lane: 4 }),
    });
    for (const mate of ['R1', 'R2'])
      writeFileIn(dir, `f_${mate}.fq`, cat(dir, [`f_L2_${mate}.fq`, `f_L4_${mate}.fq`]));
    expect(await outcomeOf(dir)).toMatchObject({
      samples: ['f: f_L2_R1.fq/1 f_L2_R2.fq/2 f_L4_R1.fq/1 f_L4_R2.fq/2'],
      codes: ['joined-copy', 'joined-copy'],
    });
  });

  test('a copy outside its run makes no second analysis', async () => {
    const dir = scratchDir();
    const { files } = writeMinknowRun(dir, { barcodes: { barcode01: null } });
    writeFileIn(dir, 'Ann.fastq', gunzipSync(Buffer.concat(files.map((path) => readFileSync(path)))));
    expect(leftOutOf(await readOne(dir))).toMatchObject({ 'Ann.fastq': 'joined-copy' });
  });

  test('a joined file that holds more than the parts is neither dropped nor sent with them', async () => {
    const dir = folderOf(filesOf(batches));
    const copy = writeFileIn(dir, 'all.fastq.gz', cat(dir, batches));
    const draft = await readOne([copy, ...batches.slice(0, 2).map((name) => join(dir, name))]);
    expect(draft.problems).toMatchObject([{ severity: 'error', code: 'same-start', path: copy }]);
  });
});

test('Dorado’s position 0 is unknown, and lima’s files have their barcodes', async () => {
  const dir = scratchDir();
  const name = '20260504_0900_0_PBA1_466c0000/bam_pass/barcode01/PBA1_pass_barcode01_466c0000_cf630000_0.bam';
  writeBam(join(dir, name), { names: [uuid('a')] });
  expect((await readOne(dir)).run).toMatchObject({ flowCell: 'PBA1', position: null });
  const lima = scratchDir();
  for (const [at, ends] of ['bc1005--bc1033', 'bc1007--bc1007'].entries())
    writeBam(join(lima, `demux.${ends}.bam`), { names: [`m84001_260504_090000_s1/${at}/ccs`] });
  expect((await readOne(lima)).samples.map(({ barcode }) => barcode)).toEqual(['bc1005--bc1033', 'bc1007']);
});
