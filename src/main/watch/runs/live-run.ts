import { stat } from 'node:fs/promises';
import type { Draft } from '../../../shared/draft';
import { RequestFailure } from '../../http/transport';
import { nameOf } from '../../intake/plan/analyses';
import { Failure, fileCause, messageOf, needsSignIn, systemCode } from '../../support/errors';
import { FILE_LOCKED } from '../../support/locked-files';
import { finishedBefore } from './age';
import { allFiles, chosenFiles, chosenSamples, withChoices, withoutFiles } from './choices';
import { accountFor, signInWanted } from '../folders/owner';
import type { Folder } from '../folders/store';
import { gapsIn } from './gaps';
import { handOver } from './hand-over';
import { isReadsOrPart, newestOf, readsIn, settledLook, touchedAt } from '../scan/listing';
import {
  attention,
  conclude,
  GONE,
  isSettling,
  NEEDS_SHEET,
  OLD,
  skipped,
  STILL_CHANGING,
  waiting,
  type Outcome,
} from './outcome';
import type { WatchTools } from '../ports';
import { progressOf } from './progress';
import { membersOf, readRun, sightRun, type Sight } from '../scan/read-run';
import { patienceMs, whyNotReady, type Evidence } from './readiness';
import { RunFiles } from '../scan/run-files';
import { keyOf } from './keys';
import { sheetFor, withSheet } from '../scan/run-sheet';
import { locationOf, submissionsOf, type Run } from './store';
import { sourceRunOf } from './source-run';
import { findTwins, meetTwins, withoutClaimed } from './twins';

/** An outcome, and how soon time alone could change it. */
type Verdict = Outcome & { inMs?: number };
type Look = Sight & { folder: Folder; run: Run; signal: AbortSignal; found: Draft[] };

const ASK_AGAIN_MS = 3000;
const NOT_BEFORE = 'Nothing is uploaded before that.';

/** A run that is not settled: each look brings its submissions up to date and says what it waits for. */
export class LiveRun {
  private readonly files: RunFiles;
  private readonly sheets: RunFiles;
  private finishedSince: number | null = null;
  private goneSince: number | null = null;

  constructor(
    private readonly tools: WatchTools,
    run: Run,
    private readonly isWatched: (folderId: string) => boolean,
  ) {
    this.files = new RunFiles(
      tools.checker,
      tools.clock,
      tools.submissions.collector.checkedReads(submissionsOf(run)),
    );
    this.sheets = new RunFiles(tools.checker, tools.clock, new Map());
  }

  /** Gives the milliseconds after which another look is due, even if nothing on the disk changes. */
  async look(folder: Folder, run: Run, signal: AbortSignal): Promise<number> {
    const { tools } = this;
    try {
      const sight = await sightRun(tools, folder, locationOf(run));
      if (!sight || (run.kind !== 'instrument' && readsIn(sight.listing).length === 0))
        return this.gone(folder, run);
      this.goneSince = null;
      this.files.observe(sight.listing.files.filter(({ path }) => isReadsOrPart(path)));
      const look = {
        ...sight,
        folder,
        run,
        signal,
        found: await readRun(tools, folder, run, sight, { checker: this.files.checker, signal }),
      };
      const closesAt =
        tools.clock.monotonic() + (this.files.nextClosing(folder.config.quietSeconds * 1000) ?? Infinity);
      const { inMs = Infinity, ...outcome } = await this.judge(look);
      this.commit(look, () => outcome);
      return Math.min(inMs, closesAt - tools.clock.monotonic());
    } catch (error) {
      signal.throwIfAborted();
      const { inMs = Infinity, ...outcome } = verdictOn(error, folder);
      // What the failed look learnt is dropped, since its transaction may have been undone.
      const stored = tools.runs.get(run.id);
      if (stored && !stored.settled) conclude(tools, folder, stored, outcome);
      return inMs;
    }
  }

