import { isDeepStrictEqual } from 'node:util';
import type { ChosenOptions } from '../../../shared/options';
import type { OutgoingReport } from '../../../shared/outgoing';
import type { Page, PageRequest } from '../../../shared/page';
import {
  FILTER_KINDS,
  type FolderConfig,
  type FolderConfigInput,
  type FolderView,
  type RunPreview,
  type RunView,
} from '../../../shared/watch';
import { TAKEOVER_SECONDS } from '../../../shared/watch';
import { Claims } from '../../lab-folder/claims';
import { SampleStore } from '../../samples/store';
import { serviceKey } from '../../settings/service-key';
import type { Planner } from '../../submissions/watched';
import { sumOf } from '../../support/collections';
import { Emitter } from '../../support/emitter';
import { Failure } from '../../support/errors';
import { realPath } from '../../support/files';
import { absolutePath, isSamePath } from '../../support/paths';
import { FolderChanges } from './changes';
import { checkOptions, parseConfig, readable, withKnownPreset } from './checks';
import { outgoingOfFolder } from './outgoing';
import { entryFor, lockOn } from './policy';
import { presenceOf } from './presence';
import { FolderPresets } from './presets';
import { previewRuns } from './preview';
import { FolderStore, isInUse, isWatched, type Folder } from './store';
import { PolicyFolders } from './policy-folders';
import type { WatchPorts, WatchTools } from '../ports';
import { RunActions } from '../runs/actions';
import { adoptFormat1Runs, createPlanner } from '../runs/planner';
import { awaitedRuns, type AwaitedRun } from '../runs/awaited';
import { ClaimKeeper } from '../runs/claims/keeper';
import { Reviews } from '../runs/review';
import { RulesInForce } from '../runs/rules';
import { guardFolders } from '../../support/shares/guard';
import { RunStore } from '../runs/store';
import { WithheldRuns } from '../runs/withheld';
import { folderView, runView } from '../views';
import { Watcher } from '../watcher';

/** A folder named on a command line, or with no path all the saved ones. Its settings are laid over those saved, for this process only. */
type NamedFolder = {
  path?: string;
  config: FolderConfigInput;
  includeExisting: boolean;
  takeoverSeconds?: number | undefined;
};

/** Watched folders, as the window and the command line use them. */
export class Folders {
  /** A folder's settings, health or runs changed. */
  readonly changed = new Emitter();
  readonly actions: RunActions;
  readonly planner: Planner;
  private readonly tools: WatchTools;
  private readonly changes: FolderChanges;
  private readonly policy: PolicyFolders;
  private readonly watcher: Watcher;
  private readonly reviews: Reviews;
  private readonly claims: ClaimKeeper;

  constructor(ports: WatchPorts, home: string) {
    const stores = {
      ...ports,
      folders: new FolderStore(ports.ledger),
      configs: new FolderPresets(ports.presets),
      runs: new RunStore(ports.ledger),
      samples: new SampleStore(ports.ledger),
      withheld: new WithheldRuns(ports.ledger),
      claims: new Claims(ports.labFolder),
      takeover: { ms: TAKEOVER_SECONDS * 1000 },
    };
    this.tools = { ...stores, rules: new RulesInForce(stores), changed: this.changed };
    // Their uploads may resume before any scan.
    for (const { path, config } of stores.folders.all())
      guardFolders(path, config.sheetsDir, config.resultsDir);
    adoptFormat1Runs(this.tools);
    const nudge = (): void => {
      this.watcher.nudge();
    };
    const announce = (): void => {
      this.watcher.nudge();
      this.changed.emit();
    };
    this.changes = new FolderChanges(this.tools, announce);
    this.policy = new PolicyFolders(this.tools, this.changes);
    this.reviews = new Reviews(this.tools);
    this.watcher = new Watcher(this.tools, home, this.policy, this.reviews);
    this.claims = new ClaimKeeper(this.tools, home, announce);
    this.actions = new RunActions(this.tools, this.reviews, this.claims, nudge);
    this.planner = createPlanner(this.tools, this.actions, this.claims, nudge);
    ports.drafts.changed.on(nudge);
    ports.presets.changed.on(announce);
    ports.settings.changed.on(announce);
  }

  async list(): Promise<FolderView[]> {
    await this.policy.follow();
    return Promise.all(this.saved().map((folder) => folderView(this.tools, folder)));
  }

  count(): number {
    return this.saved().length;
  }

  runs(folderId: string, page: PageRequest): Page<RunView> {
    const { runs, submissions } = this.tools;
    const needy = submissions.collector.needingPerson();
    return {
      items: runs.page(folderId, needy, page).map((run) => runView(this.tools, run)),
      total: sumOf(Object.values(runs.counts(folderId, [])), (count) => count),
    };
  }

