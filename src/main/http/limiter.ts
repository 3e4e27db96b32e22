import PQueue from 'p-queue';
import type { Clock } from '../support/clock';
import type { Pace } from './transport';

/** A turn is this much of a second's bytes, so that each of 64 connections speaks every few seconds. */
const TURN_SECONDS = 0.04;
/** What an idle or late moment can save up. */
const BURST_SECONDS = 0.1;

/** One token bucket for all transfers, which take turns. The rate is read afresh for each turn. */
export class Limiter implements Pace {
  private readonly turns = new PQueue({ concurrency: 1 });
  private paidUntil = -Infinity;

  constructor(
    private readonly rate: () => number | null,
    private readonly clock: Clock,
  ) {}

  isLimited(): boolean {
    return this.rate() !== null;
  }

  take(wanted: number): Promise<number> {
    return this.turns.add(async () => {
      const rate = this.rate();
      if (rate === null) return wanted;
      const granted = Math.min(wanted, Math.ceil(rate * TURN_SECONDS));
      const now = this.clock.monotonic();
      this.paidUntil = Math.max(this.paidUntil, now - BURST_SECONDS * 1000) + (granted / rate) * 1000;
      if (this.paidUntil > now) await this.clock.sleep(this.paidUntil - now);
      return granted;
    });
  }
}

/** A body that is read no faster than the limit, which slows its sender in turn. */
export async function* pacedBody(
  body: AsyncIterable<Uint8Array>,
  pace: Pace,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  for await (const chunk of body) {
    for (let offset = 0; offset < chunk.length;) {
      signal?.throwIfAborted();
      const end = pace.isLimited() ? offset + (await pace.take(chunk.length - offset)) : chunk.length;
      yield chunk.subarray(offset, end);
      offset = end;
    }
  }
}
