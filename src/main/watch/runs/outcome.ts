import { basename } from 'node:path';
import { firstFew } from '../../../shared/format';
import type { RunState } from '../../../shared/watch';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import type { Run } from './store';

/** Where a look at a run ended: its state, and the sentence that a person reads. */
export type Outcome = { state: RunState; code: string; detail: string };

export const waiting = (code: string, detail: string): Outcome => ({ state: 'waiting', code, detail });
export const attention = (code: string, detail: string): Outcome => ({ state: 'attention', code, detail });
export const skipped = (code: string, detail: string): Outcome => ({ state: 'skipped', code, detail });

export const QUEUED: Outcome = {
  state: 'queued',
  code: 'queued',
  detail: 'It finished, and went to the queue.',
};
export const OLD: Outcome = {
  state: 'old',
  code: 'old',
  detail: 'It finished before this folder was added, so it was not sent.',
};

const LATE_FILES = 'late-files';

export function lateFiles(files: readonly { path: string }[]): Outcome | null {
  if (files.length === 0) return null;
  const names = files.map(({ path }) => basename(path));
  return attention(
    LATE_FILES,
    `Reads have appeared in it that were not sent (${firstFew(names, 1)}): late files, or a new analysis of the run. Review them to send them.`,
  );
}

export const STILL_CHANGING = waiting('quiet', 'Waiting for its files to stop changing.');

export const PARTLY_SENT = 'partly-sent';
export const NEEDS_CONTROL = 'needs-control';
export const NEEDS_APPROVAL = 'needs-approval';
export const NEEDS_SHEET = 'needs-sheet';
export const STALLED = 'stalled';
export const GONE = 'gone';
export const DISMISSED = 'dismissed';

/** After these the watcher lets go of a run, and only a person sends more of it. */
export function isSettling({ state, code }: Outcome): boolean {
  return state === 'attention' ? code === LATE_FILES || code === PARTLY_SENT : state !== 'waiting';
}

/** Saves a run with its outcome. A new reason to wait, or to need a person, is told once. */
export function conclude(
  { ledger, runs, changed }: WatchTools,
  folder: Pick<Folder, 'id'>,
  run: Run,
  outcome: Outcome,
): void {
  const isChanged = ledger.transaction(() => {
    const before = runs.get(run.id)?.record;
    const isNews = before && (before.state !== outcome.state || before.code !== outcome.code);
    if (isNews && (outcome.state === 'waiting' || outcome.state === 'attention')) {
      const { code, detail: message } = outcome;
      ledger.record({
        type: `run-${outcome.state}`,
        data: { folderId: folder.id, runId: run.id, path: run.path, name: run.record.name, code, message },
      });
    }
    return runs.save({ ...run, record: { ...run.record, ...outcome } });
  });
  if (isChanged) changed.emit();
}
