import { app, dialog } from 'electron';
import Store from 'electron-store';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileCause, messageOf } from '../support/errors';
import { findHome } from '../support/home';
import { createLog, type Log } from '../support/log';
import { createChromium } from './chromium/sessions';
import { closeOnQuit, hideOnClose, quitAfterAsking } from './closing';
import { traceOf } from './ipc/dispatch';
import { createHandlers } from './ipc/handlers';
import { registerHandlers } from './ipc/register';
import { launchUtility } from './launch-utility';
import { lockDown } from './lockdown';
import { HIDDEN_FLAG, setStartAtLogin, startedHidden } from './login-item';
import { setAppMenu } from './menu';
import { Notifier } from './notifier';
import { followWorkload } from './presence';
import { declareAppScheme, serveAppFiles } from './protocol';
import { TrayIcon } from './tray';
import { thisInstallation } from './updates/installation';
import { Updates } from './updates/updates';
import { bringToFront, createWindow, pushTo } from './window';
import { workloadOf } from './workload';
import { Workspaces } from './workspaces';

type BuiltFiles = { preload: string; renderer: string; resources: string; worker: string };

export function startDesktop(files: BuiltFiles): void {
  const home = findHome(process.env);
  const chromiumFolder = join(home, 'chromium');
  try {
    mkdirSync(chromiumFolder, { recursive: true, mode: 0o700 });
  } catch (error) {
    giveUp(
      `The data folder ${home} cannot be used because ${fileCause(error)}. Set READLIFT_HOME to a folder on a local disk.`,
    );
    return;
  }
  app.setPath('userData', chromiumFolder);
  app.setPath('sessionData', chromiumFolder);
  // Electron's lock lives in `userData`, which makes it one instance for each data folder.
  if (!app.requestSingleInstanceLock()) {
    app.quit();
    return;
  }

  const log = createLog(join(home, 'logs', 'readlift.log'));
  // Electron's own answer is a dialog that stops every upload until somebody comes by.
  process.on('uncaughtException', (error) => {
    log.error('Uncaught error', traceOf(error));
  });
  process.on('unhandledRejection', (error) => {
    log.error('Unhandled rejection', traceOf(error));
  });

  // Windows shows notifications only from the id that the installed shortcut has: electron-builder's `appId`.
  if (process.platform === 'win32')
    app.setAppUserModelId(app.isPackaged ? 'org.readlift.app' : process.execPath);
  // Over HTTP/2, Chromium sends a request again by itself when a ping fails, which could double a job.
  app.commandLine.appendSwitch('disable-http2');
  app.commandLine.appendSwitch('disable-quic');
  declareAppScheme();
  open(home, files, log).catch((error: unknown) => {
    log.error('Readlift could not start', traceOf(error));
    giveUp(messageOf(error));
  });
}

async function open(home: string, files: BuiltFiles, log: Log): Promise<void> {
  await app.whenReady();
  lockDown();
  serveAppFiles(files.renderer);

  const workspaces = await Workspaces.open({
    home,
    env: process.env,
    openSettingsFile: (place) => new Store(place),
    workerPath: files.worker,
    launch: launchUtility,
    chromium: createChromium(),
  });
  const [real] = workspaces.realEngines();
  const updates = real ? new Updates(real, thisInstallation()) : null;
  closeOnQuit(async () => {
    await Promise.all([updates?.close(), workspaces.close()]);
  }, log);

  const window = await createWindow(files, log, { hidden: startedHidden() });
  const push = pushTo(window);
  workspaces.changed.on((topic) => {
    push(topic, undefined);
  });
  const show = (): void => {
    bringToFront(window);
  };
  const quit = quitAfterAsking(window, () => workloadOf(workspaces.realEngines()));
  const notifier = new Notifier(workspaces, window);
  registerHandlers(window, createHandlers({ workspaces, window, push, notifier, updates, quit, log }), log);
  setAppMenu({
    quit,
    send(command) {
      show();
      push('menu', command);
    },
  });
  hideOnClose(window, () => void notifier.explainTray());
  app.on('activate', show);
  app.on('second-instance', (_event, args) => {
    if (!args.includes(HIDDEN_FLAG)) show();
  });
  workspaces.start();
  updates?.changed.on(() => {
    push('app', undefined);
  });
  updates?.start();
  followWorkload(workspaces, new TrayIcon(files.resources, { show, quit }), window, log);

  // The program may have moved since its entry was made.
  if (workspaces.preferences.current().startAtLogin) {
    await setStartAtLogin(true, home).catch((error: unknown) => {
      log.warn('Start at login could not be set', traceOf(error));
    });
  }
}

function giveUp(message: string): void {
  dialog.showErrorBox('Readlift cannot start', message);
  app.exit(1);
}
