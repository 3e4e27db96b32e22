export const SUBMISSION_TABLES = `
  CREATE TABLE submissions (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    service TEXT NOT NULL,
    user_id TEXT NOT NULL,
    email TEXT NOT NULL,
    created_at TEXT NOT NULL,
    name TEXT NOT NULL,
    lab_name TEXT,
    sample_count INTEGER NOT NULL,
    request TEXT NOT NULL,      -- the job as it will be posted, less its file ids
    storage_region TEXT,
    checks TEXT NOT NULL,
    content_key TEXT NOT NULL,  -- which bytes are which sample
    options_key TEXT NOT NULL,
    follows TEXT REFERENCES submissions (id), -- the one that it runs again or corrects
    correction TEXT,            -- why; with a job, it supersedes that one
    status TEXT NOT NULL,       -- the state machine's value
    state TEXT GENERATED ALWAYS AS (status ->> 'state') STORED,
    job_id TEXT GENERATED ALWAYS AS (status ->> 'jobId') STORED,
    priority INTEGER NOT NULL DEFAULT 0,
    acknowledged INTEGER NOT NULL DEFAULT 0, -- whoever asked for it has been told how it ended
    wanted_at INTEGER NOT NULL DEFAULT 0,    -- rises each time a process asks for it to be worked on
    activity TEXT               -- what the working engine shows to other processes
  ) STRICT;
  CREATE INDEX submissions_by_state ON submissions (state);
  CREATE INDEX submissions_by_earlier ON submissions (follows) WHERE follows IS NOT NULL;
  CREATE UNIQUE INDEX one_submission_per_job ON submissions (service, job_id) WHERE job_id IS NOT NULL;

  CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id TEXT NOT NULL REFERENCES submissions (id),
    remote_name TEXT NOT NULL,
    sample TEXT NOT NULL,
    mate INTEGER,
    pair_key TEXT,              -- shared by two uploads whose reads are mates
    sealed INTEGER NOT NULL,
    size INTEGER NOT NULL DEFAULT 0,
    stored_bytes INTEGER NOT NULL DEFAULT 0,
    file_id TEXT,
    multipart_id TEXT,
    part_size INTEGER,          -- null when the upload began before its size was known
    sha256 TEXT,                -- set once the service holds the whole file
    verified INTEGER,
    reused INTEGER NOT NULL DEFAULT 0 -- its stored file is an earlier submission's
  ) STRICT;
  CREATE INDEX uploads_by_submission ON uploads (submission_id);

  CREATE TABLE sources (
    upload_id INTEGER NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    mtime_ms REAL NOT NULL,
    ctime_ms REAL NOT NULL,
    fingerprint TEXT NOT NULL,
    joiner TEXT,                -- hex of what parts it from the next source; null until it is checked
    report TEXT,                -- the result of its check
    reads_key TEXT GENERATED ALWAYS AS ((report ->> '$.whole.readsDigest') || (report ->> '$.whole.idsDigest')),
    PRIMARY KEY (upload_id, position)
  ) STRICT;
  CREATE INDEX sources_by_fingerprint ON sources (fingerprint);
  CREATE INDEX sources_by_reads ON sources (reads_key) WHERE reads_key IS NOT NULL;

  CREATE TABLE parts (
    upload_id INTEGER NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    length INTEGER NOT NULL,
    md5 TEXT NOT NULL,
    etag TEXT NOT NULL,
    verified INTEGER NOT NULL,
    PRIMARY KEY (upload_id, number)
  ) STRICT, WITHOUT ROWID;
`;
