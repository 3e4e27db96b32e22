/** Keeps the claims that this workstation holds in step with its ledger, and notices when one has been taken over. */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Claim, Latest } from '../../../lab-folder/claims';
import { Chore } from '../../../support/chore';
import { withLock } from '../../../support/lock';
import { isWatched } from '../../folders/store';
import type { WatchTools } from '../../ports';
import { finalsAt, noting, planAgain, REVISABLE } from '../decision';
import { stagesOf } from '../reading';
import { finalsOf, holdsWork, isLive, type WatchedRun } from '../run';
import { bequestOf, withSheetContent, type Bequest } from './bequest';

const ROUND_MS = 1000;
const REST_MS = 100;
/** How often a claim that has nothing new to say is read, to see whether it still holds. */
const RECHECK_MS = 5000;
/** An upload relies on a check this old at most, which is less than the silence that allows a takeover. */
const FRESH_MS = 500;
const BEAT = { leastMs: 200, mostMs: 2000 };

type Check = { bequest: Bequest; isHeld: boolean; steady: number; wall: number };

export class ClaimKeeper {
  private readonly chore: Chore;
  private readonly stopper = new AbortController();
  private readonly checks = new Map<string, Check>();
  private readonly checking = new Map<string, Promise<void>>();
  private tended = '';

  constructor(
    private readonly tools: WatchTools,
    private readonly home: string,
    private readonly onLost: () => void,
  ) {
    this.chore = new Chore({ name: 'Keeping claims', everyMs: ROUND_MS, log: tools.log }, (signal) =>
      this.round(signal),
    );
    for (const { changed } of [tools, tools.submissions, tools.drafts]) {
      changed.on(() => {
        this.chore.nudge();
      });
    }
  }

  start(): void {
    this.chore.start();
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await Promise.allSettled([this.chore.stop(), ...this.checking.values()]);
  }

  /** Whether the run is this workstation's to send, as the lab folder says now. Rejects while that is out of reach. */
  async holds({ record: { claim } }: WatchedRun): Promise<boolean> {
    if (!claim || !this.tools.labFolder.isSet()) return true;
    if (claim.generation === 0) return false;
    // If this process was paused during a check, its answer is already stale, so it asks again. Only once more, since
    // on a slow share every answer is stale.
    for (let tries = 0; tries < 2 && this.ageOf(claim.key) > FRESH_MS; tries++) await this.check(claim.key);
    return this.checks.get(claim.key)?.isHeld === true;
  }

  /**
   * Writes the run's claim now, since the process in which a person asked may end at once. The next round makes up
   * for a failure.
   */
  async publish(runId: number): Promise<void> {
    const claim = this.tools.runs.get(runId)?.record.claim;
    if (!claim || !this.tools.labFolder.isSet()) return;
    await this.checking.get(claim.key)?.catch(() => undefined);
    await this.check(claim.key).catch(() => undefined);
  }

  private async round(signal: AbortSignal): Promise<void> {
    const { tools } = this;
    const { labFolder, runs, claims, takeover } = tools;
    if (!labFolder.isSet()) return;
    const own = runs.claimed().filter(isToPublish);
    const keys = new Set(own.flatMap(({ record }) => record.claim?.key ?? []));
    for (const key of this.checks.keys()) if (!keys.has(key)) this.checks.delete(key);
    if (keys.size > 0)
      labFolder.heartbeats.start(Math.min(Math.max(takeover.ms / 4, BEAT.leastMs), BEAT.mostMs));

    const tended = own.filter((run) => this.canTend(run)).flatMap(({ record }) => record.claim?.key ?? []);
    const mark = JSON.stringify([labFolder.path(), labFolder.id(), tended]);
    if (mark !== this.tended) await claims.tend(tended);
    this.tended = mark;

    const isDue = (key: string): boolean =>
      this.ageOf(key) > RECHECK_MS ||
      !isDeepStrictEqual(this.current(key)?.bequest, this.checks.get(key)?.bequest);
    const done = await Promise.allSettled([...keys].filter(isDue).map((key) => this.check(key)));
    for (const result of done) if (result.status === 'rejected') throw result.reason;
    // An upload changes the ledger many times a second.
    await tools.clock.sleep(REST_MS, signal);
  }

  /**
   * Whether this workstation can work on the run. False when it is signed out, has lost the folder or is stopped by
   * policy, so that a standby takes over.
   */
  private canTend(run: WatchedRun): boolean {
    const { rules, submissions, settings } = this.tools;
    if (settings.policy.failure()) return false;
    const { scan } = rules.shown(run.folderId);
    const isSignedOut =
      run.record.status.code === 'signed-out' ||
      finalsOf(run).some((id) => submissions.get(id).waitingFor === 'sign-in');
    return !isSignedOut && scan?.health !== 'lost' && (!isLive(run) || isWatched({ scan }));
  }

