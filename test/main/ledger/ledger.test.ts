import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openDatabase } from '../../../src/main/ledger/database';
import { Ledger, openLedger } from '../../../src/main/ledger/ledger';
import { MIGRATIONS } from '../../../src/main/ledger/migrations';
import { tryLock } from '../../../src/main/support/lock';
import { tryWatcherLock } from '../../../src/main/support/watcher-lock';
import { scratchDir } from '../../support/scratch';

const NEXT = [...MIGRATIONS, ['CREATE TABLE later (x INTEGER) STRICT']];
const named = (name: string) => ({ type: 'preset-removed', data: { name } }) as const;
const names = (ledger) => ledger.events(['preset-removed'], { after: 0 }).map(({ data }) => data.name);

function usedLedger(migrations = MIGRATIONS) {
  const path = join(scratchDir(), 'ledger.sqlite');
  const ledger = openLedger(path, migrations);
  ledger.record(named('first'));
  ledger.close();
  return path;
}

test.each([
  ['overwritten', (bytes) => Buffer.alloc(bytes.length, 'x')],
  ['zeroed in the middle', (bytes) => bytes.fill(0, 4096, 12_288)],
  ['cut short', (bytes) => bytes.subarray(0, 6000)],
  ['emptied', () => Buffer.alloc(0)],
])('a ledger that was %s is named and left as it is', (_, damage) => {
  const path = usedLedger();
  const damaged = damage(readFileSync(path));
  writeFileSync(path, damaged);
  expect(() => openLedger(path)).toThrow(
    expect.objectContaining({ code: 'ledger-damaged', message: expect.stringContaining(path) }),
  );
  expect(readFileSync(path).equals(damaged)).toBe(true);
});

test('a ledger from a newer version is refused', () => {
  expect(() => openLedger(usedLedger(NEXT))).toThrow(expect.objectContaining({ code: 'ledger-too-new' }));
});

test('a migration keeps the data, and a backup of the old version', () => {
  const path = usedLedger();
  const migrated = openLedger(path, NEXT);
  const backup = openLedger(
    join(
      dirname(path),
      readdirSync(dirname(path)).find((name) => name.endsWith('.backup')),
    ),
  );
  expect([names(migrated), names(backup)]).toEqual([['first'], ['first']]);
  migrated.close();
  backup.close();
});

test('closing lets go of the file, which alone then holds everything', () => {
  const path = usedLedger();
  // SQLite removes its log only when the file is really closed.
  expect(readdirSync(dirname(path)).sort()).toEqual(['ledger.sqlite', 'ledger.sqlite.created']);
  renameSync(path, `${path}.moved`);
  const moved = openLedger(`${path}.moved`);
  expect(names(moved)).toEqual(['first']);
  moved.close();
});

test('the file itself is synced in a durable transaction, and shows what others write to it', () => {
  const path = usedLedger();
  const [ledger, other] = [openLedger(path), openLedger(path)];
  const [NORMAL, FULL] = [{ synchronous: 1 }, { synchronous: 2 }];
  const syncing = () => ledger.one(z.unknown(), 'PRAGMA ledger.synchronous');
  expect([syncing(), ledger.durably(syncing), syncing()]).toEqual([NORMAL, FULL, NORMAL]);
  const before = ledger.foreignVersion();
  other.record(named('second'));
  other.close();
  expect(ledger.foreignVersion()).not.toBe(before);
  expect(names(ledger)).toEqual(['first', 'second']);
  ledger.close();
});

test('a migration that fails changes nothing', () => {
  const path = usedLedger();
  expect(() =>
    openLedger(path, [...MIGRATIONS, [(rows) => rows.run('DELETE FROM events'), 'SELECT * FROM nowhere']]),
  ).toThrow('nowhere');
  const ledger = openLedger(path);
  expect(names(ledger)).toEqual(['first']);
  ledger.close();
});

test('a transaction that fails leaves nothing, and a full disk is named', () => {
  const ledger = openLedger(usedLedger());
  ledger.all(z.unknown(), 'PRAGMA ledger.max_page_count = 1');
  const overfill = () => {
    ledger.record(named('second'));
    ledger.record(named('x'.repeat(1e6)));
  };
  expect(() => ledger.durably(overfill)).toThrow(expect.objectContaining({ code: 'disk-full' }));
  expect(names(ledger)).toEqual(['first']);
  ledger.close();
});

