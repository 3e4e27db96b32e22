import { createRequire } from 'node:module';
import PQueue from 'p-queue';
import type { Piscina } from 'piscina';
import type { Answer, Task, TaskName, Tasks } from './check-worker';

const THREADS = 3;
const IDLE_MS = 1000;

/** Worker threads that start when needed and end when idle. */
export class CheckPool {
  /** Long tasks leave one thread free, so that a drop never waits for a large file to be checked. */
  private readonly lanes = {
    long: new PQueue({ concurrency: THREADS - 1 }),
    short: new PQueue({ concurrency: THREADS - 1 }),
  };
  /** Piscina does not replace an aborted thread for a task in its own queue, so tasks wait here. */
  private readonly turns = new PQueue({ concurrency: THREADS });
  private threads: Piscina | undefined;
  private ended: Error | undefined;

  constructor(private readonly workerPath: string) {}

  async run<N extends TaskName>(
    task: Task<N>,
    length: 'long' | 'short',
    signal?: AbortSignal,
  ): Promise<Tasks[N]['output']> {
    const inThread = async (): Promise<Answer<N>> => {
      if (this.ended) throw this.ended;
      const threads = (this.threads ??= this.start());
      // Piscina would start one more thread for a task that comes while another thread is still starting.
      threads.options.maxThreads = this.turns.pending;
      return (await threads.run(task, { signal })) as Answer<N>;
    };
    const answer = await this.lanes[length]
      .add(() => this.turns.add(inThread, { signal }), { signal })
      .catch((error: unknown) => {
        signal?.throwIfAborted();
        throw this.ended ?? error;
      });
    if ('output' in answer) return answer.output;
    throw Object.assign(new Error(answer.error.message), { code: answer.error.code });
  }

  async close(): Promise<void> {
    this.ended = new Error('Checking was stopped.');
    await this.threads?.destroy();
  }

  private start(): Piscina {
    // It starts threads from a file beside its own, so the build keeps it apart, next to the worker.
    const Pool = createRequire(this.workerPath)('./piscina/main.js') as typeof Piscina;
    const threads = new Pool({
      filename: this.workerPath,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    // A thread could not start. This fails the tasks that wait for it, and the next task tries afresh.
    threads.on('error', () => {
      if (this.threads === threads) this.threads = undefined;
      void threads.destroy();
    });
    return threads;
  }
}
