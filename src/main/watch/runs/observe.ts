/** Reads the disk and the ledger for `decide`, for one live run. All per-file data stays here, out of `decide`'s way. */
import type { Draft } from '../../../shared/draft';
import type { Found } from '../../../shared/inputs';
import type { Ending } from '../../intake/instruments/ending';
import { nameOf } from '../../intake/plan/analyses';
import { remade } from '../../intake/plan/draft';
import { fillName } from '../../intake/plan/folder-rules';
import { withMeasures } from '../../intake/plan/measures';
import type { SheetVersion } from '../../submissions/status';
import { stat } from '../../support/shares/disk';
import { accountFor } from '../folders/owner';
import type { WatchTools } from '../ports';
import { holdSameReads, isReadsOrPart, parkedLookOf, readsIn } from '../scan/listing';
import { membersOf, sightRun } from '../scan/read-run';
import { RunFiles } from '../scan/run-files';
import { NeedsFullLook, type Material } from './apply';
import { claimKeyOf, ClaimObserver } from './claims/observe';
import { Growth, outlineOf, type Reading } from './growth';
import { keyOf } from './keys';
import { missingFilesIn } from './missing-files';
import type { CheckFacts, Decision, Look, Observation, PlanFacts } from './observation';
import { allFiles, chosenFiles, chosenSamples, withoutDamaged, withoutFiles } from './parts';
import { asFinal, asItIs, findingsOf, planRun, rulesOf } from './planning';
import { Progress } from './progress';
import { findCopies, repeatOf } from './elsewhere';
import { findIn, lateAmong, ownShare, stagesOf, timesOf, withAnySheet, withItsSheet } from './reading';
import type { InForce } from './rules';
import { isLive, locationOf, submissionsOf, type WatchedRun } from './run';

/** One look, which grows as `decide` asks for more. */
type Looking = Material &
  Reading & {
    rules: InForce;
    signal: AbortSignal;
    seen: Omit<Look, 'stages' | 'copies' | 'plan'>;
    /** What a partial look builds on. */
    growth: Growth | null;
    progress?: Progress;
    outline?: string;
    copies: { id: number; isThere: boolean }[];
    plan?: Omit<PlanFacts, 'repeat'> & { headerRuns: string[] };
  };

export class RunObserver {
  private readonly files: RunFiles;
  private readonly sheets: RunFiles;
  private readonly claim: ClaimObserver;
  private finishedSince: number | null = null;
  private goneSince: number | null = null;
  private closesAt = Infinity;
  private writtenAt = 0;
  /** Kept only from the end of one look to the start of the next, so a look that fails is followed by a full one. */
  private growth: Growth | null = null;

  constructor(
    private readonly tools: WatchTools,
    run: WatchedRun,
    private readonly isWatched: (folderId: string) => boolean,
  ) {
    const { checker, clock, submissions } = tools;
    this.files = new RunFiles(checker, clock, submissions.collector.measures(submissionsOf(run)));
    this.claim = new ClaimObserver(tools);
    this.sheets = new RunFiles(checker, clock, new Map());
  }

  async begin(
    run: WatchedRun,
    rules: InForce,
    signal: AbortSignal,
  ): Promise<Looking | Extract<Observation, { type: 'gone' }>> {
    const { tools, files } = this;
    const { clock } = tools;
    const quietMs = rules.config.quietSeconds * 1000;
    const grown = await this.readGrowth(run, quietMs, signal);
    const reading = grown?.reading ?? (await this.readAll(run, rules, signal));
    if (!reading) return { type: 'gone', forMs: clock.monotonic() - (this.goneSince ??= clock.monotonic()) };
    this.goneSince = null;
    const { sight, found, look } = reading;
    this.closesAt = clock.monotonic() + (files.nextClosing(quietMs) ?? Infinity);
    const stillMs = this.stillFor(sight.ending);

    const copies = await findCopies(tools, run, found);
    if (grown && copies.length > 0) throw new NeedsFullLook();
    const mayHaveLate = copies.some(({ other }) => !isLive(other) && other.parked?.bytes !== look.bytes);
    const chosen = mayHaveLate ? chosenFiles((await withAnySheet(tools, run, rules, found)).drafts) : [];
    const times = await timesOf(sight, run.record.seenAtStart);
    this.writtenAt = Math.max(times.writtenAt, grown ? this.writtenAt : -Infinity);
    const key = keyOf(found, run.record.key);
    const partial = grown ? { isNew: grown.growth.isNew, isCollected: false } : undefined;
    return {
      ...reading,
      rules,
      signal,
      growth: grown?.growth ?? null,
      partial,
      copies: copies.map(({ other, isThere }) => ({ id: other.id, isThere })),
      seen: {
        type: 'look',
        ...times,
        writtenAt: this.writtenAt,
        identity: { key, ...namesOf(found, rules) },
        claimKey: tools.labFolder.isSet() ? claimKeyOf(run, key, { ...reading, rules, partial }) : null,
        growsInBatches: sight.ending.growsInBatches,
        look,
        stillMs,
        late: mayHaveLate ? lateAmong(tools, rules.folder, chosen) : null,
      },
    };
  }

