/** The ways in which a decision can end. */
import type { Stage } from '../../submissions/status';
import type { Decision, Effect, RunRules, Stages } from './observation';
import { finalsOf, type ParkedLook, type RunRecord, type WatchedRun } from './run';
import type { RunStatus } from './status';

export const ASK_AGAIN_MS = 3000;

/** The run, with these facts changed in its record. */
export function noting(run: WatchedRun, known: Partial<RunRecord>): WatchedRun {
  return { ...run, record: { ...run.record, ...known } };
}

/** Sets the run's status, with no effects and without parking it. */
export function stay(run: WatchedRun, status: RunStatus, dueInMs?: number): Decision {
  return { run: noting(run, { status }), effects: [], dueInMs };
}

/** The run is parked with nothing more to send, so whatever it has begun and not sent is cancelled. */
export function giveUp(
  run: WatchedRun,
  status: RunStatus,
  { look, stages }: { look: ParkedLook; stages: Stages },
): Decision {
  const cause = status.code === 'dismissed' ? 'dismissed' : 'unneeded';
  return {
    run: { ...noting(run, { status }), parked: look },
    effects: finalsAt(run, stages, ...REVISABLE).map((id) => ({ type: 'cancel', id, cause })),
  };
}

/** Makes a parked run live again. Its submissions stand still until it has a new plan. */
export function planAgain(run: WatchedRun): Decision {
  return { run: { ...run, parked: null, plannedUnder: [] }, effects: [], dueInMs: 0 };
}

export function withEffects(decision: Decision, ...effects: Effect[]): Decision {
  return { ...decision, effects: [...effects, ...decision.effects] };
}

export const REVISABLE: Stage[] = ['growing', 'unapproved', 'approved'];

/** The ids of the run's final (not interim) submissions that are at one of these stages. */
export function finalsAt(run: WatchedRun, stages: Stages, ...wanted: Stage[]): string[] {
  return finalsOf(run).filter((id) => wanted.some((stage) => stages[id]?.stage === stage));
}

export function isAllCancelled(run: WatchedRun, stages: Stages): boolean {
  const { length } = finalsOf(run);
  return length > 0 && finalsAt(run, stages, 'cancelled').length === length;
}

/** Its submissions may have been cancelled because another workstation had sent their reads. */
export function whenAllCancelled(run: WatchedRun, stages: Stages): RunStatus {
  const sent = finalsOf(run).flatMap((id) => stages[id]?.sentBy ?? []);
  if (!sent[0]) return { code: 'cancelled' };
  return { code: 'sent-by-other', workstation: sent[0].workstation, jobIds: sent.map(({ jobId }) => jobId) };
}

/** Whether its plan was made under the rules and edits in force. */
export function isPlanCurrent(
  { plannedUnder }: WatchedRun,
  { stamps: [stamp] }: Pick<RunRules, 'stamps'>,
): boolean {
  return plannedUnder === null || plannedUnder.includes(stamp);
}
