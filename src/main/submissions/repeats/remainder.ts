/** After a submission that left samples out as failed, an override sends those with the same controls. That is no repeat. */
import type { Draft } from '../../../shared/draft';
import { included, isControl } from '../../../shared/draft-sample';
import { FAILED_QC } from '../../../shared/limits';
import type { Plan } from '../../intake/plan/plan';
import type { Tools } from '../ports';

function failedIn({ samples }: Tools, submissionId: string): string[] {
  return samples
    .manifest(submissionId)
    .unsent.flatMap(({ id, outcome }) => (outcome === FAILED_QC ? id : []));
}

/** The ids of the specimens that went while others of this draft failed. None, if that would leave only controls. */
export function passedBefore(tools: Tools, service: string, draft: Draft): string[] {
  const specimens = included(draft.samples).filter((sample) => !isControl(sample));
  const { holders } = tools.store.holders.ofContent(
    service,
    specimens.flatMap(({ files }) => files),
    [],
  );
  const partial = holders.filter((id) => failedIn(tools, id).length > 0);
  const sent = new Set(partial.flatMap((id) => [...tools.store.holders.fingerprintsOf(id)]));
  const passed = specimens.filter(({ files }) => files.every(({ fingerprint }) => sent.has(fingerprint)));
  return passed.length < specimens.length ? passed.map(({ id }) => id) : [];
}

/** Whether the plan sends what failed in that submission, and shares no specimen with it. */
export function isRemainderOf(tools: Tools, plan: Plan, submissionId: string): boolean {
  const specimens = new Set(plan.samples.filter(({ role }) => role === 'sample').map(({ id }) => id));
  if (!failedIn(tools, submissionId).some((id) => specimens.has(id))) return false;
  if (tools.samples.manifest(submissionId).sent.some(({ id }) => specimens.has(id))) return false;
  const sent = tools.store.holders.fingerprintsOf(submissionId);
  return !plan.uploads.some(
    ({ sampleId, sources }) =>
      specimens.has(sampleId) && sources.some(({ fingerprint }) => sent.has(fingerprint)),
  );
}
