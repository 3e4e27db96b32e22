import { describe, expect, it } from 'vitest';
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
});