  private async judge(look: Look): Promise<Verdict> {
    const { tools, files } = this;
    const { folder, run, ending, listing, found } = look;
    const quietMs = folder.config.quietSeconds * 1000;
    // Taken now: the checks below can outlast the quiet time, and prove nothing about it.
    const evidence = this.evidenceOf(look);
    const open = new Set(allFiles(found).flatMap(({ path }) => (files.ageOf(path) < quietMs ? [path] : [])));
    const isStill = files.stillFor() >= quietMs;
    const [first] = found.map((draft) => withChoices(draft, folder));
    Object.assign(
      run.record,
      { key: keyOf(found, run.record.key), growsInBatches: ending.growsInBatches },
      first && { name: nameOf(first), facts: first.run },
    );

    const twins = run.kind === 'loose' ? [] : await findTwins(tools, run, found);
    const isOld = !run.record.seenAtStart && !run.requests.submitNow && (await finishedBefore(folder, look));
    const seen = {
      drafts: found.map((draft) => withChoices(draft, folder)),
      bytes: settledLook(listing).bytes,
      isFinished: ending.state === 'finished',
      isStill,
    };
    const known = this.commit(
      look,
      () =>
        meetTwins(tools, folder, run, twins, seen) ?? this.cancelled(run) ?? (isOld && isStill ? OLD : null),
    );
    if (known) return known;
    if (isOld) return STILL_CHANGING;

    const noSheet = await this.takeSheet(look);
    if (noSheet) return noSheet;
    const chosen = (await withSheet(found, run.record.sheet)).map((draft) => withChoices(draft, folder));
    const { drafts, isPending } = withoutClaimed(tools, run, chosen, this.isWatched);
    if (isPending && chosenSamples(drafts).length === 0)
      return { ...waiting('other-folder', 'Another watched folder is to send it.'), inMs: ASK_AGAIN_MS };
    return this.send(look, drafts, evidence, open);
  }

  /** Hands over the closed, whole files: for good if the run is ready, and meanwhile if it grows in batches. */
  private async send(look: Look, drafts: Draft[], evidence: Evidence, open: Set<string>): Promise<Verdict> {
    const { tools, files } = this;
    const { folder, run, ending, listing, signal } = look;
    const early = whyNotReady(evidence, folder.config);
    if (early && !(early.state === 'waiting' && ending.growsInBatches)) return early;

    const closed = drafts.map((draft) => withoutFiles(draft, ({ path }) => open.has(path)));
    const faults = await files.faultsOf(chosenFiles(closed), signal);
    const whole = closed.map((draft) => {
      const damaged = allFiles([draft]).flatMap(({ path }) =>
        faults.has(path)
          ? [{ path, code: 'not-whole', reason: faults.get(path) ?? '', restorable: false }]
          : [],
      );
      return withoutFiles({ ...draft, leftOut: [...draft.leftOut, ...damaged] }, ({ path }) =>
        faults.has(path),
      );
    });
    Object.assign(
      run.record,
      progressOf(whole, (file) => files.readsOf(file)),
    );
    const gaps = () => {
      const { missing, doubts } = gapsIn(run.path, listing, whole, ending.growsInBatches);
      return { faults: [...faults.values(), ...missing], doubts };
    };
    const unready = early ?? whyNotReady({ ...evidence, ...gaps() }, folder.config);
    if (unready && !ending.growsInBatches) return unready;
    if (chosenSamples(whole).length === 0) return unready ?? nothingToSend(run, whole);

    const { owner, account } = await accountFor(tools, folder, !unready, signal);
    const source = unready ? null : await sourceRunOf(tools, run, whole, files.checker, signal);
    if (!unready && (await this.hasChanged(look))) return { ...STILL_CHANGING, inMs: 0 };
    return (
      this.commit(look, () =>
        handOver(tools, { folder, run, drafts: whole, owner, account, isFinal: !unready, source }),
      ) ??
      unready ??
      STILL_CHANGING
    );
  }

  private evidenceOf({ run, ending, listing }: Look): Evidence {
    const { clock } = this.tools;
    this.finishedSince = ending.state === 'finished' ? (this.finishedSince ?? clock.monotonic()) : null;
    const folders = [...listing.folders.values()].map((mtimeMs) => ({ mtimeMs }));
    // A copy may keep its files' old times, so those of a run that arrived later count from their arrival.
    const written = run.record.seenAtStart
      ? listing.files
      : listing.files.map((file) => ({ mtimeMs: touchedAt(file) }));
    return {
      ending,
      forced: run.requests.submitNow,
      stillMs: Math.min(this.files.stillFor(), clock.monotonic() - (this.finishedSince ?? -Infinity)),
      silentMs: clock.now() - (newestOf(written) || newestOf(folders)),
      faults: [],
      doubts: [],
    };
  }

  /** Notes the run's sheet, or says why it waits for one. A sheet that is still being saved could lack its last rows. */
  private async takeSheet({ folder, run, found }: Look): Promise<Verdict | null> {
    const { requireSheet, sheetsDir, quietSeconds } = folder.config;
    const { sheet, passedOver } = await sheetFor(this.tools, folder, run, found);
    run.record.sheet = sheet;
    if (sheet === null) {
      if (sheetsDir === null)
        return requireSheet
          ? waiting(NEEDS_SHEET, `Waiting for its sample sheet to be attached. ${NOT_BEFORE}`)
          : null;
      const detail = `Waiting for its sample sheet in ${sheetsDir}, with the run’s name or flow cell in its file name. ${NOT_BEFORE}`;
      const doubt = passedOver ? ` ${passedOver} If it is this run’s, attach it.` : '';
      return { ...waiting(NEEDS_SHEET, detail + doubt), inMs: ASK_AGAIN_MS };
    }
    const { path } = sheet;
    if (path === run.requests.sheet) return null;
    const { size, mtimeMs, ctimeMs } = await stat(path);
    this.sheets.observe([{ path, size, mtimeMs, ctimeMs }]);
    const inMs = this.sheets.nextClosing(quietSeconds * 1000);
    return inMs === null ? null : { ...waiting(NEEDS_SHEET, `Waiting for ${path} to stop changing.`), inMs };
  }

