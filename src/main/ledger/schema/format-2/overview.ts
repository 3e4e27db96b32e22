/** Such a run has no row of its own: it was never meant to be sent from its folder. */
const isShown = (record: string): string =>
  `(${record} ->> '$.status.code' NOT IN ('old', 'copy', 'other-folder', 'already-sent', 'nothing-new')
    AND NOT coalesce(${record} ->> '$.status.isSentElsewhere', 0))`;
const NOW = `strftime('%Y-%m-%dT%H:%M:%fZ')`;
const submissionOf = (event: string): string =>
  `coalesce(${event}.submission_id, iif(json_valid(${event}.data),
    (SELECT id FROM submissions WHERE service = ${event}.data ->> 'service' AND job_id = ${event}.data ->> 'jobId'), NULL))`;

/** Triggers keep these, so that the newest runs are found without reading years of them. */
export const OVERVIEW = `
  CREATE TABLE run_submissions (
    submission_id TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    PRIMARY KEY (submission_id, run_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX submissions_of_run ON run_submissions (run_id);

  -- When something last happened to a watched run, or to a submission.
  CREATE TABLE last_changes (
    run_id INTEGER UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    submission_id TEXT UNIQUE,
    time TEXT NOT NULL,
    job_changed_at TEXT,
    checked_at TEXT
  ) STRICT;
  CREATE INDEX changes_by_time ON last_changes (time);
  CREATE INDEX changes_before_job ON last_changes (submission_id) WHERE job_changed_at IS NULL;

  -- The news that a person has seen.
  CREATE TABLE acknowledged (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  CREATE INDEX runs_by_state ON runs (state);
  CREATE INDEX runs_claimed ON runs (id) WHERE record ->> 'claim' IS NOT NULL;
  CREATE INDEX jobs_without_success ON jobs (status) WHERE status != 'success';
  CREATE INDEX notices_by_submission ON notices (submission_id, path);

  CREATE TRIGGER run_changed AFTER UPDATE OF record, requests ON runs BEGIN
    INSERT INTO run_submissions
    SELECT value, new.id FROM (
      SELECT value FROM json_each(new.record, '$.submissions') UNION SELECT value FROM json_each(new.requests, '$.interim'))
    WHERE true ON CONFLICT DO NOTHING;
    DELETE FROM last_changes WHERE run_id = new.id AND NOT ${isShown('new.record')};
    INSERT INTO last_changes (run_id, time) SELECT new.id, ${NOW}
    WHERE new.record ->> '$.status.code' IS NOT old.record ->> '$.status.code' AND ${isShown('new.record')}
    ON CONFLICT (run_id) DO UPDATE SET time = excluded.time;
  END;

  CREATE TRIGGER submission_changed AFTER INSERT ON events BEGIN
    INSERT INTO last_changes (submission_id, time, job_changed_at)
    SELECT id, new.time, iif(new.type = 'job-status', new.time, NULL) FROM (SELECT ${submissionOf('new')} AS id)
    WHERE id IS NOT NULL
    ON CONFLICT (submission_id) DO UPDATE SET time = excluded.time, job_changed_at = coalesce(excluded.job_changed_at, job_changed_at);
  END;

  CREATE TRIGGER source_checked AFTER UPDATE OF report ON sources WHEN new.report IS NOT NULL BEGIN
    INSERT INTO last_changes (submission_id, time, checked_at)
    SELECT submission_id, ${NOW}, ${NOW} FROM uploads WHERE id = new.upload_id
    ON CONFLICT (submission_id) DO UPDATE SET checked_at = excluded.checked_at;
  END;

  INSERT OR IGNORE INTO run_submissions
  SELECT value, runs.id FROM runs, json_each(record, '$.submissions')
  UNION SELECT value, runs.id FROM runs, json_each(requests, '$.interim');

  INSERT INTO last_changes (submission_id, time, job_changed_at)
  SELECT id, max(time), max(iif(type = 'job-status', time, NULL))
  FROM (SELECT ${submissionOf('events')} AS id, time, type FROM events UNION ALL SELECT id, created_at, '' FROM submissions)
  WHERE id IN (SELECT id FROM submissions) GROUP BY id;

  INSERT INTO last_changes (run_id, time)
  SELECT runs.id, strftime('%Y-%m-%dT%H:%M:%fZ', coalesce(parked ->> 'newestMs', record ->> 'grewAt', added_at) / 1000.0, 'unixepoch')
  FROM runs JOIN folders ON folders.id = folder_id WHERE ${isShown('record')};

  -- An upgrade does not bring up the failures of years.
  INSERT INTO acknowledged SELECT job_status || ':' || id FROM submission_facts JOIN last_changes ON submission_id = id
  WHERE job_status IN ('failure', 'marked_in_error') AND unixepoch(time) < unixepoch('now', '-7 days');
`;
