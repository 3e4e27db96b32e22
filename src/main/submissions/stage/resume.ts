/** Lifts the holds that were for want of room, memory or an index, as nobody is there at night to retry. */
import { Failure, messageOf } from '../../support/errors';
import type { Tools } from '../ports';
import type { Submission } from '../store';
import { INDEX_GONE, lackOfRoom, NO_ROOM, roomFor, usableTable } from './needs';
import { recipeToday } from './recipe';
import { sourcesOf, unitsToPrepare } from './units';

const WANTS = new Set([NO_ROOM, INDEX_GONE, 'too-little-memory', 'host-memory']);
const LOOK_AGAIN_MS = 5000;
/**
 * The pause after a first try. It doubles each time, because a try can fail again and each new hold raises an alert.
 */
const FIRST_REST_MS = 60_000;

export class Resumer {
  private held: Submission[] = [];
  private readonly tries = new Map<string, { count: number; restsUntil: number }>();
  private nextLook = 0;
  private looking: Promise<void> | null = null;

  constructor(private readonly tools: Tools) {}

  /** Takes in the open submissions. */
  update(open: readonly Submission[]): void {
    this.held = open.filter(({ status }) => WANTS.has(status.hold?.code ?? ''));
  }

  /** Looks at the held submissions, unless it did so a moment ago. */
  look(): void {
    const now = this.tools.transfer.clock.monotonic();
    if (this.held.length === 0 || this.looking || now < this.nextLook) return;
    this.nextLook = now + LOOK_AGAIN_MS;
    this.looking = this.resumeAll(now)
      .catch((error: unknown) => {
        this.tools.log.warn('A held submission could not be looked at', { cause: messageOf(error) });
      })
      .finally(() => (this.looking = null));
  }

  async done(): Promise<void> {
    await this.looking;
  }

  private async resumeAll(now: number): Promise<void> {
    const { ledger, store } = this.tools;
    for (const submission of this.held) {
      const { id, status } = submission;
      const { count, restsUntil } = this.tries.get(id) ?? { count: 0, restsUntil: now };
      if (now < restsUntil || !(await this.canPrepare(submission))) continue;
      this.tries.set(id, { count: count + 1, restsUntil: now + FIRST_REST_MS * 2 ** count });
      ledger.durably(() => {
        if (store.get(id).status.revision === status.revision) store.apply(id, { type: 'needs-met' });
      });
    }
  }

  private async canPrepare(submission: Submission): Promise<boolean> {
    const { tools } = this;
    const recipe = recipeToday(tools, submission);
    try {
      if (recipe) await usableTable(tools, recipe);
    } catch (error) {
      if (error instanceof Failure) return false;
      throw error;
    }
    const units = unitsToPrepare(tools, submission.id);
    const largest = units.reduce((most, unit) => Math.max(most, roomFor(sourcesOf(unit))), 0);
    return (await lackOfRoom(tools, largest)) === null;
  }
}
