import { DatabaseSync } from '@photostructure/sqlite';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { sqliteCode } from './errors';
import { ensureFolderSync } from './files';

export type Lock = { release(): void };

/** Takes a lock between processes, or returns null. It is an SQLite transaction, so the OS frees it at death. */
export function tryLock(path: string): Lock | null {
  ensureFolderSync(dirname(path));
  const database = new DatabaseSync(path);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if (sqliteCode(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
  return {
    release: () => {
      database.close();
    },
  };
}

export async function withLock<T>(
  path: string,
  work: () => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (;;) {
    const lock = tryLock(path);
    if (lock) {
      try {
        return await work();
      } finally {
        lock.release();
      }
    }
    await delay(20 + Math.random() * 30, undefined, { signal });
  }
}
