/**
 * The binding cannot finalize a statement, so closing a connection leaves its file open until the statements are
 * collected, and Windows can neither move nor delete an open file. Detaching closes a file at once. So the file is
 * attached to a connection in memory: queries find its tables by their plain names, but a PRAGMA must name `SCHEMA`.
 */
import { DatabaseSync } from '@photostructure/sqlite';
import type { Rows, Step } from './step';

export type Database = InstanceType<typeof DatabaseSync>;

export const SCHEMA = 'ledger';
const WAITING = { timeout: 30_000 };

export function connect(path: string): Database {
  const database = new DatabaseSync(':memory:', WAITING);
  try {
    database.prepare(`ATTACH ? AS ${SCHEMA}`).run(path);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function disconnect(database: Database): void {
  try {
    database.exec(`DETACH ${SCHEMA}`);
  } finally {
    database.close();
  }
}

/**
 * One transaction on a direct connection, which alone can make tables. Only a step in code prepares statements, and
 * a new ledger has none to run, so its file closes at once.
 */
export function changeTables(path: string, stepsUnderLock: () => readonly Step[]): void {
  const database = new DatabaseSync(path, { ...WAITING, enableForeignKeyConstraints: false });
  const prepare = (sql: string) => database.prepare(sql);
  const rows: Rows = {
    all: (row, sql, ...params) =>
      prepare(sql)
        .all(...params)
        .map((found: unknown) => row.parse(found)),
    run: (sql, ...params) => void prepare(sql).run(...params),
  };
  try {
    database.exec('BEGIN IMMEDIATE');
    for (const step of stepsUnderLock()) {
      if (typeof step === 'string') database.exec(step);
      else step(rows);
    }
    database.exec('COMMIT');
  } finally {
    // Closing would not roll back while a statement keeps the connection alive.
    if (database.isTransaction) database.exec('ROLLBACK');
    database.close();
  }
}
