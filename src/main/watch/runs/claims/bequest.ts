/** A bequest is what the holder writes into a run's claim: the plan that a standby would need, or how the run ended. */
import { isDeepStrictEqual } from 'node:util';
import { readSheet } from '../../../intake/sheets/read-sheet';
import type { ClaimedPlan, ClaimEnding } from '../../../lab-folder/claims';
import { snapshot } from '../../../reads/snapshot';
import type { WatchTools } from '../../ports';
import { finalsAt } from '../decision';
import { approvalInForce } from '../hand-over';
import { stagesOf } from '../reading';
import { finalsOf, type Standing, type WatchedRun } from '../run';

/** `sheet` names the sheet's file, which is read only when it is not the one that the claim has. */
export type Bequest =
  | { ending: ClaimEnding }
  | { plan: ClaimedPlan; sheet: { path: string; fingerprint: string | null; isAttached: boolean } | null };

export function bequestOf(tools: WatchTools, run: WatchedRun, standing: Standing): Bequest {
  const ending = claimEndingOf(tools, run, standing);
  if (ending) return { ending };
  const { submissions, labFolder } = tools;
  const { record, requests } = run;
  const { inherited } = requests;
  const rules = tools.rules.of(run);
  const finals = finalsOf(run);
  const approval = approvalInForce(run, rules);
  const isApproved =
    approval && (approval.only === null || finals.every((id) => approval.only?.includes(id)));
  const fixed = finalsAt(run, stagesOf(tools, rules.folder, run), 'sent', 'cancelled');
  const isInherited = requests.sheet === null && Boolean(inherited?.sheet);
  const sheetPath = isInherited ? null : (requests.sheet ?? record.sheet?.path ?? null);
  return {
    plan: {
      author: labFolder.me,
      path: run.path,
      witness: standing.witness,
      rules: standing.rules,
      sheet: isInherited ? (inherited?.sheet ?? null) : null,
      edits: rules.edits,
      recipe: finals.map((id) => submissions.recipeOf(id)).find(Boolean) ?? inherited?.recipe ?? null,
      approval: isApproved ? { content: approval.content, waived: approval.waived } : null,
      submitNow: requests.submitNow,
      settled: [...(inherited?.settled ?? []), ...submissions.collector.sampleFingerprintsOf(fixed)],
      obstacle: inherited?.obstacle ?? finals.map((id) => stopOf(tools, id)).find(Boolean) ?? null,
    },
    sheet:
      sheetPath === null
        ? null
        : {
            path: sheetPath,
            fingerprint: record.sheet?.path === sheetPath ? record.sheet.fingerprint : null,
            isAttached: requests.sheet !== null,
          },
  };
}

/**
 * Adds the sheet's content to the plan. It is read again only if it differs from that in `before`, the claim's
 * present plan.
 */
export async function withSheetContent(
  { plan, sheet }: Extract<Bequest, { plan: unknown }>,
  before: ClaimedPlan | null,
): Promise<ClaimedPlan> {
  if (!sheet) return plan;
  const { path, fingerprint, isAttached } = sheet;
  const kept = before?.sheet;
  if (kept && isDeepStrictEqual([kept.content.path, kept.fingerprint], [path, fingerprint]))
    return { ...plan, sheet: { ...kept, isAttached } };
  try {
    const version = await snapshot(path);
    return {
      ...plan,
      sheet: { fingerprint: version.fingerprint, isAttached, content: await readSheet(path) },
    };
  } catch {
    return { ...plan, obstacle: `Its sheet, ${path}, could not be read there. Attach it here.` };
  }
}

function claimEndingOf(
  { submissions, labFolder }: WatchTools,
  run: WatchedRun,
  { witness }: Standing,
): ClaimEnding | null {
  const { status, bytes } = run.record;
  if (!run.parked) return null;
  const ending = { workstation: labFolder.me.name, bytes, witness };
  if (status.code === 'dismissed') return { ...ending, outcome: 'dismissed', jobIds: [] };
  const ids = status.code === 'already-sent' ? status.submissionIds : finalsOf(run);
  const views = ids.map((id) => submissions.get(id));
  if (views.length === 0 || views.some(({ state }) => state !== 'submitted' && state !== 'cancelled'))
    return null;
  const jobIds = views.flatMap(({ jobId, sentBy }) => jobId ?? sentBy?.jobId ?? []);
  const { workstation } = views.find(({ sentBy }) => sentBy)?.sentBy ?? ending;
  return { ...ending, workstation, outcome: jobIds.length > 0 ? 'sent' : 'cancelled', jobIds };
}

/** What a person stopped, or was asked about, must not go from another workstation as if nothing had happened. */
function stopOf({ submissions }: WatchTools, id: string): string | null {
  const { state, reason } = submissions.get(id);
  if (state === 'paused') return 'A person had paused it there.';
  return state === 'held' ? `It was held there: ${reason ?? ''}` : null;
}
