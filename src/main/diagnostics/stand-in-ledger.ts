import { connect } from '../ledger/connection';
import { Ledger } from '../ledger/ledger';
import { MIGRATIONS } from '../ledger/migrations';
import { sqlOf } from '../ledger/step';

/** An empty ledger in memory, so that the doctor and the disk alert work when the real one does not open. Never submit with it. */
export function standInLedger(): Ledger {
  const database = connect(':memory:');
  for (const sql of sqlOf(MIGRATIONS)) database.exec(sql);
  return new Ledger(database, ':memory:');
}
