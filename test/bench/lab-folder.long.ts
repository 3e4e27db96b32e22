/** What a run of 96 samples costs in an empty lab folder, and in one with years of files. Needs strace. */
import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Launch } from '../../src/main/lab-folder/access/launch';
import { emptyFolder, NOTE, workstationOn } from '../main/lab-folder/rig';
import { scratchDir } from '../support/scratch';

/** Four years of a plate each working day. */
const FILES = 100_000;
const TURNS = 15;
const plate = (run: string) => Array.from({ length: 96 }, (_, well) => `${run} ${well}`);

const tracedInto =
  (trace: string): Launch =>
  (program, on) => {
    const args = ['-f', '-y', '-o', trace, '-e', 'trace=%file,%desc', process.execPath, program];
    const child = spawn('strace', args, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    child.on('message', on.reply).on('exit', on.end);
    return { send: (request) => void child.send(request), kill: () => child.disconnect() };
  };

async function measure(files: number) {
  const folder = emptyFolder();
  const { labFolder } = await workstationOn(folder);
  await labFolder.createAll(
    NOTE,
    plate('sent').map((key) => ({ key, value: { by: 'me' } })),
  );
  for (let index = 0; index < files; index++) {
    const path = labFolder.pathOf(NOTE, `old ${index}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }
  const keys = [...plate('sent'), ...plate('new')];
  const times: number[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const start = performance.now();
    await labFolder.readAll(NOTE, keys);
    times.push(performance.now() - start);
  }

  const trace = join(scratchDir(), 'trace');
  const traced = await workstationOn(folder, { launch: tracedInto(trace) });
  const found = await traced.labFolder.readAll(NOTE, keys);
  expect(found.filter(({ state }) => state === 'ok')).toHaveLength(96);
  const calls = readFileSync(trace, 'utf8')
    .split('\n')
    .filter(
      (line) =>
        line.includes(`/${NOTE.name}`) && !line.includes('resumed>') && line.includes(dirname(folder)),
    );
  const listings = calls.filter((line) => line.includes('getdents')).length;
  return {
    files,
    medianMs: Math.round(times.sort((a, b) => a - b)[TURNS >> 1]),
    calls: calls.length,
    listings,
  };
}

test('a look-up makes the same file calls however many files there are', async () => {
  const [fresh, old] = [await measure(0), await measure(FILES)];
  console.table([fresh, old]);
  expect(fresh.calls).toBeGreaterThanOrEqual(192);
  expect(old).toMatchObject({ calls: fresh.calls, listings: 0 });
});
