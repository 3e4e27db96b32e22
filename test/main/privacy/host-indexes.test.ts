import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../../src/main/engine';
import { HostJudge } from '../../../src/main/privacy/host/judge';
import { keysOf } from '../../../src/main/privacy/host/rule';
import { loadTable } from '../../../src/main/privacy/host/table';
import { piecesOf } from '../../../src/main/privacy/indexes/fasta';
import { HUMAN_SEQUENCES, MICROBIAL_SEQUENCES } from '../../../src/main/privacy/indexes/known-sequences';
import { confirmRoom } from '../../../src/main/privacy/indexes/room';
import { openConfFile } from '../../../src/main/settings/settings-file';
import { PRACTICE_HOST, writeExampleRun, writeHostGenome } from '../../../src/practice';
import { seededRandom } from '../../../src/practice/seeded-random';
import { workerPath } from '../../support/built';
import { runCli } from '../../support/cli';
import { policyFile } from '../../support/policy';
import { scratchDir } from '../../support/scratch';

const fastaOf = (sequences: Record<string, string>) =>
  Object.entries(sequences)
    .map(([title, bases]) => `>${title}\n${bases.replace(/.{60}/g, '$&\n')}\n`)
    .join('');
const HUMAN = fastaOf(HUMAN_SEQUENCES);
const MICROBES = fastaOf(MICROBIAL_SEQUENCES);
const digest = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest('hex');

function deaconOf(sequences: Record<string, string>): Buffer {
  const keys = keysOf(Object.values(sequences).join('N'));
  return Buffer.concat([headerOf(keys.length), new Uint8Array(keys.buffer)]);
}

function headerOf(count: number, start = [3, 31, 15]): Buffer {
  return Buffer.concat([Buffer.from(start), new Uint8Array(BigUint64Array.of(BigInt(count)).buffer)]);
}

function fileOf(content: string | Buffer): string {
  const path = join(scratchDir(), 'host');
  writeFileSync(path, content);
  return path;
}

