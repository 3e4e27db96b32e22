/** Work that has waited too long, whatever for. */
import { z } from 'zod';
import { formatBytes, formatDuration } from '../../shared/format';
import { JOB_STATUS_LABELS, labelOf } from '../../shared/labels';
import type { Overdue } from '../../shared/notice';
import { waitInWords, type SubmissionView } from '../../shared/submission';
import { OVERDUE_SECONDS } from '../../shared/watch';
import { ownerRow } from '../auth/owner';
import type { Jobs } from '../jobs/jobs';
import { ENDED, OPEN_STATES } from '../ledger/sql-lists';
import { Emitter } from '../support/emitter';
import { Failure } from '../support/errors';
import type { Folders } from '../watch/folders/folders';
import type { WatchPorts } from '../watch/ports';
import type { AwaitedRun, Cause } from '../watch/runs/awaited';
import { RunStore } from '../watch/runs/store';
import type { NoticeStore } from './store';

export type OverduePorts = Pick<WatchPorts, 'ledger' | 'submissions' | 'clock'> & {
  folders: Pick<Folders, 'awaited'>;
  jobs: Pick<Jobs, 'refresh'>;
};

type Wait = {
  /** Its alert has already been raised if any of these marks is set. */
  marks: string[];
  since: number;
  dueAt: number;
  /** What the ledger has may be old, as after a weekend switched off. */
  refresh?: (signal: AbortSignal) => Promise<unknown>;
  describe(waited: string): Omit<Overdue, 'since'>;
};

const ANALYSIS_MS = 86_400_000;
const REFRESH_MS = 10_000;

const time = z.string().transform((text) => Date.parse(text));
const joblessRow = z.object({ id: z.string(), since: time });
const liveRow = joblessRow.extend({ ...ownerRow.shape, jobId: z.string() });

const JOBLESS = `SELECT id, created_at AS since FROM submission_facts
  WHERE state IN ${OPEN_STATES} AND job_id IS NULL`;
const LIVE = `SELECT id, service, user_id AS userId, email, job_id AS jobId,
    coalesce((SELECT max(time) FROM events WHERE submission_id = own.id AND type IN ('submitted', 'link')), created_at) AS since
  FROM submission_facts AS own
  WHERE job_id IS NOT NULL AND coalesce(job_status, '') NOT IN ${ENDED}`;

const submissionMark = (id: string): string => `overdue submission ${id}`;

export class OverdueLookout {
  /** Something has become overdue, or is no longer. */
  readonly changed = new Emitter();
  /** Why the service could not say how a submission's analysis is, while its alert is being worded. */
  private readonly unasked = new Map<string, string>();
  private hasWaited = false;
  private seen = { version: '', nextDueAt: -Infinity, due: '' };

  constructor(
    private readonly ports: OverduePorts,
    private readonly store: NoticeStore,
  ) {}

  now(): Overdue[] {
    const now = this.ports.clock.now();
    return this.waits().flatMap((wait) => (wait.dueAt <= now ? this.describe(wait) : []));
  }

  /**
   * Records an alert, once, for each wait that has become overdue. It reads no table while nothing has changed or
   * fallen due.
   */
  async look(signal: AbortSignal): Promise<void> {
    const { ledger, clock } = this.ports;
    // At a start, the watcher and the queue have yet to find what each thing waits for.
    if (!this.hasWaited) {
      this.hasWaited = true;
      return;
    }
    const [version, now] = [ledger.version(), clock.now()];
    if (version === this.seen.version && now < this.seen.nextDueAt) return;
    const isNews = ({ dueAt, marks }: Wait): boolean =>
      dueAt <= now && marks.every((mark) => this.store.mark(mark) === null);
    const waits = this.waits();
    const news = waits.filter(isNews);
    if (news.length > 0) {
      const soon = AbortSignal.any([signal, AbortSignal.timeout(REFRESH_MS)]);
      await Promise.allSettled(news.flatMap(({ refresh }) => refresh?.(soon) ?? []));
      signal.throwIfAborted();
      ledger.transaction(() => {
        for (const wait of this.waits()) if (isNews(wait)) this.record(wait, now);
      });
      this.unasked.clear();
    }
    const due = waits.flatMap(({ dueAt, marks }) => (dueAt <= now ? marks : [])).join();
    const nextDueAt = waits.reduce(
      (next, { dueAt }) => (dueAt > now ? Math.min(next, dueAt) : next),
      Infinity,
    );
    const isChanged = news.length > 0 || due !== this.seen.due;
    this.seen = { version, nextDueAt, due };
    if (isChanged) this.changed.emit();
  }

  private record(wait: Wait, now: number): void {
    const { submissionId, ...data } = this.describe(wait);
    for (const mark of wait.marks) this.store.setMark(mark, now);
    this.ports.ledger.record({ type: 'overdue', data, ...(submissionId !== null && { submissionId }) });
  }

