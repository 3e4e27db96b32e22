import { z } from 'zod';
import type { PageRequest } from '../../shared/page';
import { recipe, type Recipe } from '../../shared/privacy';
import type { Owner } from '../auth/auth';
import { flag, json } from '../ledger/columns';
import type { Ledger, SqlValue } from '../ledger/ledger';
import { OPEN_STATES } from '../ledger/sql-lists';
import { checkDepth } from '../reads/report';
import { jobRequest, type JobRequest } from '../service/remote-name';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import { Lines } from './lines';
import { Holders } from './repeats/holders';
import { activity, type Activity } from './send/activity';
import { advance, status, type Status, type Transition } from './status';

const submission = z
  .object({
    seq: z.number(),
    id: z.string(),
    service: z.string(),
    userId: z.string(),
    email: z.string(),
    createdAt: z.string(),
    name: z.string(),
    labName: z.string().nullable(),
    sampleCount: z.number(),
    storageRegion: z.string().nullable(),
    checks: checkDepth,
    contentKey: z.string(),
    optionsKey: z.string(),
    runFolder: z.string().nullable(),
    recipe: json(recipe).nullable(),
    status: json(status),
    priority: z.number(),
    acknowledged: flag,
    wantedAt: z.number(),
    activity: json(activity).nullable(),
  })
  .transform(({ service, userId, email, ...rest }) => ({ ...rest, owner: { service, userId, email } }));

const regionRow = z.object({ region: z.string().nullable() });

export type Submission = z.infer<typeof submission>;
type NewSubmission = Omit<Submission, 'seq' | 'priority' | 'wantedAt' | 'activity'> & {
  request: JobRequest;
  runMarks: string[];
};

const SELECT = `SELECT seq, id, service, user_id AS userId, email, created_at AS createdAt, name, lab_name AS labName,
  sample_count AS sampleCount, storage_region AS storageRegion, checks, content_key AS contentKey, options_key AS optionsKey,
  run_folder AS runFolder, recipe, status, priority, acknowledged, wanted_at AS wantedAt, activity FROM submissions`;
const OPEN = `state IN ${OPEN_STATES}`;

/** The ledger's record of submissions. */
export class SubmissionStore {
  /** This process wrote. It may fire inside a transaction, so listeners act later. */
  readonly written = new Emitter();
  readonly holders: Holders;
  readonly lines: Lines;

  constructor(
    private readonly ledger: Ledger,
    /** Called in the transaction that gives a submission its job. */
    private readonly onJob: (id: string, owner: Owner, jobId: string) => void,
  ) {
    this.holders = new Holders(ledger);
    this.lines = new Lines(ledger);
  }

