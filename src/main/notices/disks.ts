/** Says once that a disk is full or nearly so, even when it is the ledger's own. */
import { z } from 'zod';
import { formatBytes } from '../../shared/format';
import type { LowDisk } from '../../shared/notice';
import { isUnwritable } from '../ledger/failures';
import { FAILED } from '../ledger/sql-lists';
import { groupBy } from '../support/collections';
import { FULL_BYTES } from '../support/disk-room';
import { Emitter } from '../support/emitter';
import type { Failure } from '../support/errors';
import { stat, statfs } from '../support/shares/disk';
import { guardFolders } from '../support/shares/guard';
import type { Folders } from '../watch/folders/folders';
import type { WatchPorts } from '../watch/ports';
import type { NoticeStore } from './store';

export type DiskPorts = Pick<WatchPorts, 'ledger' | 'clock'> & { folders: Pick<Folders, 'watched'> };

const GB = 1e9;
/** A disk is nearly full with less than this share free, and less than the `enough` of a folder on it. */
const LOW_SHARE = 0.05;
/** So that a disk which hovers at the line is not told of again and again. */
const RECOVERED = 1.25;
const REFUSAL_STANDS_MS = 120_000;
const ANSWER_MS = 2000;

const USES = {
  data: {
    enough: 5 * GB,
    name: 'Readlift’s data folder',
    risk: 'Nothing is sent while it is full, and nothing is lost.',
  },
  sequencer: {
    enough: 100 * GB,
    name: 'the watched folder',
    risk: 'The sequencer cannot write reads while it is full.',
  },
  results: { enough: 5 * GB, name: 'the results folder', risk: 'Results wait while it is full.' },
};

type Place = { path: string; use: keyof typeof USES };
type Room = { device: number; free: number; size: number; askedAt: number };
/** `low` is null for a disk with room, which `isRecovered` once it is clear of the line. */
type Disk = { marks: string[]; low: LowDisk | null; isRecovered: boolean };

const dirRow = z.object({ dir: z.string() });

export class DiskLookout {
  /** A disk has run low, or has room again. */
  readonly changed = new Emitter();
  /** The ledger could not take this alert. */
  readonly unrecorded = new Emitter<LowDisk>();
  /** The alerts that this process has raised while the ledger could not record them. */
  private readonly told = new Set<string>();
  private readonly measuring = new Map<string, Promise<Room | null>>();
  private refusal: { failure: Failure; since: number; at: number } | null = null;
  private isHomeLow = false;
  private lastLow = '';

  /** `word` turns the events so far into notices. */
  constructor(
    private readonly ports: DiskPorts,
    private readonly store: NoticeStore,
    private readonly home: string,
    private readonly word: () => void,
  ) {}

  /** A quota or a failing disk shows only in a refused write. True if this is the first of a spell. */
  noteRefusal(failure: Failure): boolean {
    if (this.isHomeLow) return false;
    const isFirst = this.standingRefusal() === null;
    const at = this.ports.clock.monotonic();
    this.refusal = { failure, since: isFirst ? at : (this.refusal?.since ?? at), at };
    return isFirst;
  }

  async now(): Promise<LowDisk[]> {
    return (await this.disks()).flatMap(({ low }) => low ?? []);
  }

  async look(): Promise<void> {
    const disks = await this.disks();
    for (const disk of disks) {
      try {
        this.judge(disk);
      } catch (error) {
        if (!isUnwritable(error)) throw error;
      }
    }
    const low = disks.flatMap(({ low }) => (low ? [low.path, low.code] : [])).join();
    if (low === this.lastLow) return;
    this.lastLow = low;
    this.changed.emit();
  }

  private judge({ marks, low, isRecovered }: Disk): void {
    const { store, told } = this;
    const { ledger, clock } = this.ports;
    const isMarked = (): boolean => marks.some((mark) => store.mark(mark) !== null);
    if (isRecovered) {
      for (const mark of marks) told.delete(mark);
      if (isMarked()) for (const mark of marks) store.clearMark(mark);
    }
    if (!low || isMarked()) return;
    const wasTold = marks.some((mark) => told.has(mark));
    try {
      // One transaction, or the disk could take the event and refuse its notice.
      ledger.transaction(() => {
        if (isMarked()) return;
        for (const mark of marks) store.setMark(mark, clock.now());
        ledger.record({ type: 'disk-low', data: { ...low, wasTold } });
        this.word();
      });
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      for (const mark of marks) told.add(mark);
      if (!wasTold) this.unrecorded.emit(low);
    }
  }

