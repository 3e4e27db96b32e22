import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { emptyFolder, NOTE, workstationOn } from '../main/lab-folder/rig';

test('a lab folder takes keys that no file could be named, and passes the doctor', async () => {
  const folder = emptyFolder();
  const [one, other] = await Promise.all([workstationOn(folder), workstationOn(folder)]);
  const keys = ['CON', 'con', 'a:b/..\\c', 'long '.repeat(100)];
  const entries = (by: string) => keys.map((key) => ({ key, value: { by } }));
  expect(await one.labFolder.createAll(NOTE, entries('one'))).toEqual(keys.map(() => ({ won: true })));
  await one.labFolder.writeAll(NOTE, entries('one again'));
  expect(await other.labFolder.createAll(NOTE, entries('other'))).toMatchObject(
    entries('one again').map((found) => ({ won: false, found })),
  );
  expect((await other.diagnostics.run()).checks).toContainEqual(
    expect.objectContaining({ id: 'lab-folder', status: 'passed' }),
  );
  expect(readdirSync(folder).sort()).toEqual(['notes', 'readlift-lab-folder.json']);
});
