import { Worker } from 'node:worker_threads';
import { NO_ANSWER } from '../errors';
import { serve, type Answer, type Calls, type Trouble, type WatchNews } from './serve';

type Name = keyof Calls;
type Call = { name: Name; input: unknown[]; resolve(output: unknown): void; reject(error: Error): void };
type WatchListener = {
  onEvent(event: string, name: string | null): void;
  onError(error: Error): void;
};

const TICK_MS = 1000;
const IDLE_TICKS = 10;
const LONGEST_READ = 4 * 1024 * 1024;
/** Calls that free a handle. While the share hangs they are kept for later, where other calls fail. */
const RELEASES: readonly Name[] = ['close', 'unwatch'];

const SOURCE = `const { parentPort, workerData } = require('node:worker_threads');
(${String(serve)})(require('node:fs'), parentPort, workerData);`;

const errorOf = ({ message, code }: Trouble): Error => Object.assign(new Error(message), { code });
const ignore = (): void => undefined;

/**
 * Does one folder's file calls, one at a time. Nothing can stop a call to a share that hangs, so one that takes
 * too long is given up, and all others fail at once until it returns. That costs this thread and no other.
 */
export class FolderThread {
  hasEnded = false;
  /** A check or preparation in this folder was aborted, and its thread may be stuck in the share. */
  hasLeftWork = false;
  /** Reads land here first: one that is given up must never write to memory that has been put to another use. */
  private readonly readInto = new Uint8Array(new SharedArrayBuffer(LONGEST_READ));
  private readonly worker: Worker;
  private readonly ticker: NodeJS.Timeout;
  private readonly files = new Set<number>();
  private readonly watches = new Map<number, WatchListener>();
  private readonly otherWork = new Set<AbortController>();
  private readonly queued: Call[] = [];
  private current: Call | null = null;
  private isHung = false;
  private isOnline = false;
  /** Seconds since the last call began or ended. They are counted, so that a pause of the process adds none. */
  private ticks = 0;
  private lastWatch = 0;

  constructor(
    private readonly folder: string,
    private readonly patienceSeconds: () => number,
  ) {
    this.worker = new Worker(SOURCE, {
      eval: true,
      execArgv: [],
      workerData: this.readInto,
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    this.worker.on('online', () => (this.isOnline = true));
    this.worker.on('message', (message: Answer | WatchNews) => {
      if ('watch' in message) this.hear(message);
      else this.settle(message);
    });
    this.worker.on('error', () => {
      this.end();
    });
    this.worker.unref();
    this.ticker = setInterval(() => {
      this.tick();
    }, TICK_MS).unref();
  }

  get isBusy(): boolean {
    return this.current !== null || this.otherWork.size > 0;
  }

  call<N extends Name>(name: N, ...input: Parameters<Calls[N]>): Promise<ReturnType<Calls[N]>> {
    return new Promise((resolve, reject) => {
      this.add({ name, input, resolve, reject });
    });
  }

  read(file: number, into: Uint8Array, position: number | null): Promise<number> {
    return new Promise((resolve, reject) => {
      const take = (count: number): void => {
        into.set(this.readInto.subarray(0, count));
        resolve(count);
      };
      this.add({ name: 'read', input: [file, into.length, position], resolve: take, reject });
    });
  }

  /** `begun` rejects when the watch cannot be set up. */
  watch(
    path: string,
    isRecursive: boolean,
    listener: WatchListener,
  ): { begun: Promise<void>; close(): void } {
    const id = ++this.lastWatch;
    this.watches.set(id, listener);
    return {
      begun: this.call('watch', id, path, isRecursive),
      close: () => {
        if (this.watches.delete(id)) this.call('unwatch', id).catch(ignore);
      },
    };
  }

  /** Aborts `work` if the folder stops answering. Gives the way to say that the work is over. */
  oversee(work: AbortController): () => void {
    if (this.isHung) throw this.noAnswer();
    this.otherWork.add(work);
    return () => {
      this.otherWork.delete(work);
      this.hasLeftWork ||= work.signal.aborted;
    };
  }

  /** Whether the share answers at all, if only with an error. A `stat` could be answered from a cache. */
  answers(): Promise<boolean> {
    return this.call('statfs', this.folder).then(
      () => true,
      () => !this.isHung,
    );
  }

  private add(call: Call): void {
    if (this.isHung || this.hasEnded) this.giveUp(call);
    else this.queued.push(call);
    this.next();
  }

  private giveUp(call: Call): void {
    call.reject(this.noAnswer());
    if (RELEASES.includes(call.name) && !this.hasEnded) this.queued.push(call);
  }

  private next(): void {
    if (this.current || this.hasEnded) return;
    this.current = this.queued.shift() ?? null;
    this.ticks = 0;
    if (this.current) {
      this.worker.ref();
      this.worker.postMessage([this.current.name, this.current.input]);
    } else this.worker.unref();
  }

  private settle(answer: Answer): void {
    const { current: call, isHung: isLate } = this;
    if (!call) return;
    this.current = null;
    this.isHung = false;
    if (call.name === 'close') this.files.delete(Number(call.input[0]));
    if ('error' in answer) call.reject(errorOf(answer.error));
    else {
      if (call.name === 'open') this.files.add(Number(answer.output));
      if (!isLate) call.resolve(answer.output);
      else if (call.name === 'open') this.call('close', Number(answer.output)).catch(ignore);
    }
    this.next();
  }

  private hear(news: WatchNews): void {
    const listener = this.watches.get(news.watch);
    if ('error' in news) listener?.onError(errorOf(news.error));
    else listener?.onEvent(news.event, news.name);
  }

  private tick(): void {
    if (this.isOnline) this.ticks++;
    if (this.current) {
      if (!this.isHung && this.ticks > this.patienceSeconds()) this.hang();
    } else if (this.otherWork.size > 0) void this.answers();
    else if (this.ticks > IDLE_TICKS && this.files.size + this.watches.size === 0) this.end();
  }

  private hang(): void {
    this.isHung = true;
    this.worker.unref();
    this.current?.reject(this.noAnswer());
    for (const call of this.queued.splice(0)) this.giveUp(call);
    for (const work of this.otherWork) work.abort(this.noAnswer());
  }

  private end(): void {
    this.hasEnded = true;
    clearInterval(this.ticker);
    this.hang();
    this.current = null;
    for (const listener of this.watches.values()) listener.onError(this.noAnswer());
    void this.worker.terminate();
  }

  private noAnswer(): Error {
    return errorOf({ message: `${this.folder} does not answer.`, code: NO_ANSWER });
  }
}
