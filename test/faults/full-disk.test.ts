import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliPath } from '../support/built';
import { startProcess } from '../support/cli';
import { posting, postingForm } from '../support/faults';
import { FLAGS, startLab, submitIn } from '../support/lab';
import { MIB, writePair } from '../support/reads';
import { startReceiver } from '../support/receiver';
import { writeMinknowRun } from '../support/runs';
import { scratchDir } from '../support/scratch';

const DISK_BYTES = 6 * MIB;
const REPORT = Buffer.alloc(2 * MIB, 'report');
const canMount = process.env.CI || spawnSync('unshare', ['-Urm', 'true']).status === 0;

/** A small disk that exists only in a namespace of this test's own. `seen` is the same folder from outside. */
async function smallDisk() {
  const dir = scratchDir();
  const mount = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && read -r _`;
  const holder = startProcess('unshare', ['-Urm', 'sh', '-c', mount, dir]);
  await holder.untilStdout(/mounted/);
  const seen = `/proc/${holder.child.pid}/root${dir}`;
  const enter = ['-t', String(holder.child.pid), '-U', '-m', '--preserve-credentials'];
  return {
    dir,
    seen,
    start: (args, env) => startProcess('nsenter', [...enter, process.execPath, cliPath(), ...args], { env }),
    fill(leaving = 0) {
      writeFileSync(join(seen, 'spare'), Buffer.alloc(leaving));
      expect(() => writeFileSync(join(seen, 'filler'), Buffer.alloc(DISK_BYTES + 1))).toThrow('ENOSPC');
      rmSync(join(seen, 'spare'));
    },
    free: () => rmSync(join(seen, 'filler')),
    names: () => readdirSync(seen, { recursive: true, encoding: 'utf8' }),
  };
}

async function withReport() {
  const lab = await startLab({ analyse: false, jobStepMs: Infinity });
  const { engine, id, done } = await submitIn(lab, writePair(lab.reads, 'S1'));
  const { jobId } = await done;
  await lab.service.setJobOutputs(jobId, [{ filename: 'report.txt', body: REPORT }]);
  return { lab, engine, id, jobId, disk: await smallDisk() };
}

/** `watch`, with a notification command. `told` gives what each of the two got of one type. */
function watching(disk, env, ...args: string[]) {
  const file = join(scratchDir(), 'heard.txt');
  writeFileSync(file, '');
  const quick = ['--quiet-seconds', '0.2', '--rescan-seconds', '0.3', '--notify-command', `cat >> "${file}"`];
  const watch = disk.start(['watch', ...args, ...quick, '--sample-type', 'stool', '--json'], env);
  const told = (wanted: string) =>
    [watch.stdout(), readFileSync(file, 'utf8')].map((text) =>
      text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
        .filter(({ type }) => type === wanted),
    );
  return { ...watch, told };
}

describe.runIf(process.platform === 'linux' && canMount)('a full disk', () => {
  test.each([
    ['during the upload', 'storage', postingForm, 0],
    ['between the post and its reply', 'api', posting('/v1/jobs/'), 1],
  ])('under the ledger %s is named, and one job is made once there is room', async (_, at, match, jobs) => {
    const lab = await startLab({ analyse: false });
    const disk = await smallDisk();
    const pair = writePair(lab.reads, 'S1');
    const env = { ...lab.env, READLIFT_HOME: join(disk.dir, 'home') };
    const submit = () => disk.start(['submit', ...pair, ...FLAGS], env).done;
    lab[at].fail(match, ({ forward }) => (disk.fill(), forward()));

    const full = await submit();
    expect([full.code, full.stderr]).toEqual([1, expect.stringMatching(/ledger\.sqlite is full/)]);
    const stillFull = await submit();
    expect([stillFull.code, stillFull.stderr]).toEqual([1, expect.stringMatching(/is full|free space/)]);
    expect(await lab.service.jobs()).toHaveLength(jobs);

    disk.free();
    expect((await submit()).code).toBe(0);
    await lab.expectOneJobWith(pair);
  });

  test.each([
    ['before a run', null, null, 0],
    ['during an upload', 'storage', postingForm, 0],
    ['between the post and its reply', 'api', posting('/v1/jobs/'), 1],
  ])(
    'under the ledger %s is told once by watch and its command, and the run goes when there is room',
    async (_, at, match, jobs) => {
      const lab = await startLab({ analyse: false, jobStepMs: Infinity });
      const disk = await smallDisk();
      const home = join(disk.dir, 'home');
      mkdirSync(lab.reads);
      const chat = await startReceiver();
      const watch = watching(disk, { ...lab.env, READLIFT_HOME: home }, lab.reads, '--notify-url', chat.url);
      await watch.untilStdout(/"watching"/);
      if (at) lab[at].fail(match, ({ forward }) => (disk.fill(), forward()));
      else disk.fill();
      const run = writeMinknowRun(lab.reads);
      const full = [{ code: 'full', path: home, message: expect.stringContaining('data folder') }];
      await expect.poll(() => watch.told('disk-low')).toMatchObject([full, full]);
      await expect.poll(chat.taken).toMatchObject([{ type: 'disk-low', code: 'full' }]);
      await expect.poll(() => lab.service.jobs()).toHaveLength(jobs);

      disk.free();
      await expect.poll(() => watch.told('submitted').flat()).toHaveLength(2);
      await lab.expectOneJobWith(run.files);
      expect(watch.told('held')).toEqual([[], []]);
      await expect.poll(chat.types).toEqual(['disk-low', 'submitted']);
      expect(watch.told('disk-low')).toMatchObject([full, full]);
    },
  );

  test('under the ledger when watch starts is told, and waited out', async () => {
    const lab = await startLab({ analyse: false });
    const [disk, chat] = [await smallDisk(), await startReceiver()];
    const env = { ...lab.env, READLIFT_HOME: join(disk.dir, 'home') };
    mkdirSync(lab.reads);
    await disk.start(['alerts', 'set', '--notify-url', chat.url], env).done;
    disk.fill();
    const status = await disk.start(['status', '--json'], env).done;
    expect.soft(status.json().needsYou).toMatchObject([{ code: 'disk-full' }]);

    const watch = watching(disk, env, lab.reads);
    await watch.untilStdout(/"disk-low"/);
    const full = [{ code: 'full', path: env.READLIFT_HOME }];
    await expect.poll(() => watch.told('disk-low')).toMatchObject([full, full]);
    await expect.poll(chat.types).toEqual(['disk-low']);
    disk.free();
    await watch.untilStdout(/"watching"/);
    writeMinknowRun(lab.reads);
    await expect.poll(() => chat.types().slice(0, 2)).toEqual(['disk-low', 'submitted']);
  });

  test('under the ledger stops the heartbeat until there is room', async () => {
    const lab = await startLab({ analyse: false });
    const [disk, chat, monitor] = [await smallDisk(), await startReceiver(), await startReceiver()];
    const env = { ...lab.env, READLIFT_HOME: join(disk.dir, 'home') };
    mkdirSync(lab.reads);
    const watch = watching(disk, env, lab.reads, '--notify-url', chat.url);
    await watch.untilStdout(/"watching"/);
    // A new address is due at once. It is put in place only when the disk is full.
    const file = join(disk.seen, 'home', 'alerts.json');
    writeFileSync(`${file}.new`, JSON.stringify({ heartbeatUrl: monitor.url }));
    disk.fill();
    renameSync(`${file}.new`, file);
    await expect.poll(chat.types).toEqual(['disk-low']);
    expect(monitor.requests).toEqual([]);
    disk.free();
    await expect.poll(() => monitor.requests).toHaveLength(1);
  });

  test('under the sequencer and the results is one alert while it is only nearly full, and none after a restart', async () => {
    const lab = await startLab({ analyse: false, jobStepMs: Infinity });
    const disk = await smallDisk();
    const [reads, results] = [join(disk.dir, 'reads'), join(disk.dir, 'results')];
    for (const name of ['reads', 'results']) mkdirSync(join(disk.seen, name));
    disk.fill(MIB / 4);
    const first = watching(disk, lab.env, reads, '--download', results);
    const low = [{ code: 'nearly-full', path: reads, message: expect.stringContaining(results) }];
    await expect.poll(() => first.told('disk-low')).toMatchObject([low, low]);
    first.child.kill();
    await first.done;

    writeMinknowRun(join(disk.seen, 'reads'));
    const second = watching(disk, lab.env, reads, '--require-sheet', '--overdue-seconds', '5');
    const overdue = [{ code: 'needs-sheet' }];
    await expect.poll(() => second.told('overdue')).toMatchObject([overdue, overdue]);
    expect(second.told('disk-low')).toEqual([[], []]);
  });

  test('stops a download, leaves no part of the file, and a repeat finishes', async () => {
    const { lab, jobId, disk } = await withReport();
    const download = () => disk.start(['download', jobId, disk.dir], lab.env).done;
    disk.fill(MIB);
    const full = await download();
    expect([full.code, full.stderr]).toEqual([1, expect.stringMatching(/report\.txt.*the disk is full/)]);
    expect(disk.names()).toEqual(['filler']);
    disk.free();
    expect((await download()).code).toBe(0);
    expect(readFileSync(join(disk.seen, 'report.txt')).equals(REPORT)).toBe(true);
  });

  test('makes a delivery say so, and it finishes by itself once there is room', async () => {
    const { lab, engine, id, disk } = await withReport();
    mkdirSync(join(disk.seen, 'results'));
    disk.fill(MIB);
    engine.deliveries.want(id, join(disk.dir, 'results'));
    disk.start(['watch'], lab.env);
    const delivery = () => engine.deliveries.stateOf(id);
    await expect
      .poll(delivery)
      .toMatchObject({ state: 'failing', detail: expect.stringContaining('is full') });
    expect(disk.names().filter((name) => /report|READLIFT_COMPLETE/.test(name))).toEqual([]);
    disk.free();
    await expect.poll(delivery).toMatchObject({ state: 'saved' });
    const saved = join(delivery().dir.replace(disk.dir, disk.seen), 'report.txt');
    expect(readFileSync(saved).equals(REPORT)).toBe(true);
  });
});
