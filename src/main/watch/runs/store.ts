import { z } from 'zod';
import type { PageRequest } from '../../../shared/page';
import { RUN_STATES, type RunState } from '../../../shared/watch';
import { flag, json } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';
import type { SheetVersion } from '../../submissions/status';
import {
  newRun,
  parkedLook,
  runKind,
  runRecord,
  runRequests,
  type Location,
  type ParkedLook,
  type WatchedRun,
} from './run';
import { stateOf } from './status';

const run = z.object({
  id: z.number(),
  folderId: z.string(),
  path: z.string(),
  kind: runKind,
  record: json(runRecord),
  requests: json(runRequests),
  parked: json(parkedLook).nullable(),
  plannedUnder: json(z.array(z.string())).nullable(),
});
const outline = z.object({
  id: z.number(),
  path: z.string(),
  kind: runKind,
  key: z.string().nullable(),
  isParked: flag,
  isDormant: flag,
  isUnread: flag,
});
export type RunOutline = z.infer<typeof outline>;

const idRow = z.object({ id: z.number() });
const parkedRow = z.object({ parked: json(parkedLook).nullable() });
const valueRow = z.object({ value: z.string() });
const countRow = z.object({ state: z.enum(RUN_STATES), count: z.number() });

const SELECT =
  'SELECT id, folder_id AS folderId, path, kind, record, requests, parked, planned_under AS plannedUnder FROM runs';

/** Given a run's id and its folder's: the other runs in all folders of that service. */
const OTHERS =
  'id != ? AND folder_id IN (SELECT id FROM folders WHERE service = (SELECT service FROM folders WHERE id = ?))';

const LISTS = [`record, '$.submissions'`, `requests, '$.interim'`, `record, '$.status.submissionIds'`];
const anySubmission = (test: string, lists = LISTS): string =>
  lists.map((list) => `EXISTS (SELECT 1 FROM json_each(${list}) WHERE value ${test})`).join(' OR ');

/** ?1 lists the submissions that need a person. A run that has one of them needs a person too. */
const SHOWN_STATE = `iif(?1 != '[]' AND state != 'old' AND (${anySubmission('IN (SELECT value FROM json_each(?1))')}), 'attention', state)`;

/** The ledger's record of the runs in watched folders. */
export class RunStore {
  constructor(private readonly ledger: Ledger) {}

  add(folderId: string, location: Location): WatchedRun {
    const sql = `INSERT INTO runs (folder_id, path, kind, record, requests) VALUES (?, ?, ?, '{}', '{}') RETURNING id`;
    const added = newRun(
      this.ledger.one(idRow, sql, folderId, location.path, location.kind).id,
      folderId,
      location,
    );
    this.save(added);
    return added;
  }

  get(id: number): WatchedRun | null {
    return this.ledger.get(run, `${SELECT} WHERE id = ?`, id);
  }

  /** Oldest first. */
  outlines(folderId: string): RunOutline[] {
    return this.ledger.all(
      outline,
      `SELECT id, path, kind, key, parked IS NOT NULL AS isParked,
         iif(parked IS NOT NULL AND state IN ('attention', 'waiting'), record ->> '$.status.code' IN ('stalled', 'new'), 0) AS isDormant,
         iif(parked IS NOT NULL AND state = 'waiting', record ->> '$.status.code' = 'new', 0) AS isUnread
       FROM runs WHERE folder_id = ? ORDER BY id`,
      folderId,
    );
  }

  /** All but the old ones. */
  allIn(folderId: string): WatchedRun[] {
    return this.ledger.all(run, `${SELECT} WHERE folder_id = ? AND state != 'old'`, folderId);
  }

  at(folderId: string, path: string): WatchedRun[] {
    return this.ledger.all(run, `${SELECT} WHERE folder_id = ? AND path = ? ORDER BY id`, folderId, path);
  }

  /** The runs with a person's request that the watcher may still have to act on. */
  asked(folderId: string): WatchedRun[] {
    const sql = `${SELECT} WHERE folder_id = ? AND state != 'old' AND (parked IS NULL OR planned_under IS NOT NULL)
      AND (requests != ? OR planned_under = '[]')`;
    return this.ledger.all(run, sql, folderId, JSON.stringify(runRequests.parse({})));
  }

  /** The parked runs that a change of rules could still affect. */
  planned(folderId: string): number[] {
    const sql =
      'SELECT id FROM runs WHERE folder_id = ? AND planned_under IS NOT NULL AND parked IS NOT NULL';
    return this.ledger.all(idRow, sql, folderId).map(({ id }) => id);
  }

  /** In all folders: those that have ended or begun a submission, and are not known to be done with. */
  unfinished(): WatchedRun[] {
    const sql = `${SELECT} WHERE (state IN ('waiting', 'attention') OR planned_under IS NOT NULL)
      AND (record ->> 'finishedAt' IS NOT NULL OR record ->> 'submissions' != '{}')`;
    return this.ledger.all(run, sql);
  }

  /** In all folders: those with a claim that is not over, whoever holds it. */
  claimed(): WatchedRun[] {
    return this.ledger.all(run, `${SELECT} WHERE record ->> 'claim' IS NOT NULL ORDER BY id`);
  }

