/** Finished means finished: the one rule for when a run may go. */
import { formatDuration } from '../../../shared/format';
import type { FolderConfig } from '../../../shared/watch';
import type { Ending } from '../../intake/find/run-folders';
import { attention, STALLED, STILL_CHANGING, waiting, type Outcome } from './outcome';

export type Evidence = {
  ending: Ending;
  /** A person said to submit what is there. */
  forced: boolean;
  /** Milliseconds since its reads changed, or its marker came. */
  stillMs: number;
  /** Milliseconds since anything in it was written. */
  silentMs: number;
  /** What is wrong with closed files, or missing beside them: it may yet be put right by a copy that has paused. */
  faults: string[];
  /** Files of no length and samples that the run's sheet promises, which may be on their way or may never come. */
  doubts: string[];
};

/** How long a copy is given to deliver what may never come. */
export function patienceMs({ quietSeconds }: FolderConfig): number {
  return 10 * quietSeconds * 1000;
}

/** Null when the run is ready. Otherwise why not, and how soon time alone could change that. */
export function whyNotReady(evidence: Evidence, config: FolderConfig): (Outcome & { inMs?: number }) | null {
  const { ending, forced, stillMs, silentMs, faults, doubts } = evidence;
  const until = (ms: number): { inMs: number } => ({ inMs: ms - stillMs });
  const isAbandoned = silentMs >= config.abandonedSeconds * 1000;

  if (!forced && ending.state === 'failed') return attention(STALLED, ending.reason);
  if (!forced && ending.state === 'waiting') {
    if (!isAbandoned) return waiting(ending.hasMarker ? 'promised-files' : 'marker', ending.reason);
    return attention(
      STALLED,
      `Nothing has been written for over ${formatDuration(config.abandonedSeconds)}. ${ending.reason} If the run was stopped, submit what is there.`,
    );
  }
  if (stillMs < config.quietSeconds * 1000)
    return { ...STILL_CHANGING, ...until(config.quietSeconds * 1000) };
  if (forced) return null;
  if (ending.state === 'no-marker' && stillMs < config.batchSeconds * 1000) {
    const detail = `Nothing marks the end of these reads, so they go once they have been unchanged for ${formatDuration(config.batchSeconds)}.`;
    return { ...waiting('batch', detail), ...until(config.batchSeconds * 1000) };
  }

  const isPatient = stillMs < patienceMs(config);
  const [fault] = faults;
  if (fault !== undefined) {
    return isPatient
      ? {
          ...waiting('not-whole', `Waiting for its files to be whole. ${fault}`),
          ...until(patienceMs(config)),
        }
      : attention(STALLED, `${fault} It goes by itself once that is put right.`);
  }
  const doubt = doubts[0] ?? (ending.state === 'finished' ? ending.doubt : undefined);
  return doubt !== undefined && isPatient
    ? {
        ...waiting('expected-files', `Waiting a little in case more is on its way. ${doubt}`),
        ...until(patienceMs(config)),
      }
    : null;
}
