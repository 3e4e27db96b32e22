import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isWatchedFolder } from '../../../src/main/intake/find/skip-rules';
import { HEARTBEAT } from '../../../src/main/lab-folder/heartbeats';
import { emptyFolder, NOTE, workstationOn } from './rig';

const keys = Array.from({ length: 96 }, (_, index) => `sample ${index}`);

describe("the lab folder's files", () => {
  it('have one winner each when three workstations start on an empty folder together', async () => {
    const folder = emptyFolder();
    const all = (await Promise.all([1, 2, 3].map(() => workstationOn(folder)))).map((one) => one.labFolder);
    const results = await Promise.all(
      all.map((lab) =>
        lab.createAll(
          NOTE,
          keys.map((key) => ({ key, value: { by: lab.me.id } })),
        ),
      ),
    );
    expect(new Set(all.map((lab) => lab.id())).size).toBe(1);
    for (const [index, found] of (await all[0].readAll(NOTE, keys)).entries()) {
      const winners = all.filter((_, who) => results[who][index].won);
      expect(winners).toHaveLength(1);
      expect(found).toMatchObject({ state: 'ok', value: { by: winners[0].me.id } });
      expect(results.map((own) => own[index]).filter(({ won }) => !won)).toEqual([
        { won: false, found },
        { won: false, found },
      ]);
    }
  });

  it('are made in order no further than the first that is taken', async () => {
    const { labFolder } = await workstationOn(emptyFolder());
    await labFolder.create(NOTE, keys[40], { by: 'another' });
    const entries = keys.map((key) => ({ key, value: { by: 'me' } }));
    const made = await labFolder.createAll(NOTE, entries, { inOrder: true });
    expect(made.map(({ won }) => won)).toEqual([...Array<boolean>(40).fill(true), false]);
    await labFolder.removeAll(NOTE, keys.slice(0, 40));
    expect((await labFolder.readAll(NOTE, keys)).filter(({ state }) => state !== 'absent')).toMatchObject([
      { key: keys[40], value: { by: 'another' } },
    ]);
  });

  it('are named with their flaw, and count as taken', async () => {
    const { labFolder } = await workstationOn(emptyFolder());
    await labFolder.write(NOTE, 'sound', { by: 'me' });
    const rewrite = (change: (text: string) => string) => (path: string) =>
      writeFileSync(path, change(readFileSync(path, 'utf8')));
    const replace = (make: (path: string) => unknown) => (path: string) => {
      rmSync(path);
      make(path);
    };
    const cases: [string, (path: string) => void][] = [
      ['empty', rewrite(() => '')],
      ['torn', rewrite((text) => text.slice(0, 40))],
      ['torn', rewrite((text) => '\0'.repeat(text.length))],
      ['torn', rewrite((text) => text.replace('"me"', '7'))],
      ['newer', rewrite((text) => text.replace('"version":1', '"version":2'))],
      ['foreign', rewrite(() => '<html>')],
      ['foreign', rewrite(() => '{"version":1}')],
      ['foreign', (path) => copyFileSync(labFolder.pathOf(NOTE, 'sound'), path)],
      ['foreign', replace(mkdirSync)],
    ];
    if (process.platform !== 'win32')
      cases.push(['foreign', replace((path) => execFileSync('mkfifo', [path]))]);
    const entries = cases.map((_, index) => ({ key: keys[index], value: { by: 'me' } }));
    await labFolder.writeAll(NOTE, entries);
    const paths = entries.map(({ key }) => labFolder.pathOf(NOTE, key));
    for (const [index, [, spoil]] of cases.entries()) spoil(paths[index]);
    const flaws = cases.map(([why], index) => ({ state: 'unreadable', why, path: paths[index] }));
    expect(await labFolder.createAll(NOTE, entries)).toMatchObject(
      flaws.map((found) => ({ won: false, found })),
    );
  });

  it.skipIf(process.platform === 'win32')(
    "are open to the lab folder's group, and leave no part behind",
    async () => {
      const folder = emptyFolder();
      chmodSync(folder, 0o770);
      const { labFolder } = await workstationOn(folder);
      await labFolder.create(NOTE, '../a/b', { by: 'me' });
      await labFolder.write(NOTE, '../a/b', { by: 'me again' });
      const path = labFolder.pathOf(NOTE, '../a/b');
      const modes = [path, dirname(path), join(folder, NOTE.name)].map((own) => statSync(own).mode & 0o777);
      expect(modes).toEqual([0o660, 0o770, 0o770]);
      expect(readdirSync(dirname(path))).toHaveLength(1);
    },
  );

  it('are passed by when the lab folder lies in a watched one', async () => {
    const { labFolder } = await workstationOn(emptyFolder());
    const folders = [labFolder.pathOf(NOTE, 'a'), labFolder.pathOf(HEARTBEAT, 'a')].map(dirname);
    expect([...folders, join('runs', 'abc')].map(isWatchedFolder)).toEqual([false, false, true]);
  });
});
