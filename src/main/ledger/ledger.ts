import { z } from 'zod';
import { chainEntry, hashOf, NO_HASH, osUser } from './chain';
import { disconnect, SCHEMA, type Database } from './connection';
import { ledgerFailure, openDatabase } from './database';
import { EVENTS, parseEvent, type EventOf, type EventType } from './events';
import { MIGRATIONS } from './migrations';
import type { SqlValue } from './step';

export type { SqlValue };
export type LedgerEvent = EventOf & {
  submissionId?: string;
  /** Who did it, if not whoever is signed in. */
  user?: string;
};
export type RecordedEvent<T extends EventType = EventType> = EventOf<T> &
  Omit<z.infer<typeof eventRow>, 'type' | 'data'>;

type Statement = ReturnType<Database['prepare']>;

const versionRow = z.object({ data_version: z.number() });
const eventRow = chainEntry.pick({ seq: true, time: true, type: true, submissionId: true, data: true });
const seqRow = z.object({ seq: z.number() });

/** Everything that Readlift remembers. Each feature keeps its own queries. */
export class Ledger {
  private readonly statements = new Map<string, Statement>();
  private inTransaction = false;

  constructor(
    private readonly database: Database,
    readonly path: string,
  ) {}

  /** Returns how many rows changed. */
  run(sql: string, ...params: SqlValue[]): number {
    return this.guarded(() => this.prepare(sql).run(...params)).changes;
  }

  /** A schema is compiled on first use, so a query that runs often should keep its own in a constant. */
  all<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T[] {
    const rows = this.guarded((): unknown[] => this.prepare(sql).all(...params));
    return rows.map((found) => row.parse(found));
  }

  get<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T | null {
    return this.all(row, sql, ...params)[0] ?? null;
  }

  /** For a query that always yields a row, such as a count. */
  one<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T {
    const found = this.get(row, sql, ...params);
    if (found === null) throw new Error(`No row from: ${sql}`);
    return found;
  }

  /** All or nothing. Inside another transaction it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  /** A transaction that is on the disk when it returns, so that it outlasts a power cut as well as a crash. */
  durably<T>(work: () => T): T {
    if (this.inTransaction) return work();
    this.database.exec(`PRAGMA ${SCHEMA}.synchronous = FULL; PRAGMA fullfsync = ON`);
    try {
      return this.transaction(work);
    } finally {
      this.database.exec(`PRAGMA ${SCHEMA}.synchronous = NORMAL; PRAGMA fullfsync = OFF`);
    }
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

  close(): void {
    if (this.database.isOpen) disconnect(this.database);
  }

  /** The last to sign in, in any process, unless they have signed out. */
  private signedInUser(): string | null {
    const found = this.get(
      z.object({ user: z.string().nullable() }),
      `SELECT user FROM (SELECT seq, user FROM events WHERE type = 'signed-in' ORDER BY seq DESC LIMIT 1) AS last
       WHERE NOT EXISTS (SELECT 1 FROM events WHERE type = 'signed-out' AND seq > last.seq AND user = last.user)`,
    );
    return found?.user ?? null;
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw ledgerFailure(error, this.path);
    }
  }
}

export function openLedger(path: string, migrations = MIGRATIONS): Ledger {
  return new Ledger(openDatabase(path, migrations), path);
}