  /** Closes a look that has been decided. Gives the milliseconds until its files alone call for another. */
  end(looking: Looking, { run, effects }: Decision): number {
    const { tools } = this;
    const { rules, copies, progress = null, outline = null } = looking;
    const mayGrow = run.parked === null && copies.length === 0;
    this.growth =
      looking.growth ??
      (mayGrow ? Growth.after(tools, run.path, rules.config.quietSeconds * 1000, looking) : null);
    if (this.growth) {
      this.growth.progress = progress;
      this.growth.collected = effects.some(({ type }) => type === 'collect') ? outline : null;
    }
    return Math.min(this.closesAt, looking.growth?.dueAt ?? Infinity) - tools.clock.monotonic();
  }

  /** Adds to a look the part that `decide` asked for. */
  async deepen(looking: Looking, run: WatchedRun, wanted: NonNullable<Decision['wants']>): Promise<void> {
    const { key = '' } = looking.seen.claimKey ?? {};
    if (wanted === 'claim')
      looking.seen.claim = await this.claim.read(looking, key, run.record.claim?.met?.key);
    else if (wanted === 'take-claim') looking.seen.claim = await this.claim.take(looking, key);
    else if (wanted === 'draft') await this.draft(looking, run);
    else if (wanted === 'checks') looking.seen.checks = await this.check(looking, run);
    else await this.plan(looking, run, wanted === 'final-plan');
  }

  /** Adds what the ledger says now. Call it in the transaction that decides. */
  seen({ seen, copies, plan, drafts = [], rules }: Looking, run: WatchedRun): Look {
    const { tools } = this;
    return {
      ...seen,
      stages: stagesOf(tools, rules.folder, run),
      copies: copies.flatMap(({ id, isThere }) => {
        const other = tools.runs.get(id);
        return other ? [{ run: other, isThere }] : [];
      }),
      plan: plan && { ...plan, repeat: repeatOf(tools, run, rules, drafts, plan.headerRuns) },
    };
  }

  /** Null when a full look is due, as it is for all that may end in a job. */
  private async readGrowth(
    { requests }: WatchedRun,
    quietMs: number,
    signal: AbortSignal,
  ): Promise<{ growth: Growth; reading: Reading } | null> {
    const { growth } = this;
    this.growth = null;
    const isOver = this.finishedSince !== null && this.stillFor({ state: 'finished' }) >= quietMs;
    const reading = requests.submitNow || isOver ? null : await growth?.read(this.files, quietMs, signal);
    return growth && reading ? { growth, reading } : null;
  }

  /** Null when the run is not there. */
  private async readAll(run: WatchedRun, rules: InForce, signal: AbortSignal): Promise<Reading | null> {
    const { tools, files } = this;
    const sight = await sightRun(tools, rules.folder, locationOf(run));
    if (!sight || (run.kind !== 'instrument' && readsIn(sight.listing).length === 0)) return null;
    const { listing } = sight;
    files.observe(listing.files.filter(({ path }) => isReadsOrPart(path)));
    const found = await findIn(tools, run, rules, sight, { checker: files.checker, signal });
    const look = parkedLookOf(listing, run.kind === 'loose' ? membersOf(listing, found) : []);
    const isKnownClosed = run.record.finishedReads === look.reads;
    const quietMs = rules.config.quietSeconds * 1000;
    const open = isKnownClosed ? [] : allFiles(found).filter(({ path }) => files.ageOf(path) < quietMs);
    return { sight, found, look, openPaths: new Set(open.map(({ path }) => path)) };
  }

  /** Milliseconds since its reads changed or its marker came. */
  private stillFor({ state }: Pick<Ending, 'state'>): number {
    const now = this.tools.clock.monotonic();
    this.finishedSince = state === 'finished' ? (this.finishedSince ?? now) : null;
    return Math.min(this.files.stillFor(), now - (this.finishedSince ?? -Infinity));
  }

