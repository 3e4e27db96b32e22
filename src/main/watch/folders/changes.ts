/** Adds, changes and removes folders in the ledger, each with its runs and its entry in the audit log. */
import { randomBytes } from 'node:crypto';
import { forEachAtOnce } from '../../support/concurrency';
import { systemCode } from '../../support/errors';
import { discover } from '../scan/discover';
import { looksAbandoned } from '../runs/backlog';
import { admit, firstSight, type Newcomer } from '../runs/first-sight';
import { cancelUnfinished, mayKeepBack, withholdUnapproved } from '../runs/leaving';
import { shownSubmissionsOf, type Location } from '../runs/run';
import { withKnownPreset } from './checks';
import type { Folder } from './store';
import type { WatchTools } from '../ports';
import { resultsIn } from '../scan/read-run';

type WantedFolder = Omit<Folder, 'id' | 'addedAt' | 'scan'>;

export class FolderChanges {
  constructor(
    private readonly tools: WatchTools,
    private readonly announce: () => void,
  ) {}

  /**
   * Saves the folder. A new one's runs are recorded in the same transaction, so that it is known which were there
   * before.
   */
  async remember(wanted: WantedFolder): Promise<Folder> {
    const { tools } = this;
    const stored = (): Folder | null => tools.folders.at(wanted.service, wanted.path);
    // Saving a folder that a command once watched is adding it: what has finished since then is not sent.
    const kept = (found: Folder | null): Folder | null => (wanted.saved && !found?.saved ? null : found);
    const fresh = { ...wanted, id: randomBytes(4).toString('hex'), addedAt: tools.clock.now(), scan: null };
    const newcomers = kept(stored())
      ? []
      : await this.takeStock({ ...fresh, config: tools.configs.inForce(fresh.config) });
    return tools.ledger.durably(() => {
      // Another process may have added it meanwhile.
      const found = stored();
      const known = kept(found);
      if (known) {
        if (wanted.includeExisting) tools.runs.forgetOld(known.id);
        return this.save('folder-changed', { ...known, ...wanted, owner: known.owner ?? wanted.owner });
      }
      if (found) {
        cancelUnfinished(tools, found, 'Its folder was added afresh.');
        tools.folders.remove(found.id);
      }
      this.save('folder-added', fresh);
      tools.withheld.release(fresh);
      admit(tools, fresh, newcomers);
      if (fresh.config.resultsDir !== null) this.redirectResults(fresh.id, fresh.config.resultsDir);
      return fresh;
    });
  }

  save(type: 'folder-added' | 'folder-changed' | 'folder-taken-over', folder: Folder): Folder {
    const { ledger, folders } = this.tools;
    ledger.durably(() => {
      // Another process may have deleted the preset since it was looked up.
      withKnownPreset(this.tools, folder.config);
      const before = folders.get(folder.id);
      if (before?.owner && before.owner.userId !== folder.owner?.userId)
        cancelUnfinished(this.tools, before, 'Its folder was taken over.');
      folders.save(folder);
      const { resultsDir } = folder.config;
      if (before && resultsDir !== null && resultsDir !== before.config.resultsDir)
        this.redirectResults(folder.id, resultsDir);
      const { id: folderId, path, owner, config, includeExisting, policy } = folder;
      if (JSON.stringify(before) !== JSON.stringify(folders.get(folder.id)))
        ledger.record({
          type,
          data: { folderId, path, owner, config, includeExisting, policy: policy ?? undefined },
        });
    });
    this.announce();
    return folder;
  }

  /** With `decline`, a mark stays that keeps the policy's default from adding it again. */
  remove(folder: Folder, { decline, unseen = [] }: { decline: boolean; unseen?: Location[] }): void {
    const { ledger, folders } = this.tools;
    ledger.durably(() => {
      if (!folders.get(folder.id)) return;
      withholdUnapproved(this.tools, folder, unseen);
      cancelUnfinished(this.tools, folder, 'Its folder is no longer watched.');
      folders.remove(folder.id);
      if (decline)
        folders.save({ ...folder, saved: false, policy: 'declined', addedAt: this.tools.clock.now() });
      ledger.record({ type: 'folder-removed', data: { folderId: folder.id, path: folder.path } });
    });
    this.announce();
  }

  /** The runs that arrived while nothing was watching, if the folder's rules might have kept them back. */
  async unseenIn(folder: Folder): Promise<Location[]> {
    if (!mayKeepBack(folder.config)) return [];
    const known = new Set(this.tools.runs.outlines(folder.id).map(({ path }) => path));
    return (await this.runsIn(folder)).filter(({ path }) => !known.has(path));
  }

  private redirectResults(folderId: string, dir: string): void {
    const { runs, deliveries } = this.tools;
    deliveries.redirect(runs.allIn(folderId).flatMap(shownSubmissionsOf), dir);
  }

  private runsIn({ path }: Folder): Promise<Location[]> {
    return orNone(discover(path, new Map(), resultsIn(this.tools, path)).then((found) => found.locations));
  }

  /** What cannot be read now is judged by its files' times when it turns up. */
  private async takeStock(folder: Folder): Promise<Newcomer[]> {
    const locations = await this.runsIn(folder);
    const newcomers: Newcomer[][] = [];
    await forEachAtOnce([...locations.entries()], 4, async ([index, location]) => {
      newcomers[index] = await orNone(this.meet(folder, location));
    });
    return newcomers.flat();
  }

  private async meet(folder: Folder, location: Location): Promise<Newcomer[]> {
    if (await looksAbandoned(this.tools, folder, location)) return [{ location, seen: null }];
    return firstSight(this.tools, folder, location, true);
  }
}

function orNone<T>(work: Promise<T[]>): Promise<T[]> {
  return work.catch((error: unknown) => {
    if (systemCode(error) === undefined) throw error;
    return [];
  });
}
