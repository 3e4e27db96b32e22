/** Plays a schedule in which whatever is killed is started again. It must end with exactly one job. */
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { PRACTICE_HOST } from '../../src/practice/made-up-host';
import { Faults, POST } from './faults';
import { expectOutcomes, expectReads, watchForLeaks } from './promises';
import { BATCHES, HARMS, isRefusal, type Planned, type Schedule } from './schedule';
import { atSite, until, type Site } from './site';
import { beginRun, samplesOf, type Run } from './sources';
import { addWorkstation, watchArgs, type Workstation } from './workstation';

export type Tally = (name: string) => void;

/** Longer than a watcher's quiet time. */
const BETWEEN_BATCHES_MS = 500;
/** Long enough for a watcher to scan twice, and to act if it wrongly thinks that it should. */
const LULL_MS = 2500;
/** How a `submit` says that the other workstation has sent the run, or is sending it. */
const BEATEN = ['possible-duplicate', 'right-taken'];

export function play(schedule: Schedule, tally: Tally) {
  const leaks = watchForLeaks(samplesOf(schedule.layout), schedule);
  return atSite({ overhear: leaks.overhear }, async (site) => {
    const { senders, faults, removeHost } = schedule;
    // The stall time is short only where a stall is planned: on a busy machine it would add faults of its own.
    const stallSeconds = faults.some(({ kind }) => kind === 'stall') ? 5 : 60;
    for (const { user } of senders)
      await addWorkstation(site, {
        user,
        shares: senders.length > 1,
        hasHostIndex: removeHost,
        stallSeconds,
      });
    const game = new Game(site, schedule, tally);
    await game.play();
    leaks.expectNone();
    await game.check();
  });
}

/** Only the holds that the design asks for, and only when the schedule gave cause. */
function isEarned(reasonCode: string, struck: Planned[]) {
  const count = (test: (fault: Planned) => boolean) => struck.filter(test).length;
  if (reasonCode === 'outcome-unknown')
    return count((fault) => fault.step === 'post' && !isRefusal(fault) && !fault.afterEffect) >= 2;
  if (['staged-file-lost', 'cannot-stage'].includes(reasonCode))
    return count(({ kind }) => HARMS.includes(kind)) >= 2;
  return (
    reasonCode === 'upload-failed' &&
    (count(({ kind }) => kind === 'flipped byte') >= 5 ||
      count(({ step, afterEffect }) => step === 'complete' && afterEffect) >= 3)
  );
}

class Game {
  private readonly run: Run;
  private readonly faults: Faults;
  private readonly watchers: Workstation[];
  private readonly flags: string[];
  private kills = 0;

  constructor(
    private readonly site: Site,
    private readonly schedule: Schedule,
    private readonly tally: Tally,
  ) {
    const { layout, senders, faults, codedNames, removeHost } = schedule;
    this.run = beginRun(site.reads, layout);
    this.faults = new Faults(site, faults, this.run);
    this.watchers = site.stations.filter((_, at) => senders[at].command === 'watch');
    this.flags = [
      ...(schedule.join === undefined ? [] : [schedule.join ? '--join' : '--no-join']),
      ...(codedNames ? ['--coded-names'] : []),
      ...(removeHost ? ['--remove-host', PRACTICE_HOST] : []),
    ];
  }

  async play() {
    const { site, run, faults, watchers } = this;
    try {
      if (watchers.length > 0) await this.sequence();
      run.finish();
      const byHand = site.stations.filter((one) => !watchers.includes(one));
      const ends = await Promise.allSettled([...byHand.map((one) => this.submit(one)), this.awaitWatchers()]);
      for (const end of ends) if (end.status === 'rejected') throw end.reason;
      expect(this.kills, 'deaths by SIGKILL').toBe(faults.killCount());
    } catch (error) {
      error.message += `\nStruck: ${faults.struck.map(({ kind, step }) => `${kind} at ${step}`).join(', ')}`;
      throw error;
    } finally {
      await faults.stop();
      await Promise.all(site.stations.map((one) => one.kill()));
    }
  }

  async check() {
    const { site, schedule, run, faults, tally } = this;
    const jobs = await site.service.jobs();
    expect(jobs.length, 'jobs').toBe(1);
    const senders = site.stations.filter((one) => one.states().includes('submitted'));
    expect(senders.length, 'workstations that say they sent the run').toBe(1);
    const outcomes = await senders[0].outcomes();
    expectOutcomes(outcomes, jobs[0], run.samples, schedule);
    const codeOf = (name: string) => outcomes.find(({ sample }) => sample === name).remoteName;
    await expectReads(site, jobs[0], run.samples, schedule, schedule.codedNames ? codeOf : undefined);
    expect(senders[0].stagedFiles(), 'staged files left behind').toEqual([]);
    // Where a run grows, is prepared or is raced for, a fault's moment may never come.
    if (run.folder === '') expect(faults.struck.length, 'faults that struck').toBe(schedule.faults.length);

    for (const { kind, step, afterEffect } of faults.struck) {
      if (kind !== 'kill') tally(`fault: ${kind}`);
      if (afterEffect && ['post', 'complete'].includes(step)) tally(`struck after ${step} took effect`);
    }
    if (site.storage.count(({ method }) => method === 'PUT') > 0) tally('with a multipart file');
    if (site.stations.filter((one) => one.states().length > 0).length > 1)
      tally('begun by both workstations');
  }

