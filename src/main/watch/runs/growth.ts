/**
 * Lets a look at a growing run cost what has arrived. After a full look, one batch stands for all of a sample's, so
 * the next look drafts and plans just those and the new ones, by the same code and under the rules then in force.
 * Such a partial look can only add uploads to a plan that is otherwise the same. All else takes a full look, and so
 * does the end of the run.
 */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import type { DraftFile } from '../../../shared/draft-sample';
import type { Found } from '../../../shared/inputs';
import { batchName } from '../../intake/instruments/nanopore/names';
import { placeInSeries } from '../../intake/instruments/nanopore/series';
import { stemOf } from '../../intake/names';
import type { Plan } from '../../intake/plan/plan';
import { sumOf } from '../../support/collections';
import { foldersAbove } from '../../support/paths';
import type { WatchTools } from '../ports';
import { Arrivals } from '../scan/arrivals';
import { listingOf, stampOf, type ListedFile } from '../scan/listing';
import { endingOf, type Sight } from '../scan/read-run';
import type { RunFiles } from '../scan/run-files';
import type { Progress } from './progress';
import type { ParkedLook } from './run';

/** What a look has of the disk. A partial one's `sight` lists, of the reads, only those not yet taken. */
export type Reading = {
  sight: Sight;
  found: Found[];
  look: ParkedLook;
  /**
   * Files that were still changing when the look began. They stay open for this look, even if its checks outlast the
   * quiet time.
   */
  openPaths: Set<string>;
};

/** A full look is made this often anyway, since some shares do not update a folder's time when files arrive. */
const FULL_LOOK_EVERY_MS = 3600_000;
/** The coarsest times that a file system keeps. */
const TIME_GRAIN_MS = 2000;

const seriesIn = (path: string): string => placeInSeries(path)?.series ?? path;

export class Growth {
  /** What the last look counted. Null if it did not get as far as the checks. */
  progress: Progress | null = null;
  /** The `outlineOf` the plans that the last look gave to the queue, if it gave any. */
  collected: string | null = null;
  private readonly arrivals: Arrivals;
  private readonly expiresAt: number;
  private readonly leftOut: Set<string>;
  private readonly sheets: string;
  private readonly look: ParkedLook;
  private readonly sight: Pick<Sight, 'ending' | 'pooled'>;
  private takenBytes: number;
  private isEndingChecked = false;
  /** When something first came that only a full look can handle, such as a new barcode or the marker. */
  private oddSince: number | null = null;

  /** `standIns` has, for each series of batches, the one that stands for them all. */
  private constructor(
    private readonly tools: WatchTools,
    private readonly root: string,
    private readonly quietMs: number,
    private readonly found: Found[],
    private readonly standIns: ReadonlyMap<string, DraftFile>,
    { sight: { listing, ...sight }, look, openPaths }: Reading,
  ) {
    this.arrivals = new Arrivals(tools.clock, root, listing, Math.min(TIME_GRAIN_MS, quietMs));
    this.arrivals.take((path) => !openPaths.has(path));
    this.expiresAt = tools.clock.monotonic() + FULL_LOOK_EVERY_MS;
    this.leftOut = new Set(found.flatMap(({ leftOut }) => leftOut.map(({ path }) => path)));
    this.sheets = this.sheetsAmong(listing.files);
    [this.look, this.sight] = [look, sight];
    this.takenBytes = look.bytes - sumOf(listing.files, ({ path, size }) => (openPaths.has(path) ? size : 0));
  }

  /** From a full look and its drafts. Null unless the run grows in batches, and each sample is one series of them. */
  static after(
    tools: WatchTools,
    root: string,
    quietMs: number,
    reading: Reading & { drafts?: Draft[] },
  ): Growth | null {
    const { sight, found, openPaths, drafts = [] } = reading;
    const { ending } = sight;
    if (!ending.growsInBatches || ending.state !== 'waiting' || ending.hasMarker) return null;
    const standIns = new Map<string, DraftFile>();
    for (const { files } of [...drafts, ...found].flatMap(({ samples }) => samples)) {
      const closed = files.find(({ path }) => !openPaths.has(path));
      const series = closed && seriesIn(closed.path);
      if (!series || !isBatch(closed) || files.some(({ path }) => seriesIn(path) !== series)) return null;
      if (!standIns.has(series)) standIns.set(series, closed);
    }
    const few = found.map((part) => ({
      ...part,
      samples: part.samples.map((sample) => ({
        ...sample,
        files: sample.files.slice(0, 1).flatMap(({ path }) => standIns.get(seriesIn(path)) ?? []),
      })),
    }));
    return new Growth(tools, root, quietMs, few, standIns, reading);
  }

