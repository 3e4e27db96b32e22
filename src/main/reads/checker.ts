import type { SourceFile } from '../../shared/source-file';
import { forEachAtOnce } from '../support/concurrency';
import { fileCause, NO_ANSWER, systemCode } from '../support/errors';
import { outlastLocks } from '../support/locked-files';
import { stat } from '../support/shares/disk';
import { whileAnswering } from '../support/shares/guard';
import { CheckPool } from './check-pool';
import type { Difference, Measured, Task, TaskName } from './check-worker';
import type { Probe } from './probe';
import type { CheckDepth, ReadsReport } from './report';
import { versionOf } from './snapshot';

/** Reads files in worker threads. A file that cannot be read rejects with the system's error, except in `probe`. */
export type Checker = {
  /** In the order of `paths`. Locked files are waited for, briefly and all at once. */
  probe(paths: readonly string[], signal?: AbortSignal): Promise<Probe[]>;
  /** Size, times and fingerprint of many files at once; null for one that cannot be read. */
  snapshots(paths: readonly string[], signal?: AbortSignal): Promise<(SourceFile | null)[]>;
  /** Starts the threads that a look at this many files will need. They end again if it does not come soon. */
  warmUp(fileCount: number): void;
  /** What is wrong inside the file is in the report. A file that passed lately and is unchanged is not read again. */
  check(path: string, depth: CheckDepth, signal?: AbortSignal): Promise<ReadsReport>;
  /** Frees the memory of a file's report, once that is kept elsewhere. */
  forget(path: string): void;
  /** A full check that also counts for statistics. It always reads the file. */
  measure(path: string, signal?: AbortSignal): Promise<Measured>;
  firstDifference(first: string, second: string, signal?: AbortSignal): Promise<Difference | null>;
  close(): Promise<void>;
};

const PATHS_IN_A_TASK = 200;
const TASKS_AT_ONCE = 4;
const REPORTS_KEPT = 25_000;

/** Files on a share that hangs are answered for like any that cannot be read. */
function ifHung<T>(paths: readonly string[], unread: (path: string, cause: string) => T) {
  return (error: unknown): T[] => {
    if (systemCode(error) !== NO_ANSWER) throw error;
    return paths.map((path) => unread(path, fileCause(error)));
  };
}

export function createChecker(workerPath: string): Checker {
  const pool = new CheckPool(workerPath);
  const passed = new Map<string, { version: string; report: ReadsReport }>();

  function inPool<N extends TaskName>(
    paths: readonly string[],
    task: Task<N>,
    length: 'long' | 'short',
    signal?: AbortSignal,
  ) {
    return whileAnswering(paths, (own) => pool.run(task, length, own), signal);
  }

  async function run(path: string, depth: CheckDepth, withTally: boolean, signal?: AbortSignal) {
    signal?.throwIfAborted();
    const version = versionOf(await stat(path));
    const known = passed.get(path);
    if (!withTally && known?.version === version && (depth === 'quick' || known.report.depth === 'full'))
      return { report: known.report, tally: null };
    const length = depth === 'full' ? 'long' : 'short';
    const measured = await inPool(
      [path],
      { name: 'check', input: { path, depth, withTally } },
      length,
      signal,
    );
    remember(path, version, measured.report);
    return measured;
  }

  function remember(path: string, version: string, report: ReadsReport): void {
    passed.delete(path);
    // A fault is never remembered: it may have been the share's, and a retry must look again.
    if (report.problems.length === 0) passed.set(path, { version, report });
    if (passed.size > REPORTS_KEPT) passed.delete(passed.keys().next().value ?? path);
  }

  async function inBatches<T>(
    paths: readonly string[],
    look: (batch: string[], signal: AbortSignal) => Promise<T[]>,
    signal?: AbortSignal,
  ): Promise<T[]> {
    const batches = Array.from({ length: Math.ceil(paths.length / PATHS_IN_A_TASK) }, (_, index) => index);
    const found: T[][] = [];
    await forEachAtOnce(
      batches,
      TASKS_AT_ONCE,
      async (batch, laneSignal) => {
        found[batch] = await look(
          paths.slice(batch * PATHS_IN_A_TASK, (batch + 1) * PATHS_IN_A_TASK),
          laneSignal,
        );
      },
      signal,
    );
    return found.flat();
  }

  async function probeAll(paths: readonly string[], signal?: AbortSignal): Promise<Probe[]> {
    const look = (some: readonly string[]) =>
      inBatches<Probe>(
        some,
        (input, lane) =>
          inPool(input, { name: 'probe', input }, 'short', lane).catch(
            ifHung(input, (path, cause) => ({ path, cause })),
          ),
        signal,
      );
    let probes = await look(paths);
    const locked = () => probes.flatMap((probe) => ('cause' in probe && probe.mayBeLocked ? probe.path : []));
    if (locked().length > 0)
      await outlastLocks(async () => {
        const again = new Map((await look(locked())).map((probe) => [probe.path, probe]));
        probes = probes.map((probe) => again.get(probe.path) ?? probe);
        return locked().length > 0;
      }, signal);
    return probes;
  }

  return {
    async probe(paths, signal) {
      const probes = await probeAll(paths, signal);
      for (const probe of probes) {
        if (!('file' in probe) || !probe.quick || passed.get(probe.path)?.version === versionOf(probe.file))
          continue;
        remember(probe.path, versionOf(probe.file), probe.quick);
      }
      return probes;
    },
    snapshots: (paths, signal) =>
      inBatches(
        paths,
        (input, lane) =>
          inPool(input, { name: 'snapshot', input }, 'short', lane).catch(ifHung(input, () => null)),
        signal,
      ),
    warmUp(fileCount) {
      const tasks = Math.min(TASKS_AT_ONCE, Math.ceil(fileCount / PATHS_IN_A_TASK));
      // A thread that cannot start fails the real look too, which reports it.
      for (let task = 0; task < tasks; task++)
        pool.run({ name: 'snapshot', input: [] }, 'short').catch(() => undefined);
    },
    check: async (path, depth, signal) => (await run(path, depth, false, signal)).report,
    forget: (path) => void passed.delete(path),
    measure: (path, signal) => run(path, 'full', true, signal),
    firstDifference: (first, second, signal) =>
      inPool([first, second], { name: 'compare', input: [first, second] }, 'long', signal),
    close: () => pool.close(),
  };
}
