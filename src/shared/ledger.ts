/** The code with which a running Readlift stops once a newer one has upgraded its ledger. */
export const LEDGER_MIGRATED = 'ledger-migrated';
