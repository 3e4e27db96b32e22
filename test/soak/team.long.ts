import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { canMountSamba, startSamba } from '../support/samba';
import { playTeam } from './team';
import { teamScheduleOf } from './team-schedule';

const { SOAK_SEED, SOAK_COUNT } = process.env;
const first = Number(SOAK_SEED ?? 1);
const count = Number(SOAK_COUNT ?? (SOAK_SEED === undefined ? 100 : 1));

test.skipIf(process.platform === 'win32')(
  `${count} schedules of three workstations from seed ${first} never give two jobs, or none without an alert`,
  async () => {
    expect(Number.isInteger(first) && count >= 1, 'SOAK_SEED and SOAK_COUNT are whole numbers').toBe(true);
    const began = performance.now();
    const samba = canMountSamba ? await startSamba() : null;
    const share = samba && {
      disk: samba.disk,
      mounts: [await samba.mount(), await samba.mount(), await samba.mount()],
    };
    if (!share) console.log('No Samba share can be mounted here, so every lab folder is on a local disk.');

    const totals: Record<string, number> = {};
    const tally = (name: string) => (totals[name] = (totals[name] ?? 0) + 1);
    const failures: string[] = [];
    const seeds = Array.from({ length: count }, (_, index) => first + index).values();
    async function work() {
      for (const seed of seeds) {
        const own = share && seed % 3 === 0 ? share : undefined;
        try {
          const { jobs, alerts, uploaders, fired } = await playTeam(teamScheduleOf(seed), own);
          tally(
            jobs === 0
              ? 'ended with no job and an alert'
              : `ended with one job${alerts > 0 ? ' and an alert' : ''}`,
          );
          if (uploaders > 1) tally('taken over after uploading had begun');
          if (own) tally('on Samba');
          for (const { kind } of fired) tally(`fault: ${kind}`);
          console.log(`Seed ${seed} passed`);
        } catch (error) {
          failures.push(`Seed ${seed} failed (SOAK_SEED=${seed} npm run soak -- team): ${error.message}`);
          console.log(failures.at(-1));
        }
      }
    }
    // A schedule mostly waits, but is three processes.
    await Promise.all(Array.from({ length: Math.min(8, 2 * availableParallelism()) }, work));
    for (const name of Object.keys(totals).sort()) console.log(String(totals[name]).padStart(6), name);
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`${count - failures.length} of ${count} schedules passed in ${seconds} s`);
    expect(failures).toEqual([]);
  },
);
