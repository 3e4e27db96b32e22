import type { Step } from '../../step';

const TABLES = `
  ALTER TABLE uploads ADD COLUMN prepared INTEGER NOT NULL DEFAULT 0; -- it is made of pieces, never of its sources

  -- What may leave of one source. The row outlives the staged file, for the receipt.
  CREATE TABLE pieces (
    upload_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    staged_path TEXT,           -- null once the staged file is gone
    size INTEGER NOT NULL,      -- 0 when no read was left
    sha256 TEXT NOT NULL,
    source_sha256 TEXT NOT NULL,
    reads_in INTEGER NOT NULL,
    reads_removed INTEGER,      -- null without host removal
    PRIMARY KEY (upload_id, position),
    FOREIGN KEY (upload_id, position) REFERENCES sources (upload_id, position) ON DELETE CASCADE
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX staged_pieces ON pieces (upload_id, size) WHERE staged_path IS NOT NULL;
`;

export const PIECES: Step[] = [TABLES];
