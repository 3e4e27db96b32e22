import { addAbortListener } from 'node:events';

/** For work that cannot be interrupted, such as a wait for a share: it is left to finish by itself. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => {
      reject(signal.reason as Error);
    });
    void work.then(resolve, reject).finally(() => {
      listener[Symbol.dispose]();
    });
  });
}

/** Runs `work` with a signal that aborts after `limitMs`, or `graceMs` after `closing` does. */
export async function withDeadline<T>(
  { limitMs, closing, graceMs }: { limitMs: number; closing: AbortSignal | undefined; graceMs: number },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  const timers: NodeJS.Timeout[] = [];
  const stopAfter = (ms: number): void => {
    timers.push(
      setTimeout(() => {
        stopper.abort();
      }, ms),
    );
  };
  stopAfter(limitMs);
  const listener =
    closing &&
    addAbortListener(closing, () => {
      stopAfter(graceMs);
    });
  try {
    return await work(stopper.signal);
  } finally {
    timers.forEach(clearTimeout);
    listener?.[Symbol.dispose]();
  }
}
