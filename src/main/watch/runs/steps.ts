/** Watching a run is a series of steps: observe, decide, apply. */
import { isDeepStrictEqual } from 'node:util';
import { RequestFailure } from '../../http/transport';
import { NO_MARKER } from '../../intake/instruments/ending';
import { isUnwritable } from '../../ledger/failures';
import { LabFolderAway } from '../../lab-folder/reach';
import { Failure, fileCause, messageOf, needsSignIn, systemCode } from '../../support/errors';
import { FILE_LOCKED } from '../../support/locked-files';
import type { WatchTools } from '../ports';
import { parkedLookOf, readsIn, touchedAt } from '../scan/listing';
import { sightRun } from '../scan/read-run';
import { apply, NeedsFullLook, type Material } from './apply';
import { claimKeyOf } from './claims/observe';
import { decide } from './decide';
import { isIdKey, keysOf } from './keys';
import type { Decision, Look, Observation } from './observation';
import type { RunObserver } from './observe';
import { chosenFiles } from './parts';
import { findIn, lateAmong, replacementsOf, stagesOf, withAnySheet } from './reading';
import type { InForce } from './rules';
import { locationOf, type WatchedRun } from './run';
import type { RunStatus } from './status';

/**
 * Decides and applies in one transaction, on the run and the rules as the ledger has them then. `observe` gives null
 * where what it saw no longer holds, and so does this.
 */
export function step(
  tools: WatchTools,
  runId: number,
  observe: (run: WatchedRun, rules: InForce) => Observation | null,
  material?: Material,
): Decision | null {
  const done = tools.ledger.transaction(() => {
    const run = tools.runs.get(runId);
    if (!run) return null;
    const rules = tools.rules.of(run);
    const seen = observe(run, rules);
    if (!seen) return null;
    const decision = decide(run, seen, rules, tools.clock.now());
    return { ...decision, ...apply(tools, rules.folder, decision, material) };
  });
  if (done?.isChanged) tools.changed.emit();
  return done;
}

/** Looks at a live run. Gives the milliseconds after which another look is due, even if nothing on the disk changes. */
export async function lookAt(
  tools: WatchTools,
  run: WatchedRun,
  observer: RunObserver,
  signal: AbortSignal,
): Promise<number> {
  const whileLive = (seen: Observation): number =>
    step(tools, run.id, ({ parked }) => (parked ? null : seen))?.dueInMs ?? Infinity;
  try {
    const rules = tools.rules.of(run);
    const looking = await observer.begin(run, rules, signal);
    if ('type' in looking) return whileLive(looking);
    const observe = (now: WatchedRun, inForce: InForce): Observation | null => {
      const [owner, ownerNow] = [rules.folder.owner, inForce.folder.owner];
      const isSame =
        isDeepStrictEqual([now.parked, now.requests, inForce.stamps], [null, run.requests, rules.stamps]) &&
        (!owner || owner.userId === ownerNow?.userId);
      return isSame ? observer.seen(looking, now) : null;
    };
    for (;;) {
      const decision = step(tools, run.id, observe, looking);
      if (!decision) return 0;
      if (!decision.wants) return Math.min(decision.dueInMs ?? Infinity, observer.end(looking, decision));
      await observer.deepen(looking, decision.run, decision.wants);
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof NeedsFullLook) return 0;
    const status = troubleOf(error);
    return whileLive({ type: 'trouble', status, ending: await endingDespite(tools, run) });
  }
}

/** Checks a parked run against the rules in force. */
export function checkRules(tools: WatchTools, runId: number): void {
  step(
    tools,
    runId,
    (run, { folder }) =>
      run.parked && {
        type: 'queue',
        stages: stagesOf(tools, folder, run),
        replacedBy: replacementsOf(tools, run),
      },
  );
}

/** Looks at a parked run whose folders may have changed. False when another run has taken its place. */
export async function lookAtParked(tools: WatchTools, runId: number, signal: AbortSignal): Promise<boolean> {
  const run = tools.runs.get(runId);
  if (!run?.parked) return true;
  const { parked: before, record } = run;
  const rules = tools.rules.of(run);
  const sight = await sightRun(tools, rules.folder, locationOf(run));
  if (!sight) return true;
  const look = parkedLookOf(sight.listing);
  const isNew = (file: Parameters<typeof touchedAt>[0]): boolean => touchedAt(file) > before.newestMs;
  const reads = readsIn(sight.listing);
  const hasChanged = look.reads !== before.reads;
  const fresh = hasChanged ? reads.filter(isNew) : [];
  const found = hasChanged ? await findIn(tools, run, rules, sight, { signal }) : [];

  const keys = keysOf(found);
  // Without an id from the instrument, it is another run only when nothing of the first is left.
  const isAnother = isIdKey(record.key) ? isIdKey(keys[0]) : fresh.length === reads.length;
  if (keys.length > 0 && !keys.includes(record.key ?? '') && isAnother) return false;

  const chosen = hasChanged ? chosenFiles((await withAnySheet(tools, run, rules, found)).drafts) : [];
  const earliestNewAt = fresh.reduce<number | null>(
    (first, { mtimeMs }) => Math.min(first ?? Infinity, mtimeMs),
    null,
  );
  const isShared = hasChanged && run.kind !== 'loose' && tools.labFolder.isSet();
  const claimKey = isShared ? claimKeyOf(run, record.key, { found, openPaths: new Set(), rules }) : null;
  step(
    tools,
    runId,
    (now, { folder }) =>
      now.parked && {
        type: 'change',
        look,
        claimKey,
        earliestNewAt,
        late: lateAmong(tools, folder, chosen.filter(isNew)),
        stages: stagesOf(tools, folder, now),
      },
  );
  return true;
}

/** A run that cannot be read whole, as when its sheet is locked, can still end and become overdue. */
async function endingDespite(tools: WatchTools, run: WatchedRun): Promise<Look['ending'] | null> {
  if (run.record.finishedAt !== null) return null;
  return sightRun(tools, tools.rules.of(run).folder, locationOf(run)).then(
    (sight) => sight?.ending ?? null,
    // A marker that stays locked tells nothing, so only time can.
    (error: unknown) => (systemCode(error) === FILE_LOCKED ? { ...NO_MARKER, growsInBatches: false } : null),
  );
}

/** The status for an error met while reading a run. An unexpected error is thrown again. */
function troubleOf(error: unknown): RunStatus {
  // A full data folder is no fault of the run, and has an alert of its own.
  if (isUnwritable(error)) throw error;
  if (needsSignIn(error)) return { code: 'signed-out' };
  if (error instanceof LabFolderAway) return { code: 'lab-folder', cause: error.message };
  if (error instanceof RequestFailure) return { code: 'network', cause: error.message };
  if (systemCode(error) === FILE_LOCKED) return { code: 'not-whole', cause: messageOf(error) };
  if (error instanceof Failure) return { code: 'problem', problem: error.code, cause: error.message };
  if (systemCode(error) !== undefined) return { code: 'unreadable', cause: fileCause(error) };
  throw error;
}
