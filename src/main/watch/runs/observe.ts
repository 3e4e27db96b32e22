/** Observes one live run. It remembers what its files have looked like, and holds all that grows with them. */
import { stat } from 'node:fs/promises';
import { isNegativeControl, type Draft } from '../../../shared/draft';
import type { Found } from '../../../shared/inputs';
import { nameOf } from '../../intake/plan/analyses';
import { fillName } from '../../intake/plan/folder-rules';
import type { SheetVersion } from '../../submissions/status';
import { unlessGone } from '../../support/files';
import { liesWithin } from '../../support/paths';
import { accountFor } from '../folders/owner';
import type { WatchTools } from '../ports';
import { isReadsOrPart, parkedLookOf, readsIn } from '../scan/listing';
import { membersOf, sightRun, type Sight } from '../scan/read-run';
import { RunFiles } from '../scan/run-files';
import type { Material } from './apply';
import { keyOf, keysOf } from './keys';
import { missingFilesIn } from './missing-files';
import type { CheckFacts, Decision, Look, Observation, PlanFacts } from './observation';
import { allFiles, chosenFiles, chosenSamples, withoutDamaged, withoutFiles } from './parts';
import { findingsOf, planRun, remade, rulesOf } from './planning';
import { progressOf } from './progress';
import { findIn, lateAmong, ownShare, stagesOf, timesOf, withAnySheet, withItsSheet } from './reading';
import type { InForce } from './rules';
import { isLive, locationOf, submissionsOf, type WatchedRun } from './run';

/** One look, which grows as `decide` asks for more. */
export type Looking = Material & {
  rules: InForce;
  signal: AbortSignal;
  sight: Sight;
  seen: Omit<Look, 'stages' | 'copies' | 'plan'>;
  /** Those that were still changing as the look began. Checks can outlast the quiet time, and prove nothing about it. */
  openPaths: Set<string>;
  copies: { id: number; isThere: boolean }[];
  plan?: Omit<PlanFacts, 'repeat'> & { headerRuns: string[] };
};

export class RunObserver {
  private readonly files: RunFiles;
  private readonly sheets: RunFiles;
  private finishedSince: number | null = null;
  private goneSince: number | null = null;
  private closesAt = Infinity;

  constructor(
    private readonly tools: WatchTools,
    run: WatchedRun,
    private readonly isWatched: (folderId: string) => boolean,
  ) {
    const { checker, clock, submissions } = tools;
    this.files = new RunFiles(checker, clock, submissions.collector.checkedReads(submissionsOf(run)));
    this.sheets = new RunFiles(checker, clock, new Map());
  }

  /** Milliseconds until the next of its open files counts as closed. */
  nextClosing(): number {
    return this.closesAt - this.tools.clock.monotonic();
  }

  async begin(
    run: WatchedRun,
    rules: InForce,
    signal: AbortSignal,
  ): Promise<Looking | Extract<Observation, { type: 'gone' }>> {
    const { tools, files } = this;
    const { clock } = tools;
    this.closesAt = Infinity;
    const sight = await sightRun(tools, rules.folder, locationOf(run));
    if (!sight || (run.kind !== 'instrument' && readsIn(sight.listing).length === 0))
      return { type: 'gone', forMs: clock.monotonic() - (this.goneSince ??= clock.monotonic()) };
    this.goneSince = null;
    const { ending, listing } = sight;
    files.observe(listing.files.filter(({ path }) => isReadsOrPart(path)));
    const found = await findIn(tools, run, rules, sight, { checker: files.checker, signal });

    const quietMs = rules.config.quietSeconds * 1000;
    const look = parkedLookOf(listing, run.kind === 'loose' ? membersOf(listing, found) : []);
    const isKnownClosed = run.record.finishedReads === look.reads;
    const open = isKnownClosed ? [] : allFiles(found).filter(({ path }) => files.ageOf(path) < quietMs);
    this.closesAt = clock.monotonic() + (files.nextClosing(quietMs) ?? Infinity);
    this.finishedSince = ending.state === 'finished' ? (this.finishedSince ?? clock.monotonic()) : null;
    const stillMs = Math.min(files.stillFor(), clock.monotonic() - (this.finishedSince ?? -Infinity));

    const copies = await this.findCopies(run, found);
    const mayHaveLate = copies.some(({ other }) => !isLive(other) && other.parked?.bytes !== look.bytes);
    const chosen = mayHaveLate ? chosenFiles((await withAnySheet(tools, run, rules, found)).drafts) : [];
    return {
      rules,
      signal,
      sight,
      found,
      openPaths: new Set(open.map(({ path }) => path)),
      copies: copies.map(({ other, isThere }) => ({ id: other.id, isThere })),
      seen: {
        type: 'look',
        ...(await timesOf(sight, run.record.seenAtStart)),
        identity: { key: keyOf(found, run.record.key), ...namesOf(found, rules) },
        growsInBatches: ending.growsInBatches,
        look,
        stillMs,
        late: mayHaveLate ? lateAmong(tools, rules.folder, chosen) : null,
      },
    };
  }

