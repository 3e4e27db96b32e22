import { basename } from 'node:path';
import { z } from 'zod';
import { runFacts } from '../../../shared/draft';
import type { PageRequest } from '../../../shared/page';
import { RUN_STATES, runSample, yieldPoint, type RunState } from '../../../shared/watch';
import { json } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';
import { sheetVersion, type SheetVersion } from '../../submissions/status';

const record = z.object({
  /** The instrument's id for the run, else one file's fingerprint. */
  key: z.string().nullable(),
  name: z.string(),
  facts: runFacts.nullable(),
  state: z.enum(RUN_STATES),
  code: z.string(),
  detail: z.string(),
  /** Its submissions, by the analysis of a mixed run that each is for. */
  submissions: z.record(z.string(), z.string()),
  samples: z.array(runSample),
  yield: z.array(yieldPoint),
  growsInBatches: z.boolean(),
  /** It was being written when its folder was added, so it is new whatever its files' times say. */
  seenAtStart: z.boolean(),
  /** The sheet that it was given, by hand or from the sheets folder. */
  sheet: sheetVersion.nullable().default(null),
});

const requests = z.object({
  approved: z.boolean().default(false),
  submitNow: z.boolean().default(false),
  sheet: z.string().nullable().default(null),
  interim: z.array(z.string()).default([]),
});

const settled = z.object({
  /** Relative to the run. A rescan compares only these folders' times. */
  folders: z.array(z.string()),
  times: z.string(),
  /** A digest of its reads' names, sizes and times; their total size; and when the last was touched. */
  reads: z.string(),
  bytes: z.number(),
  newestMs: z.number(),
  /** For loose files, which share their folder with later batches: each one's stamp and fingerprint. */
  members: z.array(z.string()),
  /** It only looked finished because nothing had marked it; a change before this time shows that it was not. */
  provisionalUntil: z.number().nullable(),
});

/** `instrument` is a run folder, `plain` a folder of reads from no known one, `loose` one batch of a folder's own files. */
const kind = z.enum(['instrument', 'plain', 'loose']);

const run = z.object({
  id: z.number(),
  folderId: z.string(),
  path: z.string(),
  kind,
  record: json(record),
  requests: json(requests),
  settled: json(settled).nullable(),
});
const outline = z.object({
  id: z.number(),
  path: z.string(),
  kind,
  key: z.string().nullable(),
  isSettled: z.number().transform(Boolean),
});

export type Run = z.infer<typeof run>;
export type RunRecord = Run['record'];
export type Settled = z.infer<typeof settled>;
export type RunOutline = z.infer<typeof outline>;
/** The key tells apart the runs that are pooled in one folder. */
export type Location = Pick<RunOutline, 'path' | 'kind' | 'key'>;

const SELECT = 'SELECT id, folder_id AS folderId, path, kind, record, requests, settled FROM runs';

/** Given a run's id and its folder's: the other runs in all folders of that service. */
const OTHERS =
  'id != ? AND folder_id IN (SELECT id FROM folders WHERE service = (SELECT service FROM folders WHERE id = ?))';

const HELD = `SELECT id FROM submissions WHERE state = 'held'`;
/** A run with a held submission needs a person, whatever its own state. */
const SHOWN_STATE = `CASE WHEN state != 'old' AND EXISTS (${HELD}) AND EXISTS (
  SELECT 1 FROM json_each(record, '$.submissions') WHERE value IN (${HELD})
  UNION ALL SELECT 1 FROM json_each(requests, '$.interim') WHERE value IN (${HELD})
) THEN 'attention' ELSE state END`;

const settledRow = z.object({ settled: json(settled).nullable() });
const valueRow = z.object({ value: z.string() });
const askedRow = z.object({ asked: z.string() });

/** The ledger's record of the runs in watched folders. */
export class RunStore {
  constructor(private readonly ledger: Ledger) {}

  add(folderId: string, location: Location): Run {
    const blank: RunRecord = {
      key: location.key,
      name: basename(location.path),
      facts: null,
      state: 'waiting',
      code: 'new',
      detail: 'Looking at its files.',
      submissions: {},
      samples: [],
      yield: [],
      growsInBatches: false,
      seenAtStart: false,
      sheet: null,
    };
    return this.ledger.one(
      run,
      `INSERT INTO runs (folder_id, path, kind, record, requests) VALUES (?, ?, ?, ?, '{}')
       RETURNING id, folder_id AS folderId, path, kind, record, requests, settled`,
      folderId,
      location.path,
      location.kind,
      JSON.stringify(blank),
    );
  }

  get(id: number): Run | null {
    return this.ledger.get(run, `${SELECT} WHERE id = ?`, id);
  }

  /** The folder of the run that a submission was made from, an interim one too. */
  pathOf(submissionId: string): string | null {
    const sql = `SELECT path AS value FROM runs WHERE ?1 IN (SELECT value FROM json_each(record, '$.submissions'))
      OR ?1 IN (SELECT value FROM json_each(requests, '$.interim')) ORDER BY id DESC LIMIT 1`;
    return this.ledger.get(valueRow, sql, submissionId)?.value ?? null;
  }

