/** Posts each alert in order, and moves on only when it has been taken. */
import { join } from 'node:path';
import { isUnwritable } from '../../ledger/failures';
import { Emitter } from '../../support/emitter';
import { tryLock, type Lock } from '../../support/lock';
import { Cursor } from '../cursor';
import { NoticeStore } from '../store';
import { bodyFor, isRoutine, type Signal } from './body';
import { call, type Fault } from './call';
import type { RemotePorts } from './ports';

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
const LONGEST_PAUSE_MS = 3_600_000;
const TELL_AFTER_MS = 300_000;
const TELL_AFTER_REFUSALS = 3;
const STALE_MS = 7 * 86_400_000;

type Target = { url: string; problemsOnly: boolean };
type Trouble = { url: string; tries: number; refusals: number; nextTry: number };

export class Webhook {
  /** It is time to try again. */
  readonly due = new Emitter();
  /** It began to fail, or works again. */
  readonly changed = new Emitter();
  private readonly store: NoticeStore;
  private readonly firstEvent: number;
  /** The last alert dealt with, when failures began, the end of a pause asked for, and the event that told of them. */
  private readonly marks: Record<'done' | 'since' | 'pause' | 'told', Cursor>;
  private readonly unrecorded: { signal: Signal; after: number }[] = [];
  private lock: Lock | null = null;
  private trouble: Trouble | null = null;
  private timer: NodeJS.Timeout | undefined;

  /** Those with the same `name` share their place in the alerts, and one of them posts. */
  constructor(
    private readonly ports: RemotePorts,
    private readonly home: string,
    private readonly name: string,
    private readonly target: () => Target | null,
  ) {
    const store = (this.store = new NoticeStore(ports.ledger));
    const mark = (what: string): Cursor => new Cursor(store, `${name} ${what}`);
    this.marks = { done: mark('done'), since: mark('since'), pause: mark('pause'), told: mark('told') };
    this.firstEvent = ports.ledger.eventsRecorded() + 1;
  }

  /** An alert that the ledger could not take. */
  add(signal: Signal): void {
    if (this.target()) this.unrecorded.push({ signal, after: this.store.lastNotice() });
  }

  /** A first address gets no history. */
  skipHistory(): void {
    this.marks.done.set(this.store.lastNotice());
  }

  /** What a person was told, until an alert gets through. */
  failure(): string | null {
    const seq = this.marks.told.get();
    if (!seq || !(this.target() ?? this.isPostedElsewhere())) return null;
    return this.ports.ledger.events(['notify-failing'], { after: seq - 1 })[0]?.data.message ?? null;
  }

  forgetTrouble(): void {
    const { since, pause, told } = this.marks;
    const wasTold = Boolean(told.get());
    this.trouble = null;
    for (const mark of [since, pause, told]) if (mark.get()) mark.set(0);
    if (wasTold) this.changed.emit();
  }

  async catchUp(closing: AbortSignal): Promise<void> {
    const { transport, clock } = this.ports;
    for (let target = this.target(); !closing.aborted; target = this.target()) {
      if (!target || !(this.lock ??= this.tryLock())) {
        this.unrecorded.length = 0;
        this.release();
        return;
      }
      const next = this.next();
      if (!next) return;
      const { signal, pass } = next;
      const isStale = clock.now() - Date.parse(signal.time) > STALE_MS;
      // An alert about the webhook failing is skipped: if it could be delivered, the failure would be over.
      if (isStale || signal.type === 'notify-failing' || (target.problemsOnly && isRoutine(signal))) {
        pass();
        continue;
      }
      if (this.mustWait(target)) return;
      const fault = await call(transport, target.url, bodyFor(target.url, signal), closing);
      if (!fault) {
        pass();
        this.forgetTrouble();
      } else if (this.target()?.url === target.url) this.noteFault(target, fault);
    }
  }

  release(): void {
    clearTimeout(this.timer);
    this.lock?.release();
    this.lock = null;
  }

  private tryLock(): Lock | null {
    return tryLock(join(this.home, `${this.name}.lock`));
  }

  /** Only the process that was given an address by a flag knows it. */
  private isPostedElsewhere(): boolean {
    const lock = this.lock ?? this.tryLock();
    if (lock !== this.lock) lock?.release();
    return lock === null;
  }

  private next(): { signal: Signal; pass: () => void } | null {
    const { store, unrecorded } = this;
    const { done } = this.marks;
    if (done.get() === null) done.set(store.lastBefore(this.firstEvent));
    const alert = store.nextAlert(done.get() ?? 0);
    const [loose] = unrecorded;
    if (loose && (!alert || alert.id > loose.after))
      return { signal: loose.signal, pass: () => void unrecorded.shift() };
    if (!alert) return null;
    const pass = (): void => {
      done.set(alert.id);
    };
    const { type, code, time, submissionId } = alert;
    const view = submissionId === null ? null : this.ports.submissions.get(submissionId);
    const counts = view ? { samples: view.sampleCount, notSent: view.notSent } : undefined;
    return { signal: { type, code, time, counts }, pass };
  }

  private mustWait({ url }: Target): boolean {
    const { clock } = this.ports;
    if (this.trouble?.url !== url) this.trouble = null;
    const paused = (this.marks.pause.get() ?? 0) - clock.now();
    // A longer pause than can be asked for means that the clock was set back.
    const waitMs = Math.max(
      paused > LONGEST_PAUSE_MS ? 0 : paused,
      this.trouble ? this.trouble.nextTry - clock.monotonic() : 0,
    );
    if (waitMs <= 0) return false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.due.emit();
    }, waitMs).unref();
    return true;
  }

  private noteFault({ url }: Target, { code, message, isRefusal, retryAfterMs }: Fault): void {
    const { clock, log } = this.ports;
    const { since, pause, told } = this.marks;
    const { tries = 0, refusals: before = 0 } = this.trouble ?? {};
    const refusals = before + Number(isRefusal);
    const nextTry = clock.monotonic() + Math.min(FIRST_WAIT_MS * 2 ** tries, LONGEST_WAIT_MS);
    this.trouble = { url, tries: tries + 1, refusals, nextTry };
    if (tries === 0) log.warn('An alert could not be posted', { code });
    if (retryAfterMs) pause.set(clock.now() + retryAfterMs);
    if (!since.get()) since.set(clock.now());
    const lasts = clock.now() + (retryAfterMs ?? 0) - (since.get() ?? 0);
    if (!told.get() && (refusals >= TELL_AFTER_REFUSALS || lasts >= TELL_AFTER_MS)) this.tell(code, message);
  }

  private tell(code: string, cause: string): void {
    const { ledger, notices } = this.ports;
    const message = `Alerts are not reaching the webhook. ${cause} They are kept for a week, and tried again.`;
    try {
      ledger.transaction(() => {
        ledger.record({ type: 'notify-failing', data: { code, message } });
        this.store.setMark(`${this.name} told`, ledger.eventsRecorded());
      });
    } catch (error) {
      // A later try tells of it.
      if (isUnwritable(error)) return;
      throw error;
    }
    notices.nudge();
    this.changed.emit();
  }
}
