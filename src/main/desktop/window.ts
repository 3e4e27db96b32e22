import { app, BrowserWindow, nativeImage, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { Topic, Topics } from '../../shared/ipc';
import { PUSH } from '../../shared/ipc/wire';
import type { Log } from '../support/log';
import { PAGE_URL } from './protocol';
import { fitOnScreen, LEAST_SIZE, readPlace, writePlace, type Place } from './window-place';

const SAVE_PLACE_AFTER_MS = 300;

export type Push = <T extends Topic>(topic: T, value: Topics[T]) => void;

export async function createWindow(
  files: { preload: string; resources: string },
  log: Log,
  { hidden }: { hidden: boolean },
): Promise<BrowserWindow> {
  const placePath = join(app.getPath('userData'), 'window.json');
  const place = await readPlace(placePath);
  const window = new BrowserWindow({
    title: app.name,
    // Windows and macOS take the icon from the program itself.
    ...(process.platform === 'linux' && {
      icon: nativeImage.createFromPath(join(files.resources, 'icon.png')).resize({ width: 256 }),
    }),
    ...onScreen(place?.bounds ?? null),
    minWidth: LEAST_SIZE.width,
    minHeight: LEAST_SIZE.height,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181c' : '#ffffff',
    webPreferences: {
      preload: files.preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      navigateOnDragDrop: false,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  });
  // Maximising shows a window, so one that starts hidden has to wait.
  window.once('show', () => {
    if (place?.maximised) window.maximize();
  });
  rememberPlace(window, placePath, log);
  let isDue = !hidden;
  const reveal = (): void => {
    if (isDue) window.show();
    isDue = false;
  };
  window.once('ready-to-show', reveal);
  // Under Wayland a hidden window may never be painted, and so never be ready to show.
  if (process.platform === 'linux') window.webContents.once('did-finish-load', reveal);

  const load = (): void => {
    window.loadURL(PAGE_URL).catch((error: unknown) => {
      log.error('The window did not load', { error: String(error) });
    });
  };
  // The page holds no state of its own, so loading it again loses nothing. One that cannot start is not retried.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    log.error('The window stopped', { reason });
    if (['crashed', 'oom', 'killed'].includes(reason) && !window.isDestroyed()) setTimeout(load, 1000);
  });
  load();
  return window;
}

function onScreen(bounds: Place['bounds'] | null): Place['bounds'] {
  const areas = screen.getAllDisplays().map(({ workArea }) => workArea);
  return fitOnScreen(bounds, screen.getPrimaryDisplay().workArea, areas);
}

function rememberPlace(window: BrowserWindow, path: string, log: Log): void {
  let timer: NodeJS.Timeout | undefined;
  const save = (): void => {
    if (window.isDestroyed() || !window.isVisible() || window.isMinimized()) return;
    try {
      writePlace(path, { bounds: window.getNormalBounds(), maximised: window.isMaximized() });
    } catch {
      log.warn('The place of the window could not be saved');
    }
  };
  const saveSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(save, SAVE_PLACE_AFTER_MS);
  };
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
  // The system moves only visible windows off a display that is unplugged.
  screen.on('display-removed', () => {
    if (!window.isDestroyed() && !window.isVisible()) window.setBounds(onScreen(window.getNormalBounds()));
  });
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
  window.focus();
}

export function pushTo(window: BrowserWindow): Push {
  return (topic, value) => {
    if (!window.isDestroyed()) window.webContents.send(`${PUSH}:${topic}`, value);
  };
}
