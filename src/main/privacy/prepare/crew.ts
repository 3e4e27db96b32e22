import { MessageChannel } from 'node:worker_threads';
import { Failure, fileCause } from '../../support/errors';
import { Thread } from './thread';

/** Enough that no thread waits while the main one is busy. */
const BATCHES_A_THREAD = 4;

/** Threads that share at most one host table. Ending them is what gives its memory back. */
export class Crew {
  /** The memory of batches that are done with. */
  readonly spares: ArrayBuffer[] = [];
  /** The table that is loaded, or is being loaded. */
  table: string | null = null;
  private readonly threads: Thread[];
  private loaded = Promise.resolve();
  private failedToLoad = false;

  constructor(
    workerPath: string,
    private readonly size: number,
  ) {
    this.threads = Array.from({ length: size }, () => new Thread(workerPath));
  }

  /** How many batches each reading may have under way. Together they bound the memory in use. */
  get batchesAhead(): number {
    const readings = this.threads.reduce((sum, thread) => sum + thread.readings, 0);
    return Math.ceil((BATCHES_A_THREAD * this.size) / readings);
  }

  canServe(table: string | null): boolean {
    if (this.threads.some(({ ended }) => ended)) return false;
    return table === null || this.table === null || (this.table === table && !this.failedToLoad);
  }

  /**
   * The first call runs `confirm`, which may refuse, and then loads the table. Later calls wait for that
   * load.
   */
  useTable(path: string, confirm: () => Promise<void>): Promise<void> {
    if (this.table === null) {
      this.table = path;
      this.loaded = confirm().then(() => this.load(path));
      this.loaded.catch(() => (this.failedToLoad = true));
    }
    return this.loaded;
  }

  least(measure: (thread: Thread) => number): Thread {
    return this.threads.reduce((best, thread) => (measure(thread) < measure(best) ? thread : best));
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private async load(path: string): Promise<void> {
    const loader = this.least(({ load }) => load);
    const others = this.threads
      .filter((thread) => thread !== loader)
      .map((thread) => ({ thread, channel: new MessageChannel() }));
    const to = others.map(({ channel }) => channel.port1);
    try {
      await loader.ask('load', { path, to }, to);
      await Promise.all(
        others.map(({ thread, channel }) => thread.ask('adopt', channel.port2, [channel.port2])),
      );
    } catch (error) {
      for (const { channel } of others) channel.port2.close();
      throw error instanceof Failure ? error : unreadableTable(path, error);
    }
  }
}

export function unreadableTable(path: string, cause: unknown): Failure {
  const message = `The host index at ${path} cannot be loaded because ${fileCause(cause)}. Add the index again.`;
  return new Failure('host-table-unreadable', message, 'failed', { cause });
}
