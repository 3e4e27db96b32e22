import { app, powerSaveBlocker, type BrowserWindow } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { Alarm } from '../support/alarm';
import type { Log } from '../support/log';
import { traceOf } from './ipc/dispatch';
import type { TrayIcon } from './tray';
import { taskbarProgressOf, trayStateOf, workloadOf } from './workload';
import type { Workspaces } from './workspaces';

const AT_MOST_EVERY_MS = 500;
const AT_LEAST_EVERY_MS = 60_000;

/** Keeps the tray icon and the taskbar true, and the computer awake while there is something to send, until the app quits. */
export function followWorkload(
  workspaces: Workspaces,
  tray: TrayIcon,
  window: BrowserWindow,
  log: Log,
): void {
  const quitting = new AbortController();
  const { signal } = quitting;
  const alarm = new Alarm();
  let blocker: number | null = null;

  function keepAwake(wanted: boolean): void {
    if (wanted) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker);
      blocker = null;
    }
  }

  async function look(): Promise<void> {
    const workload = await workloadOf(workspaces.inUse());
    keepAwake(workload.sending);
    tray.show(
      workspaces.realFailure() ? { icon: 'attention', summary: 'Not sending' } : trayStateOf(workload),
    );
    if (!window.isDestroyed()) window.setProgressBar(taskbarProgressOf(workload));
  }

  async function follow(): Promise<never> {
    for (;;) {
      await look().catch((error: unknown) => {
        if (!signal.aborted) log.warn('The tray could not be updated', traceOf(error));
      });
      await delay(AT_MOST_EVERY_MS, undefined, { signal });
      await alarm.wait(AT_LEAST_EVERY_MS, signal);
    }
  }

  workspaces.workChanged.on(() => {
    alarm.ring();
  });
  app.once('will-quit', () => {
    quitting.abort();
  });
  follow().catch(() => {
    keepAwake(false);
  });
}
