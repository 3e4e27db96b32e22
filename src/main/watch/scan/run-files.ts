import { basename } from 'node:path';
import type { DraftFile } from '../../../shared/draft-sample';
import { errorsIn } from '../../../shared/problem';
import type { FileMeasure } from '../../../shared/read-stats';
import { isBatchFile } from '../../intake/instruments/nanopore/copies';
import { runFieldsOf } from '../../intake/instruments/nanopore/names';
import { placeInSeries } from '../../intake/instruments/nanopore/series';
import { measureIn } from '../../intake/plan/measures';
import type { Checker } from '../../reads/checker';
import type { Probe } from '../../reads/probe';
import type { Clock } from '../../support/clock';
import { groupBy } from '../../support/collections';
import { forEachAtOnce } from '../../support/concurrency';
import { fileCause, systemCode } from '../../support/errors';
import { unlessGone } from '../../support/files';
import { stat } from '../../support/shares/disk';
import type { ListedFile } from './listing';

/** What a probe found at the start of a file. */
type Start = Pick<Probed, 'format' | 'empty' | 'headers' | 'bamHeader' | 'problems'>;
type Probed = Extract<Probe, { file: unknown }>;

type Sighting = ListedFile & {
  since: number;
  /** The look that last saw it. */
  look: number;
  fingerprint: string;
  start: Start | null;
  /** Kept for each file, unlike `start`, because copies are recognised by their first read. */
  firstReads: Probed['firstReads'];
  measure: FileMeasure | undefined;
  fault?: { message: string; at: number };
};

/** A fault may have been the share's, so the file is read again now and then. */
const RECHECK_MS = 5 * 60_000;
const PROBED_AT_ONCE = 2000;
const NO_READS: FileMeasure = { reads: 0, bases: 0, scoredBases: 0, errors: 0 };

/** What a live run's files have looked like over time: which are closed, and which of those are whole. */
export class RunFiles {
  /** For reading the run's drafts: it opens only files that have changed since the last look. */
  readonly checker: Checker;
  private readonly sightings = new Map<string, Sighting>();
  private readonly starts = new Map<string, Start>();
  private looks = 0;
  private changedAt: number;

  /** `checkedBefore` has the measures of content that a submission already checked. */
  constructor(
    private readonly real: Checker,
    private readonly clock: Clock,
    private readonly checkedBefore: ReadonlyMap<string, FileMeasure>,
  ) {
    this.changedAt = clock.monotonic();
    this.checker = { ...real, probe: (paths, signal) => this.probe(paths, signal) };
  }

  /** Begins a look. A file's own time is never trusted: a copy may set it, and a share's clock may differ. */
  observe(files: readonly ListedFile[]): void {
    this.looks++;
    this.add(files);
    for (const [path, { look }] of this.sightings) if (look < this.looks) this.sightings.delete(path);
  }

  /** Begins a look at these files alone. */
  add(files: readonly ListedFile[]): void {
    for (const file of files) this.see(file);
  }

  /** Milliseconds since any file appeared or changed. */
  stillFor(): number {
    return this.clock.monotonic() - this.changedAt;
  }

  /** Milliseconds for which this file has been as it is. */
  ageOf(path: string): number {
    return this.clock.monotonic() - (this.sightings.get(path)?.since ?? this.clock.monotonic());
  }

  /** Milliseconds until the next open file closes, or null when all are closed. */
  nextClosing(quietMs: number): number | null {
    const openSince = this.clock.monotonic() - quietMs;
    let oldest = Infinity;
    if (this.changedAt > openSince)
      for (const { since } of this.sightings.values())
        if (since > openSince) oldest = Math.min(oldest, since);
    return oldest === Infinity ? null : oldest - openSince;
  }

  measureOf({ path, fingerprint }: DraftFile): FileMeasure | undefined {
    return this.sightings.get(path)?.measure ?? this.checkedBefore.get(fingerprint);
  }

  /** Reads these closed files to their ends, once each. Gives what is wrong, by path; a mate shares its partner's fault. */
  async faultsOf(files: readonly DraftFile[], signal: AbortSignal): Promise<Map<string, string>> {
    await forEachAtOnce(
      files.filter((file) => this.measureOf(file) === undefined),
      4,
      (file, laneSignal) => this.check(file, laneSignal),
      signal,
    );
    const faults = new Map<string, string>();
    const faultOf = ({ path }: DraftFile): string | undefined => this.sightings.get(path)?.fault?.message;
    // Only mates share a unit, so without them a sound file needs no second look.
    const hasMates = files.some(({ mate }) => mate !== null);
    const doubtful = hasMates ? files : files.filter((file) => faultOf(file) !== undefined);
    for (const unit of groupBy(doubtful, (file) => file.unit).values()) {
      const names = unit.map(({ path }) => basename(path)).join(' and ');
      const unequal =
        new Set(unit.map((file) => this.measureOf(file)?.reads)).size > 1
          ? `${names} do not have the same number of reads.`
          : undefined;
      const fault = unit.map(faultOf).find(Boolean) ?? unequal;
      if (fault !== undefined) for (const { path } of unit) faults.set(path, fault);
    }
    return faults;
  }

