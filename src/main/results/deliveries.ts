import { join } from 'node:path';
import { z } from 'zod';
import { plural } from '../../shared/format';
import type { DownloadOutcome, Named } from '../../shared/jobs';
import { hasFailed } from '../../shared/service/enums';
import type { JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import { ownerRow } from '../auth/owner';
import type { Jobs } from '../jobs/jobs';
import { pollDelayMs } from '../jobs/poller';
import { incompleteDownload, isResultSet, saveResultSet, type ResultSetOptions } from './result-set';
import type { Ledger } from '../ledger/ledger';
import { Chore } from '../support/chore';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { Failure, messageOf, needsSignIn } from '../support/errors';
import { tryLock } from '../support/lock';
import type { Log } from '../support/log';
import { pathKey } from '../support/paths';

const state = z.enum(['waiting', 'saved', 'failing']);
const stateRow = z.object({
  dir: z.string(),
  state,
  detail: z.string().nullable(),
  jobStatus: z.string().nullable(),
});
const dueRow = ownerRow.extend({ id: z.string(), dir: z.string(), jobId: z.string() });

export type DeliveryState = Omit<z.infer<typeof stateRow>, 'jobStatus'>;
type Due = z.infer<typeof dueRow>;

const JOINED =
  'FROM deliveries AS delivery CROSS JOIN submission_facts AS sent ON sent.id = delivery.submission_id';

/** These need a person. Any other trouble usually passes, and is told of only when it has lasted. */
const FOLDER_FAULTS = ['bad-folder', 'folder-in-the-way', 'disk-full', 'cannot-save'];
const PATIENCE_MS = 30 * 60_000;
const REST_AFTER_PATIENCE_MS = 2 * 60_000;

const pathRow = z.object({ path: z.string() });
const keyOf = (id: string, dir: string): string => `${id} ${dir}`;

/** Brings the results of successful analyses to the folders that want them. */
export class Deliveries {
  readonly changed = new Emitter();
  private readonly chore: Chore;
  /** By `keyOf`, so that a new folder is tried at once. */
  private readonly setbacks = new Map<string, { count: number; since: number; retryAt: number }>();

  constructor(
    private readonly ports: { ledger: Ledger; jobs: Jobs; clock: Clock; log: Log },
    private readonly home: string,
  ) {
    this.chore = new Chore({ name: 'Saving results', everyMs: 4000, log: ports.log }, (signal) =>
      this.saveDue(signal),
    );
    ports.jobs.changed.on(() => {
      this.chore.nudge();
    });
  }

  /** Safe inside a transaction. */
  want(submissionId: string, dir: string): void {
    this.ports.ledger.run(
      'INSERT OR IGNORE INTO deliveries (submission_id, dir) VALUES (?, ?)',
      submissionId,
      dir,
    );
  }

  /** Those of their results that are not saved yet go to this folder instead. Safe inside a transaction. */
  redirect(submissionIds: readonly string[], dir: string): void {
    this.ports.ledger.run(
      `UPDATE deliveries SET dir = ?1, subfolder = NULL, state = 'waiting', detail = NULL
       WHERE state != 'saved' AND dir != ?1 AND submission_id IN (SELECT value FROM json_each(?2))`,
      dir,
      JSON.stringify(submissionIds),
    );
    this.chore.nudge();
  }

  /** Null when no results are wanted, or none will come. */
  stateOf(submissionId: string): DeliveryState | null {
    const found = this.ports.ledger.get(
      stateRow,
      `SELECT coalesce(subfolder, dir) AS dir, delivery.state, detail, job_status AS jobStatus ${JOINED}
       WHERE submission_id = ? AND sent.state != 'cancelled'`,
      submissionId,
    );
    if (!found) return null;
    const { jobStatus, ...delivery } = found;
    return delivery.state !== 'saved' && hasFailed(jobStatus ?? '') ? null : delivery;
  }

  /**
   * Saves results on request. It records `results-saved` once for each folder, unless a watched folder's own delivery
   * will.
   */
  saveNow(owner: Owner, job: Named<JobResults>, options: ResultSetOptions): Promise<DownloadOutcome> {
    const { ledger, jobs } = this.ports;
    const onComplete = (whole: DownloadOutcome): void => {
      const submissionId = jobs.originOf(owner.service, job.id)?.submissionId;
      if (submissionId === undefined || this.stateOf(submissionId)) return;
      ledger.durably(() => {
        const told = ledger.events(['results-saved'], { submissionId });
        if (!told.some(({ data }) => data.dir === whole.dir)) this.tell(submissionId, job.id, whole);
      });
      this.changed.emit();
    };
    return saveResultSet(jobs, owner, job, { ...options, onComplete });
  }

  /** From the names of a folder's entries. */
  isResultsFolder(names: readonly string[]): boolean {
    return isResultSet(names);
  }

  /** By `pathKey`: they are saved under the disk's spelling, and a watched folder may be spelt otherwise. */
  savedOutputsIn(folder: string): Set<string> {
    const sql = `SELECT path FROM (SELECT path FROM saved_outputs UNION ALL SELECT path FROM named_copies)
      WHERE path > ?1 COLLATE NOCASE AND path < ?1 || char(1114111) COLLATE NOCASE`;
    // SQLite knows the case of ASCII alone, so it narrows by the start that has no other letter.
    const start = folder.replace(/\p{L}?\P{ASCII}.*/su, '');
    return new Set(this.ports.ledger.all(pathRow, sql, start).map(({ path }) => pathKey(path)));
  }

  start(): void {
    this.chore.start();
  }

  close(): Promise<void> {
    return this.chore.stop();
  }

  private due(): Due[] {
    const { ledger, clock } = this.ports;
    return ledger
      .all(
        dueRow,
        `SELECT submission_id AS id, dir, job_id AS jobId, service, user_id AS userId, email ${JOINED}
         WHERE delivery.state != 'saved' AND job_status = 'success'`,
      )
      .filter(
        ({ id, dir }) => (this.setbacks.get(keyOf(id, dir))?.retryAt ?? -Infinity) <= clock.monotonic(),
      );
  }

  private async saveDue(signal: AbortSignal): Promise<void> {
    const lock = this.due().length > 0 ? tryLock(join(this.home, 'deliveries.lock')) : null;
    if (!lock) return;
    try {
      // Asked again under the lock: another process may just have saved some.
      for (const due of this.due()) {
        await this.save(due, signal).catch((error: unknown) => {
          signal.throwIfAborted();
          this.setBack(due, error);
        });
        this.changed.emit();
      }
    } finally {
      lock.release();
    }
  }

  private async save({ id, dir: parent, jobId, ...owner }: Due, signal: AbortSignal): Promise<void> {
    const { ledger, jobs } = this.ports;
    const { results } = await jobs.results(owner, jobId, { signal });
    if (results.job_status !== 'success') return;
    if (!results.outputs?.length)
      throw new Failure('no-outputs', 'The service has not listed its results yet.');
    const outcome = await saveResultSet(jobs, owner, results, {
      parent,
      signal,
      onFolder: (dir) =>
        ledger.run(
          'UPDATE deliveries SET subfolder = ? WHERE submission_id = ? AND dir = ?',
          dir,
          id,
          parent,
        ),
    });
    const { failed } = outcome;
    const fault = failed.find(({ code }) => FOLDER_FAULTS.includes(code));
    if (failed.length > 0) throw fault ? new Failure(fault.code, fault.message) : incompleteDownload(outcome);
    ledger.durably(() => {
      if (!this.isWantedIn(id, parent)) return;
      this.setState(id, 'saved', null);
      this.tell(id, jobId, outcome);
    });
    this.setbacks.delete(keyOf(id, parent));
  }

  private tell(submissionId: string, jobId: string, { dir, saved }: DownloadOutcome): void {
    const message = `${plural(saved.length, 'file')} saved in ${dir}`;
    this.ports.ledger.record({ type: 'results-saved', submissionId, data: { jobId, dir, message } });
  }

  private setBack({ id, dir }: Due, error: unknown): void {
    const { ledger, clock, log } = this.ports;
    const now = clock.monotonic();
    const before = this.setbacks.get(keyOf(id, dir));
    // A sign-out has an alert of its own, and asking during one uses no network.
    const { count, since } = before && !needsSignIn(error) ? before : { count: 0, since: now };
    const hasLasted = now - since > PATIENCE_MS;
    this.setbacks.set(keyOf(id, dir), {
      count: count + 1,
      since,
      retryAt: now + (hasLasted ? REST_AFTER_PATIENCE_MS : pollDelayMs(count)),
    });
    const code = error instanceof Failure ? error.code : 'unexpected';
    if (!before) log.warn('Results were not saved', { submission: id, code });

    const detail = messageOf(error);
    ledger.transaction(() => {
      if (!this.isWantedIn(id, dir)) return;
      const isFailing = hasLasted || FOLDER_FAULTS.includes(code) || this.stateOf(id)?.state === 'failing';
      const isTold = ledger.has(
        `SELECT 1 ${JOINED} WHERE delivery.state = 'failing' AND job_status = 'success' AND dir = ? LIMIT 1`,
        dir,
      );
      if (isFailing && !isTold)
        ledger.record({
          type: 'results-failing',
          submissionId: id,
          data: { dir, code, message: `${detail} Readlift keeps trying.` },
        });
      this.setState(id, isFailing ? 'failing' : 'waiting', detail);
    });
  }

  /** False when it was redirected while it was being saved. */
  private isWantedIn(id: string, dir: string): boolean {
    return this.ports.ledger.has('SELECT 1 FROM deliveries WHERE submission_id = ? AND dir = ?', id, dir);
  }

  private setState(id: string, next: DeliveryState['state'], detail: string | null): void {
    this.ports.ledger.run(
      'UPDATE deliveries SET state = ?1, detail = ?2 WHERE submission_id = ?3 AND (state, detail) IS NOT (?1, ?2)',
      next,
      detail,
      id,
    );
  }
}
