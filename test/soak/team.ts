/** Plays schedules against three real watchers of one run: never two jobs, and never none without an alert. */
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { posting } from '../support/faults';
import { LIST, POST } from './faults';
import { expectOutcomes, expectReads } from './promises';
import { BATCHES } from './schedule';
import { atSite, until, type Share, type Site } from './site';
import { beginRun, type Run } from './sources';
import type { TeamFault, TeamSchedule } from './team-schedule';
import { addWorkstation, watchArgs, type Workstation } from './workstation';

const REQUESTS = { upload: posting('/singlepart/init'), listing: LIST };
const isAskingInputs = ({ method, url }) => method === 'GET' && url.pathname.includes('/results');

export function playTeam(schedule: TeamSchedule, share?: Share) {
  return atSite({ share }, (site) => play(site, schedule));
}

async function play(site: Site, schedule: TeamSchedule) {
  const { api, service, stations: team } = site;
  const faults = new Faults(team);
  try {
    for (const [at, user] of schedule.users.entries()) {
      const one = await addWorkstation(site, {
        user,
        skewMs: schedule.skewsMs[at],
        settleSeconds: 2,
        shares: true,
      });
      one.start(watchArgs(one.reads));
    }
    // A workstation that had never seen the lab folder would take a bare mount point for a new one.
    await until('all are watching', team, () =>
      team.every((one) => one.told('watching').length > 0 && one.hasJoined()),
    );
    arm(api, schedule, faults);

    const run = beginRun(site.reads, schedule.instrument);
    await writeRun(run, schedule, faults);
    const jobs = async () => (await service.jobs()).length;
    const isAtRest = async () => {
      expect(await jobs(), 'jobs').toBeLessThanOrEqual(1);
      return faults.areOver() && hasEnded(faults.awake());
    };
    // A long pause ends only now, and the one that wakes may meet another fault.
    let alertsWhileAsleep = 0;
    for (await until('all are at rest', team, isAtRest); faults.asleep.size > 0;) {
      alertsWhileAsleep += faults.awake().filter(isAlerting).length;
      faults.wakeAll();
      await until('all are at rest after waking', team, isAtRest);
    }
    // Only a post whose fate nobody can learn excuses a run with no job.
    const mayHaveNone =
      team.some((one) => !one.isAlive()) || faults.fired.filter(({ at }) => at === 'post').length > 1;
    if (!mayHaveNone)
      await until('there is a job', team, async () => (await isAtRest()) && (await jobs()) === 1);
    const alerts = team.filter((one) => one.isAlive() && isAlerting(one)).length;
    const uploaders = team.filter((one) => one.states().length > 0).length;
    await Promise.all(team.map((one) => one.kill()));
    expect(api.seen.filter((request) => POST(request) && !team.some((one) => one.made(request)))).toEqual([]);

    const made = await service.jobs();
    expect(
      made.length === 1 || (made.length === 0 && alerts > 0),
      `${made.length} jobs, ${alerts} alerts`,
    ).toBe(true);
    for (const job of made) await expectReads(site, job, run.samples);
    const sender = team.find((one) => one.states().includes('submitted'));
    if (sender) expectOutcomes(await sender.outcomes(), made[0], run.samples, {});
    else {
      // The one that posted is gone, or never learnt what came of it.
      const outcomes = await team.find(isAlerting).outcomes();
      expect(outcomes.map(({ sample }) => sample).sort(), 'the samples with an outcome').toEqual(
        run.samples.map(({ name }) => name).sort(),
      );
    }
    return {
      jobs: made.length,
      alerts,
      alertsWhileAsleep,
      uploaders,
      posts: api.count(POST),
      fired: faults.fired,
    };
  } catch (error) {
    throw new Error(`${error.message}\nFired: ${JSON.stringify(faults.fired)}`, { cause: error });
  } finally {
    await faults.stop();
  }
}

/** It has said so, and the hold still stands. */
function isAlerting(one: Workstation): boolean {
  return (
    one.told('held').length > 0 && (one.states().includes('held') || one.runs().includes('cannot-follow'))
  );
}

