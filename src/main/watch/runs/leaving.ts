/** What becomes of a folder's runs when it is removed, or passes to someone else. */
import type { FolderConfig } from '../../../shared/watch';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { finalsAt, isAllCancelled, isPlanCurrent, noting, REVISABLE } from './decision';
import { stagesOf } from './reading';
import { isLive, locationOf, type Location } from './run';
import { stateOf } from './status';

export function mayKeepBack({ mode, requireSheet, sheetsDir, requireControl }: FolderConfig): boolean {
  return mode !== 'automatic' || requireSheet || sheetsDir !== null || requireControl;
}

/** Cancels what is still being collected, or was planned under rules that no longer hold. The rest carries on. */
export function cancelUnfinished(tools: WatchTools, folder: Folder, cause: string): void {
  const { runs, rules, submissions } = tools;
  for (const run of runs.allIn(folder.id)) {
    const ids = run.plannedUnder ? finalsAt(run, stagesOf(tools, folder, run), ...REVISABLE) : [];
    if (ids.length === 0 || (run.parked && isPlanCurrent(run, rules.of(run)))) continue;
    for (const id of ids) {
      submissions.collector.unseal(id);
      submissions.collector.abandon(id, cause);
    }
    const rest = Object.entries(run.record.submissions).filter(([, id]) => !ids.includes(id));
    runs.save({ ...noting(run, { submissions: Object.fromEntries(rest) }), parked: null });
  }
}

/** Notes the runs that wait for a person, or that a person stopped, so that no folder around this one sends them. */
export function withholdUnapproved(tools: WatchTools, folder: Folder, unseen: readonly Location[]): void {
  for (const location of unseen) tools.withheld.add(folder, location);
  for (const run of tools.runs.allIn(folder.id)) {
    const { status } = run.record;
    const stages = stagesOf(tools, folder, run);
    const isUnsent = isLive(run) || finalsAt(run, stages, ...REVISABLE).length > 0;
    const isReviewed = Object.keys(run.requests.drafts).length > 0;
    const isKeptBack =
      isUnsent && (mayKeepBack(folder.config) || isReviewed || stateOf(status) === 'attention');
    if (isKeptBack || status.code === 'dismissed' || isAllCancelled(run, stages))
      tools.withheld.add(folder, locationOf(run));
  }
}
