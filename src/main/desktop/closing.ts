import { app, type BrowserWindow } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { plural } from '../../shared/format';
import type { Log } from '../support/log';
import { leaveIfStuck } from '../support/shares/leave';
import { confirm } from './confirm';
import { traceOf } from './ipc/dispatch';
import { submissionsAre } from './announcements';
import { bringToFront } from './window';
import type { Workload } from './workload';

/** The ledger is safe at any moment, so a close that hangs may be cut short. */
const CLOSE_WITHIN_MS = 5000;

/** Lets `close` finish before the process ends. */
export function closeOnQuit(close: () => Promise<void>, log: Log): void {
  app.on('window-all-closed', () => {
    app.quit();
  });
  app.once('will-quit', (event) => {
    event.preventDefault();
    const closed = close().catch((error: unknown) => {
      log.error('Closing failed', traceOf(error));
    });
    const tooLate = delay(CLOSE_WITHIN_MS).then(() => {
      log.warn('Closing was cut short');
    });
    void Promise.race([closed, tooLate]).then(async () => {
      await leaveIfStuck((message) => {
        log.warn(message);
      });
      app.exit(0);
    });
  });
}

/** Closing the window only hides it, so it comes back as it was left. */
export function hideOnClose(window: BrowserWindow, onHidden: () => void): void {
  let quitting = false;
  app.on('before-quit', () => {
    quitting = true;
  });
  window.on('close', (event) => {
    if (quitting) return;
    event.preventDefault();
    // On macOS a window hidden while full screen leaves a black space behind.
    if (process.platform === 'darwin' && window.isFullScreen()) app.hide();
    else window.hide();
    onHidden();
  });
}

/**
 * What every Quit that a person can press calls. The question is not put in `before-quit`, because a
 * system shutdown and SIGTERM arrive there too, and must never wait for an answer.
 */
export function quitAfterAsking(window: BrowserWindow, realWorkload: () => Promise<Workload>): () => void {
  let asking = false;

  async function mayQuit(): Promise<boolean> {
    const { active, folders } = await realWorkload();
    if (active === 0 && folders === 0) return true;
    const facts = [
      active > 0 && `${submissionsAre(active)} still being sent.`,
      folders > 0 && `${plural(folders, 'folder is', 'folders are')} being watched.`,
    ];
    bringToFront(window);
    return confirm(window, {
      type: 'question',
      message: facts.filter(Boolean).join(' '),
      detail:
        'If you quit, nothing is lost: Readlift carries on when you next open it. To keep it working, close the window instead.',
      no: 'Keep running',
      yes: 'Quit',
    });
  }

  return () => {
    if (asking) return;
    asking = true;
    void mayQuit()
      // A ledger that cannot be read must not make quitting impossible.
      .catch(() => true)
      .then((confirmed) => {
        asking = false;
        if (confirmed) app.quit();
      });
  };
}
