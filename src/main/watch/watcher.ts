import { serviceKey } from '../settings/service-key';
import { Alarm } from '../support/alarm';
import { Failure, messageOf } from '../support/errors';
import type { Lock } from '../support/lock';
import { tryWatcherLock, watcherName } from '../support/watcher-lock';
import { barOn } from './folders/policy';
import type { Folder } from './folders/store';
import { FolderWatcher } from './folder-watcher';
import type { PolicyFolders } from './folders/policy-folders';
import type { WatchTools } from './ports';
import type { Reviews } from './runs/review';

/** Which folders a process watches, as they stand in the ledger now. */
type Selection = (folders: Folder[]) => Folder[];

const LOOK_FOR_CHANGES_MS = 2000;

/** Keeps a `FolderWatcher` for each folder in the ledger. Any process may change the list, but only one watches. */
export class Watcher {
  private readonly watchers = new Map<string, { watcher: FolderWatcher; stamp: string }>();
  private readonly stopper = new AbortController();
  private readonly alarm = new Alarm();
  private lock: Lock | null = null;
  private done: Promise<void> | undefined;

  constructor(
    private readonly tools: WatchTools,
    private readonly home: string,
    private readonly policy: PolicyFolders,
    private readonly reviews: Reviews,
  ) {}

  /** Takes the lock now, or throws a failure that names who has it. */
  claim(program: string): void {
    if (this.tryClaim(program)) return;
    throw new Failure(
      'already-watching',
      `${watcherName(this.home)} is already watching the folders of ${this.home}. Stop it first. The app, and watch with no folder named, also take up a folder that you add (readlift folders add).`,
      'busy',
    );
  }

  /** Without `claim`, it takes the lock whenever it has folders to watch and no other process does. */
  start(program: string, select: Selection): void {
    const isClaimed = this.lock !== null;
    this.done ??= this.loop(program, select, isClaimed).catch(() => undefined);
  }

  /** This process changed a folder or a run. */
  nudge(): void {
    this.alarm.ring();
  }

  isWell(): boolean {
    return this.watchers.size > 0 && [...this.watchers.values()].every(({ watcher }) => watcher.isWell());
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await this.done;
    await Promise.allSettled([...this.watchers.values()].map(({ watcher }) => watcher.stop()));
    this.lock?.release();
    this.lock = null;
  }

  private async loop(program: string, select: Selection, isClaimed: boolean): Promise<void> {
    const { ledger, folders, rules, settings, changed, log } = this.tools;
    for (let version = ledger.foreignVersion(); ;) {
      try {
        const before = version;
        version = ledger.foreignVersion();
        if (version !== before) changed.emit();
        const { service } = settings.current();
        void this.policy.follow();
        const allowed = folders
          .all()
          .filter((folder) => service && folder.service === serviceKey(service) && !barOn(settings, folder));
        const wanted = select(allowed).map((folder) => rules.folder(folder));
        await this.reconcile(wanted.length > 0 && this.tryClaim(program) ? wanted : []);
        this.reviews.follow();
        if (wanted.length === 0 && !isClaimed) {
          this.lock?.release();
          this.lock = null;
        }
      } catch (error) {
        log.error('The watched folders could not be read', { cause: messageOf(error) });
      }
      await this.alarm.wait(LOOK_FOR_CHANGES_MS, this.stopper.signal);
    }
  }

  private async reconcile(wanted: readonly Folder[]): Promise<void> {
    for (const [id, { watcher }] of this.watchers) {
      if (wanted.some((folder) => folder.id === id)) continue;
      this.watchers.delete(id);
      // A share that hangs must not hold up the other folders.
      await Promise.race([watcher.stop(), this.tools.clock.sleep(LOOK_FOR_CHANGES_MS)]);
    }
    for (const folder of wanted) {
      const stamp = JSON.stringify([
        folder.config,
        folder.owner,
        folder.includeExisting,
        this.tools.runs
          .asked(folder.id)
          .map((run) => [run.id, run.requests, run.plannedUnder, this.tools.rules.of(run).stamps]),
      ]);
      const known = this.watchers.get(folder.id);
      if (known && known.stamp !== stamp) known.watcher.update(folder);
      this.watchers.set(folder.id, {
        stamp,
        watcher: known?.watcher ?? new FolderWatcher(this.tools, folder, (id) => this.watchers.has(id)),
      });
    }
  }

  private tryClaim(program: string): boolean {
    this.lock ??= tryWatcherLock(this.home, program);
    return this.lock !== null;
  }
}
