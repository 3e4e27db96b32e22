import type { Clock } from '../support/clock';

const FRESH_MS = 30_000;

/** A presigned address that is requested ahead of need. If the request fails, `take` rejects. */
export class Presigned<T> {
  private readonly askedAt: number;
  private readonly address: Promise<T>;

  constructor(
    private readonly clock: Clock,
    private readonly ask: () => Promise<T>,
  ) {
    this.askedAt = clock.monotonic();
    this.address = ask();
    this.address.catch(() => undefined);
  }

  /** Asks again if the wait was long. */
  take(): Promise<T> {
    return this.clock.monotonic() - this.askedAt < FRESH_MS ? this.address : this.ask();
  }
}
