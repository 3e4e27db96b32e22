import { z } from 'zod';
import type { Step } from '../../step';

const TABLES = `
  -- Its line of analyses, as a path of ids that begins with the first one's. It grows only where a correction splits
  -- an analysis in several. Two submissions are in one line when one's path begins with the other's. Null for a first one.
  ALTER TABLE submissions ADD COLUMN line TEXT;
  ALTER TABLE submissions ADD COLUMN run_folder TEXT;
  ALTER TABLE submissions ADD COLUMN run_marks TEXT NOT NULL DEFAULT '[]'; -- the ids by which read headers name its run
  ALTER TABLE submissions ADD COLUMN recipe TEXT; -- how its reads are prepared; null when they go as they lie
  CREATE INDEX corrections ON submissions (seq) WHERE correction IS NOT NULL;

  -- What it was planned from, as gzipped JSON in base 64.
  CREATE TABLE submission_inputs (
    submission_id TEXT NOT NULL REFERENCES submissions (id),
    piece INTEGER NOT NULL,
    packed TEXT NOT NULL,
    PRIMARY KEY (submission_id, piece)
  ) STRICT;

  -- The rights that a submission may hold in the lab folder, until its job is recorded there or they are given back.
  CREATE TABLE rights_taken (
    submission_id TEXT PRIMARY KEY REFERENCES submissions (id),
    keys TEXT NOT NULL
  ) STRICT;

  -- What other features may know of submissions. A correction supersedes all before it in its line, once it has a job
  -- and unless that job fails.
  CREATE VIEW submission_facts AS
  SELECT own.seq, own.id, own.service, own.user_id, own.email, own.created_at, own.name, own.lab_name, own.sample_count,
    own.request, own.storage_region, own.checks, own.state, own.job_id, own.follows, own.correction, own.recipe,
    own.status ->> '$.hold.code' AS hold_code, own.status ->> '$.hold.message' AS hold_message,
    own.status ->> 'approved' AS approved, own.status ->> 'sealed' AS sealed,
    own.status ->> 'sentBy' AS sent_from,
    (SELECT status FROM jobs WHERE jobs.service = own.service AND jobs.id = own.job_id) AS job_status,
    (SELECT later.id FROM submissions AS later INDEXED BY corrections
     WHERE later.correction IS NOT NULL AND later.seq > own.seq AND later.job_id IS NOT NULL AND own.job_id IS NOT NULL
       AND (instr(later.line, coalesce(own.line, own.id || '/')) = 1 OR instr(own.line, later.line) = 1)
       AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.service = later.service AND jobs.id = later.job_id
                       AND jobs.status IN ('failure', 'marked_in_error'))
     ORDER BY later.seq DESC LIMIT 1) AS superseded_by
  FROM submissions AS own;

  UPDATE submissions SET status = json_set(status, '$.hold.message', replace(status ->> '$.hold.message', ' (--again)', ''))
  WHERE state = 'held';
`;

/** The analyses of one draft were accepted within this time of each other. */
const TOGETHER_SECONDS = 2;

const lines: Step = (rows) => {
  const followers = rows.all(
    z.object({ id: z.string(), follows: z.string(), isSplit: z.number() }),
    `SELECT id, follows, EXISTS (SELECT 1 FROM submissions AS other
       WHERE other.follows = own.follows AND abs(other.seq - own.seq) = 1 AND other.correction IS own.correction
         AND other.content_key != own.content_key
         AND abs(unixepoch(other.created_at) - unixepoch(own.created_at)) <= ?) AS isSplit
     FROM submissions AS own WHERE follows IS NOT NULL ORDER BY seq`,
    TOGETHER_SECONDS,
  );
  for (const { id, follows, isSplit } of followers)
    rows.run(
      `UPDATE submissions SET line = (SELECT coalesce(line, id || '/') FROM submissions WHERE id = ?) || ? WHERE id = ?`,
      follows,
      isSplit ? `${id}/` : '',
      id,
    );
};

/** The ids of the protocol and the acquisition, at the end of the name of one of MinKNOW's batches. */
const BATCH_IDS = /(?:_([0-9a-f]{8}))?_([0-9a-f]{8})_\d+\.[a-z.]+$/;

const runs: Step = (rows) => {
  const text = z.string().nullable();
  const submissions = rows.all(
    z.object({ id: z.string(), runId: text, flowCell: text, folder: text, path: text }),
    `SELECT id, run ->> 'id' AS runId, run ->> 'flowCell' AS flowCell, run ->> 'folder' AS folder, path FROM (
       SELECT id, (SELECT data -> 'run' FROM events WHERE submission_id = own.id AND type IN ('accepted', 'sealed')
                   ORDER BY seq DESC LIMIT 1) AS run,
         (SELECT path FROM uploads JOIN sources ON upload_id = uploads.id WHERE submission_id = own.id LIMIT 1) AS path
       FROM submissions AS own)`,
  );
  for (const { id, runId, flowCell, folder, path } of submissions) {
    const [, protocol, acquisition] = BATCH_IDS.exec(path ?? '') ?? [];
    const marks = [runId?.split('_').at(-1), flowCell, protocol, acquisition];
    rows.run(
      'UPDATE submissions SET run_folder = ?, run_marks = ? WHERE id = ?',
      folder,
      JSON.stringify([...new Set(marks.filter((mark) => mark && mark !== '00000000'))]),
      id,
    );
  }
};

export const SUBMISSIONS: Step[] = [TABLES, lines, runs];
