/** Why a ledger cannot be used, and what to do about it. */
import { dirname } from 'node:path';
import { LEDGER_MIGRATED } from '../../shared/ledger';
import { isOnFullDisk } from '../support/disk-room';
import { Failure, fileCause, messageOf, sqliteCode, systemCode } from '../support/errors';

const DAMAGED = ['SQLITE_CORRUPT', 'SQLITE_NOTADB'];
const FULL = ['SQLITE_FULL', 'ENOSPC'];
const UNWRITABLE = /^(SQLITE_(IOERR|READONLY|CANTOPEN|BUSY|LOCKED|PERM)|E[A-Z]+|UNKNOWN)$/;

/** Turns the code of a bad disk or file into advice; any other error is a bug and stays as it is. */
export function ledgerFailure(error: unknown, path: string): unknown {
  if (error instanceof Failure) return error;
  const code = sqliteCode(error) ?? systemCode(error) ?? '';
  if (DAMAGED.includes(code)) return damaged(path, messageOf(error));
  // With no room for its shared memory, SQLite reports only an I/O error.
  if (FULL.includes(code) || (code === 'SQLITE_IOERR' && isOnFullDisk(dirname(path))))
    return new Failure('disk-full', `The disk that holds ${path} is full. Free some space; nothing is lost.`);
  if (!UNWRITABLE.test(code)) return error;
  return new Failure(
    'ledger-unwritable',
    `Readlift cannot use its ledger ${path} because ${fileCause(error)}. Check that the folder is on a local disk with free space, and that you may write there.`,
  );
}

export function isUnwritable(error: unknown): error is Failure {
  return error instanceof Failure && (error.code === 'disk-full' || error.code === 'ledger-unwritable');
}

export function damaged(path: string, cause: string): Failure {
  return new Failure(
    'ledger-damaged',
    `The ledger ${path} is damaged (${cause}). It has been left as it is, and nothing will be sent. Restore it from a backup, or check which analyses the service already has and move it aside to start a new one.`,
  );
}

export function tooNew(path: string): Failure {
  return new Failure(
    'ledger-too-new',
    `The ledger ${path} was written by a newer Readlift. It has been left as it is. Install the newer version to go on.`,
  );
}

export function migratedMeanwhile(path: string): Failure {
  return new Failure(
    LEDGER_MIGRATED,
    `A newer Readlift has upgraded the ledger ${path}, so this one has stopped. Nothing is lost. Start the newer version, which carries on with the work.`,
  );
}

/** `watcher` names the process, when it is one that watches. */
export function inUseByOlder(path: string, watcher: string | null): Failure {
  const stop = watcher
    ? `${watcher} is still watching folders with it. Stop that`
    : 'It is still at work. Quit the Readlift app (from its tray icon), or stop the readlift watch, submit or resume that is running';
  return new Failure(
    'ledger-in-use',
    `The ledger ${path} cannot be upgraded while an older Readlift is using it. ${stop}, then start this version again. It carries on with the unfinished work.`,
    'busy',
  );
}
