export type Unsubscribe = () => void;

/** One typed event: how news travels upward between folders. */
export class Emitter<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  on(listener: (value: T) => void): Unsubscribe {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of [...this.listeners]) listener(value);
  }

  /** Resolves at the next event or after `withinMs`, whichever is first. Rejects when the signal aborts. */
  next(withinMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise<void>((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        signal?.removeEventListener('abort', finish);
        resolve();
      };
      const timer = setTimeout(finish, signal?.aborted ? 0 : withinMs);
      const unsubscribe = this.on(finish);
      signal?.addEventListener('abort', finish);
    }).then(() => signal?.throwIfAborted());
  }
}

/** Passes on a stream of news at most once in `everyMs`, and that long after the first of it. */
export class SlowEmitter extends Emitter {
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly everyMs: number) {
    super();
  }

  emitSoon(): void {
    if (this.isClosed) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.emit();
    }, this.everyMs).unref();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }
}