  /**
   * Milliseconds since the claim was checked, by whichever clock says more: on some systems only the wall clock
   * counts sleep.
   */
  private ageOf(key: string): number {
    const { clock } = this.tools;
    const last = this.checks.get(key);
    return last ? Math.max(clock.monotonic() - last.steady, clock.now() - last.wall) : Infinity;
  }

  private check(key: string): Promise<void> {
    // Another process of this data folder must not write an older state over a newer one.
    const checking =
      this.checking.get(key) ??
      withLock(join(this.home, 'claims.lock'), () => this.compare(key), this.stopper.signal).finally(() =>
        this.checking.delete(key),
      );
    this.checking.set(key, checking);
    return checking;
  }

  /** Copies of a run share its claim. The copy that is being sent is the one that the claim describes. */
  private current(key: string): { run: WatchedRun; generation: number; bequest: Bequest } | null {
    const records = this.tools.runs
      .claimed()
      .filter((run) => run.record.claim?.key === key && isToPublish(run));
    const run = records.find(holdsWork) ?? records.find(isLive) ?? records[0];
    const standing = run?.record.claim;
    return standing
      ? { run, generation: standing.generation, bequest: bequestOf(this.tools, run, standing) }
      : null;
  }

  private async compare(key: string): Promise<void> {
    const { claims, clock, labFolder } = this.tools;
    const asked = { steady: clock.monotonic(), wall: clock.now() };
    const latest = await claims.latest(key);
    const now = this.current(key);
    this.checks.delete(key);
    if (!now) return;
    const { run, generation, bequest } = now;
    const before = latest.state === 'ok' ? latest.claim : null;
    // A file of its own that has been damaged is written again.
    const isHeld =
      generation > 0 && latest.generation === generation && (!before || before.holder.id === labFolder.me.id);

    if ('ending' in bequest) await this.end(key, latest, isHeld, { plan: null, ending: bequest.ending });
    else if (!isHeld) this.lose(key);
    else {
      const plan = await withSheetContent(bequest, before?.plan ?? null);
      const isKnown =
        before?.ending === null && isDeepStrictEqual(before.plan, JSON.parse(JSON.stringify(plan)));
      if (!isKnown) await claims.update(key, generation, { plan, ending: null });
      if (isLetGo(this.tools, run)) this.forget(key);
    }
    this.checks.set(key, { bequest, isHeld, ...asked });
  }

  /** The claim is forgotten only once it has been read back, since a write that timed out may still land. */
  private async end(
    key: string,
    latest: Latest,
    isHeld: boolean,
    ended: Omit<Claim, 'holder'>,
  ): Promise<void> {
    const { claims } = this.tools;
    if (latest.state === 'absent') await claims.take(key, 1, ended);
    else if (isHeld && (latest.state !== 'ok' || latest.claim.ending === null))
      await claims.update(key, latest.generation, ended);
    else this.forget(key);
  }

  /**
   * Notes that the claim was taken over. The run's submissions stop at once, and the watcher's next look finds who
   * has it.
   */
  private lose(key: string): void {
    const { tools } = this;
    this.change(key, (run) => {
      const { claim } = run.record;
      if (!claim || finalsOf(run).some((id) => tools.submissions.collector.hasRights(id))) return run;
      if (isLetGo(tools, run)) return noting(run, { claim: undefined });
      return planAgain(noting(run, { claim: { ...claim, generation: 0 } })).run;
    });
    this.onLost();
  }

  private forget(key: string): void {
    this.change(key, (run) => (isLive(run) ? run : noting(run, { claim: undefined })));
  }

  private change(key: string, change: (run: WatchedRun) => WatchedRun): void {
    const { ledger, runs } = this.tools;
    ledger.transaction(() => {
      for (const run of runs.claimed()) if (run.record.claim?.key === key) runs.save(change(run));
    });
  }
}

/** A dismissal is published also where nobody had claimed the run yet. */
function isToPublish({ record: { claim, status } }: WatchedRun): boolean {
  return (claim?.generation ?? 0) > 0 || status.code === 'dismissed';
}

/** Parked with nothing to send and nothing to ask, as when the filters chose no sample. A standby may judge for itself. */
function isLetGo(tools: WatchTools, run: WatchedRun): boolean {
  const { status } = run.record;
  if (isLive(run) || status.code === 'already-sent' || status.code === 'partly-sent') return false;
  const stages = stagesOf(tools, tools.rules.shown(run.folderId), run);
  return finalsAt(run, stages, ...REVISABLE, 'posting').length === 0;
}
