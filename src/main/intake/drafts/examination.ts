import type { DraftFile, DraftSample } from '../../../shared/draft-sample';
import type { Found } from '../../../shared/inputs';
import { errorProblem, type Problem } from '../../../shared/problem';
import type { FileMeasure, ReadStats } from '../../../shared/read-stats';
import type { Checker } from '../../reads/checker';
import { matesProblem, repeatProblems, type CheckedFile } from '../../reads/compare';
import type { CheckDepth } from '../../reads/report';
import { statisticsOf } from '../../reads/statistics';
import { addTallies, emptyTally, type Tally } from '../../reads/tally';
import { groupBy, sumOf } from '../../support/collections';
import { Emitter, SlowEmitter } from '../../support/emitter';
import { fileCause } from '../../support/errors';
import { outlastLock } from '../../support/locked-files';
import { measureIn, withMeasures } from '../plan/measures';

const UNITS_AT_ONCE = 3;
const NEWS_MS = 500;
const RETRY_UNREADABLE_MS = 10_000;

/** One file, or two mates. */
type Unit = { files: DraftFile[]; found: { passed: CheckedFile[]; problems: Problem[] } | null };

/** What is known of one sample's files. Only the sum of their tallies is kept, as one for each would be large. */
type Study = {
  files: DraftFile[];
  units: Unit[];
  unitsLeft: number;
  tally: Tally;
  stats: ReadStats | null;
  unreadableAt: number | null;
  controller: AbortController;
};

/** Checks and measures a draft's samples in the background. */
export class Examination {
  readonly changed = new SlowEmitter(NEWS_MS);
  /** By the path of each file: a file is in one study at a time. */
  private readonly studies = new Map<string, Study>();
  private readonly waiting = new Map<Unit, Study>();
  private readonly running = new Map<Unit, Study>();
  private readonly measures = new Map<string, FileMeasure | undefined>();
  private readonly settled = new Emitter();
  private readonly work = { bytesDone: 0, bytes: 0 };
  private lastProblems: { studies: Study[]; problems: Problem[] } | null = null;
  private isClosed = false;

  constructor(
    private readonly checker: Checker,
    private readonly depth: CheckDepth,
  ) {}

  /** Takes on what it has not yet checked of these samples. Call it again after edits. */
  examine(samples: readonly DraftSample[]): void {
    if (this.isClosed) return;
    for (const sample of samples) {
      const study = this.studyOf(sample);
      if (study ? isDueAgain(study) : sample.files.length > 0) this.begin(sample.files);
    }
    this.advance();
  }

  /** Resolves when nothing is left to check, or it is closed. */
  async done(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    while (this.progress()) await this.settled.next(60_000, signal);
  }

  /** Null until all of its files have passed a full check. A top-up's earlier runs count in the totals alone. */
  statsOf(sample: DraftSample): ReadStats | null {
    const stats = this.studyOf(sample)?.stats ?? null;
    const added = sample.topUp?.measure;
    return stats && added
      ? { ...stats, reads: stats.reads + added.reads, bases: stats.bases + added.bases }
      : stats;
  }

  /** Gives `found` with the counts of each file that has passed a full check. */
  measured(found: Found): Found {
    return withMeasures(found, (file) => this.measures.get(versionOf(file)));
  }

  /** The problems that the checks have found so far. */
  problemsOf(samples: readonly DraftSample[]): Problem[] {
    const studies = [...new Set(samples.flatMap((sample) => this.studyOf(sample) ?? []))];
    if (!this.lastProblems || !areAlike(this.lastProblems.studies, studies, Object.is)) {
      const findings = studies.flatMap(({ units }) => units.flatMap(({ found }) => found ?? []));
      const repeats = repeatProblems(findings.flatMap(({ passed }) => passed));
      this.lastProblems = {
        studies,
        problems: [...findings.flatMap(({ problems }) => problems), ...repeats],
      };
    }
    return [...this.lastProblems.problems];
  }

  /** Null when nothing is being checked. */
  progress(): { bytesDone: number; bytes: number } | null {
    return !this.isClosed && this.waiting.size + this.running.size > 0 ? { ...this.work } : null;
  }

  close(): void {
    this.isClosed = true;
    this.waiting.clear();
    for (const { controller } of this.running.values()) controller.abort();
    this.changed.close();
    this.settled.emit();
  }

  private studyOf({ files }: DraftSample): Study | null {
    const study = files[0] && this.studies.get(files[0].path);
    return study && (study.files === files || areAlike(study.files, files, isSameFile)) ? study : null;
  }

  private begin(files: DraftFile[]): void {
    if (!this.progress()) this.work.bytes = this.work.bytesDone = 0;
    const units = readTogether(files).map((own): Unit => ({ files: own, found: null }));
    const study: Study = {
      files,
      units,
      unitsLeft: units.length,
      tally: emptyTally(),
      stats: null,
      unreadableAt: null,
      controller: new AbortController(),
    };
    const byPath = new Map(units.map((unit) => [unit.files[0]?.path, unit]));
    for (const earlier of new Set(files.flatMap(({ path }) => this.studies.get(path) ?? []))) {
      this.abandon(earlier);
      inherit(study, byPath, earlier);
    }
    for (const { path } of files) this.studies.set(path, study);
    for (const unit of units.filter(({ found }) => !found)) {
      this.waiting.set(unit, study);
      this.work.bytes += bytesOf(unit);
    }
    this.noteChange(study);
  }

