import PQueue from 'p-queue';
import { Crew } from './crew';

/** Starts a crew when there is work, and ends it when idle. Two tables are never in memory together. */
export class Shifts {
  private crew: Crew | null = null;
  private readonly working = new Set<Promise<unknown>>();
  private readonly door = new PQueue({ concurrency: 1 });
  private idle: NodeJS.Timeout | undefined;
  private leaving = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly workerPath: string,
    private readonly threads: number,
    private readonly idleMs: number,
  ) {}

  /** The path of the host table that is in memory or being loaded. */
  get table(): string | null {
    return this.crew?.canServe(this.crew.table) ? this.crew.table : null;
  }

  /** `work` must ask the crew for its `table` before it first waits. */
  async run<T>(table: string | null, work: (crew: Crew) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { done } = await this.door.add(
      async () => {
        if (this.crew?.canServe(table) === false) {
          await Promise.allSettled(this.working);
          // An abort frees the `door` queue at once, so others may be using the crew again: do not dismiss
          // it.
          signal?.throwIfAborted();
          this.dismiss();
        }
        await this.leaving;
        signal?.throwIfAborted();
        if (this.isClosed) throw new Error('Preparing was stopped.');
        return { done: this.track(work((this.crew ??= new Crew(this.workerPath, this.threads)))) };
      },
      { signal },
    );
    return done;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.dismiss();
    await Promise.allSettled([this.leaving, ...this.working]);
  }

  private track<T>(done: Promise<T>): Promise<T> {
    clearTimeout(this.idle);
    this.working.add(done);
    const leave = (): void => {
      this.working.delete(done);
      if (this.working.size > 0) return;
      this.idle = setTimeout(() => {
        this.dismiss();
      }, this.idleMs).unref();
    };
    done.then(leave, leave);
    return done;
  }

  private dismiss(): void {
    clearTimeout(this.idle);
    if (this.crew) this.leaving = this.crew.close();
    this.crew = null;
  }
}
