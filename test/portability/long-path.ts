import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../support/scratch';

/** A new folder that lies deeper than the 260 characters of Windows' old limit. */
export function deepFolder(name: string) {
  const path = join(scratchDir(), ...['a', 'b', 'c', 'd', 'e'].map((letter) => letter.repeat(60)), name);
  mkdirSync(path, { recursive: true });
  return path;
}

/** The same place in other letter case, where the system takes it for the same. */
export const respelt = (path: string) => (process.platform === 'linux' ? path : path.toUpperCase());
