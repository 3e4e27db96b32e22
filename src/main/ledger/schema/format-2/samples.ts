import { z } from 'zod';
import { groupBy } from '../../../support/collections';
import type { Rows, Step } from '../../step';

const TABLES = `
  -- Every sample of a run as one plan saw it, and where they came from.
  CREATE TABLE manifests (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id TEXT UNIQUE REFERENCES submissions (id), -- null for a watched run that made no submission
    interim INTEGER NOT NULL,
    run_key TEXT NOT NULL,      -- the identity of its run, or of its loose files
    run TEXT,
    roots TEXT NOT NULL,
    sheets TEXT NOT NULL,
    left_out TEXT NOT NULL,
    edits TEXT NOT NULL,
    recorded_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')) -- dates one that has no submission
  ) STRICT;
  CREATE INDEX manifests_by_run ON manifests (run_key);

  CREATE TABLE samples (
    manifest INTEGER NOT NULL REFERENCES manifests (seq) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,           -- its identity within its run
    name TEXT NOT NULL,
    barcode TEXT,
    role TEXT NOT NULL,
    metadata TEXT NOT NULL,
    stem TEXT,                  -- its name at the service
    unsent TEXT,                -- its outcome when it is in no analysis, with a code and a reason
    code TEXT,
    reason TEXT,
    listed INTEGER NOT NULL DEFAULT 0, -- a sheet names it, though it is in no analysis
    reads INTEGER,
    bases INTEGER,
    mean_quality REAL,
    host_reads INTEGER,
    PRIMARY KEY (manifest, position)
  ) STRICT, WITHOUT ROWID;

  CREATE INDEX samples_by_name ON samples (name COLLATE NOCASE);

  -- The samples that a person has been told were not sent.
  CREATE TABLE samples_told (
    run_key TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (run_key, name)
  ) STRICT, WITHOUT ROWID;

  ALTER TABLE uploads ADD COLUMN sample_id TEXT NOT NULL DEFAULT '';
  ALTER TABLE uploads ADD COLUMN added_from TEXT; -- in a top-up, the submission of the earlier run that it is from
`;

const text = z.string().nullable();
const submissionRow = z.object({ id: z.string(), follows: text, origin: text, plan: text });
const uploadRow = z.object({ id: z.number(), sample: z.string(), remoteName: z.string() });
const planned = z.object({
  name: z.string(),
  stem: z.string(),
  barcode: text,
  negativeControl: z.boolean(),
  metadata: z.unknown(),
});
const recordedPlan = z.object({
  samples: z.array(planned),
  roots: z.array(z.string()),
  run: z.looseObject({ id: text, folder: z.string(), flowCell: text }).nullable(),
  sheets: z.array(z.string()),
  leftOut: z.array(z.looseObject({ path: z.string(), code: z.string(), reason: z.string() })),
  edits: z.array(z.string()),
});
type RecordedPlan = z.infer<typeof recordedPlan>;

const NO_PLAN: RecordedPlan = { samples: [], roots: [], run: null, sheets: [], leftOut: [], edits: [] };
/** The codes under which format 1 listed the files of a whole sample as left out. */
const EXCLUSIONS = new Set([
  'excluded',
  'not-in-sheet',
  'filtered',
  'other-folder',
  'not-in-interim',
  'already-sent',
]);
const BARCODE = /(?<![a-z\d])(barcode\d+|bc\d{4}|IonXpress_\d+)(?![a-z\d])/i;
const FILE_SUFFIXES = /(_S\d+)?(_L\d{3})?(_R?[12])?(_\d+)?\.(f(ast)?q(\.gz)?|bam)$/i;
const EXCLUDED_BY_HAND = /^(.*): excluded changed from “no” to “yes”$/s;

/** Format 1 kept a submission's samples in its events. */
function giveSamplesRows(rows: Rows): void {
  const runKeys = new Map<string | null, string>();
  for (const { id, follows, origin, plan: recorded } of rows.all(
    submissionRow,
    `SELECT id, follows,
       (SELECT data ->> 'origin' FROM events WHERE submission_id = own.id AND type = 'accepted' AND json_valid(data)) AS origin,
       (SELECT data FROM events WHERE submission_id = own.id AND type IN ('accepted', 'sealed') AND json_valid(data)
        ORDER BY seq DESC LIMIT 1) AS plan
     FROM submissions AS own ORDER BY seq`,
  )) {
    const plan = recordedPlan.catch(NO_PLAN).parse(JSON.parse(recorded ?? 'null'));
    const { run, roots, sheets, leftOut, edits } = plan;
    const runKey = run?.id
      ? `id ${run.id} ${run.flowCell ?? ''}`
      : (runKeys.get(follows) ?? (run ? `folder ${run.folder}` : `submission ${id}`));
    runKeys.set(id, runKey);
    rows.run(
      'INSERT INTO manifests (submission_id, interim, run_key, run, roots, sheets, left_out, edits) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      id,
      Number(origin === 'interim'),
      runKey,
      run && JSON.stringify(run),
      ...[roots, sheets, leftOut, edits].map((value) => JSON.stringify(value)),
    );
    rows.run(
      `INSERT INTO samples (manifest, position, id, name, barcode, role, metadata, stem, unsent, code, reason)
       SELECT (SELECT seq FROM manifests WHERE submission_id = ?), key, value ->> 'id', value ->> 'name', value ->> 'barcode',
         iif(value ->> 'negativeControl', 'negative-control', 'sample'), coalesce(value -> 'metadata', '{}'), value ->> 'stem',
         value ->> 'unsent', value ->> 'code', value ->> 'reason' FROM json_each(?)`,
      id,
      JSON.stringify([...sentSamples(rows, id, plan), ...excludedSamples(plan)]),
    );
  }
}

