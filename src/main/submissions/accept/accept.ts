import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { version } from '../../../../package.json';
import { warningProblem, type Problem } from '../../../shared/problem';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import { osUser } from '../../ledger/chain';
import type { CheckDepth } from '../../reads/report';
import { investigate, judge, type Verdict } from '../repeats/earlier';
import { contentKeyOf, optionsKeyOf, uploadKeyOf } from '../repeats/identity';
import { runOf } from '../repeats/sent-before';
import type { Tools } from '../ports';
import { reuseStored } from './reuse';
import { recordSamples } from './sample-rows';
import { FILES_REFUSED, firstStatus, POSSIBLE_DUPLICATE } from '../status';
import type { Submission } from '../store';

export type Acceptance = {
  owner: Owner;
  again: boolean;
  checks: CheckDepth;
  origin: 'window' | 'command-line' | 'watch' | 'interim';
};

/** Turns plans into submissions, all or none. A plan that the ledger already holds yields that submission. */
export async function accept(
  tools: Tools,
  plans: readonly Plan[],
  acceptance: Acceptance,
  signal: AbortSignal,
  /** Joins the transaction. */
  onAccepted?: () => void,
): Promise<{ ids: string[]; problems: Problem[] }> {
  const { owner, again } = acceptance;
  const findings = await investigate(
    tools,
    owner,
    plans.filter(({ follows }) => !follows),
    signal,
  );
  const siblings = new Set(plans.map(({ uploads }) => contentKeyOf(uploads)));
  const problems: Problem[] = [];
  const ids = tools.ledger.durably(() => {
    // All are judged first, since the plans of one run may share a control.
    const judged = plans.map((plan) => ({
      plan,
      // Whoever reopens an analysis has asked for another.
      verdict: plan.follows
        ? ({ type: 'new', replaces: [], beside: [] } satisfies Verdict)
        : judge(tools, owner, plan, { again, findings, siblings }),
    }));
    onAccepted?.();
    return judged.map(({ plan, verdict }) => {
      if (verdict.type === 'new') {
        const id = insert(tools, plan, acceptance);
        for (const old of verdict.replaces) tools.store.apply(old.id, { type: 'cancel' }, { replacedBy: id });
        problems.push(...verdict.replaces.map(replaced), ...verdict.beside.map(stillQueued));
        return id;
      }
      const { of: earlier, renamed } = verdict;
      if (earlier.status.jobId === null) carryOn(tools, earlier, plan, again);
      else {
        const names = renamed ? ', under other file names' : '';
        problems.push(
          warningProblem(
            'already-submitted',
            `These reads were already sent as “${earlier.name}”${names}, so nothing was sent now.`,
          ),
        );
      }
      return earlier.id;
    });
  });
  return { ids, problems };
}

function replaced({ name, id }: Submission): Problem {
  return warningProblem('replaces-unsent', `This takes the place of “${name}” (${id}), which is cancelled.`);
}

function stillQueued({ name, id }: Submission): Problem {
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

export function insert(
  tools: Tools,
  plan: Plan,
  { owner, again, checks, origin }: Acceptance,
  start = { sealed: true, approved: true },
): string {
  const { ledger, store, transfer } = tools;
  const id = randomBytes(6).toString('hex');
  const { name, labName, storageRegion, request, samples, provenance, follows } = plan;
  store.insert({
    id,
    owner,
    createdAt: new Date(transfer.clock.now()).toISOString(),
    name,
    labName,
    sampleCount: samples.length,
    request,
    storageRegion,
    checks,
    contentKey: contentKeyOf(plan.uploads),
    optionsKey: optionsKeyOf(plan),
    ...runOf(plan),
    status: firstStatus({ ...start, again: again || follows !== undefined }),
    acknowledged: origin !== 'command-line',
  });
  recordSamples(tools, id, plan, origin === 'interim');
  for (const upload of plan.uploads) transfer.store.add(id, upload, true);
  if (follows) {
    store.lines.extend(id, follows, false);
    reuseStored(tools, id, follows.submissionId);
  }
  const machine = { workstation: hostname(), osUser: osUser(), appVersion: version };
  ledger.record({
    type: 'accepted',
    submissionId: id,
    data: { name, owner, origin, again, follows, checks, ...machine, samples, ...provenance },
  });
  return id;
}

/** Asking for the same thing again carries on with it, from wherever its files are now. */
function carryOn(tools: Tools, earlier: Submission, plan: Plan, again: boolean): void {
  const { store, transfer } = tools;
  const planned = new Map(
    plan.uploads.map((upload) => [`${upload.remoteName} ${uploadKeyOf(upload)}`, upload.sources]),
  );
  const moves = transfer.store.withSources(earlier.id).flatMap((upload) => {
    const files = planned.get(`${upload.remoteName} ${uploadKeyOf(upload)}`);
    return upload.sources.map((source, index) =>
      transfer.store.replaceSource(source, files?.[index] ?? source),
    );
  });
  if (moves.includes(true)) store.apply(earlier.id, { type: 'sources-moved' });
  if (again) store.apply(earlier.id, { type: 'again' });
  if (again && earlier.status.hold?.code === POSSIBLE_DUPLICATE)
    store.apply(earlier.id, { type: 'send-anyway' });
  // After two unclear posts, a script's plain repeat is no reason for a third.
  if (again || earlier.status.jobsBeforePost === null) retry(tools, earlier);
  store.apply(earlier.id, { type: 'resume' });
}
