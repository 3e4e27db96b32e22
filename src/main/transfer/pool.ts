import type { Clock } from '../support/clock';
import { Arena } from './arena';
import { Meter } from './meter';
import { PART_SIZE } from './part-plan';

/** Room for one request and its bytes. */
export type Lease = {
  buffer: Buffer;
  /** Reports bytes handed to the network. */
  progress(bytes: number): void;
  /** Reports that storage has them all. */
  delivered(): void;
  release(): void;
};

type Waiter = { length: number; partsLeft: number; rank: () => number; grant: (lease: Lease) => void };

export const MAX_REQUESTS = 96;
const MAX_BYTES = 14 * PART_SIZE;
const UNMEASURED_REQUESTS = 32;
/**
 * Half of the 30 seconds of transfer that a crash may cost, since the first measure of a link can be twice
 * too high.
 */
const SECONDS_IN_FLIGHT = 15;
/** What a request hands over at once may only have filled the socket's buffer, so it is no sign of speed. */
const BURST_MS = 200;
const BURST_BYTES = 5 * 1024 * 1024;

/** The one pool that all uploads share, bounded by requests and by bytes. The lowest rank goes first. */
export class Pool {
  private readonly arena = new Arena(MAX_BYTES);
  private readonly meter: Meter;
  private readonly waiters: Waiter[] = [];
  private requests = 0;
  private bytes = 0;

  constructor(private readonly clock: Clock) {
    this.meter = new Meter(() => clock.monotonic(), 10_000);
  }

  /** `partsLeft` counts this part and those of its file that follow it. */
  async acquire(length: number, rank: () => number, signal: AbortSignal, partsLeft = 1): Promise<Lease> {
    signal.throwIfAborted();
    const lease = await new Promise<Lease | null>((resolve) => {
      const leave = (): void => {
        this.waiters.splice(this.waiters.indexOf(waiter), 1);
        resolve(null);
        queueMicrotask(() => {
          this.admit();
        });
      };
      const grant = (granted: Lease): void => {
        signal.removeEventListener('abort', leave);
        resolve(granted);
      };
      const waiter = { length, partsLeft, rank, grant };
      signal.addEventListener('abort', leave, { once: true });
      this.waiters.push(waiter);
      this.admit();
    });
    if (!lease) throw signal.reason;
    return lease;
  }

  private admit(): void {
    while (this.waiters.length > 0 && this.requests < MAX_REQUESTS) {
      const next = this.waiters.reduce((best, waiter) => (waiter.rank() < best.rank() ? waiter : best));
      const buffer = this.hasRoomFor(next) ? this.arena.borrow(next.length) : null;
      if (!buffer) return;
      this.waiters.splice(this.waiters.indexOf(next), 1);
      next.grant(this.lend(buffer));
    }
  }

  private hasRoomFor({ length, partsLeft }: Waiter): boolean {
    if (this.requests === 0) return true;
    const rate = this.meter.rate();
    if (rate === 0) return this.requests < UNMEASURED_REQUESTS && this.bytes + length <= PART_SIZE;
    const room = Math.min(rate * SECONDS_IN_FLIGHT, MAX_BYTES);
    if (this.bytes + length > room) return false;
    if (this.waiters.length > 1 || partsLeft === 1 || this.bytes < this.requests * length) return true;
    // One file has the pool to itself, and its parts go in waves of as many as fit. Make the waves equal,
    // since a small last one would leave most of the link idle.
    const parts = this.requests + partsLeft;
    return this.requests < parts / Math.ceil(parts / Math.floor(room / length));
  }

  private lend(buffer: Buffer): Lease {
    if (this.requests === 0) this.meter.wake();
    this.requests++;
    this.bytes += buffer.length;
    let firstProgress: number | undefined;
    let uncounted = 0;
    let isReleased = false;
    return {
      buffer,
      progress: (bytes) => {
        const now = this.clock.monotonic();
        firstProgress ??= now;
        const burst = now - firstProgress < BURST_MS ? Math.min(bytes, BURST_BYTES - uncounted) : 0;
        uncounted += burst;
        if (bytes === burst) return;
        this.meter.add(bytes - burst);
        this.admit();
      },
      delivered: () => {
        this.meter.add(uncounted);
        uncounted = 0;
      },
      release: () => {
        if (isReleased) return;
        isReleased = true;
        this.arena.giveBack(buffer);
        this.requests--;
        this.bytes -= buffer.length;
        this.admit();
      },
    };
  }
}
