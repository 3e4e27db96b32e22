import { Worker, type MessagePort } from 'node:worker_threads';
import { Failure } from '../../support/errors';
import { BadReads } from './bad-reads';
import type { Answer, Task, TaskName, Tasks, Trouble } from './prepare-worker';

/**
 * The thread was given up because a network share hung. The share may be another task's, so this task can be
 * tried again.
 */
export class ThreadLost extends Error {}

/** One preparing thread. It keeps the process alive only while it has tasks. */
export class Thread {
  /** How many readings it holds. */
  readings = 0;
  /** Why it takes no more tasks. */
  ended: Error | null = null;
  private readonly worker: Worker;
  private readonly waiting = new Map<
    number,
    { resolve(output: unknown): void; reject(error: Error): void }
  >();
  private lastId = 0;

  constructor(workerPath: string) {
    this.worker = new Worker(workerPath, {
      workerData: 'prepare',
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    this.worker.on('message', (answer: Answer) => {
      const task = this.waiting.get(answer.id);
      this.waiting.delete(answer.id);
      if (this.waiting.size === 0 && !this.ended) this.worker.unref();
      if ('output' in answer) task?.resolve(answer.output);
      else task?.reject(errorOf(answer.trouble));
    });
    this.worker.on('error', (error) => (this.ended ??= error));
    this.worker.on('exit', () => {
      this.failAll(new Error('A thread that prepares reads ended.'));
    });
    this.worker.unref();
  }

  get load(): number {
    return this.waiting.size;
  }

  /** What is in `moved` can no longer be used here. */
  ask<N extends TaskName>(
    name: N,
    input: Tasks[N]['input'],
    moved: (ArrayBuffer | MessagePort)[] = [],
  ): Promise<Tasks[N]['output']> {
    if (this.ended) return Promise.reject(this.ended);
    const id = ++this.lastId;
    this.worker.ref();
    this.worker.postMessage({ id, name, input } satisfies Task<N>, moved);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  abandon(): void {
    this.failAll(new ThreadLost('A thread that prepares reads is stuck in a share.'));
    void this.worker.terminate();
    this.worker.unref();
  }

  async close(): Promise<void> {
    if (this.ended instanceof ThreadLost) return;
    this.ended ??= new Error('Preparing was stopped.');
    await this.worker.terminate();
  }

  private failAll(cause: Error): void {
    this.ended ??= cause;
    for (const task of this.waiting.values()) task.reject(this.ended);
    this.waiting.clear();
  }
}

function errorOf(trouble: Trouble): Error {
  if ('problem' in trouble) return new BadReads(trouble.problem, trouble.report);
  const { message, code, isFailure } = trouble;
  return isFailure && code ? new Failure(code, message) : Object.assign(new Error(message), { code });
}