  private async draft(looking: Looking, run: WatchedRun): Promise<void> {
    const { rules } = looking;
    const { drafts: all, sheet, passedOver } = await withItsSheet(this.tools, run, rules, looking.found);
    const { drafts, ...share } = ownShare(this.tools, run, rules, all, this.isWatched);
    const sheetClosesInMs = sheet && (await this.sheetClosing(run, rules, sheet));
    looking.drafts = drafts;
    looking.seen.draft = { ...share, sheet, passedOver, sheetClosesInMs };
  }

  private async sheetClosing(
    run: WatchedRun,
    { config }: InForce,
    { path, fingerprint }: SheetVersion,
  ): Promise<number | null> {
    const isUsed = run.record.finishedReads !== null && run.record.sheet?.fingerprint === fingerprint;
    if (path === run.requests.sheet || run.requests.inherited?.sheet || isUsed) return null;
    const { size, mtimeMs, ctimeMs } = await stat(path);
    this.sheets.observe([{ path, size, mtimeMs, ctimeMs }]);
    return this.sheets.nextClosing(config.quietSeconds * 1000);
  }

  /** Reads the chosen samples' closed files to their ends, and leaves the drafts with the whole ones. */
  private async check(looking: Looking, run: WatchedRun): Promise<CheckFacts> {
    const { files } = this;
    const { drafts = [], openPaths, sight, growth, signal } = looking;
    const progress = growth ? growth.progress : new Progress();
    if (!progress || (growth && !progress.isOf(drafts))) throw new NeedsFullLook();
    const closed = chosenFiles(drafts).filter(({ path }) => !openPaths.has(path));
    const faults = await files.faultsOf(closed, signal);
    if (growth && faults.size > 0) throw new NeedsFullLook();
    const whole: Draft[] = [];
    for (const draft of run.requests.submitNow ? drafts.map(asItIs) : drafts) {
      const found = withoutDamaged(
        withoutFiles(draft.inputs.found, ({ path }) => openPaths.has(path)),
        faults,
      );
      const hasEnded = sight.ending.state !== 'waiting';
      // Whether a sample that no row names is a specimen or a stray barcode is told by its count of reads.
      if (hasEnded && draft.missing.some(({ sheet }) => sheet !== null))
        await files.faultsOf(allFiles([found]), signal);
      const isMeasured = hasEnded || run.requests.submitNow;
      const measured = isMeasured ? withMeasures(found, (file) => files.measureOf(file)) : found;
      whole.push(measured === draft.inputs.found ? draft : remade(draft, { found: measured }));
    }
    looking.drafts = whole;
    looking.progress = progress;
    const { missing, doubts } = missingFilesIn(run.path, sight.listing, whole, sight.ending.growsInBatches);
    return {
      ...progress.add(whole, growth?.isNew ?? (() => true), (file) => file.measure ?? files.measureOf(file)),
      ...findingsOf(whole),
      fault: [...faults.values(), ...missing][0] ?? null,
      doubt: doubts[0] ?? null,
    };
  }

  private async plan(looking: Looking, run: WatchedRun, isFinal: boolean): Promise<void> {
    const { tools } = this;
    const { rules, growth, partial, signal } = looking;
    if (growth && isFinal) throw new NeedsFullLook();
    if (isFinal) looking.drafts = looking.drafts?.map(asFinal);
    const { drafts = [] } = looking;
    const { owner, account } = await accountFor(tools, rules.folder, isFinal, signal);
    if (tools.drafts.lackKey(drafts)) await tools.drafts.foresight.labKey.fetch();
    const { plans, ...facts } = planRun(drafts, tools.drafts.contextFor(account));
    const loose = isFinal ? chosenSamples(drafts.filter((draft) => draft.run === null)) : [];
    const headerRuns = loose.length > 0 ? await tools.submissions.runsNamedBy(loose, signal) : [];
    looking.planned = { plans, owner };
    looking.outline = outlineOf(plans);
    if (partial) partial.isCollected = looking.outline === growth?.collected;
    looking.plan = {
      ...facts,
      isFinal,
      headerRuns,
      isEmpty: chosenSamples(drafts).length === 0,
      isOutdated: isFinal && (await this.hasChanged(looking, run)),
    };
  }

  private async hasChanged({ rules, sight }: Looking, run: WatchedRun): Promise<boolean> {
    const now = await sightRun(this.tools, rules.folder, locationOf(run));
    return now?.ending.state !== sight.ending.state || !holdSameReads(sight.listing, now.listing);
  }
}

function namesOf([first]: readonly Found[], rules: InForce): Look['identity'] {
  if (!first) return {};
  const { name } = rulesOf(rules).options;
  return { name: nameOf({ ...first, chosen: { name: name && fillName(name, first) } }), facts: first.run };
}
