/** Facts about a repeat that take time to learn, gathered before the transaction that decides. */
import type { Owner } from '../../auth/auth';
import { marksInName } from '../../intake/find/run-folders';
import { ownUploads, type Plan } from '../../intake/plan/plan';
import { unlessAborted } from '../../support/abort';
import { groupBy } from '../../support/collections';
import { stat } from '../../support/shares/disk';
import { Content } from '../../transfer/content';
import { hashContent } from '../../transfer/unchanged';
import type { Tools } from '../ports';
import type { Submission } from '../store';
import { contentKeyOf, uploadKeyOf } from './identity';
import { sentFromOthers, type Elsewhere } from './other-workstations';
import { runsNamedIn, sentBefore } from './sent-before';

export type Findings = {
  /** Submissions whose files only look the same: the middle of one differs. */
  differing: Set<string>;
  /** Unsent submissions whose files are no longer what was accepted. */
  outdated: Set<string>;
  /** For samples that lie in no run's folder, by id, the run that their headers name. */
  runs: Map<Plan, Map<string, string>>;
  /** What other workstations have sent of each plan. */
  elsewhere: Map<Plan, Elsewhere[]>;
};

export async function investigate(
  tools: Tools,
  owner: Owner,
  plans: readonly Plan[],
  signal: AbortSignal,
): Promise<Findings> {
  const findings: Findings = {
    differing: new Set(),
    outdated: new Set(),
    runs: new Map(),
    elsewhere: new Map(),
  };
  for (const plan of plans) {
    findings.elsewhere.set(plan, await unlessAborted(sentFromOthers(tools, owner, plan), signal));
    const contentKey = contentKeyOf(plan.uploads);
    const files = ownUploads(plan).flatMap(({ sources }) => sources);
    const { earlier } = sentBefore(tools, { service: owner.service, files });
    const jobIds = earlier.flatMap(({ jobId }) => jobId ?? []);
    // Offline, the last known status has to do.
    if (jobIds.length > 0) await tools.jobs.refresh(owner, jobIds, signal).catch(() => undefined);
    for (const { id, jobId } of plan.follows ? [] : earlier) {
      const submission = tools.store.get(id);
      if (jobId === null) {
        if (await isOutdated(tools, submission)) findings.outdated.add(id);
      } else if (
        submission.contentKey === contentKey &&
        (await differsInside(tools, submission, plan, signal))
      )
        findings.differing.add(id);
    }
    if (earlier.length === 0 && plan.provenance.run === null && tools.store.holders.knowsRuns())
      findings.runs.set(plan, await runsOfSamples(tools, plan, signal));
  }
  return findings;
}

/**
 * By sample id, the run that its read headers name. Batches that still have their instrument's file names are
 * skipped: they may be late batches of a run that was sent, so only their content counts.
 */
async function runsOfSamples(tools: Tools, plan: Plan, signal: AbortSignal): Promise<Map<string, string>> {
  const firsts = [...groupBy(plan.uploads, ({ sampleId }) => sampleId)].flatMap(([id, [upload]]) => {
    const path = upload?.sources[0]?.path;
    return path !== undefined && marksInName(path).length === 0 ? [{ id, path }] : [];
  });
  const marks = await runsNamedIn(
    tools,
    firsts.map(({ path }) => path),
    signal,
  );
  return new Map(
    firsts.flatMap(({ id, path }) => {
      const mark = marks.get(path);
      return mark === undefined ? [] : [[id, mark]];
    }),
  );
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
    const now = upload.sources.map((source, index) => ({ ...source, ...files[index] }));
    // Of a prepared upload, each original has a checksum of its own.
    const hashed = upload.prepared
      ? transfer.store.pieces.ofUpload(upload.id).map(({ position, sourceSha256 }) => ({
          sources: now.filter((source) => source.position === position),
          sha256: sourceSha256,
        }))
      : [{ sources: now, sha256: upload.sha256 }];
    for (const { sources, sha256 } of hashed)
      if ((await hashContent(transfer, new Content(sources, true), signal)) !== sha256) return true;
  }
  return false;
}
