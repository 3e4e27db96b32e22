import { setMaxListeners } from 'node:events';
import { LAB_FOLDER_AWAY } from '../../lab-folder/reach';
import { baseUrlOf } from '../../settings/service-key';
import { Alarm } from '../../support/alarm';
import { Failure, messageOf, needsSignIn } from '../../support/errors';
import { ContentFailure, SOURCE_AWAY, SOURCE_CHANGED } from '../../transfer/source-failure';
import { StagedFileFailure } from '../../transfer/staged';
import { Uploader } from '../../transfer/uploader';
import { ActivityTracker } from './activity';
import { carry } from './carry';
import { confirmLocks } from '../locks';
import type { Tools, Work } from '../ports';
import { post } from '../post/post';
import { everyChange, reaccept } from './reaccept';
import { settle } from '../post/settle';
import { awaitLabFolder, stopIfSent } from '../rights/meet';
import { renewRecipe } from '../stage/recipe';
import { takeStock } from '../stage/sweep';
import { isActive, type Hold } from '../status';
import type { Submission } from '../store';
import { awaitsUpdate, confirmRelease } from '../updating';
import { confirmClaim, confirmRules, RULES_CHANGED } from '../watched';

const LOOK_AGAIN_MS = 5000;
const IDLE_MS = 60_000;
const UNEXPECTED = 'unexpected';

/** Takes one submission from wherever the ledger says it is to its job, a hold or a stop. */
export class Runner {
  /** Rejects only when the ledger cannot be written. */
  readonly done: Promise<void>;
  private readonly controller = new AbortController();
  private readonly alarm = new Alarm();
  private readonly work: Work;
  private readonly revision: number;
  private isCompared = false;
  private hasAskedOthers = false;
  /** The pieces whose staged files have been lost or damaged once. */
  private readonly lost = new Set<string>();

  /** With `settleOnly` it just clears a post that blocks another submission. */
  constructor(
    tools: Tools,
    private seen: Submission,
    private readonly settleOnly: () => boolean,
  ) {
    // Many uploads may wait for the lab folder at once, which is no leak to warn of.
    setMaxListeners(0, this.controller.signal);
    this.revision = seen.status.revision;
    this.work = {
      ...tools,
      id: seen.id,
      client: tools.clientFor(seen.owner),
      tracker: new ActivityTracker(tools.transfer.clock),
      signal: this.controller.signal,
      rank: () => this.seen.seq - this.seen.priority * 2 ** 32,
      news: async (withinMs) => {
        this.publish();
        await this.alarm.wait(withinMs, this.controller.signal);
      },
    };
    this.done = this.run();
  }

  /** Takes in what the ledger says now. */
  update(now: Submission): void {
    const before = this.seen;
    this.seen = now;
    if (now.status.revision !== this.revision || renewRecipe(this.work, now.id)) this.stop();
    if (
      now.wantedAt !== before.wantedAt ||
      now.status.approved !== before.status.approved ||
      now.status.sealed !== before.status.sealed
    )
      this.nudge();
  }

  nudge(): void {
    // Its cause may be gone, so the wait is not shown until the work has looked again.
    const { waitingFor } = this.work.tracker.snapshot();
    if (waitingFor === 'sign-in' || waitingFor === 'files' || waitingFor === 'rules')
      this.work.tracker.waitFor(null);
    this.alarm.ring();
  }

  publish(): void {
    if (!this.controller.signal.aborted) this.work.store.publish(this.seen, this.work.tracker.snapshot());
  }

  stop(): void {
    this.controller.abort();
  }

  private async run(): Promise<void> {
    const { work } = this;
    const { storageRegion } = this.seen;
    // A watcher may move it to another region a moment before this runner is stopped.
    const regionNow = (): string | null => work.store.storageRegion(work.id);
    const beforeSending = async (): Promise<void> => {
      await confirmClaim(work);
      confirmRules(work.planner, work.id);
      confirmLocks(work);
      if (regionNow() !== storageRegion) this.stop();
      work.signal.throwIfAborted();
    };
    const uploader = new Uploader(
      {
        ...work.transfer,
        client: work.client,
        get storageRegion() {
          return regionNow();
        },
        rank: work.rank,
        observer: work.tracker,
        beforeSending,
        release: (paths) => work.staged.remove(paths),
      },
      work.id,
    );
    try {
      for (;;) {
        const submission = work.store.get(work.id);
        const { state, revision } = submission.status;
        if (!isActive(state) || revision !== this.revision || (this.settleOnly() && state !== 'submitting'))
          return;
        work.signal.throwIfAborted();
        await this.step(submission, uploader).catch((error: unknown) => this.recover(error));
      }
    } catch (error) {
      if (!work.signal.aborted) throw error;
    } finally {
      uploader.close();
    }
  }

