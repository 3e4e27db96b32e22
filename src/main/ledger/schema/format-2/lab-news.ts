/** What this workstation has learnt from a lab folder, and what it has told it. `folder_id` is the folder's own id. */
export const LAB_NEWS = `
  CREATE TABLE lab_code_keys (folder_id TEXT PRIMARY KEY, key_id TEXT NOT NULL REFERENCES code_keys (id)) STRICT;

  -- Times are milliseconds by this computer's clock, except for beat_at.
  CREATE TABLE lab_workstations (
    folder_id TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    os_user TEXT NOT NULL,
    beat_at REAL NOT NULL,
    first_looked_at REAL NOT NULL,
    looked_at REAL NOT NULL,
    heard_after REAL,           -- its last heartbeat came between these two looks
    heard_by REAL,
    PRIMARY KEY (folder_id, id)
  ) STRICT;

  -- How many entries of each workstation's journal have been taken in.
  CREATE TABLE lab_journals (
    folder_id TEXT NOT NULL,
    workstation_id TEXT NOT NULL,
    taken INTEGER NOT NULL,
    PRIMARY KEY (folder_id, workstation_id)
  ) STRICT;

  -- Entries that were passed over, and are tried again.
  CREATE TABLE lab_unread (
    folder_id TEXT NOT NULL,
    key TEXT NOT NULL,
    flaw TEXT,                  -- in words; null for one that was not there
    tries INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (folder_id, key)
  ) STRICT;

  -- This ledger's submissions, as they stood when they were last put in its journal.
  CREATE TABLE lab_told (
    folder_id TEXT NOT NULL,
    submission_id TEXT NOT NULL,
    stamp TEXT NOT NULL,
    PRIMARY KEY (folder_id, submission_id)
  ) STRICT, WITHOUT ROWID;

  -- The newest entry about each analysis that another workstation sent.
  CREATE TABLE sent_elsewhere (
    submission_id TEXT PRIMARY KEY,
    folder_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    code TEXT,
    words TEXT NOT NULL,        -- all that a search can match, folded
    entry TEXT NOT NULL
  ) STRICT;
  CREATE INDEX sent_elsewhere_by_code ON sent_elsewhere (code);
`;