async function start(home = scratchDir(), env = {}) {
  const engine = await openEngine({ home, env, openSettingsFile: openConfFile, workerPath: workerPath() });
  onTestFinished(() => engine.close());
  const folder = join(home, 'host-indexes');
  return { engine, home, folder, indexes: engine.hostIndexes, files: () => readdirSync(folder).sort() };
}

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}/human.idx`;
}

test('a genome gives the same table as its Deacon index, however it was saved', async () => {
  const { indexes } = await start();
  const index = deaconOf(HUMAN_SEQUENCES);
  const first = await indexes.add('human', fileOf(index));
  expect(first).toMatchObject({
    sha256: digest('sha256', index),
    recognisesHuman: true,
    selfTest: { human: { tried: 12, matched: 12 }, microbial: { tried: 5, matched: 0 } },
  });
  const tableOf = ({ sha256 }: { sha256: string }) => readFileSync(indexes.tablePath(sha256) ?? '');
  const table = tableOf(first);
  for (const saved of [
    HUMAN,
    `\uFEFF\r\n${HUMAN.toLowerCase().replaceAll('\n', ' \r\n')}`,
    HUMAN.replaceAll('\n', '\r').trimEnd(),
    Buffer.from(`\uFEFF${HUMAN}`, 'utf16le'),
    Buffer.concat([gzipSync(HUMAN.slice(0, 999)), gzipSync(HUMAN.slice(999))]),
  ])
    expect(tableOf(await indexes.add('other', fileOf(saved))).equals(table)).toBe(true);
});

test('no key is lost or made up where a large file is cut into pieces', async () => {
  const random = seededRandom(1);
  const basesOf = (length: number) => Array.from({ length }, () => 'ACGT'[Math.floor(random() * 4)]).join('');
  // The first cut falls in a title that reads as DNA, and the second in a sequence.
  const records = { a: basesOf(1_000_000), [basesOf(60_000)]: basesOf(1_100_000) };
  const found = new Set<bigint>();
  for await (const piece of piecesOf(fileOf(fastaOf(records)), false, () => undefined))
    for (const key of keysOf(piece)) found.add(key);
  const due = new Set(keysOf(Object.values(records).join('N')));
  expect([found.size, [...due].every((key) => found.has(key))]).toEqual([due.size, true]);
});

test('a wrong file is refused with its cause, and leaves the index that was there', async () => {
  const { indexes, files, folder } = await start();
  const index = deaconOf(HUMAN_SEQUENCES);
  const kept = await indexes.add('human', fileOf(index));
  const cases: [string | Buffer, string, string][] = [
    ['', 'index-cut', 'it is empty'],
    [index.subarray(0, 7), 'index-cut', 'cut short'],
    [index.subarray(0, -8), 'index-cut', 'cut short'],
    [gzipSync(HUMAN).subarray(0, -20), 'index-cut', 'cut short or damaged'],
    [Buffer.concat([index, index]), 'index-too-long', 'longer than'],
    [headerOf(2 ** 40), 'index-too-large', '1,000,000,000 keys'],
    [headerOf(0, [2, 31, 15]), 'index-foreign', 'format 2'],
    [headerOf(0, [3, 41, 21]), 'index-foreign', 'k = 41 and w = 21'],
    ['<html>Sign in</html>', 'index-foreign', 'neither'],
    ['@read\nACGT\n+\nIIII\n', 'index-foreign', 'holds reads'],
    [gzipSync(index), 'index-foreign', 'Unpack it'],
    [headerOf(0), 'index-empty', 'match nothing'],
    [`>protein\n${'MKVLHE'.repeat(50)}\n>simple\n${'A'.repeat(200)}`, 'index-empty', 'match nothing'],
    [MICROBES, 'not-human', '0 of 12 human'],
    [HUMAN + MICROBES, 'not-human', 'would remove reads of microbes'],
  ];
  for (const [content, code, words] of cases) {
    const path = fileOf(content);
    const error: unknown = await indexes.add(' Human', path).catch((thrown: unknown) => thrown);
    expect(error, words).toMatchObject({ code, kind: 'input' });
    expect(String(error)).toContain(words);
    expect(String(error)).toContain(path);
  }
  for (const path of [folder, join(folder, 'none')])
    await expect(indexes.add('dog', path)).rejects.toMatchObject({ code: 'index-unreadable' });
  for (const name of [' ', 'a\nb', 'human\u200B', 'x'.repeat(101)])
    await expect(indexes.add(name, fileOf(MICROBES))).rejects.toMatchObject({ code: 'bad-index-name' });
  await expect(confirmRoom(folder, 1e12)).rejects.toMatchObject({ code: 'too-little-memory' });
  await expect(confirmRoom(folder, 1, 1e16)).rejects.toMatchObject({ code: 'too-little-disk' });
  expect(indexes.list()).toEqual([kept]);
  expect(files()).toEqual([`${kept.sha256}.table`, 'indexes.json']);
});

test('replacing and removing free the table, reach another process, and are in the audit log', async () => {
  const { indexes, files, home } = await start();
  const other = (await start(home)).indexes;
  const name = '../<b>dog</b>';
  const adding = indexes.add(name, fileOf(MICROBES));
  await expect(other.remove(name)).rejects.toMatchObject({ code: 'index-busy' });
  const old = await adding;
  await other.changed.next(10_000);
  expect(other.find(name.toUpperCase())).toMatchObject({ name, recognisesHuman: false });

  const twin = await indexes.add('twin', fileOf(HUMAN));
  await indexes.add(name, fileOf(HUMAN));
  expect(other.tablePath(old.sha256)).toBeNull();
  await indexes.remove(name);
  expect(await other.isWhole(twin)).toBe(true);
  const stranger = await indexes.add('stranger', fileOf(MICROBES));
  copyFileSync(indexes.tablePath(stranger.sha256), indexes.tablePath(twin.sha256));
  expect(await other.isWhole(twin)).toBe(false);
  await indexes.remove('stranger');
  await indexes.remove('twin');
  await expect(indexes.remove('twin')).rejects.toMatchObject({ code: 'unknown-host-index' });

  const stopped = expect(indexes.add('late', fileOf(HUMAN))).rejects.toMatchObject({ code: 'index-stopped' });
  await indexes.stop();
  await stopped;
  expect([other.list(), files()]).toEqual([[], ['indexes.json']]);
  const { stdout } = await runCli(['audit', 'list'], { env: { READLIFT_HOME: home } });
  expect(stdout).toContain('The host index “twin” was removed.');
});

test('a download outlasts a broken connection and a stop, and asks only for what is missing', async () => {
  const { indexes, files } = await start();
  const index = deaconOf(HUMAN_SEQUENCES);
  const ranges: (string | undefined)[] = [];
  const url = await serve(({ url: path, headers: { range } }, response) => {
    if (path !== '/moved') return void response.writeHead(302, { location: '/moved' }).end();
    const from = Number(/\d+/.exec(range ?? '0'));
    const rest = {
      'content-range': `bytes ${String(from)}-${String(index.length - 1)}/${String(index.length)}`,
    };
    response.writeHead(range ? 206 : 200, { 'content-length': index.length - from, ...(range && rest) });
    const turn = ranges.push(range);
    if (turn === 3) response.end(index.subarray(from));
    else response.write(index.subarray(from, from + 500));
    if (turn === 1) void reached(500).then(() => response.destroy());
  });
  const reached = (bytes: number) => expect.poll(() => indexes.work()?.done).toBe(bytes);
  const mirror = { url, md5: digest('md5', index).toUpperCase() };

  const stopped = expect(indexes.fetch(mirror)).rejects.toMatchObject({ code: 'index-stopped' });
  await reached(1000);
  await indexes.stop();
  await stopped;
  const added = await indexes.fetch(mirror);
  expect(added).toMatchObject({ name: 'human', sha256: digest('sha256', index), recognisesHuman: true });
  expect(ranges).toEqual([undefined, 'bytes=500-', 'bytes=1000-']);
  expect(files()).toEqual([`${added.sha256}.table`, 'indexes.json']);
});

test('a wrong download is refused and deleted, and a server that cannot resume sends it all', async () => {
  const { indexes, files, folder } = await start();
  const index = deaconOf(HUMAN_SEQUENCES);
  const md5 = digest('md5', index);
  let body: Buffer | null = null;
  const url = await serve((_, response) => {
    response.writeHead(body ? 200 : 404, { 'content-length': body?.length ?? 0 }).end(body ?? '');
  });
  await expect(indexes.fetch({ url, md5 })).rejects.toThrow('status 404');
  for (const [served, code] of [
    [Buffer.from(index).fill(7, 100, 101), 'index-checksum'],
    [index.subarray(0, 800), 'index-cut'],
    [Buffer.from('<html>Sign in to the network</html>'), 'index-foreign'],
  ] as const) {
    body = served;
    await expect(indexes.fetch({ url, md5 })).rejects.toMatchObject({ code });
    expect(files()).toEqual([]);
  }
  await expect(indexes.fetch({ url, md5: '../x' })).rejects.toMatchObject({ code: 'bad-md5' });
  body = index;
  writeFileSync(join(folder, `download-${md5}`), index.subarray(0, 300));
  expect(await indexes.fetch({ url, md5 })).toMatchObject({ recognisesHuman: true });
});

test('the doctor finds an index that is named and missing, or damaged', async () => {
  const policy = policyFile({ defaults: { presets: [{ name: 'Farm', options: { removeHost: 'pig' } }] } });
  const { engine, indexes } = await start(scratchDir(), policy.env);
  await indexes.add('human', fileOf(HUMAN));
  truncateSync(indexes.tablePath((await indexes.add('cat', fileOf(MICROBES))).sha256) ?? '', 100);
  for (const removeHost of ['dog', 'Human'])
    engine.presets.save({ name: removeHost, options: { removeHost }, join: false }, { replace: false });
  const { checks } = await engine.diagnostics.run();
  expect(checks.filter(({ id }) => id === 'host-index').map(({ subject, code }) => [subject, code])).toEqual([
    ['cat', 'host-index-damaged'],
    ['human', null],
    ['pig', 'host-index-missing'],
    ['dog', 'host-index-missing'],
  ]);
});

test('the practice host’s index tells most reads of a practice sample, and none of the control', async () => {
  const { indexes, home } = await start();
  const { sha256 } = await indexes.add(PRACTICE_HOST, await writeHostGenome(home));
  const judge = new HostJudge(await loadTable(indexes.tablePath(sha256) ?? ''));
  const folder = join(await writeExampleRun(home), 'Data', 'Intensities', 'BaseCalls');
  function hostShare(name: string): number {
    const lines = gunzipSync(readFileSync(join(folder, `${name}_001.fastq.gz`))).toString();
    const reads = lines.split('\n').filter((_, line) => line % 4 === 1);
    return reads.filter((bases) => judge.isHost(Buffer.from(bases), 0, bases.length)).length / reads.length;
  }
  expect(hostShare('Practice-02_S2_L001_R1')).toBeCloseTo(0.9, 1);
  expect(hostShare('Practice-02_S2_L001_R2')).toBeCloseTo(0.9, 1);
  expect(hostShare('NTC_S4_L001_R1')).toBe(0);
});

test('the command line fetches, adds, lists and removes', async () => {
  const env = { READLIFT_HOME: scratchDir() };
  const run = (...args: string[]) => runCli(['host-index', ...args], { env });
  const index = deaconOf(HUMAN_SEQUENCES);
  const url = await serve((_, response) => response.end(index));
  const fetched = await run('fetch', '--url', url, '--md5', digest('md5', index));
  expect(fetched.stderr).toContain('It recognises human DNA: it matched 12 of 12');
  expect(fetched.stderr).toContain('too small to hold the whole human genome');
  expect(await run('add', 'human', fileOf(MICROBES))).toMatchObject({ code: 2 });
  await run('add', 'germs', fileOf(MICROBES));
  expect(JSON.parse((await run('remove', 'human', '--json')).stdout)).toMatchObject([
    { name: 'germs', sha256: digest('sha256', Buffer.from(MICROBES)), recognisesHuman: false },
  ]);
});
