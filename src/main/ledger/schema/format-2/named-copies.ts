/** Copies of saved outputs with the lab's names put back. */
export const NAMED_COPIES = `
  CREATE TABLE named_copies (
    path TEXT PRIMARY KEY,
    service TEXT NOT NULL,
    job_id TEXT NOT NULL,
    filename TEXT NOT NULL,
    size INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    made_from TEXT NOT NULL -- the SHA-256 of the output
  ) STRICT;
  CREATE INDEX named_copies_by_output ON named_copies (service, job_id, filename);
`;
