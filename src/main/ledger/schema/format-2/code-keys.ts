import type { Step } from '../../step';

const TABLES = `
  -- The keys that names are coded with. None is ever removed: analyses that were sent under it must still be found.
  CREATE TABLE code_keys (
    id TEXT PRIMARY KEY,
    secret TEXT NOT NULL,       -- in hex
    is_current INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE UNIQUE INDEX current_code_key ON code_keys (is_current) WHERE is_current;
`;

export const CODE_KEYS: Step[] = [TABLES];
