import { join } from 'node:path';
import { z } from 'zod';
import { plural } from '../../shared/format';
import { hasFailed } from '../../shared/service/enums';
import type { Jobs } from '../jobs/jobs';
import { pollDelayMs } from '../jobs/poller';
import { incompleteDownload, isResultSet, saveResultSet } from './result-set';
import type { Ledger } from '../ledger/ledger';
import { Chore } from '../support/chore';
import type { Clock } from '../support/clock';
import { Emitter } from '../support/emitter';
import { Failure, messageOf, needsSignIn } from '../support/errors';
import { tryLock } from '../support/lock';
import type { Log } from '../support/log';

const state = z.enum(['waiting', 'saved', 'failing']);
const stateRow = z.object({
  dir: z.string(),
  state,
  detail: z.string().nullable(),
  jobStatus: z.string().nullable(),
});
const dueRow = z.object({
  id: z.string(),
  dir: z.string(),
  jobId: z.string(),
  service: z.string(),
  userId: z.string(),
  email: z.string(),
});

export type DeliveryState = Omit<z.infer<typeof stateRow>, 'jobStatus'>;
type Due = z.infer<typeof dueRow>;

const JOINED = `FROM deliveries AS delivery CROSS JOIN submissions ON submissions.id = delivery.submission_id
  LEFT JOIN jobs ON jobs.service = submissions.service AND jobs.id = submissions.job_id`;

/** These need a person. Any other trouble usually passes, and is told of only when it has lasted. */
const FOLDER_FAULTS = ['bad-folder', 'folder-in-the-way', 'disk-full', 'cannot-save'];
const PATIENCE_MS = 30 * 60_000;
const REST_AFTER_PATIENCE_MS = 2 * 60_000;

const anyRow = z.object({});

/** Brings the results of successful analyses to the folders that want them. */
export class Deliveries {
  readonly changed = new Emitter();
  private readonly chore: Chore;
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

  /** Null when no results are wanted, or none will come. */
  stateOf(submissionId: string): DeliveryState | null {
    const found = this.ports.ledger.get(
      stateRow,
      `SELECT coalesce(subfolder, dir) AS dir, delivery.state, detail, jobs.status AS jobStatus ${JOINED}
       WHERE submission_id = ? AND submissions.state != 'cancelled'`,
      submissionId,
    );
    if (!found) return null;
    const { jobStatus, ...delivery } = found;
    return delivery.state !== 'saved' && hasFailed(jobStatus ?? '') ? null : delivery;
  }

  /** From the names of a folder's entries. */
  isResultsFolder(names: readonly string[]): boolean {
    return isResultSet(names);
  }

  isSavedOutput(path: string): boolean {
    return this.ports.ledger.get(anyRow, 'SELECT 1 FROM saved_outputs WHERE path = ?', path) !== null;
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
        `SELECT submission_id AS id, dir, job_id AS jobId, submissions.service, user_id AS userId, email ${JOINED}
         WHERE delivery.state != 'saved' AND jobs.status = 'success'`,
      )
      .filter(({ id }) => (this.setbacks.get(id)?.retryAt ?? -Infinity) <= clock.monotonic());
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
    const outcome = await saveResultSet(results, parent, (dir) => {
      ledger.run('UPDATE deliveries SET subfolder = ? WHERE submission_id = ?', dir, id);
      return jobs.download(owner, jobId, { dir, signal });
    });
    const { dir, saved, failed } = outcome;
    const fault = failed.find(({ code }) => FOLDER_FAULTS.includes(code));
    if (failed.length > 0) throw fault ? new Failure(fault.code, fault.message) : incompleteDownload(outcome);
    ledger.durably(() => {
      this.setState(id, 'saved', null);
      const message = `${plural(saved.length, 'file')} saved in ${dir}`;
      ledger.record({ type: 'results-saved', submissionId: id, data: { jobId, dir, message } });
    });
    this.setbacks.delete(id);
  }

  private setBack({ id, dir }: Due, error: unknown): void {
    const { ledger, clock, log } = this.ports;
    const now = clock.monotonic();
    const before = this.setbacks.get(id);
    // A sign-out has an alert of its own, and asking during one uses no network.
    const { count, since } = before && !needsSignIn(error) ? before : { count: 0, since: now };
    const hasLasted = now - since > PATIENCE_MS;
    this.setbacks.set(id, {
      count: count + 1,
      since,
      retryAt: now + (hasLasted ? REST_AFTER_PATIENCE_MS : pollDelayMs(count)),
    });
    const code = error instanceof Failure ? error.code : 'unexpected';
    if (!before) log.warn('Results were not saved', { submission: id, code });

    const detail = messageOf(error);
    ledger.transaction(() => {
      const isFailing = hasLasted || FOLDER_FAULTS.includes(code) || this.stateOf(id)?.state === 'failing';
      const isTold = ledger.get(
        anyRow,
        `SELECT 1 ${JOINED} WHERE delivery.state = 'failing' AND jobs.status = 'success' AND dir = ? LIMIT 1`,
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

  private setState(id: string, next: DeliveryState['state'], detail: string | null): void {
    this.ports.ledger.run(
      'UPDATE deliveries SET state = ?1, detail = ?2 WHERE submission_id = ?3 AND (state, detail) IS NOT (?1, ?2)',
      next,
      detail,
      id,
    );
  }
}
