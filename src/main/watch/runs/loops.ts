import { Alarm } from '../../support/alarm';
import { messageOf } from '../../support/errors';
import { RunObserver } from './observe';
import { lookAt } from './steps';
import type { WatchTools } from '../ports';
import type { RunOutline } from './store';

type Loop = { path: string; alarm: Alarm; done: Promise<void> };

const LOOKS_AT_ONCE = 4;
const LEAST_REST_MS = 200;
const LONGEST_REST_MS = 2000;

/** Each live run of a folder has a loop of its own, so that a slow or stuck one holds up no other. */
export class RunLoops {
  private readonly loops = new Map<number, Loop>();
  private readonly queued: (() => void)[] = [];
  private looking = 0;

  constructor(
    private readonly tools: WatchTools,
    private readonly host: {
      isLost(): boolean;
      isWatched: (folderId: string) => boolean;
      onEnded(): void;
      signal: AbortSignal;
    },
  ) {}

  ensure({ id, path }: RunOutline): void {
    if (this.loops.has(id)) return;
    const alarm = new Alarm();
    const done = this.loop(id, alarm)
      .catch(() => undefined)
      .finally(() => {
        this.loops.delete(id);
        this.host.onEnded();
      });
    this.loops.set(id, { path, alarm, done });
  }

  wake(isMeant: (path: string) => boolean = () => true): void {
    for (const { path, alarm } of this.loops.values()) if (isMeant(path)) alarm.ring();
  }

  async stopped(): Promise<void> {
    await Promise.all([...this.loops.values()].map(({ done }) => done));
  }

  private async loop(id: number, alarm: Alarm): Promise<void> {
    const { tools, host } = this;
    let observer: RunObserver | undefined;
    for (;;) {
      let dueMs = Infinity;
      await this.takeTurn();
      const began = tools.clock.monotonic();
      try {
        host.signal.throwIfAborted();
        const run = tools.runs.get(id);
        if (run?.parked !== null) return;
        observer ??= new RunObserver(tools, run, host.isWatched);
        if (!host.isLost()) dueMs = await lookAt(tools, run, observer, host.signal);
        if (tools.runs.get(id)?.parked !== null) return;
      } catch (error) {
        host.signal.throwIfAborted();
        tools.log.error('A look at a run failed', {
          run: id,
          cause: error instanceof Error ? error.stack : messageOf(error),
        });
      } finally {
        this.passTurn();
      }
      // A run that is written to all the time must not keep a processor busy.
      const restMs = Math.min(
        dueMs,
        Math.max(LEAST_REST_MS, Math.min(LONGEST_REST_MS, 4 * (tools.clock.monotonic() - began))),
      );
      await tools.clock.sleep(Math.max(restMs, 20), host.signal);
      await alarm.wait(dueMs - restMs, host.signal);
    }
  }

  private async takeTurn(): Promise<void> {
    if (this.looking < LOOKS_AT_ONCE) this.looking++;
    else await new Promise<void>((resolve) => this.queued.push(resolve));
  }

  private passTurn(): void {
    const next = this.queued.shift();
    if (next) next();
    else this.looking--;
  }
}