  private standingRefusal(): Failure | null {
    const { refusal } = this;
    return refusal && this.ports.clock.monotonic() - refusal.at < REFUSAL_STANDS_MS ? refusal.failure : null;
  }

  private places(): Place[] {
    const { ledger, folders } = this.ports;
    const watched = folders.watched();
    const awaited = ledger.all(
      dirRow,
      `SELECT DISTINCT dir FROM deliveries JOIN submission_facts ON id = submission_id
      WHERE deliveries.state != 'saved' AND submission_facts.state != 'cancelled'
        AND coalesce(job_status, '') NOT IN ${FAILED}`,
    );
    const results = new Set([
      ...watched.flatMap(({ config }) => config.resultsDir ?? []),
      ...awaited.map(({ dir }) => dir),
    ]);
    guardFolders(...watched.map(({ path }) => path), ...results);
    return [
      { path: this.home, use: 'data' },
      ...watched.flatMap(({ path, scan }): Place[] =>
        scan?.health === 'lost' ? [] : [{ path, use: 'sequencer' }],
      ),
      ...[...results].map((path): Place => ({ path, use: 'results' })),
    ];
  }

  private async disks(): Promise<Disk[]> {
    const measured = await Promise.all(
      this.places().map(async (place) => {
        const room = await this.measure(place.path);
        return room ? [{ ...place, ...room }] : [];
      }),
    );
    return [...groupBy(measured.flat(), ({ device }) => device).values()].flatMap(([first, ...rest]) =>
      first ? this.diskOf([first, ...rest], first) : [],
    );
  }

  private diskOf(places: Place[], { path, use, free, size, askedAt }: Place & Room): Disk {
    const marks = places.map((place) => `disk-low ${place.path}`);
    const line = Math.min(size * LOW_SHARE, Math.max(...places.map((place) => USES[place.use].enough)));
    if (use === 'data') this.isHomeLow = free < line;
    if (free >= line) {
      const refusal = use === 'data' ? this.standingRefusal() : null;
      if (!refusal) return { marks, low: null, isRecovered: free >= line * RECOVERED };
      // The disk may have filled since it was measured, which the next look will show.
      if (askedAt < (this.refusal?.since ?? 0)) return { marks, low: null, isRecovered: false };
      const title = 'Readlift cannot write to its disk';
      return {
        marks,
        low: { path, code: 'unwritable', title, message: refusal.message },
        isRecovered: false,
      };
    }
    // The refusal is explained, so it ends when room is back.
    if (use === 'data') this.refusal = null;
    const [code, state] =
      free < FULL_BYTES ? (['full', 'full'] as const) : (['nearly-full', 'nearly full'] as const);
    const held = places.map((place) => `${USES[place.use].name} ${place.path}`).join(' and ');
    const risks = [...new Set(places.map((place) => USES[place.use].risk))].join(' ');
    const message = `The disk that holds ${held} is ${state} (${formatBytes(free)} free). ${risks} Free some space; work goes on by itself.`;
    return { marks, low: { path, code, title: `A disk is ${state}`, message }, isRecovered: false };
  }

  /** A share that hangs is asked once, and holds up no other. */
  private async measure(path: string): Promise<Room | null> {
    const asked =
      this.measuring.get(path) ??
      roomAt(path, this.ports.clock.monotonic()).finally(() => this.measuring.delete(path));
    this.measuring.set(path, asked);
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<null>((resolve) => (timer = setTimeout(resolve, ANSWER_MS, null)));
    return Promise.race([asked, late]).finally(() => {
      clearTimeout(timer);
    });
  }
}

/** Null for a folder that is missing, which is told of elsewhere. A share that gives no size has a line of 0. */
async function roomAt(path: string, askedAt: number): Promise<Room | null> {
  try {
    const { dev } = await stat(path);
    const { bavail, blocks, bsize } = await statfs(path);
    return { device: dev, free: bavail * bsize, size: blocks * bsize, askedAt };
  } catch {
    return null;
  }
}
