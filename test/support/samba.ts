/** A real Samba server on loopback, and mounts of its share through GNOME's SMB client, which needs only FUSE. */
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { lacks } from './built';
import { reservePort } from './ports';
import { scratchDir } from './scratch';

const run = promisify(execFile);
const [SMBD, GVFSD, GVFSD_FUSE] = ['/usr/sbin/smbd', '/usr/libexec/gvfsd', '/usr/libexec/gvfsd-fuse'];

export const canMountSamba = !lacks('samba');

/** In a group of its own, so that a signal reaches the processes that it starts too. */
function startGroup(file: string, args: string[], env?: NodeJS.ProcessEnv): ChildProcess {
  const child = spawn(file, args, { env, detached: true, stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null) signal(child, 'SIGKILL');
    await exited;
  });
  return child;
}

const signal = ({ pid }: ChildProcess, name: NodeJS.Signals): void => void process.kill(-Number(pid), name);

const isMounted = (point: string): boolean => readFileSync('/proc/self/mounts', 'utf8').includes(point);

async function listens(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(() => true)
    .finally(() => socket.destroy());
}

export async function startSamba() {
  const dir = scratchDir();
  const port = await reservePort();
  const disk = join(dir, 'disk');
  mkdirSync(disk);
  const places = ['private dir', 'lock directory', 'state directory', 'cache directory', 'pid directory'];
  const settings = [
    ...['[global]', `smb ports = ${port}`, 'interfaces = 127.0.0.1', 'bind interfaces only = yes'],
    ...['disable netbios = yes', 'load printers = no', 'map to guest = bad user', 'guest account = root'],
    ...[...places, 'ncalrpc dir'].map((name) => `${name} = ${join(dir, name.split(' ')[0])}`),
    ...[`log file = ${join(dir, 'log')}`, '[lab]', `path = ${disk}`, 'guest ok = yes', 'read only = no'],
  ];
  for (const name of places) mkdirSync(join(dir, name.split(' ')[0]));
  writeFileSync(join(dir, 'smb.conf'), settings.join('\n'));
  const server = startGroup(SMBD, ['--foreground', '--no-process-group', '-s', join(dir, 'smb.conf')]);
  await expect.poll(() => listens(port)).toBe(true);

  /** A client of its own, with its own connection and caches, as each workstation has. Gives the share's path. */
  async function mount(): Promise<string> {
    const home = scratchDir();
    const point = join(home, 'mount');
    mkdirSync(point);
    const bus = `unix:path=${join(home, 'bus')}`;
    const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, DBUS_SESSION_BUS_ADDRESS: bus };
    startGroup('dbus-daemon', ['--session', '--nofork', `--address=${bus}`], env);
    await expect.poll(() => existsSync(join(home, 'bus'))).toBe(true);
    startGroup(GVFSD, ['--no-fuse'], env);
    await run('gdbus', ['wait', '--session', '--timeout', '60', 'org.gtk.vfs.Daemon'], { env });
    await run('gio', ['mount', '--anonymous', `smb://127.0.0.1:${port}/lab`], { env });
    onTestFinished(async () => {
      if (isMounted(point)) await run('fusermount3', ['-uz', point]);
    });
    startGroup(GVFSD_FUSE, [point, '-f'], env);
    await expect.poll(() => isMounted(point)).toBe(true);
    await expect.poll(() => readdir(point)).toHaveLength(1);
    return join(point, (await readdir(point))[0]);
  }

  return {
    /** The shared folder on the server's own disk. */
    disk,
    mount,
    /** Every call on a mount now waits, as when a cable is pulled. */
    hang: () => signal(server, 'SIGSTOP'),
    resume: () => signal(server, 'SIGCONT'),
  };
}
