import { readdirSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { startCli } from '../../support/cli';
import { canMountSamba, startSamba } from '../../support/samba';
import { scratchDir } from '../../support/scratch';
import { NOTE, workstationOn } from './rig';

describe.runIf(canMountSamba)('a lab folder on a Samba share', () => {
  it('gives each file one winner among clients, and passes the doctor', async () => {
    const samba = await startSamba();
    const mounts = await Promise.all([samba.mount(), samba.mount()]);
    const engines = await Promise.all(mounts.map((path) => workstationOn(path)));
    const [one, other] = engines.map((engine) => engine.labFolder);
    const keys = Array.from({ length: 24 }, (_, index) => `sample ${index}`);
    const [first, second] = await Promise.all(
      [one, other].map((lab) =>
        lab.createAll(
          NOTE,
          keys.map((key) => ({ key, value: { by: lab.me.id } })),
        ),
      ),
    );
    expect(first.map(({ won }) => won)).toEqual(second.map(({ won }) => !won));
    const winners = first.map(({ won }) => ({ state: 'ok', value: { by: (won ? one : other).me.id } }));
    expect(first.map((own, index) => (own.won ? second[index] : own))).toMatchObject(
      winners.map((found) => ({ found })),
    );

    const { checks } = await engines[0].diagnostics.run();
    expect(checks.find(({ id }) => id === 'lab-folder')).toMatchObject({ status: 'passed' });
    expect(readdirSync(samba.disk).sort()).toEqual(['notes', 'readlift-lab-folder.json']);
  });

  it('holds up no other file call and no exit while its server hangs, and is used again afterwards', async () => {
    const samba = await startSamba();
    const folder = await samba.mount();
    const { labFolder } = await workstationOn(folder, { labFolderDeadlineMs: 4000 });
    await expect.poll(() => labFolder.write(NOTE, 'a', { by: 'before' })).toBeUndefined();
    samba.hang();

    // Twice as many as this process has threads for its files.
    const hung = Promise.allSettled(Array.from({ length: 8 }, () => labFolder.read(NOTE, 'a')));
    expect(await Promise.race([hung, stat(samba.disk).then(() => 'local')])).toBe('local');
    const env = { READLIFT_HOME: scratchDir(), READLIFT_LAB_FOLDER: folder };
    const command = startCli(['lab-folder', '--json'], { env });
    expect(await hung).toMatchObject(Array(8).fill({ reason: { why: 'no-answer' } }));
    await expect.poll(() => readdirSync(env.READLIFT_HOME)).toContain('ledger.sqlite');
    command.child.kill('SIGINT');
    expect((await command.done).code).toBe(130);

    samba.resume();
    await expect.poll(() => labFolder.read(NOTE, 'a')).toMatchObject({ value: { by: 'before' } });
  });
});
