import type { z } from 'zod';

export type SqlValue = string | number | null;

/** The ledger in the middle of a migration. Foreign keys are not enforced there, so no delete cascades. */
export type Rows = {
  all<T>(row: z.ZodType<T>, sql: string, ...params: SqlValue[]): T[];
  run(sql: string, ...params: SqlValue[]): void;
};

/** SQL, or code that converts stored rows. Code is not run for a new ledger, so only SQL may change tables. */
export type Step = string | ((rows: Rows) => void);
export type Migration = readonly Step[];

/** What makes the tables of a new ledger. */
export function sqlOf(migrations: readonly Migration[]): string[] {
  return migrations.flat().filter((step) => typeof step === 'string');
}
