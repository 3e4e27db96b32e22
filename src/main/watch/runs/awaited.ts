/** The runs of which a lab expects a job. */
import { isInUse, isWatched, type Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { finalsOf, holdsWork, type WatchedRun } from './run';
import { codeOf, isQueued, stateOf } from './status';
import { describe } from './wording';

export type Cause = { code: string; words: string };

export type AwaitedRun = {
  id: number;
  /** The same in every folder that sees this run, and after a move. */
  identity: string;
  name: string;
  path: string;
  submissionIds: string[];
  /** Null while it is being sequenced. */
  finishedAt: number | null;
  overdueSeconds: number;
  /** Null once it has gone to the queue, where its submissions tell. */
  cause: Cause | null;
};

/** A standby calls a run overdue this much later than its holder, who should raise the alert but may be dead. */
const HOLDER_GRACE_SECONDS = 1800;

export function awaitedRuns(tools: WatchTools): AwaitedRun[] {
  return tools.runs.unfinished().flatMap((run) => {
    const { id, path, record } = run;
    const folder = tools.rules.shown(run.folderId);
    const isClaimUnread = record.status.code === 'new' && record.claim?.generation === 0;
    if (isClaimUnread) return [];
    if (!holdsWork(run) && (!isInUse(folder) || !expectsJob(tools, run))) return [];
    const ownSeconds =
      (isWatched(folder) ? folder.scan?.overdueSeconds : null) ?? folder.config.overdueSeconds;
    return {
      id,
      identity: `${folder.service} ${record.key ?? String(id)}`,
      name: record.name,
      path,
      submissionIds: finalsOf(run),
      finishedAt: record.finishedAt,
      overdueSeconds: ownSeconds + (record.status.code === 'with-other' ? HOLDER_GRACE_SECONDS : 0),
      cause: causeOf(run, folder),
    };
  });
}

function expectsJob({ runs }: WatchTools, run: WatchedRun): boolean {
  const { status, key } = run.record;
  switch (status.code) {
    case 'copy':
    case 'other-folder':
    case 'differs-from-other':
    case 'late-files':
      return false;
    case 'partly-sent':
      return status.fromRun === null;
    case 'nothing-chosen': {
      // Folders with different filters may share a sequencer.
      const others = key === null ? [] : runs.withKeys(run, [key]);
      return !status.isSentElsewhere && !others.some((other) => holdsWork(other) || other.parked === null);
    }
    default:
      return stateOf(status) === 'waiting' || stateOf(status) === 'attention';
  }
}

function causeOf({ record: { status } }: WatchedRun, folder: Folder): Cause | null {
  if (isQueued(status) || status.code === 'late-files') return null;
  if (folder.scan?.health === 'lost') return { code: 'folder-lost', words: folder.scan.detail ?? '' };
  return { code: codeOf(status), words: describe(status, folder) };
}
