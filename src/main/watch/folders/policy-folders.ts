import { setTimeout as delay } from 'node:timers/promises';
import { isLockedOut, serviceKey } from '../../settings/service-key';
import { messageOf } from '../../support/errors';
import type { FolderChanges } from './changes';
import { entryFor, isFromPolicy, matches, ownEntries } from './policy';
import type { WatchTools } from '../ports';

/** Adding a folder reads it, and a dead share must not hold up whoever only wants the list. */
const PATIENCE_MS = 10_000;

/** Keeps the ledger's folders in step with the machine's policy. */
export class PolicyFolders {
  private followed: string | null = null;
  private done: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly tools: WatchTools,
    private readonly changes: FolderChanges,
  ) {}

  /** It acts once on each policy, so a process that has not yet seen a change never undoes it. */
  async follow(): Promise<void> {
    const { settings, log } = this.tools;
    const { service } = settings.current();
    if (!service || settings.policy.failure()) return;
    const stamp = JSON.stringify([serviceKey(service), ownEntries(settings), settings.policy.current.locked]);
    if (stamp !== this.followed) {
      this.followed = stamp;
      const followed = this.done
        .then(() => this.reconcile(serviceKey(service)))
        .catch((error: unknown) => {
          this.followed = null;
          log.error('The policy’s folders could not be taken up', { cause: messageOf(error) });
        });
      this.done = Promise.race([followed, delay(PATIENCE_MS, undefined, { ref: false })]);
    }
    await this.done;
  }

  async close(): Promise<void> {
    await this.done;
  }

  private async reconcile(service: string): Promise<void> {
    const { settings, folders, ledger, runs } = this.tools;
    for (const folder of folders.all()) {
      // A folder of a former service is removed too. Otherwise it would send every run since, if that service came
      // back.
      const isOver =
        folder.service === service
          ? !entryFor(settings, folder.path)
          : isLockedOut(folder.service, settings.policy.current.locked);
      if (!isOver) continue;
      if (isFromPolicy(folder)) this.changes.remove(folder, { decline: false });
      else if (folder.policy === 'declined') folders.save({ ...folder, policy: null });
    }

    const adding = ownEntries(settings).flatMap((entry) => {
      const { path, config, includeExisting, policy } = entry;
      const stored = folders.at(service, path);
      const isPersons = stored && (stored.policy === 'declined' || (stored.saved && stored.policy === null));
      if ((isPersons && policy === 'default') || (stored && matches(stored, entry))) return [];
      const wanted = { config, includeExisting, policy, saved: true };
      if (!stored?.saved) return this.changes.remember({ ...wanted, service, path, owner: null });
      ledger.durably(() => {
        if (includeExisting) runs.forgetOld(stored.id);
        this.changes.save('folder-changed', { ...stored, ...wanted });
      });
      return [];
    });
    await Promise.all(adding);
  }
}
