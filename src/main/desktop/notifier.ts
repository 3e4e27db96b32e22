import { app, dialog, Notification, type BrowserWindow } from 'electron';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isAlert } from '../../shared/notice';
import { Emitter } from '../support/emitter';
import { notificationText } from './notification-text';
import { bringToFront } from './window';
import type { Arrival, Workspaces } from './workspaces';

const MOST_KEPT = 200;
const TRAY_PLACE = process.platform === 'darwin' ? 'menu bar' : 'tray';
const NOT_SHOWN =
  'Notifications are off: this computer would not show one. Allow them for Readlift in the system’s settings; a Mac shows them only from a signed copy. Alerts are still listed on Today.';

/** The system's notifications. */
export class Notifier {
  readonly clicked = new Emitter<Arrival>();
  readonly changed = new Emitter();
  private hasFailed = false;
  /** One that has been garbage collected no longer answers a click. */
  private readonly kept: Notification[] = [];

  constructor(
    private readonly workspaces: Workspaces,
    private readonly window: BrowserWindow,
  ) {
    workspaces.arrived.on((arrival) => {
      const { notice, practice } = arrival;
      if (!isAlert(notice) || !workspaces.preferences.current().notifications) return;
      this.show(notificationText(notice, { practice, platform: process.platform }), () => {
        this.clicked.emit(arrival);
      });
    });
  }

  /** Why notifications that are wanted do not show. */
  get fault(): string | null {
    return this.hasFailed && this.workspaces.preferences.current().notifications ? NOT_SHOWN : null;
  }

  /** Says where the window went, the first time only. */
  async explainTray(): Promise<void> {
    try {
      await writeFile(join(app.getPath('userData'), 'tray-explained'), '', { flag: 'wx' });
    } catch {
      return;
    }
    const title = 'Readlift is still running';
    const body = `Uploads and watched folders carry on. To come back or to quit, use its icon in the ${TRAY_PLACE}, or open Readlift again.`;
    if (Notification.isSupported()) this.show({ title, body });
    else await dialog.showMessageBox({ message: title, detail: body, buttons: ['OK'], cancelId: 0 });
  }

  private show(text: { title: string; body: string }, onClick?: () => void): void {
    if (!Notification.isSupported()) {
      this.setFailed(true);
      return;
    }
    const notification = new Notification(text);
    notification.on('failed', () => {
      this.setFailed(true);
    });
    notification.on('show', () => {
      this.setFailed(false);
    });
    notification.on('click', () => {
      bringToFront(this.window);
      onClick?.();
    });
    if (this.kept.push(notification) > MOST_KEPT) this.kept.shift();
    notification.show();
  }

  private setFailed(hasFailed: boolean): void {
    if (hasFailed === this.hasFailed) return;
    this.hasFailed = hasFailed;
    this.changed.emit();
  }
}