  plannedUnder(stamp: string): WatchedRun[] {
    return this.ledger.all(
      run,
      `${SELECT} WHERE planned_under IS NOT NULL AND planned_under = json_array(?)`,
      stamp,
    );
  }

  /** The run whose plan this unfinished submission holds. */
  plannerOf(submissionId: string): WatchedRun | null {
    const sql = `${SELECT} WHERE planned_under IS NOT NULL AND state != 'skipped' AND ${anySubmission('= ?', LISTS.slice(0, 1))}`;
    return this.ledger.get(run, sql, submissionId);
  }

  withDraft(draftId: string): WatchedRun | null {
    return this.ledger.get(
      run,
      `${SELECT} WHERE state != 'old' AND ${anySubmission('= ?', [`requests, '$.drafts'`])}`,
      draftId,
    );
  }

  /** The folder of the run that a submission, final or interim, was made of. */
  pathOf(submissionId: string): string | null {
    const sql = `SELECT path AS value FROM runs WHERE ${anySubmission('= ?1', LISTS.slice(0, 2))} ORDER BY id DESC LIMIT 1`;
    return this.ledger.get(valueRow, sql, submissionId)?.value ?? null;
  }

  parkedLookOf(id: number): ParkedLook | null {
    return this.ledger.get(parkedRow, 'SELECT parked FROM runs WHERE id = ?', id)?.parked ?? null;
  }

  /** The same run in other places, or as other folders of its service see it. */
  withKeys({ id, folderId }: WatchedRun, keys: readonly string[]): WatchedRun[] {
    const sql = `${SELECT} WHERE id IN (SELECT runs.id FROM json_each(?) CROSS JOIN runs ON runs.key = value)
      AND ${OTHERS} ORDER BY id`;
    return this.ledger.all(run, sql, JSON.stringify(keys), id, folderId);
  }

  withSheet({ id, folderId }: WatchedRun, { path, fingerprint }: SheetVersion): WatchedRun[] {
    const sql = `${SELECT} WHERE record ->> '$.sheet.path' = ? AND record ->> '$.sheet.fingerprint' = ? AND ${OTHERS}`;
    return this.ledger.all(run, sql, path, fingerprint, id, folderId);
  }

  /** What the instruments call the other runs. */
  otherNames({ id, folderId }: WatchedRun): string[] {
    const sql = `SELECT DISTINCT record ->> '$.facts.name' AS value FROM runs WHERE value IS NOT NULL AND ${OTHERS}`;
    return this.ledger.all(valueRow, sql, id, folderId).map(({ value }) => value);
  }

  /** The stamps and fingerprints of the loose files that are dealt with. */
  looseMembers(folderId: string): Set<string> {
    const sql = `SELECT value FROM runs, json_each(parked, '$.members') WHERE folder_id = ? AND kind = 'loose'`;
    return new Set(this.ledger.all(valueRow, sql, folderId).map(({ value }) => value));
  }

  /** Those that need a person first, then the live ones, then the newest. `needy` are submissions that need one. */
  page(folderId: string, needy: readonly string[], { offset, limit }: PageRequest): WatchedRun[] {
    const order = `CASE ${SHOWN_STATE} WHEN 'attention' THEN 0 WHEN 'waiting' THEN 1 WHEN 'old' THEN 3 ELSE 2 END, id DESC`;
    const sql = `${SELECT} WHERE folder_id = ?2 ORDER BY ${order} LIMIT ?3 OFFSET ?4`;
    return this.ledger.all(run, sql, JSON.stringify(needy), folderId, limit, offset);
  }

  /** By when their reads were last written. */
  newest(folderId: string, limit: number): WatchedRun[] {
    const order = `coalesce(parked ->> 'newestMs', record ->> 'grewAt') DESC, id DESC`;
    return this.ledger.all(run, `${SELECT} WHERE folder_id = ? ORDER BY ${order} LIMIT ?`, folderId, limit);
  }

  counts(folderId: string, needy: readonly string[]): Record<RunState, number> {
    const sql = `SELECT ${SHOWN_STATE} AS state, count(*) AS count FROM runs WHERE folder_id = ?2 GROUP BY 1`;
    const counts = { attention: 0, waiting: 0, queued: 0, skipped: 0, old: 0 };
    for (const { state, count } of this.ledger.all(countRow, sql, JSON.stringify(needy), folderId))
      counts[state] = count;
    return counts;
  }

  /** True if anything differed. */
  save({ id, kind, record, requests, parked, plannedUnder }: WatchedRun): boolean {
    const [columns, values] = ['(kind, record, requests, parked, planned_under)', '(?1, ?2, ?3, ?4, ?5)'];
    return (
      this.ledger.run(
        `UPDATE runs SET ${columns} = ${values} WHERE id = ?6 AND ${columns} IS NOT ${values}`,
        kind,
        JSON.stringify({ ...record, state: stateOf(record.status) }),
        JSON.stringify(requests),
        parked && JSON.stringify(parked),
        plannedUnder && JSON.stringify(plannedUnder),
        id,
      ) > 0
    );
  }

  remove(id: number): void {
    this.ledger.run('DELETE FROM runs WHERE id = ?', id);
  }

  forgetOld(folderId: string): void {
    this.ledger.run(`DELETE FROM runs WHERE folder_id = ? AND state = 'old'`, folderId);
  }
}
