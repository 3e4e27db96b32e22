import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { threadsFor } from '../../../../src/main/privacy/prepare/preparer';
import { createChecker } from '../../../../src/main/reads/checker';
import { bamData, bgzf } from '../../../support/bam';
import { workerPath } from '../../../support/built';
import { record } from '../../reads/rig';
import { fixture, preparerRig, recordsOf } from './rig';

const { preparer, another, write, requestFor, stage, tableOf } = preparerRig();
const checker = createChecker(workerPath());
afterAll(() => checker.close());
const hostTable = await tableOf();

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const nameOf = ({ header }: { header: string }) => header.split(' ')[0];
const removed = new Set(
  fixture('expected.tsv')
    .toString()
    .split('\n')
    .map((line) => line.split('\t'))
    .flatMap(([index, read, , , verdict]) =>
      index === 'genome-0.8.idx' && verdict === 'removed' ? read : [],
    ),
);
const keptOf = (text: Buffer | string) => recordsOf(text).filter((read) => !removed.has(nameOf(read)));
const textOf = (reads: ReturnType<typeof recordsOf>) =>
  reads.map((read) => record(read.header, read.bases, read.qualities)).join('');

/** Several batches of each mate. */
const mates = ['pairs_R1.fq', 'pairs_R2.fq'].map((name) => {
  const text = fixture(name).toString();
  return text.repeat(Math.ceil(3_500_000 / fixture('pairs_R1.fq').length));
});
const pair = mates.map((text, index) => write(`R${index + 1}.fastq.gz`, gzipSync(text, { level: 1 })));

describe('removing a host', () => {
  it("gives Deacon's verdicts in input order, with the full check of the source, in every format", async () => {
    const text = fixture('single.fq');
    const reads = recordsOf(text);
    const sources = [
      write('a_pass_0.fastq', text),
      write('crlf.fastq', `${text.toString().replaceAll('\n', '\r\n')}\r\n`),
      write('a.fq.gz', Buffer.concat([gzipSync(text.subarray(0, 999)), gzipSync(text.subarray(999, -1))])),
    ];
    for (const source of sources) {
      const [staged] = await stage([source], { hostTable, readNames: null });
      expect(staged.records).toEqual(keptOf(text));
      expect(staged).toMatchObject({
        readsIn: reads.length,
        readsRemoved: reads.length - keptOf(text).length,
        sourceSha256: sha256(readFileSync(source)),
        sha256: sha256(staged.bytes),
        size: staged.bytes.length,
      });
      expect(staged.readsRemoved).toBeGreaterThan(0);
      expect(staged.report).toEqual(await checker.check(source, 'full'));
    }
    const bamReads = reads.map((read) => ({ ...read, name: nameOf(read), bases: read.bases.toUpperCase() }));
    const bam = write('a.bam', bgzf(bamData({ reads: bamReads })));
    const [staged] = await stage([bam], { hostTable, readNames: null });
    expect(staged.records.map(nameOf)).toEqual(keptOf(text).map(nameOf));
    expect(staged.report).toEqual(await checker.check(bam, 'full'));
    expect(staged.sourceSha256).toBe(sha256(readFileSync(bam)));
  });

  it('keeps mates together, and gives the same bytes with any number of threads', async () => {
    const [first, second] = await stage(pair, { hostTable });
    expect(first.records.map(({ bases }) => bases)).toEqual(keptOf(mates[0]).map(({ bases }) => bases));
    expect(second.records.map(({ bases }) => bases)).toEqual(keptOf(mates[1]).map(({ bases }) => bases));
    expect(second.records.map(nameOf)).toEqual(first.records.map(nameOf));
    expect(new Set(first.records.map(nameOf)).size).toBe(first.records.length);
    expect(second.report).toEqual(await checker.check(pair[1], 'full'));
    const counts = { readsIn: first.readsIn, readsRemoved: first.readsRemoved };
    expect(await preparer.count({ sources: pair, hostTable })).toEqual([counts, counts]);

    for (const threads of [1, 4]) {
      const by = another({ threads });
      for (const again of await Promise.all([stage(pair, { hostTable }, by), stage(pair, { hostTable }, by)]))
        expect(again.map((staged) => staged.sha256)).toEqual([first.sha256, second.sha256]);
    }
  });

  it('keeps interleaved mates together, also where a batch ends', async () => {
    const [firsts, seconds] = mates.map(recordsOf);
    const text = record('orphan') + textOf(firsts.flatMap((read, at) => [read, seconds[at]]));
    const [{ records, readsIn, readsRemoved }] = await stage([write('both.fastq', text)], { hostTable });
    expect(records.map(({ bases }) => bases)).toEqual(keptOf(text).map(({ bases }) => bases));
    expect(readsIn - readsRemoved).toBe(records.length);
    const names = records.slice(1).map(nameOf);
    expect(names.filter((_, at) => at % 2 === 0)).toEqual(names.filter((_, at) => at % 2 === 1));
  });

  it('writes no bytes when no read is left, and passes a read that is longer than a batch', async () => {
    const host = textOf(recordsOf(fixture('single.fq')).filter((read) => removed.has(nameOf(read))));
    for (const text of [host, '']) {
      const count = recordsOf(text).length;
      expect(await stage([write('a.fq', text)], { hostTable })).toMatchObject([
        { size: 0, text: '', readsIn: count, readsRemoved: count },
      ]);
    }
    const long = record('long', 'ACGTTGCAAT'.repeat(300_000)) + record('empty', '');
    const [{ text }] = await stage([write('a.fq', host + long + host)], { hostTable, readNames: null });
    expect(text === long).toBe(true);
  });

  it('judges each by its own table when two are asked for at once', async () => {
    const source = write('a.fq', fixture('single.fq'));
    const tables = [hostTable, await tableOf(BigUint64Array.of(0x07858f429f27235en)), null, hostTable];
    const staged = await Promise.all(tables.map((table) => stage([source], { hostTable: table })));
    expect(staged.map(([{ readsRemoved }]) => readsRemoved > 0)).toEqual([true, false, false, true]);
  });
});