  run(id: number): RunView | null {
    const run = this.tools.runs.get(id);
    return run && runView(this.tools, run);
  }

  ownerOfRun(id: number): Folder['owner'] {
    const run = this.tools.runs.get(id);
    return run ? this.tools.rules.shown(run.folderId).owner : null;
  }

  awaited(): AwaitedRun[] {
    return awaitedRuns(this.tools);
  }

  /** This process watches folders, and can read them all. */
  isWatchingWell(): boolean {
    return this.watcher.isWell();
  }

  /** The saved ones of every service, and those that a running command has named. */
  inUse(): Folder[] {
    return this.tools.folders.all().filter(isInUse);
  }

  /** Those that some process is watching, with this one's flags. */
  watched(): Folder[] {
    const { folders, rules } = this.tools;
    return folders
      .all()
      .filter(isWatched)
      .map(({ id }) => rules.shown(id));
  }

  /** The folders that have runs to show, saved or once named by a command: all, or the one with this id or path. */
  knownIds(idOrPath?: string): string[] {
    const service = this.service();
    const all = this.tools.folders.all().filter((folder) => folder.service === service);
    return idOrPath === undefined ? all.map(({ id }) => id) : [findIn(all, idOrPath).id];
  }

  async outgoing(idOrPath: string): Promise<OutgoingReport> {
    return outgoingOfFolder(this.tools, await this.find(idOrPath));
  }

  async preview(given: string): Promise<RunPreview[]> {
    await this.refuseIfLeadsToLock(absolutePath(given));
    return previewRuns(this.tools, await readable(given));
  }

  async refuseIfWatched(given: string): Promise<void> {
    const path = absolutePath(given);
    await this.refuseIfLeadsToLock(path);
    await this.policy.follow();
    if (!this.tools.folders.at(this.service(), path)?.saved) return;
    const message = `${path} is already a watched folder. Change its settings, or remove it first.`;
    throw new Failure('already-watched', message, 'input');
  }

  /** Saves a folder under the signed-in user. Runs that have already finished are sent only with `includeExisting`. */
  async add(
    given: string,
    input: FolderConfigInput,
    { includeExisting }: { includeExisting: boolean },
  ): Promise<FolderView> {
    const { tools } = this;
    await this.refuseIfLeadsToLock(absolutePath(given));
    const path = await readable(given);
    const config = withKnownPreset(tools, parseConfig(input));
    const owner = await tools.auth.requireOwner();
    await this.refuseIfWatched(path);
    await checkOptions(tools, config, owner);
    const wanted = {
      service: owner.service,
      path,
      config,
      includeExisting,
      owner,
      saved: true,
      policy: null,
    };
    return folderView(tools, await this.changes.remember(wanted));
  }

  /** A folder that the policy gave as a default becomes the person's own. */
  async update(idOrPath: string, input: FolderConfigInput): Promise<FolderView> {
    const { path, owner } = await this.find(idOrPath);
    this.refuseIfLocked(path);
    const config = withKnownPreset(this.tools, parseConfig(input));
    await checkOptions(this.tools, config, owner);
    const folder = await this.find(idOrPath);
    this.refuseIfLocked(path);
    return folderView(this.tools, this.changes.save('folder-changed', { ...folder, config, policy: null }));
  }

  /** Puts a colleague's folder under the signed-in user. Runs in progress are uploaded afresh. */
  async takeOver(idOrPath: string): Promise<FolderView> {
    const owner = await this.tools.auth.requireOwner();
    const found = await this.find(idOrPath);
    if (found.owner?.userId === owner.userId) return folderView(this.tools, found);
    await checkOptions(this.tools, found.config, owner);
    const folder = await this.find(idOrPath);
    return folderView(this.tools, this.changes.save('folder-taken-over', { ...folder, owner }));
  }

  /** Runs still being collected are cancelled; those that have gone to the queue carry on. */
  async remove(idOrPath: string): Promise<FolderView> {
    const folder = await this.find(idOrPath);
    if (folder.policy === 'locked') this.refuseIfLocked(folder.path);
    const view = await folderView(this.tools, folder);
    const decline = entryFor(this.tools.settings, folder.path) !== undefined;
    this.changes.remove(folder, { decline, unseen: await this.changes.unseenIn(folder) });
    return view;
  }

  /** Watches the saved folders whenever no other process does. */
  watchWhenFree(program: string): void {
    this.watcher.start(program, (folders) => folders.filter(({ saved }) => saved));
    this.claims.start();
  }

