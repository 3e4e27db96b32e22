import type { Step } from '../../step';

const LET_GO = `'queued', 'queued-as-it-was', 'old', 'copy', 'late-files', 'already-sent', 'partly-sent', 'nothing-chosen',
  'nothing-new', 'cancelled', 'dismissed'`;
const LIVE = `'new', 'quiet', 'batch', 'marker', 'promised-files', 'expected-files', 'not-whole', 'needs-sheet', 'other-folder',
  'signed-out', 'network', 'stalled', 'unreadable', 'needs-control', 'needs-approval', 'nothing-to-send', 'gone'`;

export const RUNS: Step[] = [
  `
  ALTER TABLE runs RENAME COLUMN settled TO parked;
  ALTER TABLE runs ADD COLUMN planned_under TEXT; -- the stamps of the rules that its plan was made under
  CREATE INDEX runs_planned ON runs (folder_id) WHERE planned_under IS NOT NULL;

  -- Runs that a folder was keeping back when it was removed.
  CREATE TABLE withheld_runs (
    service TEXT NOT NULL,
    folder TEXT NOT NULL,
    path TEXT NOT NULL,
    key TEXT,
    is_own_path INTEGER NOT NULL  -- 0: a folder above the run's
  ) STRICT;
  CREATE INDEX withheld_by_path ON withheld_runs (path);
  CREATE INDEX withheld_by_key ON withheld_runs (key);
  `,
  `
  UPDATE runs SET planned_under = '["format-1"]'
  WHERE parked IS NULL OR record ->> 'code' = 'nothing-chosen' OR EXISTS (
    SELECT 1 FROM json_each(record, '$.submissions') AS own JOIN submissions ON submissions.id = own.value
    WHERE submissions.state NOT IN ('submitted', 'cancelled'));

  UPDATE runs SET requests = json_set(requests, '$.approval', json_object(
    'stamp', 'format-1', 'content', NULL, 'only', NULL,
    'waived', json(iif(requests ->> 'approved', '["needs-control"]', '[]'))))
  WHERE requests ->> 'approved' OR requests ->> 'submitNow';

  UPDATE runs SET record = json_set(json_remove(record, '$.code', '$.detail'),
    '$.state', iif(record ->> 'code' = 'already-sent', 'queued', state),
    '$.bytes', parked ->> 'bytes',
    '$.status', json_object(
      'code', iif(record ->> 'code' IN (${LET_GO}, ${LIVE}), record ->> 'code', 'problem'),
      'problem', record ->> 'code',
      'format1Words', record ->> 'detail',
      'isOverdue', json(iif(state = 'attention', 'true', 'false')),
      'isFinal', json(iif(state = 'skipped', 'true', 'false'))));
  `,
];