test('an event is checked when it is written, and a damaged one does not stop the others being read', () => {
  const ledger = openLedger(usedLedger());
  expect(() => ledger.record({ type: 'preset-removed', data: { name: 7 } } as never)).toThrow('name');
  for (const name of ['second', 'third', 'fourth']) ledger.record(named(name));
  ledger.run("UPDATE events SET data = iif(seq = 2, '{', '{}') WHERE seq IN (2, 3)");
  expect(names(ledger)).toEqual(['first', 'fourth']);
  ledger.close();
});

test('a durable write inside a plain transaction ends in a synced commit that adds to the log', () => {
  const path = usedLedger();
  const database = openDatabase(path, MIGRATIONS);
  const prepare = database.prepare.bind(database);
  const commits = [];
  const logSize = () => statSync(`${path}-wal`).size;
  const observed = (sql) => {
    if (sql !== 'COMMIT') return prepare(sql);
    const run = () => {
      const [before, { synchronous }] = [logSize(), prepare('PRAGMA ledger.synchronous').get()];
      prepare(sql).run();
      if (logSize() > before) commits.push(synchronous === 2 ? 'synced' : 'plain');
    };
    return { run };
  };
  Object.defineProperty(database, 'prepare', { value: observed });
  const ledger = new Ledger(database, path);
  ledger.transaction(() => ledger.durably(() => ledger.record(named('second'))));
  expect(commits.splice(0)).toEqual(['plain', 'synced']);
  ledger.record(named('third'));
  ledger.durably(() => ledger.durably(() => ledger.record(named('fourth'))));
  expect(commits).toEqual(['plain', 'synced']);
  ledger.close();
});

test.each([
  ['a statement', (ledger) => ledger.run('DELETE FROM events')],
  ['a query that writes', (ledger) => ledger.get(z.unknown(), 'DELETE FROM events RETURNING seq')],
  ['a durable transaction', (ledger) => ledger.durably(() => ledger.record(named('second')))],
  ['a query of a table that has gone', (ledger) => ledger.all(z.unknown(), 'SELECT * FROM presets')],
])('once it is migrated under a process, %s is refused with the reason', (_, use) => {
  const path = usedLedger();
  const ledger = openLedger(path);
  const told = [];
  ledger.outdated.on(({ code }) => told.push(code));
  const newer = openLedger(path, [...MIGRATIONS, ['DROP TABLE presets']]);
  for (let tries = 0; tries < 2; tries++)
    expect(() => use(ledger)).toThrow(expect.objectContaining({ code: 'ledger-migrated' }));
  expect([told, names(newer)]).toEqual([['ledger-migrated'], ['first']]);
  ledger.close();
  newer.close();
});

test.each([
  ['engine', (home) => tryLock(join(home, 'engine.lock')), 'Quit the Readlift app'],
  ['watcher', (home) => tryWatcherLock(home, 'readlift watch'), `readlift watch (process ${process.pid})`],
])('it is not migrated while an older %s holds its lock', (_, take, advice) => {
  const path = usedLedger();
  const lock = take(dirname(path));
  expect(() => openLedger(path, NEXT)).toThrow(
    expect.objectContaining({
      code: 'ledger-in-use',
      kind: 'busy',
      message: expect.stringContaining(advice),
    }),
  );
  openLedger(path).close();
  expect(readdirSync(dirname(path)).filter((name) => name.endsWith('.backup'))).toEqual([]);
  lock.release();
  openLedger(path, NEXT).close();
  take(dirname(path)).release();
});

test('damage that shows in a later query is named, and a faulty query is not taken for it', () => {
  const path = usedLedger();
  const ledger = openLedger(path);
  expect(() => ledger.all(z.unknown(), "SELECT '{' ->> 'malformed'")).toThrow(
    expect.objectContaining({ code: 'ERR_SQLITE_ERROR' }),
  );
  ledger.all(z.unknown(), 'PRAGMA shrink_memory');
  writeFileSync(path, readFileSync(path).fill(0, 4096, 12_288));
  expect(() => names(ledger)).toThrow(expect.objectContaining({ code: 'ledger-damaged' }));
  ledger.close();
});
