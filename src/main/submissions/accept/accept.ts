import { warningProblem, type Problem } from '../../../shared/problem';
import type { Plan } from '../../intake/plan/plan';
import type { Tools } from '../ports';
import { consentTo, type Consent } from '../repeats/answers';
import { compareAll } from '../repeats/compare';
import { namedKeyOf } from '../repeats/identity';
import type { Findings } from '../repeats/investigate';
import { FILES_REFUSED } from '../status';
import type { Submission } from '../store';
import { insert, type Acceptance } from './insert';
import { confirmStart } from './reopen';

/**
 * `isWhole` is false when a person declined to send one of the plans, and no earlier submission is the same request.
 */
type Accepted = { ids: string[]; problems: Problem[]; isWhole: boolean };

/** Turns plans into submissions, in the caller's transaction. A plan that the ledger already holds yields that submission. */
export function accept(
  tools: Tools,
  plans: readonly Plan[],
  { consent, ...acceptance }: Omit<Acceptance, 'again'> & { consent: Consent },
  findings: Findings,
): Accepted {
  const { store } = tools;
  for (const plan of plans) confirmStart(tools, plan);
  const comparisons = compareAll(tools, acceptance.owner, plans, findings);
  const isWanted = consentTo(comparisons, consent);
  const accepted: Accepted = { ids: [], problems: [], isWhole: true };
  for (const { plan, repeat, sameRequest, replaces } of comparisons) {
    const again = repeat ? isWanted(repeat) : 'again' in consent && consent.again;
    // The same request is still queued, so it carries on. But --again does not wait for one whose run is still
    // growing.
    if (sameRequest && repeat?.standing === 'queued' && (sameRequest.status.sealed || !again)) {
      carryOn(tools, sameRequest, plan, again);
      accepted.ids.push(sameRequest.id);
    } else if (!repeat || again) {
      const id = insert(tools, plan, { ...acceptance, again });
      if (plan.follows && plans.length > 1) store.lines.branch(id);
      for (const old of [...replaces, ...(plan.reopens ? [store.get(plan.reopens)] : [])])
        if (store.apply(old.id, { type: 'cancel', replacedBy: id })) accepted.problems.push(replaced(old));
      accepted.problems.push(
        ...(repeat?.earlier ?? [])
          .filter(({ jobId, workstation }) => jobId === null && !workstation)
          .map(stillQueued),
      );
      accepted.ids.push(id);
    } else if (sameRequest) {
      accepted.problems.push(alreadySent(sameRequest));
      accepted.ids.push(sameRequest.id);
    } else accepted.isWhole = false;
  }
  return accepted;
}

function alreadySent({ name }: Submission): Problem {
  return warningProblem(
    'already-submitted',
    `These reads were already sent as “${name}”, so nothing was sent now.`,
  );
}

function replaced({ name, id }: Submission): Problem {
  return warningProblem('replaces-unsent', `This takes the place of “${name}” (${id}), which is cancelled.`);
}

function stillQueued({ name, id }: Pick<Submission, 'name' | 'id'>): Problem {
  return warningProblem(
    'also-queued',
    `“${name}” (${id}) has files in common with this, and is still in the queue. Cancel it if it is not wanted.`,
  );
}

/** A person's retry. Files that the service has refused are of no use, so they go again. */
export function retry({ ledger, store, transfer }: Tools, { id, status }: Submission): boolean {
  return ledger.durably(() => {
    if (!store.apply(id, { type: 'retry' })) return false;
    if (status.hold?.code === FILES_REFUSED)
      for (const upload of transfer.store.of(id)) transfer.store.restart(upload.id);
    return true;
  });
}

/** Asking for the same thing again carries on with it, from wherever its files are now. */
function carryOn(tools: Tools, earlier: Submission, plan: Plan, again: boolean): void {
  const { store, transfer } = tools;
  const planned = new Map(plan.uploads.map((upload) => [namedKeyOf(upload), upload.sources]));
  const moves = transfer.store.withSources(earlier.id).flatMap((upload) => {
    const files = planned.get(namedKeyOf(upload));
    return upload.sources.map((source, index) =>
      transfer.store.replaceSource(source, files?.[index] ?? source),
    );
  });
  if (moves.includes(true)) store.apply(earlier.id, { type: 'sources-moved' });
  if (again) store.apply(earlier.id, { type: 'again' });
  if (again) store.apply(earlier.id, { type: 'send-anyway' });
  // A submission that is held after unclear posts may have a job, so only --again retries it.
  if (again || earlier.status.jobsBeforePost === null) retry(tools, earlier);
  store.apply(earlier.id, { type: 'resume' });
}
