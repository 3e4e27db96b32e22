import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { IndexProgress } from '../../../shared/host-indexes';
import { Failure } from '../../support/errors';
import type { BuildJob, BuildNews, Built } from './build-worker';

/** The thread ends with the work, which gives its memory back. */
export async function buildInThread(
  workerPath: string,
  job: BuildJob,
  onProgress: (progress: IndexProgress) => void,
  signal: AbortSignal,
): Promise<Built> {
  const worker = new Worker(workerPath, { workerData: 'host-index' });
  try {
    worker.postMessage(job);
    for await (const event of on(worker, 'message', { signal, close: ['exit'] })) {
      const [news] = event as [BuildNews];
      if ('built' in news) return news.built;
      if ('error' in news) {
        const { code, message, kind } = news.error;
        throw code && kind ? new Failure(code, message, kind) : Object.assign(new Error(message), { code });
      }
      onProgress(news.progress);
    }
    throw new Error('the thread that builds it ended');
  } finally {
    await worker.terminate();
  }
}
