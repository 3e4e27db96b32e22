/** Where the watched run of a submission stands, for those who do not own the table of runs. */
export const RUN_WAITS = `
  CREATE VIEW run_waits AS
  SELECT own.value AS submission_id, runs.state = 'attention' AS needs_person,
    coalesce(runs.record ->> 'hasMarker', 0) AS has_ended
  FROM runs, json_each(runs.record, '$.submissions') AS own
  WHERE runs.state IN ('waiting', 'attention');
`;