  private async hasChanged({ folder, run, ending, listing }: Look): Promise<boolean> {
    const now = await sightRun(this.tools, folder, locationOf(run));
    return (
      now?.ending.state !== ending.state || settledLook(now.listing).reads !== settledLook(listing).reads
    );
  }

  private cancelled({ record }: Run): Outcome | null {
    const ids = Object.values(record.submissions);
    const isCancelled = ids.length > 0 && ids.every((id) => this.tools.submissions.collector.isCancelled(id));
    return isCancelled ? skipped('cancelled', 'Its submission was cancelled.') : null;
  }

  /** Decides and saves in one transaction, unless the run or its folder was changed by someone else meanwhile. */
  private commit({ folder, run, listing, found }: Look, decide: () => Outcome | null): Outcome | null {
    const { ledger, runs, folders, submissions, changed } = this.tools;
    return ledger.transaction(() => {
      const stored = runs.get(run.id);
      const isCurrent =
        stored?.settled === null && JSON.stringify(stored.requests) === JSON.stringify(run.requests);
      if (!isCurrent || (folder.owner && folders.get(folder.id)?.owner?.userId !== folder.owner.userId))
        return STILL_CHANGING;
      const outcome = decide();
      if (outcome && isSettling(outcome)) {
        run.settled = settledLook(listing, run.kind === 'loose' ? membersOf(listing, found) : []);
        for (const id of Object.values(run.record.submissions))
          submissions.collector.abandon(id, outcome.detail);
      }
      if (outcome) conclude(this.tools, folder, run, outcome);
      else if (runs.save(run)) changed.emit();
      return outcome;
    });
  }

  /** One that holds work is kept, for a move to find it again, and is flagged if none does. */
  private gone(folder: Folder, run: Run): number {
    const { tools } = this;
    if (submissionsOf(run).length === 0 && run.requests.sheet === null) {
      tools.runs.remove(run.id);
      tools.changed.emit();
      return Infinity;
    }
    const now = tools.clock.monotonic();
    const inMs = (this.goneSince ??= now) + patienceMs(folder.config) - now;
    const detail =
      'Its folder is no longer there, so it has not been submitted. It carries on if the run turns up again in a watched folder, under any name.';
    const isFlagged = inMs <= 0 || (run.record.code === GONE && run.record.state === 'attention');
    conclude(tools, folder, run, (isFlagged ? attention : waiting)(GONE, detail));
    return isFlagged ? Infinity : inMs;
  }
}

function nothingToSend(run: Run, drafts: readonly Draft[]): Outcome {
  const errors = drafts
    .flatMap(({ problems, sheets }) => [...problems, ...sheets.flatMap((sheet) => sheet.problems)])
    .filter(({ severity }) => severity === 'error');
  const exclusion = drafts.flatMap(({ samples }) => samples)[0]?.exclusion;
  if (errors[0]) return attention(errors[0].code, errors[0].message);
  if (exclusion) return skipped('nothing-chosen', `No sample of it is sent from here. ${exclusion.reason}`);
  return run.kind === 'loose'
    ? skipped('nothing-new', 'These files hold no new reads.')
    : attention(
        'nothing-to-send',
        'It has finished, but holds no reads that can be sent. Review it to see what was left out.',
      );
}

function verdictOn(error: unknown, folder: Folder): Verdict {
  if (needsSignIn(error)) return { ...waiting('signed-out', signInWanted(folder)), inMs: ASK_AGAIN_MS };
  if (error instanceof RequestFailure)
    return { ...waiting('network', `Waiting for the service. ${error.message}`), inMs: ASK_AGAIN_MS };
  if (systemCode(error) === FILE_LOCKED)
    return { ...waiting('not-whole', messageOf(error)), inMs: ASK_AGAIN_MS };
  if (error instanceof Failure) return attention(error.code, error.message);
  if (systemCode(error) !== undefined)
    return attention(
      'unreadable',
      `Part of it cannot be read because ${fileCause(error)}. It goes on by itself once it can be.`,
    );
  throw error;
}
