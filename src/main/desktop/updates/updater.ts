/** electron-updater, set to do nothing unasked. It is loaded only where a policy names a feed. */
import { AppImageUpdater, MacUpdater, NsisUpdater, type AppUpdater } from 'electron-updater';
import { join } from 'node:path';
import { VERSION } from '../../settings/release';
import type { FeedClient } from './feed-client';

export type Installation = {
  /** An `other`, such as a deb or a tar.gz, is only told of an update. */
  kind: 'nsis' | 'mac' | 'appimage' | 'other';
  /** Names the download folder and, on Windows, who must have signed an installer. It holds no address. */
  configFile: string;
  quit: () => void;
};

export function createUpdater(installation: Installation, home: string, client: FeedClient): AppUpdater {
  const { kind, configFile, quit } = installation;
  const folder = join(home, 'updates');
  const Updater = kind === 'nsis' ? NsisUpdater : kind === 'mac' ? MacUpdater : AppImageUpdater;
  const updater = new Updater(undefined, {
    name: 'Readlift',
    version: VERSION,
    isPackaged: true,
    appUpdateConfigPath: configFile,
    userDataPath: folder,
    baseCachePath: folder,
    whenReady: () => Promise.resolve(),
    quit,
    relaunch: () => undefined,
    onQuit: () => undefined,
  });
  updater.logger = null;
  updater.autoDownload = false;
  updater.autoInstallOnAppQuit = false;
  updater.disableDifferentialDownload = true;
  updater.disableWebInstaller = true;
  // Without this, it would not even look where it cannot install.
  updater.forceDevUpdateConfig = kind === 'other';
  // Its typings leave this field out. Its own client knows nothing of Readlift's proxy, CA or speed limit.
  return Object.assign(updater, { httpExecutor: client });
}
