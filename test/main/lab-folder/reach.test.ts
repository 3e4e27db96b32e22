import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ID_FILE, type Answer, type Call } from '../../../src/main/lab-folder/access/protocol';
import { placeOf } from '../../../src/main/lab-folder/documents';
import { HEARTBEAT } from '../../../src/main/lab-folder/heartbeats';
import { createsExclusively } from '../../../src/main/lab-folder/probe';
import { systemClock } from '../../../src/main/support/clock';
import { runCli } from '../../support/cli';
import { scratchDir } from '../../support/scratch';
import { emptyFolder, NOTE, workstationOn } from './rig';

const away = (why: string) => ({ code: 'lab-folder-away', why });

test('an unmounted or replaced share is a wait, also after a restart, until a person starts again', async () => {
  const folder = emptyFolder();
  const first = await workstationOn(folder);
  await first.labFolder.write(NOTE, 'a', { by: 'me' });
  const { id } = first.labFolder.me;
  renameSync(folder, `${folder} mounted`);
  await expect(first.labFolder.read(NOTE, 'a')).rejects.toMatchObject(away('file-error'));
  mkdirSync(folder);
  await expect(first.labFolder.create(NOTE, 'a', { by: 'me' })).rejects.toMatchObject(away('id-missing'));
  await first.close();

  const { labFolder, diagnostics, home } = await workstationOn(folder, { home: first.home });
  expect(labFolder.me.id).toBe(id);
  await expect(labFolder.read(NOTE, 'a')).rejects.toMatchObject(away('id-missing'));
  expect((await diagnostics.run()).checks).toContainEqual(
    expect.objectContaining({ status: 'failed', code: 'lab-folder-id-missing' }),
  );
  expect(readdirSync(folder)).toEqual([]);

  await (await workstationOn(folder)).labFolder.confirm();
  await expect(labFolder.read(NOTE, 'a')).rejects.toMatchObject(away('id-different'));
  expect(labFolder.failure()?.message).toContain('--start-again');
  await labFolder.startAgain();
  expect([await labFolder.read(NOTE, 'a'), labFolder.failure()]).toEqual([{ state: 'absent' }, null]);

  const copy = join(scratchDir(), 'copy');
  cpSync(home, copy, { recursive: true });
  expect((await workstationOn(folder, { home: copy })).labFolder.me.id).not.toBe(id);
});

test('a newcomer gives no new id to a folder that has lost its own', async () => {
  const folder = emptyFolder();
  mkdirSync(join(folder, HEARTBEAT.name));
  await expect((await workstationOn(folder)).labFolder.confirm()).rejects.toMatchObject(away('id-missing'));
});

test.skipIf(process.platform === 'win32')(
  'a call that hangs ends at its deadline, or when the engine closes',
  async () => {
    const folder = emptyFolder();
    const hasty = await workstationOn(folder, { labFolderDeadlineMs: 2000 });
    const patient = await workstationOn(folder, { labFolderDeadlineMs: 3_600_000 });
    await patient.labFolder.write(NOTE, 'a', { by: 'me' });
    await expect.poll(() => hasty.labFolder.confirm()).toBeUndefined();
    const idFile = join(folder, ID_FILE);
    renameSync(idFile, `${idFile}.kept`);
    execFileSync('mkfifo', [idFile]);

    const waiting = patient.labFolder.read(NOTE, 'a').catch((error: unknown) => error);
    await expect(hasty.labFolder.read(NOTE, 'a')).rejects.toMatchObject(away('no-answer'));
    await patient.close();
    expect(await waiting).toMatchObject(away('no-answer'));
    renameSync(`${idFile}.kept`, idFile);
    await expect.poll(() => hasty.labFolder.read(NOTE, 'a')).toMatchObject({ state: 'ok' });
  },
);

test('a running engine beats in whichever folder is chosen, and keeps it when the next is mistyped', async () => {
  const { labFolder, settings } = await workstationOn(null);
  labFolder.heartbeats.start(3_600_000);
  for (const folder of [emptyFolder(), emptyFolder()]) {
    await labFolder.choose(folder);
    await expect
      .poll(() => labFolder.heartbeats.workstations())
      .toMatchObject({ workstations: [{ id: labFolder.me.id, isMe: true }] });
    await expect(labFolder.choose(join(folder, 'typo'))).rejects.toThrow(
      'typo cannot be used because it is not there',
    );
    expect(settings.current().labFolder).toBe(folder);
  }
});

test('silence is timed here, and anew after a beat, an outage or a pause', async () => {
  const folder = emptyFolder();
  let now = 0;
  const { labFolder } = await workstationOn(folder, { clock: { ...systemClock, monotonic: () => now } });
  const facts = { name: 'other', osUser: 'lab', appVersion: '1', process: 'p', everyMs: 1000, at: 0 };
  const silenceAfter = (ms: number) => {
    now += ms;
    return labFolder.heartbeats.silentFor('other');
  };
  const interruptions = [
    () => labFolder.write(HEARTBEAT, 'other', { ...facts, count: 1 }),
    () => labFolder.write(HEARTBEAT, 'other', { ...facts, count: 2 }),
    async () => {
      renameSync(folder, `${folder} away`);
      await expect(labFolder.confirm()).rejects.toThrow();
      renameSync(`${folder} away`, folder);
    },
    () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100),
  ];
  for (const interrupt of interruptions) {
    await interrupt();
    expect([await silenceAfter(60_000), await silenceAfter(2000), await silenceAfter(8000)]).toEqual([
      0, 0, 10_000,
    ]);
  }
});

test('the doctor fails a share on which a creation overwrites', async () => {
  let text = '';
  const answer = (call: Call): Answer => {
    if ('text' in call) text = call.text;
    return call.do === 'read' ? { is: 'text', text } : { is: 'done' };
  };
  expect(await createsExclusively((calls) => Promise.resolve(calls.map(answer)))).toBe(false);
});

test('the command line chooses, tests and restarts a lab folder, and practice stays out of it', async () => {
  const [folder, home] = [emptyFolder(), scratchDir()];
  const env = { READLIFT_HOME: home, READLIFT_TOKEN_FILE: join(home, 'token') };
  const run = async (args: string[], more = {}) =>
    (await runCli([...args, '--json'], { env: { ...env, ...more } })).json();
  const doctor = async () => (await run(['doctor'])).checks.find(({ id }) => id === 'lab-folder');

  const practice = { READLIFT_HOME: join(home, 'practice-cli', 'home'), READLIFT_LAB_FOLDER: folder };
  expect([await run(['lab-folder'], practice), readdirSync(folder)]).toEqual([
    { folder: null, id: null },
    [],
  ]);
  const chosen = await run(['lab-folder', folder]);
  expect(chosen).toEqual({ folder, id: expect.any(String) });
  rmSync(join(folder, ID_FILE));
  expect(await doctor()).toMatchObject({ status: 'failed', code: 'lab-folder-id-missing', subject: folder });
  expect((await run(['lab-folder', '--start-again'])).id).toMatch(new RegExp(`^(?!${chosen.id})`));
  const stray = join(folder, ...placeOf(HEARTBEAT, 'other'));
  mkdirSync(dirname(stray), { recursive: true });
  writeFileSync(stray, 'Buy gloves');
  expect(await doctor()).toMatchObject({ status: 'warning', detail: expect.stringContaining(stray) });
});