  private noteKill(station: Workstation) {
    const { codedNames, removeHost } = this.schedule;
    this.kills++;
    this.tally('kill');
    if ((codedNames || removeHost) && station.hasUnprepared())
      this.tally('killed with sources still to prepare');
    this.faults.beforeRestart(station);
  }

  private async submit(station: Workstation) {
    const { run, faults, schedule } = this;
    const paths = run.folder
      ? [join(station.reads, run.folder)]
      : [
          ...run.samples.flatMap(({ files }) => files.map(({ name }) => join(station.reads, name))),
          '--platform',
          'illumina',
        ];
    const submit = ['submit', ...paths, '--sample-type', 'stool', '--json', ...this.flags];
    for (let args = submit, starts = 1; ; starts++) {
      expect(starts, 'starts of the command line').toBeLessThanOrEqual(schedule.faults.length + 1);
      const { code, signal, stdout, stderr } = await station.start(args);
      if (signal === 'SIGKILL') {
        this.noteKill(station);
        args = schedule.restartWith === 'resume' ? ['resume', '--json'] : submit;
        continue;
      }
      const { submissions: [submission] = [], error } = JSON.parse(stdout || '{}');
      const reason = submission?.reasonCode ?? error?.code;
      if (submission?.state === 'held' && isEarned(reason, faults.struck)) {
        this.tally(`held, then retried: ${reason}`);
        args = ['queue', 'retry', submission.id, '--json'];
        continue;
      }
      if (schedule.senders.length > 1 && code !== 0 && BEATEN.includes(reason))
        return this.tally(`told of the other workstation: ${reason}`);
      const said = `${args[0]} ended with ${code ?? signal}: ${stdout}${stderr}`;
      expect([code, submission?.state], said).toEqual([0, 'submitted']);
      return expect(
        (await this.site.service.jobs()).map(({ id }) => id),
        'jobs',
      ).toEqual([submission.jobId]);
    }
  }

  private watch(station: Workstation) {
    void station.start([...watchArgs(station.reads), ...this.flags]);
  }

  /** Meanwhile it starts each killed watcher again, and retries each hold that was earned and told of. */
  private until(what: string, isSo: () => boolean) {
    const { watchers, faults } = this;
    return until(what, watchers, async () => {
      for (const station of watchers) {
        if (station.hasCrashed()) return false;
        if (!station.isAlive()) {
          await station.current().ended;
          this.noteKill(station);
          this.watch(station);
        }
        if (station.told('held').length === 0 || !station.states().includes('held')) continue;
        await station.withEngine(({ submissions }) => {
          for (const { id, state, reasonCode } of submissions.list({ offset: 0, limit: 10 }).items) {
            // That one is lifted when the other workstation has said what came of its post.
            if (state !== 'held' || (reasonCode === 'right-taken' && this.site.stations.length > 1)) continue;
            expect(isEarned(reasonCode, faults.struck), `a hold for ${reasonCode} was earned`).toBe(true);
            this.tally(`held, then retried: ${reasonCode}`);
            submissions.ask(id, 'retry');
          }
        });
      }
      return watchers.every((one) => one.isAlive()) && isSo();
    });
  }

  private async kill(fault: Planned) {
    await this.until('the watchers are running', () => true);
    const victim = this.watchers[Math.floor(fault.dice * 1000) % this.watchers.length];
    await this.faults.doom(victim, fault)();
  }

  private async sequence() {
    const { site, schedule, run, faults, watchers } = this;
    for (const station of watchers) this.watch(station);
    // A run that was never seen unfinished would count as an earlier one.
    await this.until('the run was seen', () => watchers.every((one) => one.runs().length > 0));
    for (let batch = 0; batch < BATCHES; batch++) {
      run.grow();
      for (const fault of faults.pending('growing').filter((own) => own.batch === batch)) {
        await delay(fault.dice * 900);
        await this.kill(fault);
      }
      const written = run.samples.flatMap(({ files }) => files.slice(0, batch + 1)).length;
      // Only MinKNOW's files are sent before their run ends.
      if (schedule.isHasty || schedule.layout === 'illumina') await delay(BETWEEN_BATCHES_MS);
      else
        await this.until(`batch ${batch} was taken up`, () =>
          watchers.some((one) => (schedule.join ? one.sourceCount() : one.storedCount()) >= written),
        );
    }
    await delay(schedule.isHasty ? BETWEEN_BATCHES_MS : LULL_MS);
    expect(site.api.count(POST), 'posts before the run had ended').toBe(0);
    if (site.storage.seen.length > 0) this.tally('uploading before the run ended');
  }

  private async awaitWatchers() {
    const { watchers, faults } = this;
    const hasEnded = (one: Workstation) =>
      one.states().includes('submitted') || one.runs().includes('sent-by-other');
    await this.until('every watcher knows of the job', () => watchers.every(hasEnded));
    for (const fault of faults.pending('afterwards')) {
      await this.kill(fault);
      await this.until('it is watching again', () =>
        watchers.every((one) => one.current().said.stdout !== ''),
      );
      await delay(LULL_MS);
      const open = watchers
        .flatMap((one) => one.states())
        .filter((state) => !/submitted|cancelled/.test(state));
      expect(open, 'submissions begun after a restart').toEqual([]);
    }
  }
}
