/** Opens the ledger's file, refusing one that is damaged or newer, and brings it to today's version. */
import { closeSync, existsSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { sqliteCode } from '../support/errors';
import { ensureFolderSync } from '../support/files';
import { tryLock, type Lock } from '../support/lock';
import { watcherName } from '../support/watcher-lock';
import { changeTables, connect, SCHEMA, type Database } from './connection';
import { damaged, inUseByOlder, ledgerFailure, tooNew } from './failures';
import { sqlOf, type Migration } from './step';

export function openDatabase(path: string, migrations: readonly Migration[]): Database {
  // SQLite takes an empty file for a new ledger; the marker tells a truncated one from that.
  const marker = `${path}.created`;
  if (existsSync(marker) && statSync(path, { throwIfNoEntry: false })?.size === 0) {
    throw damaged(path, 'the file is empty');
  }
  let database: Database | undefined;
  try {
    ensureFolderSync(dirname(path), 0o700);
    if (!existsSync(path)) {
      rmSync(marker, { force: true });
      closeSync(openSync(path, 'a', 0o600));
    }
    database = connect(path);
    if (versionOf(database) > migrations.length) throw tooNew(path);
    refuseDamaged(database, path);
    enterWalMode(database);
    database.exec(`PRAGMA ${SCHEMA}.synchronous = NORMAL; PRAGMA foreign_keys = ON`);
    migrate(database, path, migrations);
    if (!existsSync(marker)) writeFileSync(marker, '');
    return database;
  } catch (error) {
    // Closed without detaching, which would copy the write-ahead log into a file that must be left as it is.
    database?.close();
    throw ledgerFailure(error, path);
  }
}

function versionOf(database: Database): number {
  return z.object({ user_version: z.number() }).parse(database.prepare(`PRAGMA ${SCHEMA}.user_version`).get())
    .user_version;
}

export function refuseDamaged(database: Database, path: string): void {
  const check = z
    .object({ quick_check: z.string() })
    .parse(database.prepare(`PRAGMA ${SCHEMA}.quick_check(1)`).get());
  if (check.quick_check !== 'ok') throw damaged(path, 'it failed its integrity check');
}

/** This change ignores the busy timeout, so two first starts at once have to take turns. */
function enterWalMode(database: Database): void {
  for (let tries = 1; ; tries++) {
    try {
      database.exec(`PRAGMA ${SCHEMA}.journal_mode = WAL`);
      return;
    } catch (error) {
      if (tries > 200 || sqliteCode(error) !== 'SQLITE_BUSY') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

function migrate(database: Database, path: string, migrations: readonly Migration[]): void {
  if (versionOf(database) === migrations.length) return;
  const stamp = `PRAGMA user_version = ${String(migrations.length)}`;
  const home = dirname(path);
  const locks: Lock[] = [];
  try {
    changeTables(path, () => {
      // Another process, of this release or a later one, may have migrated it meanwhile.
      const version = versionOf(database);
      if (version > migrations.length) throw tooNew(path);
      if (version === migrations.length) return [];
      if (version === 0) return [...sqlOf(migrations), stamp];
      // A process that holds either lock opened the ledger without migrating it, so it is an older release.
      for (const name of ['watch.lock', 'engine.lock']) {
        const lock = tryLock(join(home, name));
        if (!lock) throw inUseByOlder(path, name === 'watch.lock' ? watcherName(home) : null);
        locks.push(lock);
      }
      database
        .prepare(`VACUUM ${SCHEMA} INTO ?`)
        .run(`${path}.v${String(version)}-${String(Date.now())}.backup`);
      return [...migrations.slice(version).flat(), stamp];
    });
  } finally {
    for (const lock of locks) lock.release();
  }
}
