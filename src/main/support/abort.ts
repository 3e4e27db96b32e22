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
