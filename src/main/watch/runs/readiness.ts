/** The one rule for when a run is old, abandoned or ready. */
import type { FolderConfig } from '../../../shared/watch';
import type { CheckFacts, FirstSight, Look, RunRules, Times } from './observation';
import type { WatchedRun } from './run';
import type { RunStatus } from './status';

export type NotReady = { status: RunStatus; dueInMs?: number };

/** How long to wait for missing or damaged files, in case a copy has only paused. */
export function patienceMs({ quietSeconds }: FolderConfig): number {
  return 10 * quietSeconds * 1000;
}

/** All that has finished when a folder is added is old, whatever its times say. Later, only its times can tell. */
export function isOld(
  { endedAt, isStart, hasGrown }: Pick<FirstSight, 'endedAt' | 'isStart' | 'hasGrown'>,
  { oldBefore }: Pick<RunRules, 'oldBefore'>,
): boolean {
  return oldBefore !== null && endedAt !== null && !hasGrown && (isStart || endedAt < oldBefore);
}

/** Null unless the instrument gave up, or fell silent before its marker. */
export function abandonment(
  { ending, writtenAt }: Times,
  { abandonedSeconds }: FolderConfig,
  now: number,
): RunStatus | null {
  if (ending.state === 'failed') return { code: 'stalled', why: 'failed', cause: ending.reason };
  return ending.state === 'waiting' && now - writtenAt >= abandonedSeconds * 1000
    ? { code: 'stalled', why: 'silent', cause: ending.reason }
    : null;
}

/** When the run ended, by this workstation's clock: a marker's time may be skewed or, in a backlog, long past. */
export function finishedAt(
  { record, requests }: WatchedRun,
  { ending, look, stillMs }: Look,
  { batchSeconds }: FolderConfig,
  now: number,
): number | null {
  if (isMarked(ending) || requests.submitNow) return Math.min(record.finishedAt ?? now, now);
  if (ending.state !== 'no-marker') return null;
  const known = record.bytes === look.bytes ? record.finishedAt : null;
  const leftMs = batchSeconds * 1000 - stillMs;
  return leftMs > 0 ? (known ?? Math.round(now + leftMs)) : Math.min(known ?? now, now);
}

/** The same for a run of which only the ending, at most, could be read. */
export function finishedUnread(
  ending: Look['ending'] | null,
  { batchSeconds }: FolderConfig,
  now: number,
): number | null {
  if (ending?.state === 'no-marker') return now + batchSeconds * 1000;
  return ending && isMarked(ending) ? now : null;
}

function isMarked(ending: Look['ending']): boolean {
  return ending.state === 'finished' || (ending.state === 'waiting' && ending.hasMarker);
}

/** Null when the run is ready, as far as can be told with or without its checks. */
export function whyNotReady(
  { record, requests }: WatchedRun,
  { ending, look, stillMs: seenStillMs }: Look,
  config: FolderConfig,
  checks?: CheckFacts,
): NotReady | null {
  const stillMs = record.finishedReads === look.reads ? Infinity : seenStillMs;
  const until = (ms: number, status: RunStatus): NotReady | null =>
    stillMs < ms ? { status, dueInMs: ms - stillMs } : null;

  if (checks?.incomplete && (ending.state !== 'waiting' || ending.hasMarker))
    return { status: { code: 'promised-files', cause: checks.incomplete } };
  if (!requests.submitNow && ending.state === 'waiting')
    return { status: { code: ending.hasMarker ? 'promised-files' : 'marker', cause: ending.reason } };
  const quiet = until(config.quietSeconds * 1000, { code: 'quiet' });
  if (quiet || requests.submitNow) return quiet;
  const batch = ending.state === 'no-marker' ? until(config.batchSeconds * 1000, { code: 'batch' }) : null;
  if (batch || !checks) return batch;

  if (checks.fault !== null) {
    const cause = checks.fault;
    const waiting = until(patienceMs(config), { code: 'not-whole', cause });
    return waiting ?? { status: { code: 'stalled', why: 'damaged', cause } };
  }
  const doubt = checks.doubt ?? (ending.state === 'finished' ? ending.doubt : undefined);
  return doubt === undefined ? null : until(patienceMs(config), { code: 'expected-files', cause: doubt });
}
