import { Alarm } from '../support/alarm';
import { Failure, fileCause, messageOf, NO_ANSWER, systemCode } from '../support/errors';
import { isGone } from '../support/files';
import { isWithin } from '../support/paths';
import { guardFolders } from '../support/shares/guard';
import { ChangeEvents } from './scan/change-events';
import { discover } from './scan/discover';
import { readBacklog } from './runs/backlog';
import { admit, firstSight, type Newcomer } from './runs/first-sight';
import { signedInOwner, signInWanted } from './folders/owner';
import { presenceOf, UNMOUNTED } from './folders/presence';
import type { Folder, Scan } from './folders/store';
import { unchangedAmong } from './scan/listing';
import type { WatchTools } from './ports';
import { resultsIn } from './scan/read-run';
import { checkRules, lookAtParked, step } from './runs/steps';
import { RunLoops } from './runs/loops';
import { RunPlaces } from './runs/places';
import type { Location } from './runs/run';
import type { RunOutline } from './runs/store';

type Condition = 'folder-watching' | 'folder-signed-out';

const LEAST_REST_MS = 250;
/** A share that hangs gives no error, only a scan that does not end. */
const LONGEST_SCAN_MS = 600_000;

/** Watches one folder: finds its runs, and keeps a loop going for each that is not parked. */
export class FolderWatcher {
  private readonly stopper = new AbortController();
  private readonly alarm = new Alarm();
  private readonly loops: RunLoops;
  private readonly done: Promise<void>;
  private backlog: Promise<void> | null = null;
  private events: ChangeEvents | 'failed' | null = null;
  private parkedPaths = new Set<string>();
  private instrumentPaths = new Set<string>();
  private unreadable: string[] = [];
  /**
   * When to raise an alert for each run that cannot be read. Such a run is not in the ledger, so the overdue check
   * misses it.
   */
  private unmet = new Map<string, number>();
  private identity: string | null = null;
  private isLost = false;
  private scannedAt = -Infinity;
  private told = { watching: false, signedOut: false };

  constructor(
    private readonly tools: WatchTools,
    private folder: Folder,
    isWatched: (folderId: string) => boolean,
  ) {
    const { signal } = this.stopper;
    this.loops = new RunLoops(tools, {
      isLost: () => this.isLost,
      isWatched,
      onEnded: () => {
        this.alarm.ring();
      },
      signal,
    });
    this.done = this.loop().catch(() => undefined);
  }

  /** Its settings, or what a person asked of a run, may have changed. */
  update(folder: Folder): void {
    this.folder = folder;
    this.alarm.ring();
    this.loops.wake();
  }

  isWell(): boolean {
    const sinceMs = this.tools.clock.monotonic() - this.scannedAt;
    return !this.isLost && sinceMs < this.folder.config.rescanSeconds * 1000 + LONGEST_SCAN_MS;
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await Promise.all([this.done, this.loops.stopped()]);
    await this.backlog;
    this.closeEvents();
    const scan = this.tools.folders.get(this.folder.id)?.scan;
    if (scan) this.tools.folders.saveScan(this.folder.id, { ...scan, pid: null });
  }

  private async loop(): Promise<void> {
    const { clock, log } = this.tools;
    const { signal } = this.stopper;
    for (let rescannedAt = -Infinity; ;) {
      const began = clock.monotonic();
      const isRescan = began >= rescannedAt + this.folder.config.rescanSeconds * 1000 - 5;
      if (isRescan) rescannedAt = began;
      await this.scan(isRescan).catch((error: unknown) => {
        signal.throwIfAborted();
        log.error('A scan failed', { folder: this.folder.id, cause: systemCode(error) ?? messageOf(error) });
      });
      await clock.sleep(
        Math.min(LEAST_REST_MS + clock.monotonic() - began, this.folder.config.rescanSeconds * 1000),
        signal,
      );
      await this.alarm.wait(
        rescannedAt + this.folder.config.rescanSeconds * 1000 - clock.monotonic(),
        signal,
      );
    }
  }

