import type { Step } from '../../step';

/** A growing run asks at every batch what is left to do and how far it has got, and neither answer reads all its rows. */
const TABLES = `
  CREATE INDEX unstored_uploads ON uploads (submission_id) WHERE sha256 IS NULL;
  CREATE INDEX unchecked_sources ON sources (upload_id, position) WHERE report IS NULL;

  CREATE TABLE upload_totals (
    submission_id TEXT PRIMARY KEY,
    files INTEGER NOT NULL,
    files_stored INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    bytes_stored INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  INSERT INTO upload_totals
  SELECT submission_id, count(*), count(sha256), sum(size), sum(stored_bytes) FROM uploads GROUP BY submission_id;
`;

/** A run's every file is looked up in these, and finds itself: with all that is asked in the index, no row is read. */
const LOOKUPS = `
  DROP INDEX sources_by_fingerprint;
  CREATE INDEX sources_by_fingerprint ON sources (fingerprint, upload_id);
  DROP INDEX sources_by_reads;
  CREATE INDEX sources_by_reads ON sources (reads_key, fingerprint) WHERE reads_key IS NOT NULL;
`;

const count = (row: 'new' | 'old', sign: '+' | '-'): string => `
  UPDATE upload_totals SET files = files ${sign} 1, files_stored = files_stored ${sign} (${row}.sha256 IS NOT NULL),
    bytes = bytes ${sign} ${row}.size, bytes_stored = bytes_stored ${sign} ${row}.stored_bytes
  WHERE submission_id = ${row}.submission_id;`;

const TRIGGERS = `
  CREATE TRIGGER upload_added AFTER INSERT ON uploads BEGIN
    INSERT OR IGNORE INTO upload_totals VALUES (new.submission_id, 0, 0, 0, 0); ${count('new', '+')}
  END;
  CREATE TRIGGER upload_changed AFTER UPDATE OF submission_id, size, stored_bytes, sha256 ON uploads BEGIN
    INSERT OR IGNORE INTO upload_totals VALUES (new.submission_id, 0, 0, 0, 0); ${count('old', '-')} ${count('new', '+')}
  END;
  CREATE TRIGGER upload_removed AFTER DELETE ON uploads BEGIN ${count('old', '-')} END;
`;

export const SOURCES: Step[] = [TABLES, LOOKUPS, TRIGGERS];
