import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCHEMA } from '../../src/main/ledger/connection';
import { openLedger } from '../../src/main/ledger/ledger';
import { MIGRATIONS } from '../../src/main/ledger/migrations';
import { sqlOf } from '../../src/main/ledger/step';
import { SUBMISSION_STATES } from '../../src/shared/submission';
import { query, tablesOf } from '../fixtures/dump';
import { fixtureDir, fixtureText, restoreLedger } from '../fixtures/fixture';
import { scratchDir } from '../support/scratch';

/** A format gets its fixture when it is released. Only the newest may lack one. */
const RELEASED = MIGRATIONS.map((_, index) => index + 1).filter(
  (format) => format < MIGRATIONS.length || existsSync(fixtureDir(format)),
);

test.each(RELEASED)(
  'migration %i is as it was released: a change to the tables is a new migration',
  (format) => {
    expect(sqlOf([MIGRATIONS[format - 1]]).join('\n')).toBe(fixtureText(format, `migration-${format}.sql`));
  },
);

test('the newest fixture has rows in every table, and a submission in every state', () => {
  const path = join(scratchDir(), 'ledger.sqlite');
  restoreLedger(RELEASED.at(-1), path);
  expect(tablesOf(path).filter((table) => query(path, `SELECT 1 FROM ${table}`).length === 0)).toEqual([]);
  expect(query(path, 'SELECT DISTINCT state FROM submissions ORDER BY 1').map(({ state }) => state)).toEqual(
    SUBMISSION_STATES.toSorted(),
  );
  expect(query(path, `PRAGMA ${SCHEMA}.foreign_key_check`)).toEqual([]);
});

test.each([...RELEASED, '1-build'])(
  'format %s migrates to the tables of a new ledger, with no broken reference',
  (format) => {
    const [migrated, fresh] = [scratchDir(), scratchDir()].map((dir) => join(dir, 'ledger.sqlite'));
    restoreLedger(format, migrated);
    for (const path of [migrated, fresh]) openLedger(path).close();
    const tables = `SELECT name, sql FROM ${SCHEMA}.sqlite_schema ORDER BY name`;
    expect(query(migrated, tables)).toEqual(query(fresh, tables));
    expect(query(migrated, `PRAGMA ${SCHEMA}.foreign_key_check`)).toEqual([]);
    expect(query(migrated, "SELECT id FROM uploads WHERE sample_id = ''")).toEqual([]);
  },
);
