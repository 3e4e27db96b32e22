import { join } from 'node:path';
import type { LowDisk, Notice, Overdue } from '../../shared/notice';
import type { Page, PageRequest } from '../../shared/page';
import { isUnwritable } from '../ledger/failures';
import type { RecordedEvent } from '../ledger/ledger';
import { Chore } from '../support/chore';
import { Emitter } from '../support/emitter';
import type { WatchPorts } from '../watch/ports';
import { CreditLookout } from './credits';
import { DiskLookout, type DiskPorts } from './disks';
import { Hook } from './hook';
import { OverdueLookout, type OverduePorts } from './overdue';
import { SignInLookout } from './sign-ins';
import { lapseMark, NoticeStore, type StoredNotice } from './store';
import { TOLD_EVENTS, wordingsOf } from './wording';

type NoticePorts = Pick<
  WatchPorts,
  'ledger' | 'settings' | 'auth' | 'account' | 'submissions' | 'clock' | 'log'
> &
  OverduePorts &
  DiskPorts;

const WORDED = 'worded';
const READ = 'read';
const EVENT_TYPES = [...TOLD_EVENTS, 'signed-in' as const];

/** Changes nudge these chores, so their timers can be slow: an idle watcher should cost next to nothing. */
const BACKSTOP_MS = 10_000;
const OVERDUE_MS = 2000;
const DISKS_MS = 5000;
const CREDITS_RETRY_MS = 300_000;

/** What a person is told. It is made from the ledger's events, so it covers the work of every process. */
export class Notices {
  /** Each notice of what has happened since this process started, once. */
  readonly arrived = new Emitter<Notice>();
  /** The list, or how much of it is unread, changed. */
  readonly changed = new Emitter();
  /** An alert that the ledger could not take. It has the id 0, and is in no list. */
  readonly unrecorded = new Emitter<Notice>();
  private readonly waits: OverdueLookout;
  private readonly disks: DiskLookout;
  private readonly store: NoticeStore;
  private readonly hook: Hook;
  private readonly chores: Record<'tail' | 'hook' | 'signIns' | 'credits' | 'overdue' | 'disks', Chore>;
  private readonly firstEvent: number;
  private readonly lapsesTold = new Set<string>();
  private seen: { event: number; notice: number; read: number | null };

  constructor(
    private readonly ports: NoticePorts,
    home: string,
  ) {
    const { log } = ports;
    const store = (this.store = new NoticeStore(ports.ledger));
    this.firstEvent = ports.ledger.eventsRecorded() + 1;
    this.seen = { event: 0, notice: store.lastNotice(), read: store.mark(READ) };
    this.hook = new Hook(ports, store, join(home, 'notify.lock'), (stored) => this.toNotice(stored));
    const lookout = new SignInLookout(ports, store);
    const credits = new CreditLookout(ports, store);
    this.waits = new OverdueLookout(ports, store);
    this.disks = new DiskLookout(ports, store, home, () => {
      this.wordNews();
    });
    this.chores = {
      overdue: new Chore({ name: 'Looking for overdue work', everyMs: OVERDUE_MS, log }, (signal) =>
        this.waits.look(signal),
      ),
      disks: new Chore({ name: 'Measuring the disks', everyMs: DISKS_MS, log }, () => this.disks.look()),
      tail: new Chore({ name: 'Reading the events', everyMs: BACKSTOP_MS, log }, () => {
        this.tail();
      }),
      hook: new Chore({ name: 'Running the notification command', everyMs: BACKSTOP_MS, log }, (signal) => {
        this.catchUp();
        return this.hook.catchUp(this.firstEvent, signal);
      }),
      signIns: new Chore({ name: 'Checking the sign-ins', everyMs: 5000, log }, async () => {
        await lookout.look();
        this.nudge();
      }),
      credits: new Chore({ name: 'Checking the credits', everyMs: CREDITS_RETRY_MS, log }, async (signal) => {
        await credits.look(signal);
        this.nudge();
      }),
    };
    for (const { changed } of [this.waits, this.disks]) {
      changed.on(() => {
        this.nudge();
        this.changed.emit();
      });
    }
    ports.ledger.refused.on((failure) => {
      if (this.disks.noteRefusal(failure)) this.chores.disks.nudge();
    });
    this.disks.unrecorded.on((low) => {
      this.tellUnrecorded({
        ...low,
        id: 0,
        type: 'disk-low',
        time: new Date().toISOString(),
        submission: null,
      });
    });
  }

