import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { DraftFile } from '../../../shared/draft';
import { errorsIn } from '../../../shared/problem';
import { isBatchFile } from '../../intake/instruments/nanopore/copies';
import type { Checker } from '../../reads/checker';
import type { Probe } from '../../reads/probe';
import { versionOf } from '../../reads/snapshot';
import type { Clock } from '../../support/clock';
import { groupBy } from '../../support/collections';
import { forEachAtOnce } from '../../support/concurrency';
import { fileCause, systemCode } from '../../support/errors';
import { unlessGone } from '../../support/files';
import type { ListedFile } from './listing';

type Sighting = {
  version: string;
  since: number;
  probe?: Probe;
  reads?: number;
  fault?: { message: string; at: number };
};

/** A fault may have been the share's, so the file is read again now and then. */
const RECHECK_MS = 5 * 60_000;

/** What a live run's files have looked like over time: which are closed, and which of those are whole. */
export class RunFiles {
  /** For reading the run's drafts: it opens only files that have changed since the last look. */
  readonly checker: Checker;
  private sightings = new Map<string, Sighting>();
  private previous = new Map<string, Sighting>();
  private changedAt: number;

  /** `checkedBefore` has the read counts of content that a submission already checked. */
  constructor(
    private readonly real: Checker,
    private readonly clock: Clock,
    private readonly checkedBefore: ReadonlyMap<string, number>,
  ) {
    this.changedAt = clock.monotonic();
    this.checker = { ...real, probe: (paths, signal) => this.probe(paths, signal) };
  }

  /** Begins a look. A file's own time is never trusted: a copy may set it, and a share's clock may differ. */
  observe(files: readonly ListedFile[]): void {
    [this.previous, this.sightings] = [this.sightings, new Map<string, Sighting>()];
    this.add(files);
    this.previous.clear();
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

  readsOf({ path, fingerprint }: DraftFile): number | undefined {
    return this.sightings.get(path)?.reads ?? this.checkedBefore.get(fingerprint);
  }

  /** Reads these closed files to their ends, once each. Gives what is wrong, by path; a mate shares its partner's fault. */
  async faultsOf(files: readonly DraftFile[], signal: AbortSignal): Promise<Map<string, string>> {
    await forEachAtOnce(
      files.filter((file) => this.readsOf(file) === undefined),
      4,
      (file, laneSignal) => this.check(file, laneSignal),
      signal,
    );
    const faults = new Map<string, string>();
    for (const unit of groupBy(files, (file) => file.unit).values()) {
      const names = unit.map(({ path }) => basename(path)).join(' and ');
      const unequal =
        new Set(unit.map((file) => this.readsOf(file))).size > 1
          ? `${names} do not have the same number of reads.`
          : undefined;
      const fault = unit.map(({ path }) => this.sightings.get(path)?.fault?.message).find(Boolean) ?? unequal;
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
      if (message === undefined) sighting.reads = report.whole?.reads ?? 0;
    } catch (error) {
      if (signal.aborted || systemCode(error) === undefined) throw error;
      // Not remembered as read, so the next look tries again.
      sighting.fault = { message: `${path} cannot be read because ${fileCause(error)}.`, at: -Infinity };
      return;
    }
    sighting.fault = message === undefined ? undefined : { message, at: this.clock.monotonic() };
  }

  private see(file: ListedFile): Sighting {
    const { path } = file;
    const version = versionOf(file);
    let sighting = this.sightings.get(path) ?? this.previous.get(path);
    if (sighting?.version !== version)
      sighting = { version, since: (this.changedAt = this.clock.monotonic()) };
    this.sightings.set(path, sighting);
    return sighting;
  }

  private async probe(paths: readonly string[], signal?: AbortSignal): Promise<Probe[]> {
    for (const path of paths.filter((unlisted) => !this.sightings.has(unlisted))) {
      const found = await unlessGone(stat(path)).catch(() => null);
      if (found) this.see({ path, size: found.size, mtimeMs: found.mtimeMs, ctimeMs: found.ctimeMs });
    }
    const probed = await this.real.probe(
      paths.filter((path) => !this.sightings.get(path)?.probe),
      signal,
    );
    for (const probe of probed) if ('file' in probe) this.see(probe.file).probe = toKeep(probe);
    const fresh = new Map(probed.map((probe) => [probe.path, probe]));
    return paths.flatMap((path) => fresh.get(path) ?? this.sightings.get(path)?.probe ?? []);
  }
}

/** A run's probes stay in memory while it lasts. A second header only shows interleaved mates, which no batch has. */
function toKeep({
  path,
  file,
  format,
  empty,
  headers,
  bamHeader,
  problems,
}: Extract<Probe, { file: unknown }>): Probe {
  const kept = isBatchFile(basename(path)) ? headers.slice(0, 1) : headers;
  return { path, file, format, empty, headers: kept, bamHeader, problems };
}
