import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createChecker } from '../../../src/main/reads/checker';
import { formatOf } from '../../../src/main/reads/formats';
import { snapshot } from '../../../src/main/reads/snapshot';
import { MAX_LINE_BYTES } from '../../../src/main/reads/window';
import { bamData, bgzf, BGZF_END, writeBam } from '../../support/bam';
import { workerPath } from '../../support/built';
import { fastqText } from '../../support/reads';
import { checkerRig, crlf, record } from './rig';

const { checker, dir, write } = checkerRig();
// Large enough that a quick check does not read it all.
const text = fastqText({ reads: 400 });
const gzip = gzipSync(text);
const names = Array.from({ length: 9000 }, (_, index) => `read-${index}`);
const bam = bgzf(bamData({ names }));
const zeros = Buffer.alloc(5000);
const flipped = (bytes: Buffer, at: number) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
const ultraLong = record('long', 'ACGT'.repeat(1_100_000));

test.each([
  ['plain', 'a.fastq', [text], 400, true, false],
  ['CRLF', 'a.fq', [crlf(text)], 400, true, false],
  ['no last newline', 'a.fastq', [text.subarray(0, -1)], 400, false, false],
  ['blank lines at the end', 'a.fastq', [text, '\n\r\n'], 400, true, true],
  ['empty reads', 'a.fastq', [record('e', ''), text, record('f', '')], 402, true, false],
  ['an empty last read with no newline', 'a.fastq', [text, '@f\n\n+\n'], 401, false, false],
  [
    'scores that start with @ or +',
    'a.fastq',
    [text, record('a', 'AC', '@+'), record('b', 'AC', '+@')],
    402,
    true,
    false,
  ],
  [
    'a repeated name and odd bases',
    'a.fastq',
    [text, '@é\tx\nacgun.RY\n+é\tx\n!~IIIIII\n'],
    401,
    true,
    false,
  ],
  ['ultra-long reads', 'a.fastq', [ultraLong, text, ultraLong], 402, true, false],
  ['gzip', 'a.FASTQ.GZ', [gzip], 400, true, false],
  ['gzip members', 'a.fq.gz', [gzipSync(''), gzip, gzip, gzipSync('')], 800, true, false],
  ['BGZF', 'a.fastq.gz', [bgzf(text, 777)], 400, true, false],
  ['BGZF with no end marker', 'a.fastq.gz', [bgzf(text).subarray(0, -28)], 400, true, false],
  ['BAM', 'a.bam', [bam], 9000, true, false],
])('%s passes both checks', async (_, name, content, reads, endsInNewline, endsInBlankLines) => {
  const path = write(name, ...content);
  const quick = await checker.check(path, 'quick');
  expect(quick).toMatchObject({ problems: [], whole: null });
  if (quick.endsInNewline !== null) expect(quick).toMatchObject({ endsInNewline, endsInBlankLines });
  const full = await checker.check(path, 'full');
  expect(full).toMatchObject({ problems: [], whole: { reads }, endsInNewline, endsInBlankLines });
  expect(JSON.stringify(full).length).toBeLessThan(500);
});

test.each([
  [
    'a cut-off gzip',
    'a.fq.gz',
    [gzip.subarray(0, gzip.length / 2)],
    /is cut off at record (199|200|201)\./,
    false,
  ],
  ['a cut-off trailer', 'a.fq.gz', [gzip.subarray(0, -1)], /is cut off at record 401/, false],
  ['a wrong CRC', 'a.fq.gz', [flipped(gzip, gzip.length - 6)], /record \d+.*checksum/, false],
  ['a wrong length', 'a.fq.gz', [flipped(gzip, gzip.length - 2)], /record \d+.*checksum/, false],
  ['trailing garbage', 'a.fq.gz', [gzip, 'garbage'], /other data follows/, false],
  ['one trailing zero', 'a.fq.gz', [gzip, '\0'], /has zeros.*record 401/, false],
  ['a preallocated gzip', 'a.fq.gz', [gzip, zeros], /has zeros.*record 401/, true],
  ['zeros between members', 'a.fq.gz', [gzip, zeros, gzip], /has zeros.*record 401/, false],
  ['a preallocated plain file', 'a.fq', [text, zeros], /has zeros.*record 401/, true],
  ['nothing but zeros', 'a.fq', [Buffer.alloc(1e6)], /has zeros.*record 1,/, true],
  ['a NUL in a name', 'a.fq', [text, record('a\0b'), text], /has zeros.*record 401/, false],
  ['cut-off scores', 'a.fq', [text.subarray(0, -5)], /cut off in record 400/, true],
  ['cut-off bases', 'a.fq', [text, '@a\nAC'], /cut off in record 401/, true],
  ['a record with no scores', 'a.fq', [text, '@a\nAC\n+\n'], /cut off in record 401/, true],
  [
    'too few scores',
    'a.fq',
    [text, record('a', 'ACGT', 'II'), text],
    /record 401: it has 4 bases but 2/,
    false,
  ],
  ['a space as a score', 'a.fq', [record('a', 'ACGTA', 'IIII '), text], /record 1: .*not scores/, true],
  ['a digit as a base', 'a.fq', [record('a', 'AC1T'), text], /record 1: .*not bases/, true],
  ['a blank line inside', 'a.fq', [text, '\n', text], /record 401: a blank line/, false],
  ['wrapped lines', 'a.fq', ['@a\nAC\nGT\n+\nII\nII\n'], /record 1: .*four lines/, true],
  ['gzip named plain', 'a.fastq', [gzip], /Rename it to end in \.fastq\.gz\./, true],
  ['plain named gzip', 'a.fastq.gz', [text], /Rename it to end in \.fastq\./, true],
  ['BAM named FASTQ', 'a.fastq.gz', [bam], /Rename it to end in \.bam\./, true],
  ['FASTQ named BAM', 'a.bam', [gzip], /Rename it to end in \.fastq\.gz\./, true],
  ['gzip twice', 'a.fastq.gz', [gzipSync(gzip)], /compressed twice/, true],
  ['FASTA', 'a.fastq.gz', [gzipSync('>a\nACGT\n')], /is FASTA/, true],
  ['zip', 'a.fastq.gz', ['PK\x03\x04rest'], /zip archive/, true],
  ['bzip2', 'a.fastq.gz', ['BZh91AY&SY'], /bzip2/, true],
  ['HTML', 'a.fastq.gz', ['\n<!DOCTYPE html>'], /web page/, true],
  ['a byte order mark', 'a.fastq', ['\ufeff', text], /byte order mark/, true],
  ['a BAM with no end marker', 'a.bam', [bam.subarray(0, -BGZF_END.length)], /marker/, true],
  [
    'a BAM cut inside a record',
    'a.bam',
    [bgzf(bamData({ names }).subarray(0, -9))],
    /cut off in record 9,000/,
    false,
  ],
  ['an aligned BAM', 'a.bam', [bgzf(bamData({ aligned: true }))], /record 1 is mapped/, true],
])('%s is an error', async (_, name, content, cause, quickSees) => {
  const path = write(name, ...content);
  const { problems } = await checker.check(path, 'full');
  expect(problems).toMatchObject([{ severity: 'error', path, message: expect.stringMatching(cause) }]);
  expect(problems[0].message).toContain(path);
  expect((await checker.check(path, 'quick')).problems).toHaveLength(quickSees ? 1 : 0);
});