  /** What is overdue now, whether or not it has been told. */
  overdue(): Overdue[] {
    return this.waits.now();
  }

  lowDisks(): Promise<LowDisk[]> {
    return this.disks.now();
  }

  start(): void {
    for (const chore of Object.values(this.chores)) chore.start();
  }

  /** For an engine on a stand-in ledger, which knows of nothing else. */
  startOnDisksAlone(): void {
    for (const name of ['disks', 'tail', 'hook'] as const) this.chores[name].start();
  }

  /** This process may have recorded an event. */
  nudge(): void {
    this.chores.tail.nudge();
  }

  /** The alerts, newest first. */
  list(page: PageRequest): Page<Notice> {
    this.catchUp();
    return {
      items: this.store.alerts(page).map((stored) => this.toNotice(stored)),
      total: this.store.countAlerts(),
    };
  }

  unread(): number {
    this.catchUp();
    return this.store.countAlerts(this.store.mark(READ) ?? 0);
  }

  markRead(): void {
    if (this.unread() === 0) return;
    this.seen.read = this.store.lastNotice();
    this.store.setMark(READ, this.seen.read);
    this.changed.emit();
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.chores).map((chore) => chore.stop()));
    this.hook.release();
  }

  private tellUnrecorded(notice: Notice): void {
    this.hook.add(notice);
    this.chores.hook.nudge();
    this.arrived.emit(notice);
    this.unrecorded.emit(notice);
  }

  private tail(): void {
    this.catchUp();
    const fresh = this.store.after(this.seen.notice);
    const read = this.store.mark(READ);
    const isChanged = fresh.length > 0 || read !== this.seen.read;
    this.seen.read = read;
    for (const stored of fresh) {
      const { id, eventSeq, lapse, isRepeat } = stored;
      this.seen.notice = id;
      // A process that starts during a lapse says so once more, but only to its own listeners.
      if (eventSeq < this.firstEvent || (isRepeat && this.lapsesTold.has(lapse ?? ''))) continue;
      if (lapse !== null) this.lapsesTold.add(lapse);
      this.arrived.emit(this.toNotice(stored));
    }
    if (fresh.length > 0) this.chores.hook.nudge();
    if (fresh.some(({ type }) => type === 'submitted')) this.chores.credits.nudge();
    if (isChanged) this.changed.emit();
  }

  /** Turns new events into notices. On a full disk they wait, and the existing notices can still be read. */
  catchUp(): void {
    const last = this.ports.ledger.eventsRecorded();
    if (last === this.seen.event) return;
    try {
      this.wordNews();
      this.seen.event = last;
    } catch (error) {
      if (!isUnwritable(error)) throw error;
    }
  }

  /** Words the events that no process has worded yet. It writes only when there is something to say. */
  private wordNews(): void {
    const { store } = this;
    const { ledger } = this.ports;
    const unworded = (): RecordedEvent[] =>
      ledger.events(EVENT_TYPES, { after: Math.max(store.mark(WORDED) ?? 0, this.seen.event) });
    if (unworded().length > 0) {
      ledger.transaction(() => {
        for (const event of unworded()) this.word(event);
        store.setMark(WORDED, ledger.eventsRecorded());
      });
    }
  }

  private word(event: RecordedEvent): void {
    const { store, ports } = this;
    if (event.type === 'signed-in') for (const owner of [event.data, null]) store.clearMark(lapseMark(owner));
    for (const wording of wordingsOf(ports, event)) store.add(event, wording);
  }

  private toNotice({
    id,
    eventSeq,
    type,
    time,
    path,
    submissionId,
    code,
    title,
    message,
  }: StoredNotice): Notice {
    const submission = submissionId === null ? null : this.ports.submissions.get(submissionId);
    const notice = { id, type, time, path, submission, code, title, message };
    if (type !== 'results-saved' || submissionId === null) return notice;
    const saved = this.ports.ledger.events(['results-saved'], { submissionId });
    return { ...notice, resultsDir: saved.find(({ seq }) => seq === eventSeq)?.data.dir };
  }
}
