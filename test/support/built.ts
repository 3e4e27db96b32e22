import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';

const script = fileURLToPath(new URL('provide.js', import.meta.url));
const provided = new Map();

/** Parts are built on first use, so a test is neither slowed nor failed by a part that it does not run. */
function provide(...args) {
  const key = args.join(' ');
  if (!provided.has(key)) {
    const result = spawnSync(process.execPath, [script, ...args], { env: hostEnv(), encoding: 'utf8' });
    if (result.status !== 0) throw new Error(`Failed: ${key}\n${result.error ?? result.stderr}`);
    provided.set(key, JSON.parse(result.stdout.trim().split('\n').at(-1)));
  }
  return provided.get(key);
}

function built(...parts) {
  for (const part of parts) provide('build', inject('appDir'), part);
  return inject('appDir');
}

/** The environment that the test run was started in, for tools that may need its proxy. */
export const hostEnv = () => inject('hostEnv');

export const workerPath = () => join(built('worker'), 'out', 'node', 'worker.cjs');

export const cliPath = () => join(built('worker', 'cli'), 'out', 'node', 'readlift.js');

/** A folder for Electron to start: package.json, resources/ and the built app in out/. */
export const appDir = () => built('worker', 'desktop');

/** The Electron in use: `{ executable, folder, version, isFallback }`. */
export const electronRuntime = () => provide('electron');

export const electronPath = () => electronRuntime().executable;

/** The command for "minio", "rclone", "s5cmd" or "actionlint", installed if need be. */
export const programPath = (name) => provide('program', name);

/** Whether tests that need "minio", "actionlint", "windows" or "samba" are left out. The end of the run names them. */
export const lacks = (extra) => inject('missingExtras').includes(extra);