it('goes on with other work when one that waited for another table is stopped', async () => {
  const stop = new AbortController();
  const by = another({ threads: 4 });
  const otherTable = await tableOf(BigUint64Array.of(0x07858f429f27235en));
  const first = by.prepare(requestFor(pair, { hostTable }), () => stop.abort());
  const stopped = by.prepare(requestFor(pair, { hostTable: otherTable }), undefined, stop.signal);
  const longer = by.prepare(requestFor([write('a.fq', mates[0].repeat(8))], { hostTable }));
  const outcomes = await Promise.allSettled([first, stopped, longer]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
});

describe('a failure leaves no target', () => {
  async function failureOf(request: ReturnType<typeof requestFor>, work = preparer.prepare(request)) {
    const error: unknown = await work.then(
      () => expect.unreachable('It was prepared.'),
      (cause: unknown) => cause,
    );
    expect(readdirSync(request.folder)).toEqual([]);
    return error;
  }

  it('when a source is damaged, gone or changing', async () => {
    const cut = write('R2.fastq.gz', readFileSync(pair[1]).subarray(0, -5000));
    const report = await checker.check(cut, 'full');
    expect(await failureOf(requestFor([pair[0], cut]))).toMatchObject({
      code: 'damaged-gzip',
      report,
      problem: report.problems[0],
    });
    expect(await failureOf(requestFor([pair[0], `${cut}.gone`]))).toMatchObject({ code: 'ENOENT' });

    const growing = requestFor([write('a.fq', mates[0].repeat(4))]);
    const work = preparer.prepare(growing, () => appendFileSync(growing.sources[0], record('late')));
    expect(await failureOf(growing, work)).toMatchObject({ code: 'source-changed' });
  });

  it('when mates are out of step', async () => {
    const ends = (...tails: string[]) => requestFor(tails.map((tail, at) => write('R.fq', mates[at] + tail)));
    const swapped = await failureOf(ends(record('a/1') + record('b/1'), record('b/2') + record('a/2')));
    expect(swapped).toMatchObject({ code: 'mates-differ', report: null });
    expect(String(swapped)).toContain('is "a" in the first and "b" in the second');
    expect(String(await failureOf(ends('', record('b'))))).toContain('is missing in the first');
  });

  it('when the table is gone or damaged, and the next file is still prepared', async () => {
    for (const table of [`${hostTable}.gone`, write('table', readFileSync(hostTable).subarray(0, -4))])
      expect(await failureOf(requestFor(pair, { hostTable: table }))).toMatchObject({
        code: 'host-table-unreadable',
      });
    expect((await stage(pair, { hostTable }))[0].readsRemoved).toBeGreaterThan(0);
  });

  it('when memory is short', async () => {
    const small = another({ freeMemory: () => 100_000_000 });
    await expect(small.confirmMemory(hostTable)).rejects.toThrow(/needs 200.* of memory, and 100.* is free/);
    const request = requestFor(pair, { hostTable });
    expect(await failureOf(request, small.prepare(request))).toMatchObject({ code: 'too-little-memory' });
    await another({ freeMemory: () => 300_000_000 }).confirmMemory(hostTable);
  });

  it.runIf(existsSync('/dev/full'))('when the disk is full', async () => {
    const request = requestFor(pair);
    symlinkSync('/dev/full', `${request.targets[1]}.part`);
    expect(await failureOf(request)).toMatchObject({ code: 'disk-full' });
  });

  it('when it is stopped, whether at work or waiting its turn', async () => {
    const single = another({ threads: 1 });
    const stop = new AbortController();
    const requests = [requestFor(pair), requestFor(pair)];
    const errors = await Promise.all(
      requests.map((request) =>
        failureOf(
          request,
          single.prepare(request, () => stop.abort(), stop.signal),
        ),
      ),
    );
    expect(errors).toEqual([stop.signal.reason, stop.signal.reason]);

    const last = requestFor(pair);
    expect(
      String(
        await failureOf(
          last,
          single.prepare(last, () => void single.close()),
        ),
      ),
    ).toContain('stopped');
  });
});

it('tells its progress up to the size of the sources', async () => {
  const seen: number[] = [];
  await preparer.prepare(requestFor(pair), (total) => seen.push(total));
  expect(seen.length).toBeGreaterThan(2);
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBe(statSync(pair[0]).size + statSync(pair[1]).size);
});

it('leaves a core free where there are more than two', () => {
  expect([1, 2, 3, 4, 64].map(threadsFor)).toEqual([1, 2, 2, 3, 8]);
});