  get dueAt(): number {
    return Math.min(this.arrivals.dueAt, (this.oddSince ?? Infinity) + this.quietMs);
  }

  readonly isNew = ({ path }: { path: string }): boolean => this.standIns.get(seriesIn(path))?.path !== path;

  /** Null when a full look is due. */
  async read(files: RunFiles, quietMs: number, signal: AbortSignal): Promise<Reading | null> {
    const { clock } = this.tools;
    const isUsable = quietMs === this.quietMs && clock.monotonic() < this.expiresAt;
    const arrived = isUsable && (await this.isStillWaiting()) ? await this.arrivals.look() : null;
    if (!arrived || this.sheetsAmong(arrived.records) !== this.sheets) return null;
    const { reads, records, isOdd } = arrived;
    files.add(reads);
    const batches = reads.filter(({ path }) => !foldersAbove(path).some((above) => this.leftOut.has(above)));
    if (isOdd || batches.some(({ path }) => !this.standIns.has(seriesIn(path))))
      this.oddSince ??= clock.monotonic();

    // A run's last files come one after another, so the full look waits for them, and meanwhile nothing is added.
    const { oddSince } = this;
    const ending = oddSince === null ? this.sight.ending : await endingOf(this.root, this.sight.pooled);
    const isOverdue = ending.state !== 'finished' && clock.monotonic() >= (oddSince ?? Infinity) + quietMs;
    if (isOverdue || !ending.growsInBatches) return null;
    const isOpen = ({ path }: ListedFile): boolean => oddSince !== null || files.ageOf(path) < quietMs;
    const closed = batches.filter((file) => !isOpen(file)).map(({ path }) => path);
    const news = new Map<string, DraftFile[]>();
    for (const probe of await files.checker.probe(closed, signal)) {
      const series = seriesIn(probe.path);
      const standIn = this.standIns.get(series);
      if (!standIn || !('file' in probe) || probe.problems.length > 0) return null;
      const batch = placeInSeries(probe.path)?.number ?? null;
      const file = { ...standIn, ...probe.file, unit: probe.path, batch, measure: undefined };
      if (!probe.empty) news.set(series, [...(news.get(series) ?? []), file]);
    }

    const bytes = this.takenBytes + sumOf(reads, ({ size }) => size);
    const openPaths = new Set(reads.filter(isOpen).map(({ path }) => path));
    this.takenBytes = bytes - sumOf(reads, ({ path, size }) => (openPaths.has(path) ? size : 0));
    this.arrivals.take((path) => !openPaths.has(path));
    return {
      sight: {
        ...this.sight,
        ending,
        listing: listingOf([...reads, ...records]),
      },
      found: this.found.map((part) => withBatches(part, news)),
      look: { ...this.look, bytes, reads: `${this.look.reads} ${String(bytes)}` },
      openPaths,
    };
  }

  /** Asked once: a marker written during the full look is already in its listing, so it would never count as new. */
  private async isStillWaiting(): Promise<boolean> {
    if (this.isEndingChecked) return true;
    this.isEndingChecked = true;
    const ending = await endingOf(this.root, this.sight.pooled);
    return ending.state === 'waiting' && !ending.hasMarker;
  }

  private sheetsAmong(files: readonly ListedFile[]): string {
    const own = new Set(this.found.flatMap(({ ownSheets }) => ownSheets.map(({ path }) => path)));
    return files.flatMap((file) => (own.has(file.path) ? stampOf(file) : [])).join('\n');
  }
}

/** The plans without their files, as text that can be compared. */
export function outlineOf(plans: ReadonlyMap<string, Plan>): string {
  return JSON.stringify(
    [...plans].map(
      ([slot, { request, labName, storageRegion, recipe, samples, unsent, provenance, inputs }]) => {
        return [
          slot,
          request,
          labName,
          storageRegion,
          recipe,
          samples,
          unsent,
          provenance.sheets,
          inputs.rules,
          inputs.edits,
        ];
      },
    ),
  );
}

/** Whether the file's name alone gives its sample and its batch number. */
function isBatch({ path, batch }: DraftFile): boolean {
  return batchName(stemOf(basename(path))) !== null && placeInSeries(path)?.number === batch;
}

function withBatches(part: Found, news: ReadonlyMap<string, DraftFile[]>): Found {
  const samples = part.samples.map((sample) => ({
    ...sample,
    files: sample.files.flatMap((standIn) => [standIn, ...(news.get(seriesIn(standIn.path)) ?? [])]),
  }));
  return { ...part, samples };
}
