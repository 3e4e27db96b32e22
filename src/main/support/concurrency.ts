import { setMaxListeners } from 'node:events';
import pMap from 'p-map';

/** Work that stands or falls together: the first failure aborts the rest, and `finish` throws it. */
export class TaskGroup {
  private readonly controller = new AbortController();
  private readonly running = new Set<Promise<void>>();
  private failure: { error: unknown } | null = null;
  private readonly abort = (): void => {
    this.controller.abort(this.parent?.reason);
  };

  constructor(private readonly parent?: AbortSignal) {
    setMaxListeners(0, this.controller.signal);
    if (parent?.aborted) this.abort();
    parent?.addEventListener('abort', this.abort);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  add(task: Promise<unknown>): void {
    const watched = task
      .catch((error: unknown) => {
        this.failure ??= { error };
        this.controller.abort(error instanceof Error ? error : undefined);
      })
      .then(() => void this.running.delete(watched));
    this.running.add(watched);
  }

  /** Resolves only when no task is left running, so that what they borrowed is free. */
  async finish(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
    this.parent?.removeEventListener('abort', this.abort);
    if (this.failure) throw this.failure.error;
  }
}

/** Does `work` for each item, at most `width` at a time, as one `TaskGroup`. */
export async function forEachAtOnce<T>(
  items: readonly T[],
  width: number,
  work: (item: T, signal: AbortSignal) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const group = new TaskGroup(signal);
  const each = (item: T): Promise<void> => {
    group.signal.throwIfAborted();
    const task = work(item, group.signal);
    group.add(task);
    return task;
  };
  group.add(pMap(items, each, { concurrency: width }));
  await group.finish();
}