/** Each has sent the run or knows who did, or else leaves it to one that alerts. */
function hasEnded(team: Workstation[]): boolean {
  return team.every(
    (one) =>
      isAlerting(one) ||
      one.states().includes('submitted') ||
      one.runs().includes('sent-by-other') ||
      (one.runs().includes('with-other') && team.some(isAlerting)),
  );
}

async function writeRun(run: Run, { faults: planned }: TeamSchedule, faults: Faults) {
  // With a clock that is ahead, a run that was never seen unfinished would count as an earlier one.
  await until('all have seen the run', faults.team, () => faults.team.every((one) => one.runs().length > 0));
  for (let batch = 0; batch < BATCHES; batch++) {
    run.grow();
    for (const fault of planned.filter(({ at, nth }) => at === 'batch' && nth === batch)) {
      await delay(fault.ms % 700);
      faults.strike(fault, faults.team[fault.station]);
    }
    await delay(400);
  }
  run.finish();
}

function arm(api, { faults: planned, inputsLateMs }: TeamSchedule, faults: Faults) {
  let postedAt = Infinity;
  for (const fault of planned.filter(({ at }) => at !== 'batch')) {
    const isMeant = REQUESTS[fault.at] ?? POST;
    let toSkip = fault.at === 'upload' ? 2 * fault.nth : 0;
    api.fail(
      (request) => isMeant(request) && toSkip-- <= 0,
      async (request) => {
        const victim = faults.team.find((one) => one.made(request));
        const reply = fault.at === 'post, after it took effect' ? await request.forward() : null;
        const over = faults.strike(fault, victim);
        if (fault.kind === 'lost reply' || fault.kind.startsWith('kill')) return 'reset';
        // A computer that stops may have its request still in hand.
        if (fault.kind.endsWith('pause')) await over;
        return reply ?? request.forward();
      },
    );
  }
  api.fail(
    (request) =>
      isAskingInputs(request) &&
      performance.now() < (postedAt = Math.min(postedAt, performance.now())) + inputsLateMs,
    async ({ forward }) => {
      const reply = await forward();
      return { ...reply, body: JSON.stringify({ ...JSON.parse(String(reply.body)), inputs: [] }) };
    },
    Infinity,
  );
}

class Faults {
  readonly fired: TeamFault[] = [];
  readonly asleep = new Map<Workstation, () => void>();
  private readonly struck = new Set<Workstation>();
  private readonly lasting = new Set<Promise<unknown>>();

  constructor(readonly team: Workstation[]) {}

  awake = () => this.team.filter((one) => one.isAlive() && !this.asleep.has(one));
  areOver = () => this.lasting.size === 0;

  /** Resolves when the fault is over. One that is already stopped is spared. */
  strike(fault: TeamFault, victim: Workstation): Promise<unknown> | undefined {
    const { kind, ms } = fault;
    if (!victim.isAlive() || this.struck.has(victim)) return undefined;
    this.fired.push(fault);
    if (kind === 'lost reply') return undefined;
    if (kind === 'kill for good') return victim.kill();
    if (kind === 'unmount' || kind === 'unmount all') {
      const cut = kind === 'unmount' ? [victim] : this.team;
      for (const one of cut) one.unmount();
      return this.last(delay(ms).then(() => cut.forEach((one) => one.remount())));
    }
    this.struck.add(victim);
    const goOn = () => {
      this.struck.delete(victim);
      if (kind === 'kill') victim.start(watchArgs(victim.reads));
      else victim.signal('SIGCONT');
    };
    if (kind === 'kill') return this.last(Promise.all([victim.kill(), delay(ms)]).then(goOn));
    victim.signal('SIGSTOP');
    if (kind === 'pause') return this.last(delay(ms).then(goOn));
    return new Promise<void>((resolve) => this.asleep.set(victim, () => resolve(goOn())));
  }

  wakeAll() {
    for (const wake of this.asleep.values()) wake();
    this.asleep.clear();
  }

  async stop() {
    this.wakeAll();
    while (!this.areOver()) await Promise.all(this.lasting);
  }

  private last(fault: Promise<unknown>) {
    this.lasting.add(fault);
    return fault.finally(() => this.lasting.delete(fault));
  }
}
