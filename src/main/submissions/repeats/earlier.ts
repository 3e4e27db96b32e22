/** What a plan means beside what the ledger already holds: new work, a repeat, or something to ask about. */
import { stat } from 'node:fs/promises';
import { hasFailed } from '../../../shared/service/enums';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import { groupBy } from '../../support/collections';
import { Failure } from '../../support/errors';
import { Content } from '../../transfer/content';
import { SOURCE_UNREADABLE } from '../../transfer/source-failure';
import { hashContent } from '../../transfer/unchanged';
import { contentKeyOf, optionsKeyOf, uploadKeyOf } from './identity';
import { sentBefore } from './sent-before';
import type { Tools } from '../ports';
import { BAD_READS } from '../status';
import type { Submission } from '../store';

export type Verdict =
  | { type: 'repeat'; of: Submission; renamed: boolean }
  /** `beside` are those with some of the same files that are yet to be submitted, and stay in the queue. */
  | { type: 'new'; replaces: Submission[]; beside: Submission[] };

/** Facts that take time to learn, gathered before the transaction that decides. */
export type Findings = {
  /** Submissions whose files only look the same: the middle of one differs. */
  differing: Set<string>;
  /** Unsent submissions whose files are no longer what was accepted. */
  outdated: Set<string>;
};

function overlapping(tools: Tools, { service }: Owner, plan: Plan): Submission[] {
  const files = plan.uploads.flatMap(({ sources }) => sources);
  return sentBefore(tools, { service, files }).earlier.map(({ id }) => tools.store.get(id));
}

export async function investigate(
  tools: Tools,
  owner: Owner,
  plans: readonly Plan[],
  signal: AbortSignal,
): Promise<Findings> {
  const findings: Findings = { differing: new Set(), outdated: new Set() };
  for (const plan of plans) {
    const contentKey = contentKeyOf(plan.uploads);
    for (const earlier of overlapping(tools, owner, plan)) {
      const { jobId } = earlier.status;
      if (jobId === null) {
        if (await isOutdated(tools, earlier)) findings.outdated.add(earlier.id);
      } else if (earlier.contentKey === contentKey) {
        // Offline, the last known status has to do.
        await tools.jobs.refresh(owner, [jobId], signal).catch(() => undefined);
        if (await differsInside(tools, earlier, plan, signal)) findings.differing.add(earlier.id);
      }
    }
  }
  return findings;
}

/** Throws `needs-again` where only a person can say that the same reads should go once more. */
export function judge(
  tools: Tools,
  owner: Owner,
  plan: Plan,
  { again, findings, siblings }: { again: boolean; findings: Findings; siblings: Set<string> },
): Verdict {
  const [contentKey, optionsKey] = [contentKeyOf(plan.uploads), optionsKeyOf(plan)];
  // The other analyses of a mixed run share its controls, which is no sign of a repeat.
  const others = overlapping(tools, owner, plan).filter(
    (earlier) => earlier.contentKey === contentKey || !siblings.has(earlier.contentKey),
  );
  const isOwn = (earlier: Submission): boolean => earlier.owner.userId === owner.userId;
  const hasContent = (earlier: Submission): boolean =>
    earlier.contentKey === contentKey && !findings.differing.has(earlier.id);
  const hasJobFailed = ({ status }: Submission): boolean =>
    status.jobId !== null && hasFailed(tools.jobs.statusOf(owner.service, status.jobId) ?? '');

  const twin = others.find(
    (earlier) => isOwn(earlier) && hasContent(earlier) && earlier.optionsKey === optionsKey,
  );
  const naming = twin && compareNames(tools, twin, plan);
  // One that a watched folder is still collecting may be long in coming, so --again does not wait for it.
  if (twin && naming === 'same' && twin.status.jobId === null && (twin.status.sealed || !again))
    return { type: 'repeat', of: twin, renamed: false };
  if (twin?.status.jobId && naming !== 'other') {
    const isInterrupted = twin.status.again && !twin.acknowledged;
    if (again ? isInterrupted : !hasJobFailed(twin))
      return { type: 'repeat', of: twin, renamed: naming === 'renamed' };
  }

  // One that was never posted and cannot go on as it is makes way for what is asked now.
  const replaces = others.filter((earlier) => {
    const { state, jobId, jobsBeforePost, sealed } = earlier.status;
    const isStuck = state === 'held' || findings.outdated.has(earlier.id) || earlier === twin;
    return (
      isOwn(earlier) &&
      sealed &&
      jobId === null &&
      jobsBeforePost === null &&
      isStuck &&
      isCovered(tools, earlier, plan)
    );
  });
  const blockers = others.filter((earlier) => !replaces.includes(earlier));
  const [blocker] = blockers;
  if (again || !blocker)
    return { type: 'new', replaces, beside: blockers.filter(({ status }) => status.jobId === null) };

  const { name, id, status } = blocker;
  const which = !hasContent(blocker) ? 'Some of these files' : 'These files';
  const where =
    status.jobId === null
      ? `are already in the queue as “${name}” (${id})`
      : `were already sent as “${name}” (analysis ${status.jobId})`;
  const how = !isOwn(blocker)
    ? ` by ${blocker.owner.email}`
    : hasJobFailed(blocker)
      ? ', which failed'
      : hasContent(blocker)
        ? ', with other options or names'
        : '';
  const instead =
    status.jobId === null && status.sealed ? ' To send these instead, cancel that one first.' : '';
  throw new Failure('needs-again', `${which} ${where}${how}.${instead}`);
}

