import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { version } from '../../../../package.json';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import { osUser } from '../../ledger/chain';
import type { CheckDepth } from '../../reads/report';
import type { Tools } from '../ports';
import { contentKeyOf, optionsKeyOf } from '../repeats/identity';
import { runOf } from '../repeats/sent-before';
import { firstStatus } from '../status';
import { keepPlan } from './inputs';
import { reuseStored } from './reuse';
import { recordSamples } from './sample-rows';

export type Acceptance = {
  owner: Owner;
  /** A person asked for it although its reads may have been sent before. */
  again: boolean;
  checks: CheckDepth;
  origin: 'window' | 'command-line' | 'watch' | 'interim';
};

/** Stores a plan as a new submission, in the caller's transaction. */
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
    recipe: plan.recipe,
    contentKey: contentKeyOf(plan.uploads),
    optionsKey: optionsKeyOf(plan),
    ...runOf(plan),
    status: firstStatus({ ...start, again: again || follows !== undefined }),
    acknowledged: origin !== 'command-line',
  });
  recordSamples(tools, id, plan, origin === 'interim');
  for (const upload of plan.uploads) transfer.store.add(id, upload, true);
  if (follows) store.lines.extend(id, follows, plan.reopens);
  for (const earlierId of plan.reuses) reuseStored(tools, id, earlierId);
  if (start.sealed) keepPlan(tools, id, plan);
  if (start.sealed && plan.resultsDir !== null) tools.wantResults(id, plan.resultsDir);
  const machine = { workstation: hostname(), osUser: osUser(), appVersion: version };
  ledger.record({
    type: 'accepted',
    submissionId: id,
    data: {
      name,
      owner,
      origin,
      again,
      follows,
      checks,
      recipe: plan.recipe,
      ...machine,
      samples,
      ...provenance,
    },
  });
  return id;
}