  private async check({ path }: DraftFile, signal: AbortSignal): Promise<void> {
    const sighting = this.sightings.get(path);
    if (!sighting || (sighting.fault && this.clock.monotonic() - sighting.fault.at < RECHECK_MS)) return;
    let message: string | undefined;
    try {
      const report = await this.real.check(path, 'full', signal);
      message = errorsIn(report.problems)[0]?.message;
      if (message === undefined) sighting.measure = measureIn(report) ?? NO_READS;
    } catch (error) {
      if (signal.aborted || systemCode(error) === undefined) throw error;
      // Not remembered as read, so the next look tries again.
      sighting.fault = { message: `${path} cannot be read because ${fileCause(error)}.`, at: -Infinity };
      return;
    }
    sighting.fault = message === undefined ? undefined : { message, at: this.clock.monotonic() };
  }

  private see({ path, size, mtimeMs, ctimeMs }: ListedFile): Sighting {
    let sighting = this.sightings.get(path);
    if (sighting?.size !== size || sighting.mtimeMs !== mtimeMs || sighting.ctimeMs !== ctimeMs) {
      const since = (this.changedAt = this.clock.monotonic());
      sighting = {
        path,
        size,
        mtimeMs,
        ctimeMs,
        since,
        look: 0,
        fingerprint: '',
        start: null,
        firstReads: [],
        measure: undefined,
      };
      this.sightings.set(path, sighting);
    }
    sighting.look = this.looks;
    return sighting;
  }

  private async probe(paths: readonly string[], signal?: AbortSignal): Promise<Probe[]> {
    for (const path of paths.filter((unlisted) => !this.sightings.has(unlisted))) {
      const found = await unlessGone(stat(path)).catch(() => null);
      if (found) this.see({ path, size: found.size, mtimeMs: found.mtimeMs, ctimeMs: found.ctimeMs });
    }
    const unread = new Map<string, Probe>();
    const unknown = paths.filter((path) => !this.sightings.get(path)?.start);
    for (let first = 0; first < unknown.length; first += PROBED_AT_ONCE)
      for (const probe of await this.real.probe(unknown.slice(first, first + PROBED_AT_ONCE), signal)) {
        if ('file' in probe) this.keep(probe);
        else unread.set(probe.path, probe);
      }
    return paths.flatMap((path) => unread.get(path) ?? this.probeOf(path) ?? []);
  }

  private keep(probe: Probed): void {
    const { path, file, firstReads } = probe;
    const sighting = this.see(file);
    sighting.fingerprint = file.fingerprint;
    sighting.start = this.startOf(probe);
    sighting.firstReads = firstReads.slice(0, isBatchFile(basename(path)) ? 1 : undefined);
    // The checker keeps the probe's report for a check to come, and after a restart most files need none.
    if (this.checkedBefore.has(file.fingerprint)) this.real.forget(path);
  }

  private probeOf(asked: string): Probe | null {
    const sighting = this.sightings.get(asked);
    if (!sighting?.start) return null;
    const { path, size, mtimeMs, ctimeMs, fingerprint, firstReads } = sighting;
    const { format, empty, headers, bamHeader, problems } = sighting.start;
    return {
      path,
      file: { path, size, mtimeMs, ctimeMs, fingerprint },
      format,
      empty,
      headers,
      firstReads,
      bamHeader,
      problems,
    };
  }

  /** A run's probes stay in memory while it lasts, so sound batches whose headers say the same of it share one. */
  private startOf(probe: Probed): Start {
    const { path, format, empty, headers, bamHeader, problems } = probe;
    const start = { format, empty, headers, bamHeader, problems };
    if (empty || problems.length > 0 || !isBatchFile(basename(path))) return start;
    const key = `${placeInSeries(path)?.series ?? path} ${runFieldsOf(probe)}`;
    if (!this.starts.has(key)) this.starts.set(key, start);
    return this.starts.get(key) ?? start;
  }
}
