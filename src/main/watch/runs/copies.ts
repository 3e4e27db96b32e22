/** Never twice: the same run can turn up renamed, copied, or in another watched folder. */
import { giveUp, noting, stay } from './decision';
import type { Decision, Effect, Look } from './observation';
import { finalsOf, holdsWork, isLive, submissionsOf, type WatchedRun } from './run';

const relocations = (run: WatchedRun): Effect[] => submissionsOf(run).map((id) => ({ type: 'relocate', id }));

/** Null when no other record of the run bears on this one. */
export function meetCopies(run: WatchedRun, seen: Look, isStill: boolean): Decision | null {
  for (const { run: other, isThere } of seen.copies) {
    const decision =
      other.folderId === run.folderId
        ? meetInFolder(run, other, isThere, seen, isStill)
        : isThere || !isLive(other)
          ? null
          : takeFromOtherFolder(run, other);
    if (decision) return decision;
  }
  return null;
}

/** Where a run that had gone to the queue from another watched folder has been moved here, its submissions follow. */
export function followMoves({ copies }: Look, { folderId }: WatchedRun): Effect[] {
  return copies.flatMap(({ run: other, isThere }) =>
    other.folderId !== folderId && !isLive(other) && !isThere ? relocations(other) : [],
  );
}

/**
 * The run was moved here from another watched folder, so its submissions there are cancelled and it starts again
 * under this folder's options.
 */
function takeFromOtherFolder(run: WatchedRun, other: WatchedRun): Decision {
  const cancels = finalsOf(other).map((id): Effect => ({ type: 'cancel', id, cause: 'moved' }));
  return {
    run,
    effects: [...relocations(other), ...cancels, { type: 'forget', runId: other.id }],
    dueInMs: 0,
  };
}

function meetInFolder(
  run: WatchedRun,
  other: WatchedRun,
  isThere: boolean,
  seen: Look,
  isStill: boolean,
): Decision | null {
  if (isLive(other)) {
    if (!isThere) return absorb(run, other, { type: 'forget', runId: other.id });
    if (!holdsWork(other)) return null;
    // Of two that are both there, the one that finishes first is sent.
    const hasFinishedFirst = run.record.hasMarker && !other.record.hasMarker;
    if (!hasFinishedFirst) return stay(run, { code: 'copy', of: other.path, isFinal: false });
    const emptied = { ...noting(other, { submissions: {} }), plannedUnder: null };
    return absorb(run, other, { type: 'save-other', run: emptied });
  }

  const { status } = other.record;
  // The other record is itself only a copy, so it cannot tell whether the run was sent.
  if (status.code === 'copy')
    return isThere ? null : { run, effects: [{ type: 'forget', runId: other.id }], dueInMs: 0 };
  // A move between disks takes time, and a run that has half arrived would seem to differ from the one that was sent.
  if (!isStill) return stay(run, { code: 'quiet' });
  const late = seen.look.bytes !== other.parked?.bytes && seen.late;
  const flag = late ? ({ code: 'late-files', ...late } as const) : null;
  if (isThere) return giveUp(run, flag ?? { code: 'copy', of: other.path, isFinal: true }, seen);

  const moved = absorb(run, other, { type: 'forget', runId: other.id });
  const { samples, sheet, bytes, finishedReads } = other.record;
  const known = { status: flag ?? status, samples, sheet, bytes };
  return {
    run: {
      ...noting(moved.run, { ...known, finishedReads: finishedReads && seen.look.reads }),
      parked: seen.look,
    },
    effects: moved.effects,
  };
}

/** Moves another record's submissions and requests to this one. `leaving` disposes of the other record. */
function absorb(run: WatchedRun, other: WatchedRun, leaving: Effect): Decision {
  const submissions = { ...run.record.submissions, ...other.record.submissions };
  const doubled = finalsOf(run).filter((id) => !Object.values(submissions).includes(id));
  const requests = {
    ...other.requests,
    sheet: run.requests.sheet ?? other.requests.sheet,
    interim: [...new Set([...other.requests.interim, ...run.requests.interim])],
  };
  const taken = {
    ...noting(run, { submissions }),
    requests,
    plannedUnder: other.plannedUnder ?? run.plannedUnder,
  };
  const cancels = doubled.map((id): Effect => ({ type: 'cancel', id, cause: 'regrouped' }));
  return { run: taken, effects: [leaving, ...cancels, ...relocations(taken)], dueInMs: 0 };
}
