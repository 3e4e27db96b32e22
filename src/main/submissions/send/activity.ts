import { z } from 'zod';
import { WAITS, type Wait } from '../../../shared/submission';
import type { RequestFailure } from '../../http/transport';
import type { Clock } from '../../support/clock';
import { Emitter } from '../../support/emitter';
import type { TransferObserver } from '../../transfer/context';
import { Meter } from '../../transfer/meter';

/** What the working engine is doing for a submission, as every process sees it in the ledger. */
export const activity = z.object({
  waitingFor: z.enum(WAITS).nullable(),
  detail: z.string().nullable(),
  /** Null when no bytes are moving. */
  moving: z
    .object({ at: z.number(), bytesPerSecond: z.number(), inFlight: z.record(z.string(), z.number()) })
    .nullable(),
  preparing: z.object({ bytes: z.number(), bytesDone: z.number() }).nullable().default(null),
});
export type Activity = z.infer<typeof activity>;

/** With this many requests failing, more would only add to the load. */
const FAILING_AT_ONCE = 8;

/** Follows one submission's work in memory. */
export class ActivityTracker implements TransferObserver {
  preparing: Activity['preparing'] = null;
  private readonly meter: Meter;
  private readonly sending = new Map<number, number>();
  private readonly failing = new Map<symbol, RequestFailure>();
  private readonly recovered = new Emitter();
  private wait: { waitingFor: Wait | null; detail: string | null } = { waitingFor: null, detail: null };

  constructor(private readonly clock: Clock) {
    this.meter = new Meter(() => clock.monotonic(), 8000);
  }

  /** `turn` is shown only while no bytes move. */
  waitFor(waitingFor: Wait | null, detail: string | null = null): void {
    this.wait = { waitingFor, detail };
  }

  inFlight(uploadId: number, bytes: number): void {
    if (bytes > 0) {
      this.meter.wake();
      this.meter.add(bytes);
    }
    const total = (this.sending.get(uploadId) ?? 0) + bytes;
    if (total > 0) this.sending.set(uploadId, total);
    else this.sending.delete(uploadId);
  }

  retries(): (failure: RequestFailure | null) => void {
    const request = Symbol();
    return (failure) => {
      if (failure) this.failing.set(request, failure);
      else if (this.failing.delete(request)) this.recovered.emit();
    };
  }

  async calm(signal: AbortSignal): Promise<void> {
    while (this.failing.size >= FAILING_AT_ONCE) await this.recovered.next(60_000, signal);
  }

  snapshot(): Activity {
    return { ...this.transferring(), preparing: this.preparing && { ...this.preparing } };
  }

  private transferring(): Omit<Activity, 'preparing'> {
    const bytesPerSecond = Math.round(this.meter.rate());
    const isSending = this.sending.size > 0;
    const failure = [...this.failing.values()].at(-1);
    if (failure && !isSending) {
      return {
        waitingFor: failure.facts.retry === 'offline' ? 'network' : 'service',
        detail: failure.message,
        moving: null,
      };
    }
    if (this.wait.waitingFor !== 'turn' || (!isSending && bytesPerSecond === 0))
      return { ...this.wait, moving: null };
    return {
      waitingFor: null,
      detail: null,
      moving: { at: this.clock.now(), bytesPerSecond, inFlight: Object.fromEntries(this.sending) },
    };
  }
}
