import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { version } from '../../../package.json';
import { osUser } from '../ledger/chain';
import { Chore } from '../support/chore';
import type { Clock } from '../support/clock';
import type { Log } from '../support/log';
import type { Kind, Unreadable } from './documents';
import type { Identity } from './memory';
import { WORKSTATIONS } from './reach';
import type { DocumentStore } from './store';

const BEAT_EVERY_MS = 10_000;
const TICK_MS = 250;
/** A longer gap between ticks means that this process was stopped, or its computer asleep. */
const PAUSE_MS = 2000;

const beat = z.object({
  name: z.string(),
  osUser: z.string(),
  appVersion: z.string(),
  /** Together with `count`, this makes each beat differ from the last, even across a restart. */
  process: z.string(),
  count: z.int(),
  /** The next beat is due within this time. */
  everyMs: z.number(),
  /** By its own clock, which may be wrong: for showing, never for deciding. */
  at: z.number(),
});

export const HEARTBEAT = { name: WORKSTATIONS, version: 1, schema: beat, listed: true } satisfies Kind<Beat>;

type Beat = z.infer<typeof beat>;
export type Workstation = Omit<Beat, 'process' | 'count'> & { id: string; isMe: boolean };

type Ports = {
  store: DocumentStore;
  me: () => Identity;
  /** False with no lab folder, and while the policy stops all work, so that a standby takes over. */
  isWorking: () => boolean;
  /** Changes whenever the folder has been out of reach, or another was chosen. Silence counts only while it does not. */
  connection: () => string;
  clock: Clock;
  log: Log;
};

/** Tells the others that this workstation lives, and times their silence without trusting any other clock. */
export class Heartbeats {
  private readonly process = randomBytes(8).toString('hex');
  private readonly heard = new Map<string, { mark: string; since: number }>();
  private count = 0;
  private everyMs = Infinity;
  private chore: Chore | null = null;
  private stopped: Promise<unknown> = Promise.resolve();
  private ticker: NodeJS.Timeout | undefined;
  private lastTick = { steady: performance.now(), wall: Date.now() };
  private pauses = 0;

  constructor(private readonly ports: Ports) {}

  /** Beats from now on, while a lab folder is set. Of several calls, the shortest time holds. */
  start(everyMs = BEAT_EVERY_MS): void {
    if (everyMs >= this.everyMs) return;
    this.everyMs = everyMs;
    this.stopped = Promise.all([this.stopped, this.chore?.stop()]);
    this.chore = new Chore({ name: 'Writing to the lab folder', everyMs, log: this.ports.log }, () =>
      this.beat(),
    );
    this.chore.start();
  }

  nudge(): void {
    this.chore?.nudge();
  }

  async stop(): Promise<void> {
    this.everyMs = 0;
    clearInterval(this.ticker);
    await Promise.all([this.stopped, this.chore?.stop()]);
  }

  async workstations(): Promise<{ workstations: Workstation[]; unreadable: Unreadable[] }> {
    const found = await this.ports.store.list(HEARTBEAT);
    const workstations = found
      .filter((file) => file.state === 'ok')
      .map(({ key: id, value: { name, osUser, appVersion, everyMs, at } }) => {
        return { id, isMe: id === this.ports.me().id, name, osUser, appVersion, everyMs, at };
      })
      .sort((a, b) => a.name.localeCompare(b.name));
    return { workstations, unreadable: found.filter((file) => file.state === 'unreadable') };
  }

  /**
   * Looks at its heartbeat, and gives the milliseconds for which this process has seen it stand still. That is 0 at
   * the first look, after an outage or a pause of this process, and until three of its beats have been missed.
   */
  async silentFor(id: string): Promise<number> {
    const { store, clock, connection } = this.ports;
    this.ticker ??= setInterval(() => this.tick(), TICK_MS).unref();
    const asked = clock.monotonic();
    const found = await store.read(HEARTBEAT, id);
    const mark = JSON.stringify([found, connection(), this.tick()]);
    const before = this.heard.get(id);
    if (before?.mark !== mark) {
      this.heard.set(id, { mark, since: clock.monotonic() });
      return 0;
    }
    const silence = asked - before.since;
    return silence > (found.state === 'ok' ? 3 * found.value.everyMs : 0) ? silence : 0;
  }

  private async beat(): Promise<void> {
    const { store, me, isWorking, clock } = this.ports;
    if (!isWorking()) return;
    const { id, name } = me();
    const { process, everyMs } = this;
    const facts = { name, osUser: osUser(), appVersion: version, process, everyMs };
    await store.write(HEARTBEAT, id, { ...facts, count: ++this.count, at: clock.now() });
  }

  /** Gives the number of pauses so far. Only the wall clock shows a sleep on every system. */
  private tick(): number {
    const now = { steady: performance.now(), wall: Date.now() };
    if (Math.max(now.steady - this.lastTick.steady, now.wall - this.lastTick.wall) > PAUSE_MS) this.pauses++;
    this.lastTick = now;
    return this.pauses;
  }
}
