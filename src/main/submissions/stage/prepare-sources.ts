/** Turns a submission's sources into staged pieces. The one read of a source also gives its check. */
import { errorsIn } from '../../../shared/problem';
import type { Recipe } from '../../../shared/privacy';
import { BadReads, type Prepared } from '../../privacy/prepare/preparer';
import { sumOf } from '../../support/collections';
import { forEachAtOnce } from '../../support/concurrency';
import { Failure, systemCode } from '../../support/errors';
import { joinerFor } from '../../transfer/content';
import { sourceChanged, usingSource } from '../../transfer/source-failure';
import type { Source } from '../../transfer/source-store';
import { confirmAsAccepted } from '../../transfer/unchanged';
import type { Work } from '../ports';
import { refuse } from '../send/compare-sources';
import { lackOfRoom, NO_ROOM, roomFor, usableTable } from './needs';
import { isWanted, sourcesOf, unitsToPrepare, type Unit } from './units';

type Setting = { recipe: Recipe; hostTable: string | null; revision: number };

const LOOK_FOR_ROOM_MS = 1000;

/** Prepares each source that lacks its piece, and gives those. The first that fails stops the rest. */
export async function prepareSources(
  work: Work,
  onPrepared: () => void,
  signal: AbortSignal,
): Promise<Source[]> {
  const { recipe, status } = work.store.get(work.id);
  const units = recipe ? unitsToPrepare(work, work.id) : [];
  if (!recipe || units.length === 0) return [];
  const sources = units.flatMap(sourcesOf);
  const progress = { bytes: sumOf(sources, ({ size }) => size), bytesDone: 0 };
  const prepareOne = async (unit: Unit, setting: Setting, laneSignal: AbortSignal): Promise<void> => {
    let counted = 0;
    const count = (bytesRead: number): void => {
      progress.bytesDone += bytesRead - counted;
      counted = bytesRead;
    };
    await awaitRoom(work, unit, laneSignal);
    const attempt = () => prepare(work, unit, setting, count, laneSignal);
    await attempt().catch((error: unknown) => {
      // Like any lost piece it is made again, but only once: a folder that keeps being cleared needs a person.
      if (!wasClearedAway(error)) throw error;
      return attempt();
    });
    count(sumOf(sourcesOf(unit), ({ size }) => size));
    onPrepared();
  };
  work.tracker.preparing = progress;
  try {
    const setting = { recipe, hostTable: await usableTable(work, recipe), revision: status.revision };
    await forEachAtOnce(units, work.preparer.atOnce, (unit, lane) => prepareOne(unit, setting, lane), signal);
  } finally {
    work.tracker.preparing = null;
  }
  return sources;
}

/** Another program removed the staged file, or its folder, while it was being written. */
function wasClearedAway(error: unknown): boolean {
  return error instanceof Failure && error.code === 'cannot-stage' && systemCode(error.cause) === 'ENOENT';
}

/** It waits only for room that its own uploads are about to free, so that the wait always ends. */
async function awaitRoom(work: Work, unit: Unit, signal: AbortSignal): Promise<void> {
  const { pieces } = work.transfer.store;
  const isOpen = unit.some(({ source, upload }) => source.position > 0 || upload.fileId !== null);
  for (;;) {
    const willBeFreed = (): boolean => pieces.willFreeRoom(work.id);
    const isOverBudget = !isOpen && pieces.stagedBytes() >= work.staged.limits.budgetBytes;
    const lack = await lackOfRoom(work, roomFor(sourcesOf(unit)));
    if (!lack && !(isOverBudget && willBeFreed())) return;
    if (lack && !willBeFreed()) {
      // Staged files may still be being deleted, so wait for that and measure again.
      await work.staged.removals();
      const lasting = await lackOfRoom(work, roomFor(sourcesOf(unit)));
      if (lasting) throw lasting;
    } else await work.staged.freed.next(LOOK_FOR_ROOM_MS, signal);
  }
}

async function prepare(
  work: Work,
  unit: Unit,
  setting: Setting,
  onBytesRead: (bytes: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const { preparer, codes, staged, checker, id } = work;
  const { recipe, hostTable } = setting;
  const [{ source: first }] = unit;
  const sources = sourcesOf(unit);
  const confirm = () => Promise.all(sources.map(confirmAsAccepted));
  await confirm();
  const targets = await Promise.all(sources.map(() => staged.newPath(id)));
  const readNames = recipe.keyId === null ? null : codes.readNames(recipe.keyId, first.fingerprint);
  const order = { sources: sources.map(({ path }) => path), targets, readNames, hostTable };
  let kept: string[] = [];
  try {
    const results = await usingSource(first.path, () => preparer.prepare(order, onBytesRead, signal)).catch(
      async (error: unknown) => {
        signal.throwIfAborted();
        // A file that is being rewritten, or has gone, is the truer cause.
        await confirm();
        if (error instanceof BadReads) {
          const named = sources.filter(({ path }) => path === error.problem.path);
          await refuse(error.problem, error.report && named.length > 0 ? named : sources);
        }
        // A full disk holds this submission, where a ledger that cannot be written stops them all.
        throw error instanceof Failure && error.code === 'disk-full'
          ? new Failure(NO_ROOM, error.message)
          : error;
      },
    );
    await confirm();
    for (const [index, { source, piece }] of unit.entries()) {
      const result = results[index];
      await refuse(errorsIn(result?.report.problems ?? [])[0], [source]);
      if (!piece || piece.sourceSha256 === result?.sourceSha256) continue;
      work.transfer.store.forgetContent(source.uploadId);
      throw sourceChanged(source.path);
    }
    kept = record(work, unit, setting, results, targets);
    for (const { path } of sources) checker.forget(path);
  } finally {
    await staged.remove(targets.filter((target) => !kept.includes(target)));
  }
}

/** Gives the targets that are now staged files. */
function record(
  { ledger, store, transfer, id }: Work,
  unit: Unit,
  { hostTable, revision }: Setting,
  results: readonly Prepared[],
  targets: readonly string[],
): string[] {
  return ledger.transaction(() => {
    if (store.get(id).status.revision !== revision) return [];
    return unit.flatMap((member, index) => {
      const [result, target] = [results[index], targets[index]];
      if (!result || !target) return [];
      const { source, piece: before } = member;
      const { report, sha256, sourceSha256, readsIn, readsRemoved } = result;
      transfer.store.sources.savePassedCheck(source, report, joinerFor(report));
      // It was prepared again only for its mate's sake.
      if (!isWanted(member) && before?.sha256 === sha256) return [];
      const isEmpty = readsIn === readsRemoved;
      const hasRestarted = transfer.store.savePiece({
        uploadId: source.uploadId,
        position: source.position,
        stagedPath: isEmpty ? null : target,
        size: isEmpty ? 0 : result.size,
        sha256,
        sourceSha256,
        readsIn,
        readsRemoved: hostTable === null ? null : readsRemoved,
      });
      if (hasRestarted) store.apply(id, { type: 'prepared-afresh' });
      return isEmpty ? [] : [target];
    });
  });
}
