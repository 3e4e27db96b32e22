/** Runs the user's command once for each alert. */
import { spawn, type ChildProcess } from 'node:child_process';
import { eventJson, type Notice } from '../../shared/notice';
import type { Settings } from '../settings/settings';
import { withDeadline } from '../support/abort';
import { systemCode } from '../support/errors';
import { tryLock, type Lock } from '../support/lock';
import type { Log } from '../support/log';
import { Cursor } from './cursor';
import type { NoticeStore, StoredNotice } from './store';

const CLOSING_GRACE_MS = 1000;
const IS_WINDOWS = process.platform === 'win32';

export class Hook {
  private lock: Lock | null = null;
  private readonly cursor: Cursor;
  private readonly unrecorded: Notice[] = [];

  constructor(
    private readonly ports: { settings: Settings; log: Log },
    private readonly store: NoticeStore,
    private readonly lockPath: string,
    private readonly toNotice: (stored: StoredNotice) => Notice,
  ) {
    this.cursor = new Cursor(store, 'command');
  }

  /** An alert that the ledger could not take. */
  add(notice: Notice): void {
    this.unrecorded.push(notice);
  }

  /**
   * Runs the command for each new alert. The first time in a data folder, alerts from before `firstEvent` are
   * skipped.
   */
  async catchUp(firstEvent: number, signal: AbortSignal): Promise<void> {
    const { store, cursor } = this;
    const { settings } = this.ports;
    const unrecorded = this.unrecorded.splice(0);
    const next = (): StoredNotice | null => store.nextForCommand(cursor.get() ?? 0);
    if (settings.current().notifyCommand === null && !next()) {
      this.release();
      return;
    }
    // A process with a command keeps the lock, so that one without cannot pass over its alerts.
    if (!(this.lock ??= tryLock(this.lockPath))) return;
    for (const notice of unrecorded) await this.runFor(notice, signal);
    if (cursor.get() === null) cursor.set(store.lastBefore(firstEvent));
    for (let alert = next(); alert && !signal.aborted; alert = next()) {
      // Marked first: a command that is cut short is not run a second time.
      cursor.set(alert.id);
      if (settings.current().notifyCommand !== null) await this.runFor(this.toNotice(alert), signal);
    }
    if (settings.current().notifyCommand === null) this.release();
  }

  release(): void {
    this.lock?.release();
    this.lock = null;
  }

  private async runFor(notice: Notice, signal: AbortSignal): Promise<void> {
    const { notifyCommand, notifySeconds } = this.ports.settings.current();
    if (notifyCommand === null) return;
    const input = `${JSON.stringify(eventJson(notice))}\n`;
    const fault = await withDeadline(
      { limitMs: notifySeconds * 1000, closing: signal, graceMs: CLOSING_GRACE_MS },
      (deadline) => run(notifyCommand, input, deadline),
    );
    if (fault !== null) this.ports.log.warn('The notification command failed', { notice: notice.id, fault });
  }
}

/** Gives what went wrong, or null. What the command prints is dropped: it could hold a sample's name. */
function run(command: string, input: string, deadline: AbortSignal): Promise<string | null> {
  return new Promise((resolve) => {
    const child = spawn(command, {
      shell: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
      detached: !IS_WINDOWS,
    });
    deadline.addEventListener('abort', () => {
      kill(child);
      resolve('out of time');
    });
    child.on('error', (error) => {
      resolve(systemCode(error) ?? 'not started');
    });
    child.on('exit', (code, killedBy) => {
      resolve(code === 0 ? null : `exit ${String(code ?? killedBy)}`);
    });
    // A command need not read its input.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** Ends the shell and whatever it started. */
function kill({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (IS_WINDOWS)
      spawn('taskkill', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true }).on(
        'error',
        () => undefined,
      );
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}
