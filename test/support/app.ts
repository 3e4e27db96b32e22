import { once } from 'node:events';
import { _electron } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { appDir, electronPath } from './built';
import { startDisplay } from './peers/display';
import { startKeyring } from './peers/keyring';
import { scratchDir } from './scratch';
import { completeSignIn } from './sign-in';

/** As long as `expect.poll` waits. */
const PATIENCE_MS = 60_000;

/** Chromium's own sandbox cannot start as root. */
export const SANDBOX_ARGS = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export const appArgs = () => [...SANDBOX_ARGS, appDir()];

/**
 * A computer for one test: a screen, a keychain and an empty data folder.
 * `launch()` starts the real app on it, and starts it again after a quit or a kill.
 */
export async function startWorkstation({ env = {}, keychain = true } = {}) {
  const home = scratchDir();
  const peers = await Promise.all([startDisplay(), ...(keychain ? [startKeyring()] : [])]);
  onTestFinished(async () => {
    await Promise.all(peers.map((peer) => peer.close()));
  });
  const appEnv = Object.assign(
    { ...process.env, READLIFT_HOME: home },
    ...peers.map((peer) => peer.env),
    env,
  );
  return { home, env: appEnv, launch: (args = []) => launch(appEnv, args) };
}

/** Gives `inMain`, which runs a function in the app's main process. */
export const mainOf =
  (electron) =>
  (work, argument = undefined) =>
    electron.evaluate(runInOwnTurn, [String(work), argument]);

/** Drops files or folders on the middle of the window, through Chromium's own drag handling. */
export async function dropOn(page, paths, beforeDrop = async () => undefined) {
  const session = await page.context().newCDPSession(page);
  const middle = await page.evaluate(() => ({ x: innerWidth / 2, y: innerHeight / 2 }));
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    if (type === 'drop') await beforeDrop();
    await session.send('Input.dispatchDragEvent', { type, ...middle, data });
  }
  await session.detach();
}

async function launch(env, args) {
  const electron = await _electron.launch({
    executablePath: electronPath(),
    args: [...appArgs(), ...args],
    env,
  });
  const inMain = mainOf(electron);
  const child = electron.process();
  const exited = once(child, 'exit');
  const exitCode = async () => (await exited)[0];
  const pid = await inMain(() => process.pid);

  async function kill() {
    if (child.exitCode === null && child.signalCode === null) process.kill(pid, 'SIGKILL');
    await exited;
  }
  onTestFinished(kill);

  await inMain(standInForTheDesktop);
  const page = await electron.firstWindow({ timeout: PATIENCE_MS });
  page.setDefaultTimeout(PATIENCE_MS);
  onTestFinished(async ({ task }) => {
    if (task.result?.state !== 'fail' || page.isClosed()) return;
    const text = await page.locator('body').innerText({ timeout: 5000 }).catch(String);
    console.error(`The window showed:\n${text}`);
  });
  const pageErrors = [];
  page.on('pageerror', (error) => pageErrors.push(error.message));
  await page.waitForURL('readlift://app/');

  /** What was handed to the desktop: `links` for the browser, `shown` in the file manager, `dialogs`' options, `notifications` and the `tray`. */
  const desktop = () => inMain(() => globalThis.desktop);

  /** Calls a channel as the page does, and gives its value or throws its error. */
  async function invoke(channel, args = undefined) {
    const result = await page.evaluate((call) => window.readlift.invoke(...call), [channel, args]);
    if (!result.ok) throw Object.assign(new Error(result.error.message), result.error);
    return result.value;
  }

  /** Runs `action`, and gives the address that it opens in the browser. */
  async function linkOpenedBy(action) {
    const before = (await desktop()).links.length;
    await action();
    await expect.poll(async () => (await desktop()).links.length).toBeGreaterThan(before);
    return (await desktop()).links[before];
  }

  return {
    electron,
    inMain,
    page,
    pageErrors,
    desktop,
    invoke,
    linkOpenedBy,
    kill,
    exitCode,

    closeWindow: () => inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
    isVisible: () => inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isVisible()),
    clickNotification: (index) =>
      inMain((_, at) => void globalThis.notifications.at(at).emit('click'), index),
    clickInTray: (label) =>
      inMain(
        (_, wanted) => void globalThis.trayMenu.items.find((item) => item.label === wanted).click(),
        label,
      ),
    /** Blockers are numbered from zero. */
    staysAwake: () =>
      inMain(({ powerSaveBlocker }) => [...Array(100).keys()].some((id) => powerSaveBlocker.isStarted(id))),
    signal: (name) => process.kill(pid, name),

    /** Quits without a question, as the system would, and gives the exit code. */
    async quit() {
      await electron.close();
      return exitCode();
    },

    /** Presses Sign in, and plays the browser's part. */
    async signIn(browser = {}) {
      const button = page.getByRole('button', { name: /^Sign in/ }).first();
      await completeSignIn(await linkOpenedBy(() => button.click()), browser);
      if (browser.deny) return;
      await expect.poll(async () => (await invoke('app:state')).signIn.state).toBe('signed-in');
    },

    drop: (paths) => dropOn(page, paths),

    /** What the next file or folder dialog is answered with. Without an answer it is cancelled. */
    answerDialog: (paths) => inMain((_, answer) => globalThis.desktop.answers.push(answer), paths),
  };
}

/**
 * Runs in the app. The inspector can break in while the main process is busy, and a result given at once may
 * then be garbage collected before it is sent.
 */
async function runInOwnTurn(electron, [source, argument]) {
  await new Promise((resolve) => setImmediate(resolve));
  return globalThis.eval(`(${source})`)(electron, argument);
}

/** Runs in the app. Native dialogs, the browser and the file manager are beyond Playwright's reach. */
function standInForTheDesktop({ dialog, shell, Notification, Tray }) {
  const desktop = { links: [], shown: [], dialogs: [], answers: [], notifications: [], tray: {} };
  globalThis.desktop = desktop;
  globalThis.notifications = [];
  Notification.isSupported = () => true;
  Notification.prototype.show = function () {
    globalThis.notifications.push(this);
    desktop.notifications.push({ title: this.title, body: this.body });
  };
  // The tray is real, but cannot be read back.
  const overhear = (method, note) => {
    const real = Tray.prototype[method];
    Tray.prototype[method] = function (value) {
      note(value);
      real.call(this, value);
    };
  };
  overhear('setToolTip', (tip) => (desktop.tray.tip = tip));
  overhear('setImage', (image) => (desktop.tray.image = image.isEmpty() ? null : image.toDataURL()));
  overhear('setContextMenu', (menu) => (globalThis.trayMenu = menu));
  shell.openExternal = (url) => Promise.resolve(void desktop.links.push(url));
  shell.showItemInFolder = (path) => void desktop.shown.push(path);
  dialog.showOpenDialog = (_window, options) => {
    desktop.dialogs.push(options);
    const filePaths = desktop.answers.shift() ?? [];
    return Promise.resolve({ canceled: filePaths.length === 0, filePaths });
  };
  dialog.showSaveDialog = (_window, options) => {
    desktop.dialogs.push(options);
    const [filePath = ''] = desktop.answers.shift() ?? [];
    return Promise.resolve({ canceled: filePath === '', filePath });
  };
  dialog.showMessageBox = (_window, options) => {
    desktop.dialogs.push(options);
    const pressed = options.buttons.indexOf(desktop.answers.shift());
    return Promise.resolve({ response: pressed < 0 ? options.cancelId : pressed });
  };
}
