import { z } from 'zod';
import { Emitter } from '../support/emitter';
import { sqliteCode, systemCode, type Failure } from '../support/errors';
import { chainEntry, hashOf, NO_HASH, osUser } from './chain';
import { disconnect, SCHEMA, type Database } from './connection';
import { openDatabase, refuseDamaged } from './database';
import { EVENTS, parseEvent, type EventOf, type EventType } from './events';
import { isUnwritable, ledgerFailure, migratedMeanwhile } from './failures';
import { MIGRATIONS } from './migrations';
import type { SqlValue } from './step';

export type { SqlValue };
type LedgerEvent = EventOf & {
  submissionId?: string;
  /** Who did it, if not whoever is signed in. */
  user?: string;
};
export type RecordedEvent<T extends EventType = EventType> = EventOf<T> &
  Omit<z.infer<typeof eventRow>, 'type' | 'data'>;

type Statement = ReturnType<Database['prepare']>;

const versionRow = z.object({ data_version: z.number() });
const eventRow = chainEntry.pick({ seq: true, time: true, type: true, submissionId: true, data: true });
const formatRow = z.object({ user_version: z.number() });
const anyRow = z.object({});
const countRow = z.object({ count: z.number() });
const seqRow = z.object({ seq: z.number() });

/** Everything that Readlift remembers. Each feature keeps its own queries. */
export class Ledger {
  /** A newer release has migrated the ledger under this process, which writes nothing from then on. */
  readonly outdated = new Emitter<Failure>();
  /** The disk would not take a write. */
  readonly refused = new Emitter<Failure>();
  private readonly statements = new Map<string, Statement>();
  private readonly format: number;
  private migrated: Failure | null = null;
  private inTransaction = false;
  private owesSync = false;

  constructor(
    private readonly database: Database,
    readonly path: string,
  ) {
    this.format = this.formatNow();
  }

  /** Returns how many rows changed. */
  run(sql: string, ...params: SqlValue[]): number {
    return this.transaction(() => this.execute(sql, (statement) => statement.run(...params).changes));
  }

  /** A schema is compiled on first use, so a query that runs often should keep its own in a constant. */
  all<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T[] {
    return this.query(sql, (statement) => statement.all(...params).map((found: unknown) => row.parse(found)));
  }

  get<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T | null {
    return this.query(sql, (statement) => {
      const found: unknown = statement.get(...params);
      return found === undefined ? null : row.parse(found);
    });
  }

  /** For a query that always yields a row, such as a count. */
  one<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T {
    const found = this.get(row, sql, ...params);
    if (found === null) throw new Error(`No row from: ${sql}`);
    return found;
  }

  /** Whether the query yields a row. */
  has(sql: string, ...params: SqlValue[]): boolean {
    return this.get(anyRow, sql, ...params) !== null;
  }

  /** How many rows there are. `rows` is what would follow `FROM`. */
  count(rows: string, ...params: SqlValue[]): number {
    return this.one(countRow, `SELECT count(*) AS count FROM ${rows}`, ...params).count;
  }

  /** All or nothing. Inside another transaction it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.inTransaction) return work();
    this.owesSync = false;
    const result = this.commit(work);
    this.syncIfOwed();
    return result;
  }

  /**
   * A transaction that outlasts a power cut as well as a crash. It is on the disk when it returns or, inside another
   * transaction, when that one does.
   */
  durably<T>(work: () => T): T {
    if (this.inTransaction) {
      this.owesSync = true;
      return work();
    }
    this.database.exec(`PRAGMA ${SCHEMA}.synchronous = FULL; PRAGMA fullfsync = ON`);
    try {
      return this.commit(work);
    } finally {
      this.database.exec(`PRAGMA ${SCHEMA}.synchronous = NORMAL; PRAGMA fullfsync = OFF`);
    }
  }

  /** Looks whether the ledger was migrated under this process, and gives the reason to stop if so. */
  failure(): Failure | null {
    if (!this.migrated && this.database.isOpen && this.formatNow() !== this.format) {
      this.migrated = migratedMeanwhile(this.path);
      this.outdated.emit(this.migrated);
    }
    return this.migrated;
  }

  /** Appends to the audit log. The transaction keeps other processes from taking the same link of the chain. */
  record({ type, submissionId, user, data }: LedgerEvent): void {
    EVENTS[type].parse(data);
    this.transaction(() => {
      const last = this.get(
        z.object({ hash: z.string() }),
        'SELECT hash FROM events ORDER BY seq DESC LIMIT 1',
      );
      const entry = {
        seq: this.eventsRecorded() + 1,
        time: new Date().toISOString(),
        type,
        submissionId: submissionId ?? null,
        osUser: osUser(),
        user: user ?? this.signedInUser(),
        data: JSON.stringify(data),
        previous: last?.hash ?? NO_HASH,
      };
      this.run(
        'INSERT INTO events (seq, time, type, submission_id, os_user, user, data, previous, hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
        ...Object.values(entry),
        hashOf(entry),
      );
    });
  }

