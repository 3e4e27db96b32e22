import { describe, expect, test } from 'vitest';
import { playTeam } from './team';
import { teamScheduleOf, type TeamFault, type TeamSchedule } from './team-schedule';

const HOUR_MS = 3_600_000;

function pausedAt(at: TeamFault['at']): TeamSchedule {
  return {
    instrument: 'minknow',
    users: ['submitter', 'colleague', 'colleague'],
    inputsLateMs: 4000,
    skewsMs: [0, 3 * HOUR_MS, -72 * HOUR_MS],
    faults: [{ at, kind: 'long pause', nth: 1, ms: 0, station: 0 }],
  };
}

// Windows cannot stop a process and let it go on.
describe.skipIf(process.platform === 'win32').concurrent('three workstations', { timeout: 400_000 }, () => {
  test('a standby finishes the run of one that stops in mid-upload, which posts nothing on waking', async () => {
    const ended = await playTeam(pausedAt('upload'));
    expect(ended).toMatchObject({ jobs: 1, posts: 1, alerts: 0, alertsWhileAsleep: 0 });
    expect(ended.uploaders).toBeGreaterThan(1);
  });

  test('a standby holds and alerts while one that has the right to post is stopped', async () => {
    expect(await playTeam(pausedAt('post'))).toMatchObject({ jobs: 1, posts: 1, alertsWhileAsleep: 1 });
  });

  test('a seeded schedule of kills and outages ends with one job', async () => {
    const ended = await playTeam(teamScheduleOf(28));
    expect(ended.jobs).toBe(1);
    expect(ended.fired.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['kill', 'unmount all']));
  });
});
