/** Requests an address every minute while watching works, so that a monitor notices silence. */
import { NoticeStore } from '../store';
import { call } from './call';
import type { RemotePorts } from './ports';

/** How often `beat` is to be called. */
export const HEARTBEAT_TICK_MS = 5000;
/** Half a tick short of a minute, so that the next tick after it comes on the minute. */
const EVERY_MS = 60_000 - HEARTBEAT_TICK_MS / 2;
const RETRY_MS = 15_000;

export class Heartbeat {
  private last: { url: string; nextAt: number; fault: string | undefined } | null = null;

  constructor(
    private readonly ports: RemotePorts,
    private readonly home: string,
    private readonly address: () => string | null,
  ) {}

  async beat(closing: AbortSignal): Promise<void> {
    const { ledger, transport, folders, notices, clock, log } = this.ports;
    const { last } = this;
    const url = folders.isWatchingWell() ? this.address() : null;
    const began = clock.monotonic();
    if (url === null || (last?.url === url && began < last.nextAt)) return;
    // A full disk may still take a small write, and one with room may refuse it, which throws.
    const low = await notices.lowDisks();
    if (low.some(({ path, code }) => path === this.home && code !== 'nearly-full')) return;
    new NoticeStore(ledger).setMark('heartbeat', clock.now());
    closing.throwIfAborted();

    const fault = await call(transport, url, null, closing);
    if (fault && fault.code !== last?.fault) log.warn('The heartbeat failed', { code: fault.code });
    const waitMs = fault && !fault.isRefusal ? Math.max(RETRY_MS, fault.retryAfterMs ?? 0) : EVERY_MS;
    this.last = { url, nextAt: began + waitMs, fault: fault?.code };
  }
}