  async deepen(looking: Looking, run: WatchedRun, wanted: NonNullable<Decision['wants']>): Promise<void> {
    if (wanted === 'draft') await this.draft(looking, run);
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
    if (path === run.requests.sheet || isUsed) return null;
    const { size, mtimeMs, ctimeMs } = await stat(path);
    this.sheets.observe([{ path, size, mtimeMs, ctimeMs }]);
    return this.sheets.nextClosing(config.quietSeconds * 1000);
  }

  /** Reads the chosen samples' closed files to their ends, and leaves the drafts with the whole ones. */
  private async check(looking: Looking, run: WatchedRun): Promise<CheckFacts> {
    const { files } = this;
    const { drafts = [], openPaths, sight, signal } = looking;
    const closed = chosenFiles(drafts).filter(({ path }) => !openPaths.has(path));
    const faults = await files.faultsOf(closed, signal);
    const whole: Draft[] = [];
    for (const draft of drafts) {
      const found = withoutDamaged(
        withoutFiles(draft.inputs.found, ({ path }) => openPaths.has(path)),
        faults,
      );
      const mayMismatch =
        sight.ending.state !== 'waiting' && draft.missing.some(({ sheet }) => sheet !== null);
      whole.push(remade(draft, { found: mayMismatch ? await this.counted(found, signal) : found }));
    }
    looking.drafts = whole;
    const { missing, doubts } = missingFilesIn(run.path, sight.listing, whole, sight.ending.growsInBatches);
    return {
      ...progressOf(whole, (file) => files.readsOf(file)),
      ...findingsOf(whole),
      fault: [...faults.values(), ...missing][0] ?? null,
      doubt: doubts[0] ?? null,
    };
  }

  /** Whether a sample that no row names is a specimen or a stray barcode is told by its count of reads. */
  private async counted(found: Found, signal: AbortSignal): Promise<Found> {
    await this.files.faultsOf(allFiles([found]), signal);
    const samples = found.samples.map((sample) => ({
      ...sample,
      files: sample.files.map((file) => ({ ...file, reads: this.files.readsOf(file) })),
    }));
    return { ...found, samples };
  }

  private async plan(looking: Looking, run: WatchedRun, isFinal: boolean): Promise<void> {
    const { tools } = this;
    const { drafts = [], rules, signal } = looking;
    const { owner, account } = await accountFor(tools, rules.folder, isFinal, signal);
    const { plans, ...facts } = planRun(drafts, { account, profile: tools.settings.service() });
    const loose = isFinal ? chosenSamples(drafts.filter((draft) => draft.run === null)) : [];
    const headerRuns = loose.length > 0 ? await tools.submissions.runsNamedBy(loose, signal) : [];
    looking.planned = { plans, owner };
    looking.plan = {
      ...facts,
      isFinal,
      headerRuns,
      isOutdated: isFinal && (await this.hasChanged(looking, run)),
    };
  }

  private async hasChanged({ rules, sight, seen }: Looking, run: WatchedRun): Promise<boolean> {
    const now = await sightRun(this.tools, rules.folder, locationOf(run));
    return now?.ending.state !== sight.ending.state || parkedLookOf(now.listing).reads !== seen.look.reads;
  }

  /** A record in a folder that holds this place too is no copy: it is the same files. */
  private async findCopies(
    run: WatchedRun,
    found: readonly Found[],
  ): Promise<{ other: WatchedRun; isThere: boolean }[]> {
    const { runs, folders } = this.tools;
    const seesItToo = ({ folderId }: WatchedRun): boolean =>
      folderId !== run.folderId && liesWithin(folders.get(folderId)?.path ?? run.path, run.path);
    const others = run.kind === 'loose' ? [] : runs.withKeys(run, keysOf(found));
    const isAt = async ({ path, folderId }: WatchedRun): Promise<boolean> => {
      const there = unlessGone(stat(path));
      // Another folder's trouble is no reason to hold this one's run.
      return (await (folderId === run.folderId ? there : there.catch(() => true))) !== null;
    };
    return Promise.all(
      others
        .filter((other) => other.kind !== 'loose' && !seesItToo(other))
        .map(async (other) => ({ other, isThere: other.path !== run.path && (await isAt(other)) })),
    );
  }
}

function namesOf([first]: readonly Found[], rules: InForce): Look['identity'] {
  if (!first) return {};
  const { name } = rulesOf(rules).options;
  return { name: nameOf({ ...first, chosen: { name: name && fillName(name, first) } }), facts: first.run };
}

/** Controls are shared among analyses, so only the other samples tell whether a run was sent. */
function repeatOf(
  { submissions }: WatchTools,
  run: WatchedRun,
  { folder: { service } }: InForce,
  drafts: readonly Draft[],
  runs: readonly string[],
): PlanFacts['repeat'] {
  const samples = chosenSamples(drafts);
  const specimens = samples.filter((sample) => !isNegativeControl(sample));
  const files = (specimens.length > 0 ? specimens : samples).flatMap((sample) => sample.files);
  const { earlier, unsent } = submissions.sentBefore({ service, files, runs, except: submissionsOf(run) });
  const [first] = earlier;
  if (!first) return null;
  const holders = earlier.filter(({ by }) => by === first.by);
  const extent = first.by === 'run' ? 'derived' : unsent.length === 0 ? 'all' : 'part';
  return { extent, name: first.name, runFolder: first.runFolder, submissionIds: holders.map(({ id }) => id) };
}
