import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import type { HostCounts } from '../../../shared/privacy';
import { READ_NAMES_TOKEN } from '../headers/write';
import { unlessAborted } from '../../support/abort';
import { unreadableTable, type Crew } from './crew';
import { availableMemory, confirmMemory } from './memory';
import { runPipeline } from './pipeline';
import type { HeaderPreview } from './preview';
import { Shifts } from './shifts';
import type { Checked } from './source';
import { writingTargets, type Written } from './target';
import { ThreadLost } from './thread';

export { BadReads } from './bad-reads';
export type { HeaderPreview };

export type PrepareRequest = {
  /** One file, or two mates. */
  sources: readonly string[];
  /** One for each source, in a folder that exists. */
  targets: readonly string[];
  /** What the new read names are made from; no other file or pair may have it. Null keeps the headers. */
  readNames: string | null;
  /** The table of the host whose reads are removed. */
  hostTable: string | null;
};

export type Prepared = Checked & HostCounts & Written;

/** Rewrites sources for upload, with coded read names or without host reads, in worker threads. */
export type Preparer = {
  /** How many calls of `prepare` are worked on together. The others wait. */
  readonly atOnce: number;
  /**
   * Reads the sources once, and writes each target as gzip FASTQ, or empty if no read is left. A failure leaves no
   * target. It is a BadReads, a Failure, or the system's error for a source that cannot be read.
   */
  prepare(
    request: PrepareRequest,
    onBytesRead?: (total: number) => void,
    signal?: AbortSignal,
  ): Promise<Prepared[]>;
  /** What `prepare` would remove from each source. It writes nothing, and does not count towards `atOnce`. */
  count(
    request: { sources: readonly string[]; hostTable: string },
    signal?: AbortSignal,
  ): Promise<HostCounts[]>;
  /** `mate` is 1 or 2 for one of two files. Without a token, `isStaged` says whether it is prepared all the same. */
  preview(source: string, token: string | null, mate?: 0 | 1 | 2, isStaged?: boolean): Promise<HeaderPreview>;
  /** Fails with `too-little-memory` if the table would not fit. */
  confirmMemory(hostTable: string): Promise<void>;
  close(): Promise<void>;
};

export type PreparerOptions = { threads?: number; idleMs?: number; freeMemory?: () => number };

const MOST_THREADS = 8;
const MOST_AT_ONCE = 4;
/** Longer than the pause between two files of a submission, and shorter than that between a run's batches. */
const IDLE_MS = 10_000;
const PREVIEW_IDLE_MS = 1000;

/** Leaves a core for the sequencer where there are more than two. */
export const threadsFor = (cores: number): number => Math.min(cores > 2 ? cores - 1 : cores, MOST_THREADS);

export function createPreparer(workerPath: string, options: PreparerOptions = {}): Preparer {
  const {
    threads = threadsFor(availableParallelism()),
    idleMs = IDLE_MS,
    freeMemory = availableMemory,
  } = options;
  const shifts = new Shifts(workerPath, threads, idleMs);
  // Apart, so that a draft neither waits for reads to be prepared nor keeps a table in memory.
  const previews = new Shifts(workerPath, 1, PREVIEW_IDLE_MS);
  const turns = new PQueue({ concurrency: Math.min(threads, MOST_AT_ONCE) });
  const countTurns = new PQueue({ concurrency: 1 });

  /** `freed` is a loaded table that would be unloaded first, so its memory counts as free. */
  async function confirmTableFits(path: string, freed: string | null): Promise<void> {
    const { size } = await stat(path).catch((error: unknown) => {
      throw unreadableTable(path, error);
    });
    const freedStats = freed === null ? null : await stat(freed).catch(() => null);
    confirmMemory(size, freeMemory() + (freedStats?.size ?? 0));
  }

  function inTurn<T>(
    queue: PQueue,
    table: string | null,
    work: (crew: Crew) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    let started: Promise<T> | undefined;
    const start = (crew: Crew): Promise<T> => {
      const loaded =
        table === null ? Promise.resolve() : crew.useTable(table, () => confirmTableFits(table, null));
      return (started = unlessAborted(loaded, signal).then(() => work(crew)));
    };
    // An abort ends the wait for a turn at once, but work that has begun must first remove what it wrote.
    return queue
      .add(() => shifts.run(table, start, signal), { signal })
      .catch((error: unknown) => {
        if (!started) throw error;
        return started;
      })
      .catch((error: unknown) => {
        if (error instanceof ThreadLost) return inTurn(queue, table, work, signal);
        throw error;
      });
  }

  return {
    atOnce: turns.concurrency,
    async prepare(request, onBytesRead = () => undefined, signal) {
      const { sources, targets, readNames, hostTable } = request;
      if (sources.length < 1 || sources.length > 2 || targets.length !== sources.length)
        throw new Error('Preparing takes one file or two mates, and a target for each.');
      confirmToken(readNames);
      const pass = {
        sources,
        packing: { token: readNames, onlyCounts: false },
        removesHost: hostTable !== null,
      };
      const work = (crew: Crew) =>
        writingTargets(targets, (add) => {
          async function take(members: Uint8Array[], bytesRead: number): Promise<void> {
            await add(members);
            onBytesRead(bytesRead);
          }
          return runPipeline(crew, { ...pass, take }, signal);
        });
      return inTurn(turns, hostTable, work, signal);
    },
    async count({ sources, hostTable }, signal) {
      const pass = {
        sources,
        packing: { token: null, onlyCounts: true },
        removesHost: true,
        take: () => Promise.resolve(),
      };
      const counted = await inTurn(countTurns, hostTable, (crew) => runPipeline(crew, pass, signal), signal);
      return counted.map(({ readsIn, readsRemoved }) => ({ readsIn, readsRemoved }));
    },
    async preview(path, token, mate = 0, isStaged = false) {
      confirmToken(token);
      return previews.run(null, (crew) =>
        crew.least(({ load }) => load).ask('preview', { path, token, mate, isStaged }),
      );
    },
    confirmMemory: (hostTable) =>
      shifts.table === hostTable ? Promise.resolve() : confirmTableFits(hostTable, shifts.table),
    async close() {
      await Promise.all([shifts.close(), previews.close()]);
    },
  };
}

function confirmToken(token: string | null): void {
  if (token !== null && !READ_NAMES_TOKEN.test(token))
    throw new Error('Read names need 8 to 64 letters and digits.');
}
