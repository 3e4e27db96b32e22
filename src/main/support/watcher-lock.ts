import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { tryLock, type Lock } from './lock';

const holder = z.object({ program: z.string(), pid: z.number() });

/** The right to watch a data folder's folders. Its holder leaves its name for those who find it taken. */
export function tryWatcherLock(home: string, program: string): Lock | null {
  const lock = tryLock(join(home, 'watch.lock'));
  if (lock) writeFileSync(join(home, 'watcher.json'), JSON.stringify({ program, pid: process.pid }));
  return lock;
}

/** Who took that lock last, in words that begin a sentence. */
export function watcherName(home: string): string {
  try {
    const { program, pid } = holder.parse(JSON.parse(readFileSync(join(home, 'watcher.json'), 'utf8')));
    return `${program} (process ${String(pid)})`;
  } catch {
    return 'Another Readlift process';
  }
}