/** `renamed` is a file's new name alone. `other` is a name that a sheet or a person has changed, or that now goes with another file. */
function compareNames({ transfer }: Tools, earlier: Submission, plan: Plan): 'same' | 'renamed' | 'other' {
  const contentByName = new Map(
    transfer.store.withSources(earlier.id).map((upload) => [upload.remoteName, uploadKeyOf(upload)]),
  );
  const known = plan.uploads.filter(({ remoteName }) => contentByName.has(remoteName));
  if (known.some((upload) => contentByName.get(upload.remoteName) !== uploadKeyOf(upload))) return 'other';
  if (known.length === plan.uploads.length) return 'same';
  const { sheets, edits } = plan.provenance;
  return sheets.length > 0 || edits.length > 0 ? 'other' : 'renamed';
}

/** Whether the plan takes in every sample of an earlier submission, so that cancelling that one loses none. */
function isCovered({ transfer }: Tools, earlier: Submission, plan: Plan): boolean {
  const files = new Set(
    plan.uploads.flatMap(({ sources }) => sources.flatMap(({ path, fingerprint }) => [path, fingerprint])),
  );
  // Leaving out the sample that held it is the usual way forward; the record shows the replacement.
  const { hold } = earlier.status;
  const faulty = new Set(hold?.code === BAD_READS || hold?.code === SOURCE_UNREADABLE ? hold.paths : []);
  const samples = groupBy(transfer.store.withSources(earlier.id), ({ sample }) => sample);
  return [...samples.values()].every((uploads) => {
    const sources = uploads.flatMap((upload) => upload.sources);
    return (
      sources.every(({ path, fingerprint }) => files.has(path) || files.has(fingerprint)) ||
      sources.some(({ path }) => faulty.has(path))
    );
  });
}

async function isOutdated({ transfer }: Tools, earlier: Submission): Promise<boolean> {
  for (const { path, size, mtimeMs } of transfer.store.sources.of(earlier.id)) {
    const now = await stat(path).catch(() => null);
    if (now && (now.size !== size || now.mtimeMs !== mtimeMs)) return true;
  }
  return false;
}

/** A fingerprint covers only head and tail, so a file written since is hashed in full before it counts as sent. */
async function differsInside(
  { transfer }: Tools,
  earlier: Submission,
  plan: Plan,
  signal: AbortSignal,
): Promise<boolean> {
  const planned = new Map(plan.uploads.map((upload) => [uploadKeyOf(upload), upload.sources]));
  for (const upload of transfer.store.withSources(earlier.id)) {
    const files = planned.get(uploadKeyOf(upload)) ?? [];
    if (upload.sources.every((source, index) => source.ctimeMs === files[index]?.ctimeMs)) continue;
    const content = new Content(
      upload.sources.map((source, index) => ({ ...source, ...files[index] })),
      true,
    );
    if ((await hashContent(transfer, content, signal)) !== upload.sha256) return true;
  }
  return false;
}