test('a line beyond the limit is refused without reading on', async () => {
  const megabyte = gzipSync('A'.repeat(1e6));
  const path = write('a.fq.gz', gzipSync('@a\n'), ...Array(100 * (MAX_LINE_BYTES / 1e6)).fill(megabyte));
  expect((await checker.check(path, 'full')).problems).toMatchObject([{ code: 'line-too-long' }]);
});

test('a probe tells what each file is, in order', async () => {
  const header = '@HD\tVN:1.6\n@RG\tID:a\tPL:PACBIO\n';
  const full = [write('a.fq', crlf(text)), writeBam(join(dir, 'p.bam'), { header, names: ['m/1/ccs'] })];
  const empty = [write('a.fq'), write('a.fq.gz'), write('a.fq.gz', gzipSync('')), write('a.fq', '\n')];
  empty.push(writeBam(join(dir, 'empty.bam'), { names: [] }));
  const many = Array.from({ length: 450 }, (_, index) => write('a.fq', record(`r${index} x`)));
  const probes = await checker.probe([...full, ...empty, join(dir, 'gone.fq'), ...many]);
  expect(probes).toMatchObject([
    {
      file: await snapshot(full[0]),
      format: 'fastq',
      empty: false,
      headers: [0, 1].map((index) => `M01234:42:000000000-TESTS:1:1101:11111111${index}:1000 1:N:0:1`),
      bamHeader: null,
    },
    { file: await snapshot(full[1]), format: 'bam', headers: ['m/1/ccs'], bamHeader: header },
    ...empty.map((path) => ({ path, empty: true, problems: [] })),
    { cause: 'it is no longer there' },
    ...many.map((path, index) => ({ path, headers: [`r${index} x`] })),
  ]);
  expect(['a.Fq', 'a.fq.GZ', 'a.BAM', 'a.bam.pbi', 'a.gz'].map(formatOf)).toEqual([
    'fastq',
    'fastq.gz',
    'bam',
    null,
    null,
  ]);
});

test('a system error keeps its code', async () => {
  await expect(checker.check(join(dir, 'gone.fq'), 'full')).rejects.toMatchObject({ code: 'ENOENT' });
  await expect(checker.check(dir, 'full')).rejects.toMatchObject({ code: 'EISDIR' });
});

test('a file is read again only once it has changed', async () => {
  const path = write('a.fq', record('a'));
  utimesSync(path, 1000, 1000);
  const { report } = await checker.measure(path);
  expect(await checker.check(path, 'full')).toBe(report);
  const { ctimeMs } = statSync(path);
  while (statSync(path).ctimeMs === ctimeMs) writeFileSync(path, record('a', 'AC1T'));
  utimesSync(path, 1000, 1000);
  expect((await checker.check(path, 'full')).problems).toHaveLength(1);
});

test('endless checks hold up no probe, and end on an abort or a close', async () => {
  // 40 GB of text, which no thread gets through within a test's time.
  const endless = write('a.fq.gz', ...Array(2000).fill(gzipSync(record('a').repeat(1_400_000))));
  const own = createChecker(workerPath());
  const controller = new AbortController();
  const ended = [1, 2, 3].map(() => own.check(endless, 'full', controller.signal).catch(String));
  const small = write('a.fq', record('a'));
  await own.check(small, 'quick');
  expect(await own.probe([small])).toMatchObject([{ headers: ['a'] }]);
  controller.abort(new Error('Enough'));
  expect(await Promise.all(ended)).toEqual(Array(3).fill('Error: Enough'));
  const last = own.check(endless, 'full').catch(String);
  expect((await own.check(small, 'full')).whole?.reads).toBe(1);
  await own.close();
  expect(await last).toMatch(/stopped/);
});

test('a worker that cannot start fails its checks instead of leaving them waiting', async () => {
  const own = createChecker(join(workerPath(), '..', 'missing.js'));
  const path = write('a.fq', record('a'));
  const ends = await Promise.allSettled([1, 2, 3, 4].map(() => own.check(path, 'full')));
  expect(ends.map(({ status }) => status)).toEqual(Array(4).fill('rejected'));
  await own.close();
});
