import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isRoot, onPath, run, say, SetupError } from './run.js';

const succeeds = (command, ...args) => spawnSync(command, args, { stdio: 'ignore' }).status === 0;

let libraries;
function hasLibrary(name) {
  libraries ??= spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout ?? '';
  // Where there is no list to consult, let the program itself say what it lacks.
  return libraries === '' || libraries.includes(name);
}

// Debian's packages, each with a check for what it provides, so that the check works on any Linux.
const app = {
  'libgtk-3-0': () => hasLibrary('libgtk-3.so.0'),
  libnss3: () => hasLibrary('libnss3.so'),
  libasound2: () => hasLibrary('libasound.so.2'),
  libgbm1: () => hasLibrary('libgbm.so.1'),
  libxss1: () => hasLibrary('libXss.so.1'),
  libxtst6: () => hasLibrary('libXtst.so.6'),
  libnotify4: () => hasLibrary('libnotify.so.4'),
  'libsecret-1-0': () => hasLibrary('libsecret-1.so.0'),
  'fonts-dejavu-core': () => existsSync('/usr/share/fonts'),
};
const fallback = { unzip: () => onPath('unzip') };
const tests = {
  ...app,
  xvfb: () => onPath('Xvfb'),
  xauth: () => onPath('xauth'),
  'dbus-x11': () => onPath('dbus-daemon') && onPath('dbus-send'),
  'gnome-keyring': () => onPath('gnome-keyring-daemon'),
  'p7zip-full': () => onPath('7za'),
  'poppler-utils': () => onPath('pdftotext'),
  seqkit: () => onPath('seqkit'),
  'seqkit-examples': () => existsSync('/usr/share/doc/seqkit-examples/tests'),
  'tinyproxy-bin': () => onPath('tinyproxy'),
};
const windows = {
  wine: () => onPath('wine'),
  wine64: () => onPath('wineserver'),
  'binutils-mingw-w64-x86-64': () => onPath('x86_64-w64-mingw32-ld'),
};
const samba = {
  samba: () => existsSync('/usr/sbin/smbd'),
  'gvfs-backends': () => existsSync('/usr/libexec/gvfsd-smb'),
  'gvfs-fuse': () => existsSync('/usr/libexec/gvfsd-fuse'),
  'libglib2.0-bin': () => existsSync('/usr/bin/gio'),
};
const fuse = { bindfs: () => onPath('bindfs') };
const purposes = { app, fallback, tests, windows, fuse, samba };

export const hasSystemPackages = (purpose) => Object.values(purposes[purpose]).every((check) => check());

/** Newer Debian and Ubuntu releases have renamed some libraries. */
const currentName = (name) => (succeeds('apt-cache', 'show', `${name}t64`) ? `${name}t64` : name);

const installArguments = (names) => ['install', '-y', '--no-install-recommends', ...names.map(currentName)];

/** Installs what Linux lacks for one of the purposes, or says how to. */
export async function ensureSystemPackages(purpose) {
  if (process.platform !== 'linux') return;
  const checks = purposes[purpose];
  const missing = Object.keys(checks).filter((name) => !checks[name]());
  if (missing.length === 0) return;

  if (!onPath('apt-get')) {
    throw new SetupError(
      `Install your system's equivalents of these Debian packages, then run this command again:\n  ${missing.join(' ')}`,
    );
  }
  if (!isRoot && !succeeds('sudo', '-n', 'true')) {
    throw new SetupError(
      `Some system packages are missing. Install them, then run this command again:\n` +
        `  sudo apt-get update && sudo apt-get ${installArguments(missing).join(' ')}`,
    );
  }
  say(`Installing system packages: ${missing.join(' ')}`);
  // One unreachable source fails an update, yet the packages may well come from another.
  await aptGet(['update']).catch((error) => say(error.message));
  await aptGet(installArguments(missing));
  libraries = undefined;
}

function aptGet(args) {
  const command = [
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
    '-o',
    'DPkg::Lock::Timeout=300',
    ...args,
  ];
  return isRoot ? run('env', command) : run('sudo', ['-n', 'env', ...command]);
}
