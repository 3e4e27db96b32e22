/** Adds, changes and removes folders in the ledger, each with its runs and its entry in the audit log. */
import { randomBytes } from 'node:crypto';
import { forEachAtOnce } from '../../support/concurrency';
import { systemCode } from '../../support/errors';
import { discover } from '../scan/discover';
import { firstSight, saveNewcomer, type Newcomer } from '../runs/first-sight';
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

  /** A folder seen for the first time has what is in it noted, in the transaction that saves it. */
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
        this.abandonRuns(found.id, 'Its folder was added afresh.');
        tools.folders.remove(found.id);
      }
      this.save('folder-added', fresh);
      for (const newcomer of newcomers) saveNewcomer(tools, fresh.id, newcomer);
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
        this.abandonRuns(folder.id, 'Its folder was taken over.');
      folders.save(folder);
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
  remove(folder: Folder, { decline }: { decline: boolean }): void {
    const { ledger, folders } = this.tools;
    ledger.durably(() => {
      if (!folders.get(folder.id)) return;
      this.abandonRuns(folder.id, 'Its folder is no longer watched.');
      folders.remove(folder.id);
      if (decline)
        folders.save({ ...folder, saved: false, policy: 'declined', addedAt: this.tools.clock.now() });
      ledger.record({ type: 'folder-removed', data: { folderId: folder.id, path: folder.path } });
    });
    this.announce();
  }

  /** What cannot be read now is judged by its files' times when it turns up. */
  private async takeStock(folder: Folder): Promise<Newcomer[]> {
    const orNone = <T>(work: Promise<T[]>): Promise<T[]> =>
      work.catch((error: unknown) => {
        if (systemCode(error) === undefined) throw error;
        return [];
      });
    const locations = await orNone(
      discover(folder.path, new Map(), resultsIn(this.tools, folder.path)).then((found) => found.locations),
    );
    const newcomers: Newcomer[][] = [];
    await forEachAtOnce([...locations.entries()], 4, async ([index, location]) => {
      newcomers[index] = await orNone(firstSight(this.tools, folder, location, true));
    });
    return newcomers.flat();
  }

  private abandonRuns(folderId: string, cause: string): void {
    const { runs, submissions } = this.tools;
    for (const run of runs.unsettled(folderId)) {
      for (const id of Object.values(run.record.submissions)) submissions.collector.abandon(id, cause);
      runs.save({ ...run, record: { ...run.record, submissions: {} } });
    }
  }
}
