import { Emitter } from '../../support/emitter';
import { messageOf } from '../../support/errors';
import { tryLock, type Lock } from '../../support/lock';
import type { Tools } from '../ports';
import type { DoubleLookout } from '../repeats/doubles';
import type { RightsKeeper } from '../rights/keeper';
import { Runner } from './runner';
import { Resumer } from '../stage/resume';
import { Sweeper } from '../stage/sweep';
import { isActive } from '../status';
import type { Submission } from '../store';

/** `all` is a running engine's; a command takes on only what it was asked for. */
type Scope = 'all' | readonly string[];

const TICK_MS = 250;
/** A running engine with nothing to do only has to notice other processes' requests. */
const IDLE_TICK_MS = 1000;
const PAUSE_AFTER_TROUBLE_MS = 10_000;

/**
 * Does the data folder's work while this process holds the engine lock, and otherwise watches the ledger
 * for the engine that does, ready to take over.
 */
export class Scheduler {
  /** The ledger's submissions changed, here or in another process. */
  readonly changed = new Emitter();
  /** Why the ledger cannot be written, while that lasts. */
  private ledgerTrouble: unknown = null;
  private readonly scopes = new Set<{ scope: Scope }>();
  private readonly runners = new Map<string, Runner>();
  private readonly sweeper: Sweeper;
  private readonly resumer: Resumer;
  private lock: Lock | null = null;
  private timer: NodeJS.Timeout | undefined;
  private foreignVersion = 0;
  private hasWritten = false;
  private isIdle = false;
  private isStale = true;
  private isTickDue = false;
  private pausedUntil = 0;

  constructor(
    private readonly tools: Tools,
    private readonly afterPosts: { rights: RightsKeeper; doubles: DoubleLookout },
    private readonly lockPath: string,
  ) {
    this.sweeper = new Sweeper(tools);
    this.resumer = new Resumer(tools);
    tools.store.written.on(() => {
      this.hasWritten = true;
      this.sweeper.nudge();
    });
    for (const news of [tools.store.written, tools.settings.changed, tools.hostIndexes.changed]) {
      news.on(() => {
        this.poke();
      });
    }
    tools.auth.changed.on(() => {
      for (const runner of this.runners.values()) runner.nudge();
    });
  }

  /** Why no work can be done, while that lasts. */
  get trouble(): unknown {
    return this.tools.settings.policy.failure() ?? this.ledgerTrouble;
  }

  /**
   * Takes on the submissions in `scope`. Returns a function that ends this; the last to end stops the work and frees
   * the lock.
   */
  engage(scope: Scope): () => Promise<void> {
    const engagement = { scope };
    this.scopes.add(engagement);
    this.poke();
    return async () => {
      this.scopes.delete(engagement);
      if (this.scopes.size === 0) await this.stop();
    };
  }

  async stop(): Promise<void> {
    this.scopes.clear();
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const runner of this.runners.values()) runner.stop();
    await Promise.allSettled([...this.runners.values()].map((runner) => runner.done));
    await Promise.all([
      this.sweeper.done(),
      this.resumer.done(),
      this.afterPosts.doubles.finish(),
      this.tidyRights(),
    ]);
    if (this.scopes.size > 0) return;
    this.lock?.release();
    this.lock = null;
  }

  /**
   * Gives back rights before exiting, taking the lock if need be: after a `cancel`, nothing else may run here for
   * days.
   */
  private async tidyRights(): Promise<void> {
    const { rights } = this.afterPosts;
    if (!this.hasWritten && !this.lock) return;
    this.hasWritten = false;
    if (this.tools.ledger.failure() || !rights.hasWork()) return;
    this.lock ??= tryLock(this.lockPath);
    if (this.lock) await rights.tidy();
  }

  private poke(): void {
    this.isStale = true;
    if (this.isTickDue) return;
    this.isTickDue = true;
    setImmediate(() => {
      this.isTickDue = false;
      this.tick(false);
    });
  }

  private tick(isTimed: boolean): void {
    if (this.scopes.size === 0) return;
    try {
      const version = this.tools.ledger.foreignVersion();
      let isStale = this.isStale || version !== this.foreignVersion;
      this.foreignVersion = version;
      this.isStale = false;
      if (!this.lock && (this.lock = tryLock(this.lockPath))) isStale = true;
      if (this.lock && (isStale || this.ledgerTrouble !== null)) this.reconcile();
      if (this.lock && isStale) this.sweeper.nudge();
      if (this.lock && [...this.scopes].some(({ scope }) => scope === 'all')) this.resumer.look();
      if (this.lock) this.afterPosts.rights.look();
      this.afterPosts.doubles.look();
      if (isTimed) for (const runner of this.runners.values()) runner.publish();
      if (isStale) this.changed.emit();
    } catch (error) {
      this.noteTrouble(error);
    }
    this.setTimer(isTimed);
  }

  private setTimer(hasFired: boolean): void {
    const isIdle = this.runners.size === 0 && [...this.scopes].every(({ scope }) => scope === 'all');
    if (this.timer && !hasFired && isIdle === this.isIdle) return;
    this.isIdle = isIdle;
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => {
        this.tick(true);
      },
      isIdle ? IDLE_TICK_MS : TICK_MS,
    );
  }

  private reconcile(): void {
    const { store, transfer, settings } = this.tools;
    const { policy } = settings;
    const mayGoOn = ({ status }: Submission): boolean => !policy.failure() || status.state === 'submitting';
    // A release that is too old still settles its posts.
    const open = policy.breakage() ? [] : store.open().filter(mayGoOn);
    this.resumer.update(open);
    const active = open.filter(({ status }) => isActive(status.state));
    const asked = active.filter(({ id }) => this.isInScope(id));
    const blockers = asked.flatMap((submission) => store.postingRivals(submission));
    const due = new Map([...blockers, ...asked].map((submission) => [submission.id, submission]));
    for (const [id, runner] of this.runners) {
      const submission = due.get(id);
      if (submission) runner.update(submission);
      else runner.stop();
    }
    if (transfer.clock.monotonic() < this.pausedUntil) return;
    this.ledgerTrouble = null;
    for (const submission of due.values()) if (!this.runners.has(submission.id)) this.start(submission);
  }

  private isInScope(id: string): boolean {
    return [...this.scopes].some(({ scope }) => scope === 'all' || scope.includes(id));
  }

  private start(submission: Submission): void {
    const runner = new Runner(this.tools, submission, () => !this.isInScope(submission.id));
    this.runners.set(submission.id, runner);
    void runner.done
      .catch((error: unknown) => {
        this.noteTrouble(error);
      })
      .finally(() => {
        this.runners.delete(submission.id);
        this.sweeper.nudge();
        this.poke();
      });
  }

  private noteTrouble(error: unknown): void {
    if (this.ledgerTrouble === null)
      this.tools.log.error('The ledger cannot be used', { cause: messageOf(error) });
    this.ledgerTrouble = error;
    this.pausedUntil = this.tools.transfer.clock.monotonic() + PAUSE_AFTER_TROUBLE_MS;
    this.changed.emit();
  }
}