  /** The events of these types, oldest first: those of one submission, or those after a number. */
  events<T extends EventType>(
    types: readonly T[],
    which: { submissionId: string } | { after: number },
  ): RecordedEvent<T>[] {
    const [where, value] =
      'after' in which ? ['seq > ?', which.after] : ['submission_id = ?', which.submissionId];
    return this.all(
      eventRow,
      `SELECT seq, time, type, submission_id AS submissionId, data FROM events
       WHERE ${where} AND +type IN (SELECT value FROM json_each(?)) ORDER BY seq`,
      value,
      JSON.stringify(types),
    ).flatMap(({ type, data, ...entry }) => {
      const event = parseEvent(type as T, data);
      return event ? [{ ...entry, ...event }] : [];
    });
  }

  /** The number of the last event, even if it has since been deleted. */
  eventsRecorded(): number {
    return this.one(
      seqRow,
      `SELECT max(coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'events'), 0),
                  coalesce((SELECT max(seq) FROM events), 0)) AS seq`,
    ).seq;
  }

  /** A number that changes whenever another process has written. */
  foreignVersion(): number {
    return this.one(versionRow, `PRAGMA ${SCHEMA}.data_version`).data_version;
  }

  /** Changes whenever any process has written. */
  version(): string {
    return `${String(this.foreignVersion())} ${String(this.one(seqRow, 'SELECT total_changes() AS seq').seq)}`;
  }

  close(): void {
    if (this.database.isOpen) disconnect(this.database);
  }

  /** The email of the last to sign out, in any process, unless someone has signed in since. */
  justSignedOut(): string | null {
    const found = this.get(
      z.object({ email: z.string().nullable() }),
      `SELECT iif(type = 'signed-out' AND json_valid(data), data ->> 'email', NULL) AS email FROM events
       WHERE type IN ('signed-in', 'signed-out') ORDER BY seq DESC LIMIT 1`,
    );
    return found?.email ?? null;
  }

  /** The last to sign in, in any process, unless they have signed out. */
  private signedInUser(): string | null {
    const found = this.get(
      z.object({ user: z.string().nullable() }),
      `SELECT user FROM (SELECT seq, user FROM events WHERE type = 'signed-in' ORDER BY seq DESC LIMIT 1) AS last
       WHERE NOT EXISTS (SELECT 1 FROM events WHERE type = 'signed-out' AND seq > last.seq
                         AND iif(json_valid(data), data ->> 'email', user) = last.user)`,
    );
    return found?.user ?? null;
  }

  private commit<T>(work: () => T): T {
    this.execute('BEGIN IMMEDIATE', (statement) => statement.run());
    this.inTransaction = true;
    try {
      // Asked under the write lock, so no migration can come between the answer and the work.
      const failure = this.failure();
      if (failure) throw failure;
      const result = work();
      this.execute('COMMIT', (statement) => statement.run());
      return result;
    } catch (error) {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  /** An open transaction cannot become a synced one, but a synced write after it takes the whole log to the disk. */
  private syncIfOwed(): void {
    if (this.owesSync) this.durably(() => this.run(`PRAGMA ${SCHEMA}.user_version = ${String(this.format)}`));
  }

  private formatNow(): number {
    try {
      return formatRow.parse(this.prepare(`PRAGMA ${SCHEMA}.user_version`).get()).user_version;
    } catch (error) {
      throw ledgerFailure(error, this.path);
    }
  }

  /** A query that also writes gets a transaction, like any other write. */
  private query<T>(sql: string, work: (statement: Statement) => T): T {
    return sql.includes('RETURNING')
      ? this.transaction(() => this.execute(sql, work))
      : this.execute(sql, work);
  }

  private execute<T>(sql: string, work: (statement: Statement) => T): T {
    try {
      return work(this.prepare(sql));
    } catch (error) {
      const explained = this.explain(error);
      if (isUnwritable(explained)) this.refused.emit(explained);
      throw explained;
    }
  }

  private explain(error: unknown): unknown {
    try {
      // The binding gives no code when a query of many rows fails, so the file is asked whether it is at fault.
      if (systemCode(error) === 'ERR_SQLITE_ERROR' && !sqliteCode(error))
        refuseDamaged(this.database, this.path);
      return this.failure() ?? ledgerFailure(error, this.path);
    } catch (cause) {
      return ledgerFailure(cause, this.path);
    }
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

export function openLedger(path: string, migrations = MIGRATIONS): Ledger {
  return new Ledger(openDatabase(path, migrations), path);
}
