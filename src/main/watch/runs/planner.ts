/** What the queue asks about a watched run's submission: is its plan current, and is its claim still ours? */
import type { Planner } from '../../submissions/watched';
import { messageOf } from '../../support/errors';
import type { WatchTools } from '../ports';
import type { RunActions } from './actions';
import type { ClaimKeeper } from './claims/keeper';
import { isPlanCurrent } from './decision';
import { withApproval } from './hand-over';

/** What the migration puts where format 1 kept no record of the rules. */
const FORMAT_1 = 'format-1';

export function createPlanner(
  tools: WatchTools,
  actions: RunActions,
  claims: ClaimKeeper,
  onAsked: () => void,
): Planner {
  const { runs, rules } = tools;
  return {
    isCurrent(submissionId) {
      const run = runs.plannerOf(submissionId);
      return run === null || isPlanCurrent(run, rules.of(run));
    },
    async holdsClaim(submissionId) {
      const run = tools.labFolder.isSet() ? runs.plannerOf(submissionId) : null;
      return run === null || tools.submissions.collector.hasRights(submissionId) || claims.holds(run);
    },
    approved(submissionId) {
      const run = runs.plannerOf(submissionId);
      if (run) runs.save(withApproval(run, rules.of(run), { only: submissionId }));
      onAsked();
    },
    approveDraft: (draftId, version) => actions.approveDraft(draftId, version),
  };
}

/** Runs that format 1 left unfinished were planned, and approved, under the rules that it left. */
export function adoptFormat1Runs({ ledger, runs, rules, log }: WatchTools): void {
  for (const { id } of runs.plannedUnder(FORMAT_1)) {
    try {
      ledger.transaction(() => {
        const run = runs.get(id);
        if (run?.plannedUnder?.[0] !== FORMAT_1) return;
        const { stamps } = rules.of(run);
        const approval = run.requests.approval && { ...run.requests.approval, stamp: stamps[0] };
        runs.save({ ...run, requests: { ...run.requests, approval }, plannedUnder: stamps });
      });
    } catch (error) {
      // It stands still until the watcher plans it again.
      log.error('A run’s rules could not be read', { run: id, cause: messageOf(error) });
    }
  }
}