  private async scan(isRescan: boolean): Promise<void> {
    const { tools, folder } = this;
    guardFolders(folder.path, folder.config.sheetsDir);
    const before = tools.folders.get(folder.id)?.scan ?? null;
    let identity: string | null;
    try {
      identity = await this.checkPresent(before);
      await this.findRuns(isRescan || this.isLost);
    } catch (error) {
      if (systemCode(error) === undefined || (error instanceof Failure && error.code !== UNMOUNTED))
        throw error;
      const cause = error instanceof Failure ? error.message : fileCause(error);
      const detail = `${folder.path} cannot be read because ${cause}. Check its disk or share; watching goes on by itself when it is back.`;
      this.isLost = true;
      this.closeEvents();
      this.saveScan({ health: 'lost', detail, identity: before?.identity ?? null });
      return;
    }

    const wasLost = this.isLost;
    this.isLost = false;
    this.scannedAt = tools.clock.monotonic();
    this.events ??= this.openEvents();
    if (isRescan || wasLost) this.loops.wake();
    const limited =
      this.events === 'failed'
        ? 'This system gives no more change events, so the folder is only scanned on a timer.'
        : undefined;
    this.saveScan({
      health: limited ? 'scanning' : 'watching',
      detail: this.unreadable[0] ?? limited ?? null,
      unreadable: this.unreadable[0],
      identity,
    });
    this.tell('watching', true, 'folder-watching');
    this.tell('signedOut', !(await signedInOwner(tools, folder)), 'folder-signed-out', signInWanted(folder));
  }

  /** Throws if the folder is away. Gives the device and inode to remember: those it had when it last held anything. */
  private async checkPresent(before: Scan | null): Promise<string | null> {
    const { identity, isEmpty } = await presenceOf(this.folder.path, before);
    // Another folder is now at this path, and the change events still follow the old one.
    if (this.identity !== identity) this.closeEvents();
    this.identity = identity;
    return isEmpty ? (before?.identity ?? null) : identity;
  }

  private async findRuns(isRescan: boolean): Promise<void> {
    const { tools, folder } = this;
    const { signal } = this.stopper;
    for (const id of tools.runs.planned(folder.id)) checkRules(tools, id);
    if (isRescan) await this.wakeDormant();
    const runs = new RunPlaces(tools.runs.outlines(folder.id));
    for (const run of runs.live()) if (run.kind === 'instrument') this.loops.ensure(run);
    const parked = runs.parked();
    const untouched = runs.apartFromOthers(isRescan ? await this.stillParked(parked) : parked);
    const found = untouched.has(folder.path)
      ? { locations: [], unreadable: [] }
      : await discover(folder.path, untouched, resultsIn(tools, folder.path));
    const [unseen] = found.unreadable.filter((message) => !this.unreadable.includes(message));
    if (unseen) this.record('run-attention', unseen);
    this.unreadable = found.unreadable;

    const newcomers: Newcomer[] = [];
    const unmet: typeof this.unmet = new Map();
    for (const location of found.locations.filter(
      ({ path, kind }) => kind === 'loose' || !untouched.has(path),
    )) {
      signal.throwIfAborted();
      const met = await this.meet(location, runs.at(location)).catch((error: unknown) => {
        // One run that cannot be read must not hide the others.
        if (systemCode(error) === undefined) throw error;
        const message = `${location.path} cannot be read because ${fileCause(error)}.`;
        this.unreadable.push(message);
        unmet.set(location.path, this.tellIfLasting(location.path, message));
        return [];
      });
      newcomers.push(...met);
    }
    this.unmet = unmet;
    if (newcomers.length > 0) {
      tools.ledger.transaction(() => {
        const saved = tools.folders.get(folder.id);
        if (saved) admit(tools, saved, newcomers);
      });
      tools.changed.emit();
    }
    const outlines = tools.runs.outlines(folder.id);
    this.follow(new RunPlaces(outlines), found.locations);
    if (outlines.some(({ isUnread }) => isUnread)) this.backlog ??= this.clearBacklog();
  }

  /**
   * Raises an alert once a run has been unreadable for the overdue time. Gives when that is due, or Infinity once it
   * is raised.
   */
  private tellIfLasting(path: string, message: string): number {
    const now = this.tools.clock.now();
    const dueAt = this.unmet.get(path) ?? now + this.folder.config.overdueSeconds * 1000;
    if (now < dueAt) return dueAt;
    this.record('run-attention', `${message} Nothing of it is sent until it can.`);
    return Infinity;
  }

  /** Goes on beside the scans. After a failure, the next scan begins it again. */
  private async clearBacklog(): Promise<void> {
    const { tools, folder } = this;
    const { signal } = this.stopper;
    try {
      await readBacklog(tools, folder, signal);
      this.alarm.ring();
    } catch (error) {
      if (!signal.aborted)
        tools.log.error('A backlog could not be read', { folder: folder.id, cause: messageOf(error) });
    }
    this.backlog = null;
  }

  private async wakeDormant(): Promise<void> {
    const dormant = this.tools.runs.outlines(this.folder.id).filter(({ isDormant }) => isDormant);
    const unchanged = new Set((await this.stillParked(dormant)).map(({ id }) => id));
    for (const { id } of dormant) if (!unchanged.has(id)) step(this.tools, id, () => ({ type: 'stir' }));
  }

