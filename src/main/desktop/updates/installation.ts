import { app } from 'electron';
import { join } from 'node:path';
import { isWithin } from '../../support/paths';
import type { Installation } from './updater';

export function thisInstallation(): Installation {
  return {
    kind: kindOf(process),
    configFile: app.isPackaged
      ? join(process.resourcesPath, 'app-update.yml')
      : join(app.getAppPath(), 'dev-app-update.yml'),
    quit() {
      // The new version may already be starting, and would take this process for a Readlift that is staying.
      app.releaseSingleInstanceLock();
      app.quit();
    },
  };
}

function kindOf({ platform, env, execPath }: NodeJS.Process): Installation['kind'] {
  // The variables may be inherited from another program's AppImage, which must not be replaced.
  if (platform === 'linux')
    return env.APPIMAGE && env.APPDIR && isWithin(env.APPDIR, execPath) ? 'appimage' : 'other';
  if (!app.isPackaged) return 'other';
  return platform === 'win32' ? 'nsis' : 'mac';
}
