/** A run in a watched folder, as the ledger keeps it. */
import { basename } from 'node:path';
import { z } from 'zod';
import { runFacts } from '../../../shared/draft-sample';
import { runSample, yieldPoint } from '../../../shared/watch';
import { claimedPlan, claimedRules } from '../../lab-folder/claims';
import { sheetVersion } from '../../submissions/status';
import { runStatus } from './status';

/** `instrument` is a run folder, `plain` a folder of reads from no known one, `loose` one batch of a folder's own files. */
export const runKind = z.enum(['instrument', 'plain', 'loose']);

/** How a run looked when it was parked. From then on a rescan only compares its folders' times. */
export const parkedLook = z.object({
  /** Relative to the run. */
  folders: z.array(z.string()),
  times: z.string(),
  /** A digest of its reads' names, sizes and times; their total size; and when the last was touched. */
  reads: z.string(),
  bytes: z.number(),
  newestMs: z.number(),
  /** For loose files, which share their folder with later batches: each one's stamp and fingerprint. */
  members: z.array(z.string()),
  /** For a run that seemed old but may still be growing: new reads before this time make it live. */
  provisionalUntil: z.number().nullable(),
});

/** This workstation's record of a run's claim. It is dropped once the claim says how the run ended. */
const standing = z.object({
  key: z.string(),
  /** The generation of the claim that this workstation took, or 0 if it took none. */
  generation: z.number(),
  /** One file's fingerprint, which tells the run from another that has the same id. */
  witness: z.string().nullable(),
  /** As the watcher has them, with the flags that hold in its process only. */
  rules: claimedRules,
  /** The key of another workstation's claim, and how the run looked then: a run with no id changes key as it grows. */
  met: z.object({ key: z.string(), look: parkedLook }).optional(),
});

/** From the claim of a workstation that fell silent. Its edits and its approval have become the run's own. */
const inherited = claimedPlan
  .pick({ rules: true, sheet: true, recipe: true, settled: true, obstacle: true })
  .extend({ workstation: z.string() });

/** What the watcher knows. */
export const runRecord = z.object({
  /** The instrument's id for the run, else one file's fingerprint. */
  key: z.string().nullable(),
  name: z.string(),
  facts: runFacts.nullable().default(null),
  status: runStatus,
  /** Its submissions, by the analysis of a mixed run that each is for. */
  submissions: z.record(z.string(), z.string()).default({}),
  samples: z.array(runSample).default([]),
  yield: z.array(yieldPoint).default([]),
  growsInBatches: z.boolean().default(false),
  hasMarker: z.boolean().default(false),
  /** It was there when its folder was added, so its files' times are not those of a copy. */
  seenAtStart: z.boolean().default(false),
  /** Its folder counts as added afresh, so the next look is a first sight. */
  mayBeOld: z.boolean().default(false),
  /** The sheet that it was given, by hand or from the sheets folder. */
  sheet: sheetVersion.nullable().default(null),
  /** The size of its reads at the last look, and when that was last seen to change. */
  bytes: z.number().nullable().default(null),
  grewAt: z.number().nullable().default(null),
  /** The digest of its reads when it was found to have finished. While that holds, no quiet time begins again. */
  finishedReads: z.string().nullable().default(null),
  /** When it was seen to have ended or, where no marker is due, when it will count as ended if it stays as it is. */
  finishedAt: z.number().nullable().default(null),
  claim: standing.optional(),
});

/** It counts only while the rules, the edits and the reads are those that the person saw. */
const approval = z.object({
  stamp: z.string(),
  /** Null for "submit what is there", which takes the run as it is found. */
  content: z.string().nullable(),
  /** The submissions that were approved one by one in the queue; null for the whole run. */
  only: z.array(z.string()).nullable(),
  /** The codes of the holds that the person answered with it. */
  waived: z.array(z.string()),
});

/** What a person has asked. */
export const runRequests = z.object({
  approval: approval.nullable().default(null),
  submitNow: z.boolean().default(false),
  sheet: z.string().nullable().default(null),
  interim: z.array(z.string()).default([]),
  /** The drafts that hold its edits, by the part of the run that each is for. Most runs have one part. */
  drafts: z.record(z.string(), z.string()).default({}),
  inherited: inherited.optional(),
});

export type RunRecord = z.infer<typeof runRecord>;
export type Standing = z.infer<typeof standing>;
export type Inherited = z.infer<typeof inherited>;
export type Approval = z.infer<typeof approval>;
export type ParkedLook = z.infer<typeof parkedLook>;
/** The key tells apart the runs that are pooled in one folder. */
export type Location = { path: string; kind: z.infer<typeof runKind>; key: string | null };

export type WatchedRun = {
  id: number;
  folderId: string;
  path: string;
  kind: Location['kind'];
  record: RunRecord;
  requests: z.infer<typeof runRequests>;
  /** How it looked when the watcher stopped reading it. Null until then. */
  parked: ParkedLook | null;
  /** The stamps of the rules that its plan was made under. Empty asks for a new plan; null means rules cannot matter. */
  plannedUnder: string[] | null;
};

export function newRun(id: number, folderId: string, { path, kind, key }: Location): WatchedRun {
  const record = runRecord.parse({ key, name: basename(path), status: { code: 'new' } });
  const requests = runRequests.parse({});
  return { id, folderId, path, kind, record, requests, parked: null, plannedUnder: null };
}

/** It was found abandoned, and is parked only to save work: any change or request wakes it. */
export function isDormant(run: WatchedRun): boolean {
  return isUnread(run) || (run.parked !== null && run.record.status.code === 'stalled');
}

/** Whether the run is in the backlog of a folder just added, and has yet to be read. */
export function isUnread({ parked, record }: WatchedRun): boolean {
  return parked !== null && record.status.code === 'new';
}

/** Whether the watcher may yet send the run. */
export function isLive(run: WatchedRun): boolean {
  return run.parked === null || isDormant(run);
}

export function locationOf({ path, kind, record: { key } }: WatchedRun): Location {
  return { path, kind, key };
}

/** The ids of the run's submissions, without its interim analyses. */
export function finalsOf({ record }: WatchedRun): string[] {
  return Object.values(record.submissions);
}

/** Whether it has a submission, not counting interim analyses. */
export function holdsWork(run: WatchedRun): boolean {
  return finalsOf(run).length > 0;
}

export function submissionsOf(run: WatchedRun): string[] {
  return [...finalsOf(run), ...run.requests.interim];
}

/** The run's own submissions or, if it has none, those that had already sent its reads. */
export function shownSubmissionsOf(run: WatchedRun): string[] {
  const [own, { status }] = [submissionsOf(run), run.record];
  return own.length === 0 && status.code === 'already-sent' ? status.submissionIds : own;
}