  /** Oldest first. */
  outlines(folderId: string): RunOutline[] {
    return this.ledger.all(
      outline,
      'SELECT id, path, kind, key, settled IS NOT NULL AS isSettled FROM runs WHERE folder_id = ? ORDER BY id',
      folderId,
    );
  }

  unsettled(folderId: string): Run[] {
    return this.ledger.all(run, `${SELECT} WHERE folder_id = ? AND settled IS NULL`, folderId);
  }

  /** Changes whenever a person asks something of one of a folder's live runs. */
  requestsOf(folderId: string): string[] {
    const sql = `SELECT id || requests AS asked FROM runs WHERE folder_id = ? AND state IN ('waiting', 'attention') AND requests != '{}'`;
    return this.ledger.all(askedRow, sql, folderId).map(({ asked }) => asked);
  }

  settledOf(id: number): Settled | null {
    return this.ledger.get(settledRow, 'SELECT settled FROM runs WHERE id = ?', id)?.settled ?? null;
  }

  /** The same run in other places, or as other folders of its service see it. */
  twins({ id, folderId }: Run, keys: readonly string[]): Run[] {
    return this.ledger.all(
      run,
      `${SELECT} WHERE key IN (SELECT value FROM json_each(?)) AND ${OTHERS} ORDER BY id`,
      JSON.stringify(keys),
      id,
      folderId,
    );
  }

  /** The instruments' runs whose ids end with this mark. */
  marked({ id, folderId }: Run, mark: string): Run[] {
    const sql = `${SELECT} WHERE key LIKE 'run %' AND substr(key, -length(?)) = ? AND ${OTHERS} ORDER BY id`;
    return this.ledger.all(run, sql, mark, mark, id, folderId);
  }

  withSheet({ id, folderId }: Run, { path, fingerprint }: SheetVersion): Run[] {
    const sql = `${SELECT} WHERE record ->> '$.sheet.path' = ? AND record ->> '$.sheet.fingerprint' = ? AND ${OTHERS}`;
    return this.ledger.all(run, sql, path, fingerprint, id, folderId);
  }

  /** What the instruments call the other runs. */
  otherNames({ id, folderId }: Run): string[] {
    const sql = `SELECT DISTINCT record ->> '$.facts.name' AS value FROM runs WHERE value IS NOT NULL AND ${OTHERS}`;
    return this.ledger.all(valueRow, sql, id, folderId).map(({ value }) => value);
  }

  /** The stamps and fingerprints of the loose files that are dealt with. */
  looseMembers(folderId: string): Set<string> {
    const sql = `SELECT value FROM runs, json_each(settled, '$.members') WHERE folder_id = ? AND kind = 'loose'`;
    return new Set(this.ledger.all(valueRow, sql, folderId).map(({ value }) => value));
  }

  /** Those that need a person first, then the live ones, then the newest. */
  page(folderId: string, { offset, limit }: PageRequest): Run[] {
    const order = `CASE ${SHOWN_STATE} WHEN 'attention' THEN 0 WHEN 'waiting' THEN 1 WHEN 'old' THEN 3 ELSE 2 END, id DESC`;
    return this.ledger.all(
      run,
      `${SELECT} WHERE folder_id = ? ORDER BY ${order} LIMIT ? OFFSET ?`,
      folderId,
      limit,
      offset,
    );
  }

  counts(folderId: string): Record<RunState, number> {
    const rows = this.ledger.all(
      z.object({ state: z.enum(RUN_STATES), count: z.number() }),
      `SELECT ${SHOWN_STATE} AS state, count(*) AS count FROM runs WHERE folder_id = ? GROUP BY 1`,
      folderId,
    );
    const counts = { attention: 0, waiting: 0, queued: 0, skipped: 0, old: 0 };
    for (const { state, count } of rows) counts[state] = count;
    return counts;
  }

  /** True if anything differed. */
  save({ id, kind: runKind, record: known, settled: look }: Run): boolean {
    const sql =
      'UPDATE runs SET kind = ?1, record = ?2, settled = ?3 WHERE id = ?4 AND (kind, record, settled) IS NOT (?1, ?2, ?3)';
    return this.ledger.run(sql, runKind, JSON.stringify(known), look && JSON.stringify(look), id) > 0;
  }

  saveRequests({ id, requests: asked }: Pick<Run, 'id' | 'requests'>): void {
    this.ledger.run('UPDATE runs SET requests = ? WHERE id = ?', JSON.stringify(asked), id);
  }

  remove(id: number): void {
    this.ledger.run('DELETE FROM runs WHERE id = ?', id);
  }

  forgetOld(folderId: string): void {
    this.ledger.run(`DELETE FROM runs WHERE folder_id = ? AND state = 'old'`, folderId);
  }
}

export function locationOf({ path, kind: runKind, record: { key } }: Run): Location {
  return { path, kind: runKind, key };
}

/** Whether its final submissions have begun. An interim analysis does not count. */
export function holdsWork({ record: { submissions } }: Run): boolean {
  return Object.keys(submissions).length > 0;
}

export function submissionsOf({ record: { submissions }, requests: { interim } }: Run): string[] {
  return [...Object.values(submissions), ...interim];
}
