/** Opens the ledger's file, refusing one that is damaged or newer, and brings it to today's version. */
import { closeSync, existsSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { Failure, fileCause, messageOf } from '../support/errors';
import { ensureFolderSync } from '../support/files';
import { changeTables, connect, SCHEMA, type Database } from './connection';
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
    refuseNewer(versionOf(database), path, migrations);
    refuseDamaged(database, path);
    enterWalMode(database);
    database.exec(`PRAGMA ${SCHEMA}.synchronous = NORMAL; PRAGMA foreign_keys = ON`);
    migrate(database, path, migrations);
    if (!existsSync(marker)) writeFileSync(marker, '');
    return database;
  } catch (error) {
    // Not detached: that would write the log into a file that is to be left as it is.
    database?.close();
    throw ledgerFailure(error, path);
  }
}

/** Turns what SQLite says of a bad disk or file into advice; any other error is a bug and stays as it is. */
export function ledgerFailure(error: unknown, path: string): unknown {
  if (error instanceof Failure) return error;
  const message = messageOf(error);
  if (/malformed|not a database/i.test(message)) return damaged(path, message);
  if (/disk is full|ENOSPC/i.test(message)) {
    return new Failure('disk-full', `The disk that holds ${path} is full. Free some space; nothing is lost.`);
  }
  if (/disk I\/O|readonly|unable to open|is locked|^E[A-Z]+:/.test(message)) {
    return new Failure(
      'ledger-unwritable',
      `Readlift cannot use its ledger ${path} because ${fileCause(error)}. Check that the folder is on a local disk with free space, and that you may write there.`,
    );
  }
  return error;
}

function damaged(path: string, cause: string): Failure {
  return new Failure(
    'ledger-damaged',
    `The ledger ${path} is damaged (${cause}). It has been left as it is, and nothing will be sent. Restore it from a backup, or check which analyses the service already has and move it aside to start a new one.`,
  );
}

function versionOf(database: Database): number {
  return z.object({ user_version: z.number() }).parse(database.prepare(`PRAGMA ${SCHEMA}.user_version`).get())
    .user_version;
}

function refuseNewer(version: number, path: string, migrations: readonly Migration[]): void {
  if (version > migrations.length) {
    throw new Failure(
      'ledger-too-new',
      `The ledger ${path} was written by a newer Readlift. It has been left as it is. Install the newer version to go on.`,
    );
  }
}

function refuseDamaged(database: Database, path: string): void {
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
      if (tries > 200 || !messageOf(error).includes('locked')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}

function migrate(database: Database, path: string, migrations: readonly Migration[]): void {
  const found = versionOf(database);
  if (found === migrations.length) return;
  if (found > 0)
    database.prepare(`VACUUM ${SCHEMA} INTO ?`).run(`${path}.v${String(found)}-${String(Date.now())}.backup`);
  changeTables(path, () => {
    // Another process, of this release or a later one, may have migrated it meanwhile.
    const version = versionOf(database);
    refuseNewer(version, path, migrations);
    const steps = version === 0 ? sqlOf(migrations) : migrations.slice(version).flat();
    return [...steps, `PRAGMA user_version = ${String(migrations.length)}`];
  });
}