/** Also points each upload to its sample. */
function sentSamples(rows: Rows, submissionId: string, plan: RecordedPlan) {
  const sharers = groupBy(plan.samples, ({ barcode }) => barcode);
  // A barcode outlasts a correction's new name, so it is the better identity where it is one sample's.
  const samples = plan.samples.map((sample) => ({
    ...sample,
    id: sample.barcode !== null && sharers.get(sample.barcode)?.length === 1 ? sample.barcode : sample.stem,
  }));
  const byStem = new Map(samples.map((sample) => [sample.stem, sample]));
  for (const { id, sample: name, remoteName } of rows.all(
    uploadRow,
    'SELECT id, sample, remote_name AS remoteName FROM uploads WHERE submission_id = ? ORDER BY id',
    submissionId,
  )) {
    const stem = remoteName.replace(/(_L\d{3,}|_\d+)?(_R[12])?\.[^_]*$/, '');
    // A run that was still being written has samples that came after its event.
    const barcode = BARCODE.exec(name)?.[0] ?? null;
    const later = { id: stem, name, stem, barcode, negativeControl: false, metadata: {} };
    const sample = byStem.get(stem) ?? later;
    byStem.set(stem, sample);
    rows.run('UPDATE uploads SET sample_id = ? WHERE id = ?', sample.id, id);
  }
  const withUploads = new Set(
    rows
      .all(
        z.object({ id: z.string() }),
        'SELECT DISTINCT sample_id AS id FROM uploads WHERE submission_id = ?',
        submissionId,
      )
      .map(({ id }) => id),
  );
  // One that was renamed or dropped after the event has no upload left.
  return [...byStem.values()].filter(({ id }) => withUploads.has(id));
}

/** Format 1 kept only their paths, and the names of those that a person excluded. */
function excludedSamples({ leftOut, edits }: RecordedPlan) {
  const files = leftOut
    .filter(({ code }) => EXCLUSIONS.has(code))
    .map((file) => ({ ...file, ...namesIn(file.path) }));
  const samples = [...new Map(files.map((file) => [file.name, file])).values()];
  const byHand = samples.filter(({ code }) => code === 'excluded');
  const given = new Set(edits.flatMap((edit) => EXCLUDED_BY_HAND.exec(edit)?.[1] ?? []));
  const [onlyName] = byHand.length === 1 && given.size === 1 ? given : [];
  return samples.map(({ name, barcode, code, reason }) => ({
    id: barcode ?? name,
    name: code === 'excluded' ? (onlyName ?? name) : name,
    barcode,
    unsent: 'left-out',
    code,
    reason,
  }));
}

function namesIn(path: string): { name: string; barcode: string | null } {
  const [file = '', folder = '', above = ''] = path.split(/[\\/]/).reverse();
  const barcode = BARCODE.exec(`${file}/${folder}`)?.[0] ?? null;
  const name = /^(fastq|bam)_pass$/.test(above) ? folder : (barcode ?? file.replace(FILE_SUFFIXES, ''));
  return { name, barcode };
}

/** Format 1's checks counted reads, but no bases. */
const READS = `
  UPDATE samples SET reads = counted.reads FROM (
    SELECT manifests.seq, sample_id, sum(report ->> '$.whole.reads') AS reads
    FROM manifests JOIN submissions ON submissions.id = manifests.submission_id AND job_id IS NOT NULL
    JOIN uploads ON uploads.submission_id = submissions.id JOIN sources ON upload_id = uploads.id
    GROUP BY manifests.seq, sample_id HAVING count(report ->> '$.whole.reads') = count(*)) AS counted
  WHERE manifest = counted.seq AND id = counted.sample_id AND unsent IS NULL;
`;

export const SAMPLES: Step[] = [TABLES, giveSamplesRows, READS];
