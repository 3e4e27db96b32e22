/** Runs and submissions that stand still. */
import { z } from 'zod';
import type { Remedy } from '../../../shared/overview';
import { WAIT_LABELS, type SubmissionView } from '../../../shared/submission';
import type { RunView } from '../../../shared/watch';
import { isInUse } from '../../watch/folders/store';
import { watchedKey } from '../keys';
import { pathOf } from './path';
import { trouble, type Scene, type Trouble } from './trouble';

const idRow = z.object({ id: z.number() });

const APPROVAL = 'Waiting for your approval';
const TITLES: Partial<Record<string, string>> = {
  'needs-approval': APPROVAL,
  'needs-sheet': 'A sample sheet is missing',
  'needs-control': 'A negative control is missing',
  'sheet-mismatch': 'The sheet does not match the run',
  'late-files': 'Reads were not sent',
  stalled: 'A run has stalled',
  'cannot-follow': 'A run was taken over, and needs you',
  gone: 'A run’s folder is gone',
};

/** A run that is still being sequenced may yet get its sheet in good time. */
export function runTroubles(scene: Scene): Trouble[] {
  const { ledger, folders, clock, watched } = scene;
  return ledger
    .all(
      idRow,
      `SELECT id FROM runs WHERE state IN ('attention', 'waiting') AND (state = 'attention'
         OR record ->> '$.status.code' = 'needs-sheet' AND record ->> '$.status.stillChanging' IS NULL AND record ->> 'finishedAt' <= ?)
       ORDER BY id`,
      clock.now(),
    )
    .flatMap(({ id }) => {
      const run = folders.run(id);
      const folder = watched.find((own) => own.id === run?.folderId);
      if (!run || !folder) return [];
      const { code, name, detail, path } = run;
      const need = {
        id: `${code}:${watchedKey(id)}`,
        code,
        title: TITLES[code] ?? 'A run needs you',
        message: `${name}: ${detail}`,
        path,
        remedy: remedyOf(run),
        canAcknowledge: !isInUse(folder),
      };
      return trouble(need, [watchedKey(id)]);
    });
}

function remedyOf({ id: runId, code, actions }: RunView): Remedy {
  const key = watchedKey(runId);
  if (code === 'needs-approval' && actions.includes('approve')) return { type: 'approve', key, runId };
  if (['needs-sheet', 'needs-control', 'sheet-mismatch'].includes(code) && actions.includes('attach-sheet'))
    return { type: 'attach-sheet', key, runId };
  const isOfItsFiles = code === 'stalled' || code === 'unreadable';
  return actions.includes('review') && !isOfItsFiles
    ? { type: 'review', key, runId }
    : { type: 'open-run', key };
}

const awaitingRow = z.object({ runId: z.number().nullable() });

export function submissionTroubles(scene: Scene): Trouble[] {
  const { ledger, submissions, keys, folders } = scene;
  return scene.inHand.flatMap(({ id, state }) => {
    const key = state === 'submitted' ? null : keys.of({ submissionId: id });
    if (key === null) return [];
    const view = submissions.get(id);
    // The ledger knows of a wanted approval even while no engine is running.
    const awaiting = ledger.get(
      awaitingRow,
      `SELECT (SELECT max(run_id) FROM run_submissions WHERE submission_id = id) AS runId FROM submission_facts
       WHERE id = ? AND sealed AND NOT approved AND state IN ('collecting', 'uploading')`,
      id,
    );
    if (awaiting) {
      const run = awaiting.runId === null ? null : folders.run(awaiting.runId);
      const need = {
        id: `needs-approval:${key}`,
        code: 'needs-approval',
        title: APPROVAL,
        message: `${run?.name ?? view.name}: It has finished. Approve it to start its analysis.`,
        path: pathOf(ledger, id),
      };
      const isRuns = run?.code === 'needs-approval';
      return run && !isRuns
        ? []
        : trouble({ ...need, remedy: run ? remedyOf(run) : { type: 'open-run', key } }, [key]);
    }
    const stop = stopOf(view);
    if (!stop) return [];
    const message = `${view.name}: ${view.reason ?? stop.title}`;
    const remedy = { type: 'open-run', key } as const;
    return trouble(
      {
        ...stop,
        id: `${stop.code}:${view.reasonCode ?? ''} ${key}`,
        message,
        path: pathOf(ledger, id),
        remedy,
      },
      [key],
    );
  });
}

function stopOf({ state, waitingFor }: SubmissionView): { code: string; title: string } | null {
  if (state === 'held') return { code: 'held', title: 'A submission is held' };
  return waitingFor === 'files' ? { code: 'files', title: WAIT_LABELS.files } : null;
}

/** A need for each overdue run, unless one of the `known` needs already explains its delay. */
export function overdueTroubles({ notices, keys, ledger }: Scene, known: readonly Trouble[]): Trouble[] {
  const explained = new Set(known.flatMap((own) => own.keys));
  return notices.overdue().flatMap(({ runId, submissionId, code, title, message, path }) => {
    const key = runId !== null ? watchedKey(runId) : submissionId && keys.of({ submissionId });
    if (!key || explained.has(key)) return [];
    return trouble(
      {
        id: `overdue:${code} ${key}`,
        code: 'overdue',
        title,
        message,
        path: path ?? (submissionId === null ? null : pathOf(ledger, submissionId)),
        remedy: { type: 'open-run', key },
        // No person here can hurry these along, and a pause may be meant.
        canAcknowledge: ['analysis-slow', 'nothing-chosen', 'uploading', 'turn', 'paused'].includes(code),
      },
      [key],
    );
  });
}
