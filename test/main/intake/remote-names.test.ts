import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameSamples, safeStem } from '../../../src/main/intake/plan/remote-names';
import { fileOf, sampleOf } from '../../support/drafts';

const namesOf = (samples, join = false) =>
  nameSamples(samples, join).flatMap(({ uploads }) => uploads.map(({ remoteName }) => remoteName));
const lanes = (count, dir = '/run') =>
  Array.from({ length: count }, (_, index) =>
    [1, 2].map((mate) =>
      fileOf(`${dir}/A_L00${index + 1}_R${mate}.fastq.gz`, { mate, lane: index + 1, unit: `${dir}${index}` }),
    ),
  ).flat();
/** How a service might find the sample in a file's name. */
const stemOf = (name) => name.replace(/\..*$/, '').replace(/(_(S\d+|L\d{3}|R?\d+))+$/i, '');

test.each([
  ['Köln 5#', 'Koln-5'],
  ['Köln 5#'.normalize('NFD'), 'Koln-5'],
  ['../../etc/passwd', 'etc-passwd'],
  ['s_1', 's-1'],
  ['a_R1_b', 'a-R1_b'],
  ['Patient_A', 'Patient_A'],
  ['01-1111', '01-1111'],
  ['患者', 'sample'],
  ['NUL', 'NUL-sample'],
])('%s is sent as %s', (name, stem) => {
  expect(safeStem(name)).toBe(stem);
});

test('names keep sample, lane, batch, mate and extension', () => {
  expect(namesOf([sampleOf('A', { files: lanes(1) })])).toEqual(['A_R1.fastq.gz', 'A_R2.fastq.gz']);
  expect(namesOf([sampleOf('A', { files: lanes(2) })])).toEqual([
    'A_L001_R1.fastq.gz',
    'A_L001_R2.fastq.gz',
    'A_L002_R1.fastq.gz',
    'A_L002_R2.fastq.gz',
  ]);
  expect(namesOf([sampleOf('B', { files: [fileOf('/x_7.FQ.GZ', { batch: 7 })] })])).toEqual(['B_7.fq.gz']);
});

test('same-named samples are told apart by their folders', () => {
  const samples = ['runA', 'runB'].map((run) =>
    sampleOf('S1', { files: [fileOf(`/${run}/fastq/S1_R1.fq`, { mate: 1 })] }),
  );
  expect(namesOf(samples)).toEqual(['S1-runA_R1.fq', 'S1-runB_R1.fq']);
});

test('joining gives one file a mate with lanes in the same order, and never joins BAM or mixed compression', () => {
  const [{ uploads }] = nameSamples([sampleOf('A', { files: lanes(2) })], true);
  expect(uploads.map(({ remoteName, sources }) => [remoteName, sources.map(({ path }) => path)])).toEqual([
    ['A_R1.fastq.gz', ['/run/A_L001_R1.fastq.gz', '/run/A_L002_R1.fastq.gz']],
    ['A_R2.fastq.gz', ['/run/A_L001_R2.fastq.gz', '/run/A_L002_R2.fastq.gz']],
  ]);
  expect(namesOf([sampleOf('B', { files: [fileOf('/a.bam'), fileOf('/b.bam')] })], true)).toEqual([
    'B_0.bam',
    'B_1.bam',
  ]);
  expect(namesOf([sampleOf('C', { files: [fileOf('/a.fq'), fileOf('/b.fq.gz')] })], true)).toEqual([
    'C_0.fq',
    'C_1.fq.gz',
  ]);
});

test('whatever the names, files are safe and unique, and each leads back to just its own sample', () => {
  const name = fc
    .array(fc.constantFrom('a', 'A', 'ä', '_', '-', '1', '2', '_R1', '_L001', '_S1', '.', ' ', '/', '患'), {
      maxLength: 5,
    })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(
      fc.array(fc.tuple(name, fc.integer({ min: 1, max: 3 })), { maxLength: 12 }),
      fc.boolean(),
      (entries, join) => {
        const named = nameSamples(
          entries.map(([text, count], index) =>
            sampleOf(text, { files: lanes(count, `/${index % 3}_1/${index % 2}`) }),
          ),
          join,
        );
        const all = named.flatMap(({ uploads }) => uploads.map(({ remoteName }) => remoteName.toLowerCase()));
        expect(new Set(all).size).toBe(all.length);
        expect(new Set(named.map(({ stem }) => stem.toLowerCase())).size).toBe(named.length);
        for (const { stem, uploads } of named) {
          for (const { remoteName } of uploads) {
            expect(remoteName).toMatch(/^[A-Za-z0-9][\w-]*\.fastq\.gz$/);
            expect(stemOf(remoteName)).toBe(stem);
          }
        }
      },
    ),
    { seed: 3, numRuns: 1000 },
  );
});
