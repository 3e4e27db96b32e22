import { osUser } from '../../ledger/chain';
import type { Ledger } from '../../ledger/ledger';
import { isAccount, type PolicyFolder } from '../../settings/policy';
import { overlap } from '../../support/paths';
import { isFromPolicy } from './policy';
import { FolderStore } from './store';
import { noting } from '../runs/decision';
import { awaitsApproval } from '../runs/status';
import { RunStore } from '../runs/store';

type Entry = Pick<PolicyFolder, 'policy' | 'account' | 'path'>;

/**
 * When the policy stops locking a person's folder to another account, the folder counts as added now. That account
 * sent the runs that finished meanwhile, and this ledger, knowing nothing of that, would send them again.
 */
export function restartFreedFolders(ledger: Ledger, before: Entry[], after: Entry[], now: number): void {
  const [folders, runs] = [new FolderStore(ledger), new RunStore(ledger)];
  for (const folder of folders.all()) {
    const covers = ({ policy, account, path }: Entry): boolean =>
      policy === 'locked' && !isAccount(account, osUser()) && overlap(path, folder.path);
    if (isFromPolicy(folder) || !before.some(covers) || after.some(covers)) continue;
    folders.restart(folder.id, now);
    for (const run of runs.allIn(folder.id)) {
      // One that awaits approval had finished before the lock, so it is still this person's to send.
      if (run.parked || awaitsApproval(run.record.status) || run.requests.submitNow) continue;
      runs.save({ ...noting(run, { mayBeOld: true }), plannedUnder: run.plannedUnder && [] });
    }
  }
}