  insert(row: NewSubmission): void {
    this.write(
      `INSERT INTO submissions (id, service, user_id, email, created_at, name, lab_name, sample_count, request, storage_region,
         checks, content_key, options_key, status, acknowledged, run_folder, run_marks, recipe) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      row.id,
      row.owner.service,
      row.owner.userId,
      row.owner.email,
      row.createdAt,
      row.name,
      row.labName,
      row.sampleCount,
      JSON.stringify(row.request),
      row.storageRegion,
      row.checks,
      row.contentKey,
      row.optionsKey,
      JSON.stringify(row.status),
      Number(row.acknowledged),
      row.runFolder,
      JSON.stringify(row.runMarks),
      row.recipe && JSON.stringify(row.recipe),
    );
  }

  get(id: string): Submission {
    return this.ledger.one(submission, `${SELECT} WHERE id = ?`, id);
  }

  /** Asked for every file and part, where reading the whole row would cost a tenth of a small file's upload. */
  storageRegion(id: string): string | null {
    return this.ledger.one(regionRow, 'SELECT storage_region AS region FROM submissions WHERE id = ?', id)
      .region;
  }

  has(id: string): boolean {
    return this.ledger.has('SELECT 1 FROM submissions WHERE id = ?', id);
  }

  /** For ids that a person typed: the start of one is enough. */
  find(idOrPrefix: string): Submission {
    const [match, rival] = this.ledger.all(
      submission,
      `${SELECT} WHERE id >= ?1 AND id < ?1 || char(1114111) LIMIT 2`,
      idOrPrefix.trim().toLowerCase(),
    );
    if (match && !rival && idOrPrefix.trim() !== '') return match;
    const cause = rival
      ? `Several submissions begin with “${idOrPrefix}”`
      : `There is no submission “${idOrPrefix}”`;
    throw new Failure('unknown-submission', `${cause}. The queue lists their ids.`, 'input');
  }

  request(id: string): JobRequest {
    return this.ledger.one(
      z.object({ request: json(jobRequest) }),
      'SELECT request FROM submissions WHERE id = ?',
      id,
    ).request;
  }

  /** All that are neither submitted nor cancelled, oldest first. */
  open(): Submission[] {
    return this.ledger.all(submission, `${SELECT} WHERE ${OPEN} ORDER BY seq`);
  }

  /** Open ones in the order they will go, then the rest, newest first. */
  page({ offset, limit }: PageRequest): { items: Submission[]; total: number } {
    const order = `NOT ${OPEN}, iif(${OPEN}, -priority, 0), iif(${OPEN}, seq, -seq)`;
    return {
      items: this.ledger.all(submission, `${SELECT} ORDER BY ${order} LIMIT ? OFFSET ?`, limit, offset),
      total: this.ledger.count('submissions'),
    };
  }

  isBound(service: string, jobId: string): boolean {
    return this.ledger.has('SELECT 1 FROM submissions WHERE service = ? AND job_id = ?', service, jobId);
  }

  /** Others of the same owner and name whose post is out: a new job could be theirs. */
  postingRivals({ id, owner, name }: Submission): Submission[] {
    return this.ledger.all(
      submission,
      `${SELECT} WHERE state = 'submitting' AND service = ? AND user_id = ? AND name = ? AND id != ?`,
      owner.service,
      owner.userId,
      name,
      id,
    );
  }

  /** Applies a transition and records it, on the disk before it returns. Null when it does not apply. */
  apply(id: string, transition: Transition, facts: Record<string, unknown> = {}): Status | null {
    return this.ledger.durably(() => {
      const { status: before, owner } = this.get(id);
      const after = advance(before, transition);
      if (!after) return null;
      this.write(
        'UPDATE submissions SET status = ?, activity = NULL WHERE id = ?',
        JSON.stringify(after),
        id,
      );
      const { type, ...detail } = transition;
      this.ledger.record({
        type,
        submissionId: id,
        data: { ...detail, ...facts, from: before.state, to: after.state },
      });
      if (after.jobId !== null && before.jobId === null) this.onJob(id, owner, after.jobId);
      return after;
    });
  }

  /** For one that is still collecting, whose samples and options can change. */
  revise(
    id: string,
    row: Pick<
      NewSubmission,
      'name' | 'labName' | 'sampleCount' | 'request' | 'storageRegion' | 'contentKey' | 'optionsKey'
    >,
  ): void {
    const columns = '(name, lab_name, sample_count, request, storage_region, content_key, options_key)';
    this.write(
      `UPDATE submissions SET ${columns} = (?1, ?2, ?3, ?4, ?5, ?6, ?7) WHERE id = ?8 AND ${columns} IS NOT (?1, ?2, ?3, ?4, ?5, ?6, ?7)`,
      row.name,
      row.labName,
      row.sampleCount,
      JSON.stringify(row.request),
      row.storageRegion,
      row.contentKey,
      row.optionsKey,
      id,
    );
  }

  /** A watched run can move, and shows more of its ids as it grows. */
  setRun(id: string, { runFolder, runMarks }: Pick<NewSubmission, 'runFolder' | 'runMarks'>): void {
    this.ledger.run(
      'UPDATE submissions SET run_folder = ?, run_marks = ? WHERE id = ?',
      runFolder,
      JSON.stringify(runMarks),
      id,
    );
  }

  setRecipe(id: string, now: Recipe | null): void {
    this.write('UPDATE submissions SET recipe = ? WHERE id = ?', now && JSON.stringify(now), id);
  }

  /** What its job was asked with, which may be fewer samples than were planned. */
  setPosted(id: string, { request, sampleCount }: Pick<NewSubmission, 'request' | 'sampleCount'>): void {
    const sql = 'UPDATE submissions SET request = ?, sample_count = ? WHERE id = ?';
    this.write(sql, JSON.stringify(request), sampleCount, id);
  }

  /** The name that the service gets. */
  remoteName(id: string): string | null {
    const sql = `SELECT request ->> 'user_provided_name' AS name FROM submissions WHERE id = ?`;
    return this.ledger.one(z.object({ name: z.string().nullable() }), sql, id).name;
  }

  prioritise(id: string): void {
    this.write(
      'UPDATE submissions SET priority = (SELECT max(priority) + 1 FROM submissions) WHERE id = ?',
      id,
    );
  }

  acknowledge(id: string): void {
    this.write(`UPDATE submissions SET acknowledged = 1 WHERE id = ? AND state = 'submitted'`, id);
  }

  setContentKey(id: string, contentKey: string): void {
    this.write('UPDATE submissions SET content_key = ? WHERE id = ?', contentKey, id);
  }

  /** Asks whichever engine has the lock to look at it afresh. */
  want(id: string): void {
    this.write(
      'UPDATE submissions SET wanted_at = (SELECT max(wanted_at) + 1 FROM submissions), activity = NULL WHERE id = ?',
      id,
    );
  }

  /**
   * Stores what the runner is doing. It is skipped if `want` was called since, so that a waiting command never reads
   * a stale reason.
   */
  publish({ id, wantedAt }: Pick<Submission, 'id' | 'wantedAt'>, current: Activity | null): void {
    const text = current && JSON.stringify(current);
    this.write(
      'UPDATE submissions SET activity = ?1 WHERE id = ?2 AND wanted_at = ?3 AND activity IS NOT ?1',
      text,
      id,
      wantedAt,
    );
  }

  private write(sql: string, ...params: SqlValue[]): void {
    if (this.ledger.run(sql, ...params) > 0) this.written.emit();
  }
}