  private abandon(study: Study): void {
    study.controller.abort();
    for (const { path } of study.files) this.studies.delete(path);
    for (const unit of study.units)
      if (this.waiting.delete(unit) || this.running.delete(unit)) this.work.bytes -= bytesOf(unit);
  }

  private advance(): void {
    for (const [unit, study] of this.waiting) {
      if (this.running.size >= UNITS_AT_ONCE) break;
      this.waiting.delete(unit);
      this.running.set(unit, study);
      void this.examineUnit(unit, study).then(() => {
        this.advance();
      });
    }
    if (!this.progress()) this.settled.emit();
  }

  private async examineUnit(unit: Unit, study: Study): Promise<void> {
    const { signal } = study.controller;
    const outcomes = await Promise.all(unit.files.map((file) => this.examineFile(file, study)));
    const passed = outcomes.flatMap(({ checked }) => checked ?? []);
    const problems = outcomes.flatMap((outcome) => outcome.problems);
    const [first, second] = passed;
    // Comparing rejects only on an abort.
    const mismatch =
      first && second && (await matesProblem(this.checker, first, second, signal).catch(() => null));
    if (signal.aborted) return;
    unit.found = { passed, problems: mismatch ? [mismatch] : problems };
    for (const { tally } of outcomes) if (tally) study.tally = addTallies(study.tally, tally);
    study.unitsLeft--;
    this.running.delete(unit);
    this.work.bytesDone += bytesOf(unit);
    this.noteChange(study);
  }

  private async examineFile(
    file: DraftFile,
    study: Study,
  ): Promise<{ problems: Problem[]; checked?: CheckedFile; tally?: Tally | null }> {
    const { path, fingerprint } = file;
    const { signal } = study.controller;
    try {
      const { report, tally } = await outlastLock(
        async () =>
          this.depth === 'full'
            ? this.checker.measure(path, signal)
            : { report: await this.checker.check(path, 'quick', signal), tally: null },
        signal,
      );
      const { problems } = report;
      if (tally && problems.length === 0) this.measures.set(versionOf(file), measureIn(report));
      return problems.length > 0 ? { problems } : { problems, tally, checked: { path, fingerprint, report } };
    } catch (error) {
      study.unreadableAt = Date.now();
      const message = `${path} cannot be read because ${fileCause(error)}. Put it back or make it readable, or leave it out.`;
      return { problems: [errorProblem('unreadable', message, path)] };
    }
  }

  private noteChange(study: Study): void {
    const hasPassed = ({ files, found }: Unit): boolean => found?.passed.length === files.length;
    if (this.depth === 'full' && study.unitsLeft === 0 && study.units.every(hasPassed))
      study.stats = statisticsOf(study.tally);
    this.lastProblems = null;
    this.changed.emitSoon();
  }
}

/** Takes over an earlier study's findings if all of them belong here, as after a merge. A sum cannot be split. */
function inherit(study: Study, byPath: Map<string | undefined, Unit>, earlier: Study): void {
  const heirs = earlier.units
    .filter(({ found }) => found)
    .map(({ files, found }) => ({ files, found, heir: byPath.get(files[0]?.path) }));
  const allBelong = heirs.every(({ files, heir }) => heir && areAlike(heir.files, files, isSameFile));
  if (!allBelong || earlier.unreadableAt !== null) return;
  for (const { heir, found } of heirs) if (heir) heir.found = found;
  study.unitsLeft -= heirs.length;
  study.tally = addTallies(study.tally, earlier.tally);
}

/** Each file alone, or with its mate. */
export function readTogether(files: readonly DraftFile[]): DraftFile[][] {
  return [
    ...groupBy(files, ({ mate, path, unit }) => (mate === null ? `file ${path}` : `mates ${unit}`)).values(),
  ];
}

const isDueAgain = ({ unreadableAt, unitsLeft }: Study): boolean =>
  unreadableAt !== null && unitsLeft === 0 && Date.now() - unreadableAt > RETRY_UNREADABLE_MS;

const versionOf = ({ path, fingerprint, mtimeMs, ctimeMs }: DraftFile): string =>
  [fingerprint, mtimeMs, ctimeMs, path].join(' ');

const bytesOf = ({ files }: Unit): number => sumOf(files, ({ size }) => size);

const isSameFile = (a: DraftFile, b: DraftFile): boolean =>
  a.path === b.path &&
  a.fingerprint === b.fingerprint &&
  a.mtimeMs === b.mtimeMs &&
  a.ctimeMs === b.ctimeMs &&
  a.mate === b.mate &&
  a.unit === b.unit;

function areAlike<T>(a: readonly T[], b: readonly T[], isSame: (x: T, y: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => b[index] !== undefined && isSame(item, b[index]));
}