  private async step(submission: Submission, uploader: Uploader): Promise<void> {
    const { work } = this;
    const { owner, status } = submission;
    if (!(await work.auth.isSignedIn(owner))) {
      throw new Failure(
        'sign-in-needed',
        `Sign in as ${owner.email}, at ${baseUrlOf(owner.service)}, and it carries on.`,
        'sign-in',
      );
    }
    if (status.state === 'submitting') return settle(work);
    confirmRelease(work);
    await confirmClaim(work);
    confirmRules(work.planner, work.id);
    confirmLocks(work);
    if (renewRecipe(work, work.id)) return;
    if (status.reaccept) await reaccept(work);
    if (status.sealed && !this.hasAskedOthers) {
      this.hasAskedOthers = true;
      if (status.jobsBeforePost === null && (await stopIfSent(work))) return;
    }
    if (!this.isCompared) await takeStock(work, work.id);
    await carry(work, uploader, this.isCompared);
    this.isCompared = true;
    const wait = !status.sealed
      ? 'run'
      : !status.approved
        ? 'approval'
        : work.store.postingRivals(submission).length > 0
          ? 'same-name'
          : null;
    if (wait === null) return post(work);
    work.tracker.waitFor(wait);
    await work.news(wait === 'same-name' ? 250 : IDLE_MS);
  }

  private async recover(error: unknown): Promise<void> {
    const { store, tracker, log, ledger, id, signal } = this.work;
    signal.throwIfAborted();
    this.isCompared = false;
    const code = error instanceof Failure ? error.code : UNEXPECTED;
    if (code === 'disk-full' || code.startsWith('ledger-')) throw error;
    if (error instanceof StagedFileFailure) {
      const { uploadId, position } = error.piece;
      const key = [uploadId, position].join();
      this.work.transfer.store.pieces.unstage(uploadId, position);
      const isFirstLoss = !this.lost.has(key);
      this.lost.add(key);
      if (isFirstLoss) return;
    }
    if (code === RULES_CHANGED || awaitsUpdate(code)) {
      tracker.waitFor(code === RULES_CHANGED ? 'rules' : 'update', messageOf(error));
      return this.work.news(LOOK_AGAIN_MS);
    }
    if (code === LAB_FOLDER_AWAY) return awaitLabFolder(this.work, messageOf(error));
    if (needsSignIn(error) || code === SOURCE_AWAY) {
      tracker.waitFor(code === SOURCE_AWAY ? 'files' : 'sign-in', messageOf(error));
      return this.work.news(LOOK_AGAIN_MS);
    }
    log.warn('A submission is held', {
      submission: id,
      code,
      stack: code === UNEXPECTED && error instanceof Error ? error.stack : undefined,
    });
    const hold = await this.holdFor(error);
    signal.throwIfAborted();
    ledger.durably(() => {
      // If the revision has changed, files were probably moved meanwhile. The next runner has their new paths.
      if (store.get(id).status.revision === this.revision) store.apply(id, { type: 'hold', hold });
    });
  }

  private async holdFor(error: unknown): Promise<Hold> {
    if (!(error instanceof Failure)) {
      const message = `Readlift met a fault of its own (${messageOf(error)}). Nothing is lost: retry, and report it if it comes back.`;
      return { code: UNEXPECTED, message };
    }
    if (!(error instanceof ContentFailure)) return { code: error.code, message: error.message };
    const [first] = error.paths;
    const { code, message, paths } =
      error.code === SOURCE_CHANGED && first ? await everyChange(this.work, first) : error;
    return { code, message, paths: [...paths] };
  }
}
