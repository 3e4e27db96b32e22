/** The kinds of schedule, and the playing of many side by side. */
import { cliPath } from '../support/built';
import { play, type Tally } from './play';
import { prepared, raced, submitted, watched } from './schedule';
import type { Share } from './site';
import { playTeam } from './team';
import { teamScheduleOf, type TeamSchedule } from './team-schedule';

async function playThree(schedule: TeamSchedule, tally: Tally, share?: Share) {
  const { jobs, alerts, uploaders, fired } = await playTeam(schedule, share);
  tally(
    jobs === 0 ? 'ended with no job and an alert' : `ended with one job${alerts > 0 ? ' and an alert' : ''}`,
  );
  if (uploaders > 1) tally('taken over after uploading had begun');
  if (share) tally('on Samba');
  for (const { kind } of fired) tally(kind.startsWith('kill') ? 'kill' : `fault: ${kind}`);
}

/** A schedule mostly waits, so `perCore` of them share a core. */
export const KINDS = {
  submitted: { count: 500, perCore: 5, scheduleOf: submitted, play },
  watched: { count: 180, perCore: 5, scheduleOf: watched, play },
  prepared: { count: 200, perCore: 5, scheduleOf: prepared, play },
  'two-workstations': { count: 100, perCore: 4, scheduleOf: raced, play },
  'three-workstations': { count: 20, perCore: 2, scheduleOf: teamScheduleOf, play: playThree },
};

type Options = { atOnce?: number; share?: Share; say?: (line: string) => void };

/** Every third schedule gets the `share`. */
export async function soak(
  kind: keyof typeof KINDS,
  seeds: number[],
  { atOnce = seeds.length, share, say }: Options = {},
) {
  cliPath();
  const { scheduleOf, play } = KINDS[kind];
  const totals: Record<string, number> = {};
  const tally = (name: string) => void (totals[name] = (totals[name] ?? 0) + 1);
  const failures: string[] = [];
  const queue = seeds.values();
  let played = 0;
  async function work() {
    for (const seed of queue) {
      const schedule = scheduleOf(seed);
      await play(schedule, tally, seed % 3 === 0 ? share : undefined).catch((error) => {
        const again = `SOAK_SEED=${seed} npm run soak -- -t ${kind}`;
        failures.push(`Seed ${seed} failed (${again}): ${error.message}\n${JSON.stringify(schedule)}`);
        say?.(failures.at(-1));
      });
      if (++played % 50 === 0)
        say?.(`${kind}: ${played} of ${seeds.length} played, ${failures.length} failed`);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  return { totals, failures };
}
