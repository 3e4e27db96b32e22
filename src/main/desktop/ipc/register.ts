import { ipcMain, type BrowserWindow, type IpcMainInvokeEvent } from 'electron';
import type { Result } from '../../../shared/ipc';
import { INVOKE } from '../../../shared/ipc/wire';
import type { Log } from '../../support/log';
import { isOwnUrl } from '../protocol';
import { dispatch, type Handlers } from './dispatch';

const WRONG_SENDER: Result<never> = {
  ok: false,
  error: { code: 'wrong-sender', message: 'Only the Readlift window can ask for this.' },
};

/** The only way in from a renderer. The sender is checked first, since its frame can go during an await. */
export function registerHandlers(window: BrowserWindow, handlers: Handlers, log: Log): void {
  ipcMain.handle(INVOKE, (event, channel: unknown, args: unknown) =>
    isOurPage(event, window) ? dispatch(handlers, log, channel, args) : WRONG_SENDER,
  );
}

function isOurPage({ sender, senderFrame }: IpcMainInvokeEvent, window: BrowserWindow): boolean {
  if (window.isDestroyed() || sender !== window.webContents) return false;
  return senderFrame === sender.mainFrame && isOwnUrl(senderFrame.url);
}