  /** Watches one folder, or the saved ones. Fails as `busy` when another process is watching. */
  async watch(program: string, named?: NamedFolder): Promise<void> {
    const { tools } = this;
    const service = this.service();
    await this.policy.follow();
    const path = named?.path === undefined ? undefined : absolutePath(named.path);
    const stored = path === undefined ? null : tools.folders.at(service, path);
    const base = stored?.saved ? stored : null;
    const config = withKnownPreset(tools, laidOver(base?.config, named?.config));
    const includeExisting = named?.includeExisting === true || base?.includeExisting === true;
    const isAsLocked =
      base?.policy === 'locked' &&
      isDeepStrictEqual([config, includeExisting], [base.config, base.includeExisting]);
    if (path !== undefined && !isAsLocked) await this.refuseIfLeadsToLock(path);
    const watchOnly = (isWanted: (folder: Folder) => boolean): void => {
      tools.rules.layOver = (folder) =>
        isWanted(folder) && folder.policy !== 'locked'
          ? laidOver(folder.config, named?.config)
          : folder.config;
      this.watcher.start(program, (folders) => folders.filter(isWanted));
    };

    this.watcher.claim(program);
    tools.takeover.ms = (named?.takeoverSeconds ?? TAKEOVER_SECONDS) * 1000;
    this.claims.start();
    if (path === undefined) {
      watchOnly(({ saved }) => saved);
      return;
    }
    const owner = stored?.owner ?? (await tools.auth.current());
    await checkOptions(tools, config, owner);
    // Asking for a default folder's old runs is a change, which makes it the person's own.
    const policy = base && includeExisting !== base.includeExisting ? null : (stored?.policy ?? null);
    const wanted = { service, path, owner, includeExisting, policy, saved: base !== null };
    const { id } = await this.changes.remember({ ...wanted, config: base?.config ?? config });
    // Saving the folder meanwhile, by hand or by policy, gives it a new id.
    watchOnly((folder) => (folder.saved ? isSamePath(folder.path, path) : folder.id === id && !base));
  }

  /** Whether it cannot be read, or is the bare mount point of a share that was there before. */
  async isLost(given: string): Promise<boolean> {
    const path = absolutePath(given);
    const scan = this.tools.folders.at(this.service(), path)?.scan ?? null;
    return (await presenceOf(path, scan).catch(() => null)) === null;
  }

  async close(): Promise<void> {
    await Promise.all([this.watcher.stop(), this.claims.stop()]);
    await this.policy.close();
  }

  /** With its preset laid in. None for a folder that is not watched. */
  optionsOf(path: string): ChosenOptions {
    const folder = this.tools.folders.at(this.service(), path);
    return folder ? this.tools.rules.folder(folder).config.options : {};
  }

  private service(): string {
    return serviceKey(this.tools.settings.service());
  }

  private saved(): Folder[] {
    const { service } = this.tools.settings.current();
    return this.tools.folders
      .all()
      .filter((folder) => folder.saved && service && folder.service === serviceKey(service));
  }

  /**
   * Finds a saved folder in order to change it. It throws while the policy is broken, since that might forbid the
   * change.
   */
  private async find(idOrPath: string): Promise<Folder> {
    await this.policy.follow();
    const broken = this.tools.settings.policy.failure();
    if (broken) throw broken;
    return findIn(this.saved(), idOrPath);
  }

  /** Refuses a path that the policy locks, also when a link or a mapped drive leads there. */
  private async refuseIfLeadsToLock(path: string): Promise<void> {
    this.refuseIfLocked(path);
    if (this.tools.settings.policy.current.folders.length > 0)
      this.refuseIfLocked(await realPath(path).catch(() => path));
  }

  private refuseIfLocked(path: string): void {
    const lock = lockOn(this.tools.settings, path);
    if (lock) throw lock;
  }
}

/**
 * Lays a command's flags over a folder's saved settings. A filter replaces the saved one of its kind, but saved
 * exclusions (`!`) stay.
 */
function laidOver(saved: FolderConfig | undefined, given: FolderConfigInput = {}): FolderConfig {
  const filters = FILTER_KINDS.map((kind) => {
    const [before = [], now] = [saved?.filters[kind], given.filters?.[kind]];
    const refusals = before.filter((pattern) => pattern.startsWith('!') && !now?.includes(pattern));
    return [kind, now ? [...now, ...refusals] : before] as const;
  });
  const options = { ...saved?.options, ...given.options };
  return parseConfig({ ...saved, ...given, options, filters: Object.fromEntries(filters) });
}

function findIn(folders: Folder[], idOrPath: string): Folder {
  const folder = folders.find(({ id, path }) => id === idOrPath || isSamePath(path, idOrPath));
  if (folder) return folder;
  throw new Failure(
    'unknown-folder',
    `${idOrPath} is not a watched folder. The list of folders shows their ids and paths.`,
    'input',
  );
}