  private stillParked(runs: readonly RunOutline[]): Promise<RunOutline[]> {
    const looks = runs.flatMap((run) => {
      const parked = this.tools.runs.parkedLookOf(run.id);
      return parked?.provisionalUntil === null ? [{ ...run, parked }] : [];
    });
    return unchangedAmong(looks, this.stopper.signal);
  }

  private async meet(location: Location, known: RunOutline | undefined): Promise<Newcomer[]> {
    const { tools, folder } = this;
    if (known && !known.isParked) {
      // A folder that is being copied shows what it is only when its run files arrive.
      const run = known.kind === location.kind ? null : tools.runs.get(known.id);
      if (run) tools.runs.save({ ...run, kind: location.kind });
      return [];
    }
    if (known && (known.isDormant || (await lookAtParked(tools, known.id, this.stopper.signal)))) return [];
    return firstSight(tools, folder, location, false);
  }

  /** Gives each live run a loop, and ends the change events of parked ones. */
  private follow(runs: RunPlaces, found: readonly Location[]): void {
    const parked = new Set(runs.apartFromOthers(runs.parked()).keys());
    if (this.events && this.events !== 'failed') {
      for (const path of parked)
        if (!this.parkedPaths.has(path) && path !== this.folder.path) this.events.ignore(path);
    }
    this.parkedPaths = parked;
    const live = runs.live();
    this.instrumentPaths = new Set(live.filter(({ kind }) => kind === 'instrument').map(({ path }) => path));
    for (const run of live) {
      // Other reads that turn out to lie in an instrument's run are that run's.
      const isOutgrown =
        run.kind !== 'instrument' &&
        !found.some(({ path, kind }) => path === run.path && kind === run.kind) &&
        [...this.instrumentPaths].some(
          (path) => isWithin(path, run.path) || (run.kind === 'plain' && isWithin(run.path, path)),
        );
      if (isOutgrown) this.tools.runs.remove(run.id);
      else this.loops.ensure(run);
    }
  }

  private openEvents(): ChangeEvents {
    return new ChangeEvents(this.folder.path, {
      isParked: (path) => this.parkedPaths.has(path),
      onChange: (changed) => {
        this.loops.wake((path) => isWithin(path, changed) || isWithin(changed, path));
        if (![...this.instrumentPaths].some((path) => changed !== path && isWithin(path, changed)))
          this.alarm.ring();
      },
      onFailure: (error) => {
        // A folder that vanishes as its watch begins is no failure of the watcher.
        if (isGone(error) || this.events === 'failed') return;
        // The scans tell of a share that hangs, and begin the events again.
        if (systemCode(error) === NO_ANSWER) {
          this.closeEvents();
          return;
        }
        this.tools.log.warn('Change events failed', { folder: this.folder.id, code: systemCode(error) });
        this.closeEvents();
        this.events = 'failed';
        this.alarm.ring();
      },
    });
  }

  private closeEvents(): void {
    const { events } = this;
    this.events = null;
    if (events && events !== 'failed') events.close();
  }

  /**
   * Saves the scan, and records a loss or return of the folder. It compares with the ledger's last scan, so a restart
   * repeats neither.
   */
  private saveScan(found: Omit<Scan, 'at' | 'pid'>): void {
    const { ledger, folders, clock, changed } = this.tools;
    const { id, path, config } = this.folder;
    ledger.transaction(() => {
      const [wasLost, isLost] = [folders.get(id)?.scan?.health === 'lost', found.health === 'lost'];
      if (isLost && !wasLost) this.record('folder-lost', found.detail ?? '');
      if (wasLost && !isLost) this.record('folder-back', `${path} can be read again, and is being watched.`);
      folders.saveScan(id, {
        ...found,
        at: clock.now(),
        pid: process.pid,
        overdueSeconds: config.overdueSeconds,
      });
    });
    changed.emit();
  }

  /** Records a condition when it begins, and not again until it has ended. */
  private tell(condition: keyof FolderWatcher['told'], holds: boolean, type: Condition, message = ''): void {
    if (holds && !this.told[condition]) this.record(type, message);
    this.told[condition] = holds;
  }

  private record(type: Condition | 'folder-lost' | 'folder-back' | 'run-attention', message: string): void {
    const { id, path, owner } = this.tools.folders.get(this.folder.id) ?? this.folder;
    this.tools.ledger.record({ type, data: { folderId: id, owner, path, name: path, message } });
  }
}