  private describe(wait: Wait): Overdue {
    const waited = formatDuration((this.ports.clock.now() - wait.since) / 1000);
    return { ...wait.describe(waited), since: new Date(wait.since).toISOString() };
  }

  private waits(): Wait[] {
    const { ledger, folders } = this.ports;
    const jobless = ledger.all(joblessRow, JOBLESS);
    const runs = folders.awaited();
    const ofRuns = new Set(runs.flatMap(({ submissionIds }) => submissionIds));
    return [
      ...runs.flatMap((run) =>
        this.ofRun(
          run,
          jobless.filter(({ id }) => run.submissionIds.includes(id)),
        ),
      ),
      ...jobless.filter(({ id }) => !ofRuns.has(id)).map((drop) => this.ofDrop(drop)),
      ...ledger.all(liveRow, LIVE).map((job) => this.ofAnalysis(job)),
    ];
  }

  private ofRun(run: AwaitedRun, jobless: z.infer<typeof joblessRow>[]): Wait[] {
    const { id: runId, name, path, cause } = run;
    const [first] = jobless;
    // A run that an earlier release queued has no time of its end.
    const since = run.finishedAt ?? (cause ? undefined : first?.since);
    if (since === undefined || (!first && run.submissionIds.length > 0)) return [];
    const describe: Wait['describe'] = (waited) => {
      const { code, words } = cause ?? causeOf(this.ports.submissions.get(first?.id ?? ''));
      const lack = jobless.length < run.submissionIds.length ? 'part of it has' : 'has';
      const message = `${name} finished ${waited} ago, and ${lack} no analysis yet. ${words}`;
      return {
        runId,
        submissionId: first?.id ?? null,
        name,
        path,
        code,
        title: 'A finished run is overdue',
        message,
      };
    };
    const marks = [
      `overdue run ${String(runId)}`,
      `overdue run ${run.identity}`,
      ...jobless.map(({ id }) => submissionMark(id)),
    ];
    return [{ marks, since, dueAt: since + run.overdueSeconds * 1000, describe }];
  }

  private ofDrop({ id, since }: z.infer<typeof joblessRow>): Wait {
    const describe: Wait['describe'] = (waited) => {
      const { view, about } = this.about(id);
      const { code, words } = causeOf(view);
      const message = `${view.name} was queued ${waited} ago, and has no analysis yet. ${words}`;
      return { ...about, code, title: 'A submission is overdue', message };
    };
    return { marks: [submissionMark(id)], since, dueAt: since + OVERDUE_SECONDS * 1000, describe };
  }

  private ofAnalysis({ id, since, jobId, ...owner }: z.infer<typeof liveRow>): Wait {
    const describe: Wait['describe'] = (waited) => {
      const { view, about } = this.about(id);
      const status =
        view.jobStatus === null
          ? ''
          : ` Its last known status is ${labelOf(JOB_STATUS_LABELS, view.jobStatus)}.`;
      const trouble = this.unasked.get(id);
      const next = trouble ? `The service could not be asked: ${trouble}` : 'Ask the service about it.';
      const message = `${view.name} was submitted ${waited} ago, and its analysis has not been seen to end.${status} ${next}`;
      return { ...about, code: 'analysis-slow', title: 'An analysis is overdue', message };
    };
    const refresh = (signal: AbortSignal) =>
      this.ports.jobs
        .refresh(owner, [jobId], signal)
        .catch((error: unknown) =>
          this.unasked.set(id, error instanceof Failure ? error.message : 'It did not answer.'),
        );
    return { marks: [`overdue analysis ${id}`], since, dueAt: since + ANALYSIS_MS, refresh, describe };
  }

  private about(submissionId: string) {
    const view = this.ports.submissions.get(submissionId);
    const path = new RunStore(this.ports.ledger).pathOf(submissionId);
    return { view, about: { runId: null, submissionId, name: view.name, path } };
  }
}

/** A wait has the same code before and after its run goes to the queue. */
const RUN_CODES: Partial<Record<string, string>> = { 'sign-in': 'signed-out', approval: 'needs-approval' };

function causeOf(view: SubmissionView): Cause {
  const { state, waitingFor, reason, bytes, bytesSent, secondsLeft } = view;
  if (state === 'held') return { code: 'held', words: reason ?? 'It is held.' };
  if (state === 'paused') return { code: 'paused', words: 'It is paused. Resume it to go on.' };
  if (waitingFor !== null)
    return {
      code: RUN_CODES[waitingFor] ?? waitingFor,
      words: `${waitInWords(view) ?? ''}. ${reason ?? ''}`.trim(),
    };
  const left = secondsLeft === null ? '' : `, with about ${formatDuration(secondsLeft)} to go`;
  return {
    code: 'uploading',
    words: `It is still uploading: ${formatBytes(bytesSent)} of ${formatBytes(bytes)}${left}.`,
  };
}
