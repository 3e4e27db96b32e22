import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { Page, PageRequest } from '../../shared/page';
import { isUnsent, type Outcome } from '../../shared/outcome';
import type { Recipe } from '../../shared/privacy';
import { warningProblem, type Problem } from '../../shared/problem';
import { TOO_OLD } from '../../shared/settings';
import type {
  JobOrigin,
  LineMember,
  QueueSummary,
  SubmissionAction,
  SubmissionView,
  UploadView,
} from '../../shared/submission';
import type { Owner } from '../auth/auth';
import { serviceKey } from '../settings/service-key';
import { SampleStore } from '../samples/store';
import { Emitter } from '../support/emitter';
import { Failure, messageOf } from '../support/errors';
import { retry } from './accept/accept';
import { Collector } from './accept/collect';
import { yieldWarnings } from '../../shared/yields';
import { tidy } from '../intake/plan/review';
import { groupBy } from '../support/collections';
import { enterDraft, enterPaths, type DraftChoice, type Entered, type PathChoices } from './accept/entry';
import { backToDraft, runAgain } from './accept/reopen';
import type { EntryTools } from './ports';
import { DoubleLookout } from './repeats/doubles';
import { runsNamedIn, sentBefore, type Reads, type SentBefore } from './repeats/sent-before';
import { RightsKeeper } from './rights/keeper';
import { Scheduler } from './send/scheduler';
import { allowedActions, BAD_READS, isActive } from './status';
import { problemsInReads } from './send/judge-reads';
import { withoutEmptied } from './stage/emptied';
import { SubmissionStore, type Submission } from './store';
import { abandonUpdate, postInDoubt, stopPostsForUpdate } from './updating';
import { needsPerson, summarise, uploadsOf, viewOf } from './views';

/** The queue, as the window and the command line use it. */
export class Submissions {
  readonly changed = new Emitter();
  readonly collector: Collector;
  private readonly tools: EntryTools;
  private readonly scheduler: Scheduler;
  private readonly closing = new AbortController();

  constructor(ports: Omit<EntryTools, 'store' | 'samples' | 'rights'>, home: string) {
    // Many drafts may be on their way in at once, which is no leak to warn of.
    setMaxListeners(0, this.closing.signal);
    const samples = new SampleStore(ports.ledger);
    const rights = new RightsKeeper(() => this.tools);
    const doubles = new DoubleLookout(() => this.tools);
    const store: SubmissionStore = new SubmissionStore(ports.ledger, (id, owner, jobId) => {
      ports.jobs.track(owner, jobId);
      if (store.get(id).recipe?.host) store.setPosted(id, withoutEmptied({ store, samples }, id));
      samples.submitted(id);
      doubles.expect(id);
    });
    this.tools = { ...ports, store, samples, rights };
    this.collector = new Collector(this.tools);
    this.scheduler = new Scheduler(this.tools, { rights, doubles }, join(home, 'engine.lock'));
    this.scheduler.changed.on(() => {
      this.changed.emit();
    });
    ports.jobs.changed.on(() => {
      this.changed.emit();
    });
  }

  async submitDraft(draftId: string, choice: DraftChoice): Promise<SubmissionView[]> {
    const { drafts, planner } = this.tools;
    this.confirmPolicy();
    const ids =
      drafts.get(draftId).runId === undefined
        ? await enterDraft(this.tools, draftId, choice, this.closing.signal)
        : await planner.approveDraft(draftId, choice.version ?? (await drafts.view(draftId)).version);
    return ids.map((id) => this.get(id));
  }

  /** Safe to repeat: the same content and options give the same submissions. */
  async submitPaths(
    paths: readonly string[],
    choices: PathChoices,
  ): Promise<{ submissions: SubmissionView[] } & Omit<Entered, 'ids'>> {
    this.confirmPolicy();
    const { ids, ...said } = await enterPaths(this.tools, paths, choices, this.closing.signal);
    return { submissions: ids.map((id) => this.get(id)), ...said };
  }

  /** What is odd in the yields that these submissions' checks have counted, run by run. */
  yieldWarnings(ids: readonly string[]): Problem[] {
    const { samples } = this.tools;
    return [...groupBy(ids, (id) => samples.runKey(id)).values()].flatMap((ofRun) => {
      const outcomes = ofRun.flatMap((id) => samples.outcomes(id)).filter((own) => !isUnsent(own));
      const counted = outcomes.flatMap(({ sample: name, role, reads, meanQuality }) =>
        reads === null ? [] : [{ name, role, reads, meanQuality, path: null }],
      );
      return tidy(yieldWarnings(counted, {}));
    });
  }

  /**
   * Warnings that arose after acceptance, from the full checks or the post. Errors are not included: they hold the
   * submission.
   */
  lateWarnings(ids: readonly string[]): Problem[] {
    const doublesOf = (submissionId: string): Problem[] =>
      this.tools.ledger
        .events(['sent-twice'], { submissionId })
        .map(({ type, data }) =>
          warningProblem(type, `${this.tools.store.get(submissionId).name}: ${data.message}`),
        );
    return ids
      .flatMap((id) => [...problemsInReads(this.tools, id), ...doublesOf(id)])
      .filter(({ severity }) => severity === 'warning');
  }

  /** Its samples from which host reads were removed, or would have been. */
  hostOutcomes(id: string): Outcome[] {
    const { store, samples } = this.tools;
    return store.get(id).recipe?.host
      ? samples.outcomes(id).filter(({ hostReads }) => hostReads !== null)
      : [];
  }

  /** Opens a submitted one as a draft, to run again or, with a reason, to correct. Gives the draft's id. */
  reopen(id: string, reason: string | null): string {
    return runAgain(this.tools, this.tools.store.find(id), reason);
  }

  /** Opens a held one as a draft, which takes its place when it is submitted. Gives the draft's id. */
  backToDraft(id: string): Promise<string> {
    return backToDraft(this.tools, this.tools.store.find(id));
  }

  /** The analysis of its line that Run again and Correct start from. */
  current(id: string): LineMember {
    return this.tools.store.lines.current(this.tools.store.find(id).id);
  }

  origins(jobIds: readonly string[]): Record<string, JobOrigin> {
    const { store, samples, settings } = this.tools;
    const originOf = (id: string): JobOrigin => ({
      submissionId: id,
      supersededBy: store.lines.superseder(id),
      ownerEmail: store.get(id).owner.email,
      notSent: samples.countNotSent(id),
    });
    const bound = store.lines.boundTo(serviceKey(settings.service()), jobIds);
    return Object.fromEntries(bound.map(({ id, jobId }) => [jobId, originOf(id)]));
  }

  sentBefore<F extends { fingerprint: string }>(reads: Reads<F>): SentBefore<F> {
    return sentBefore(this.tools, reads);
  }

  /** The runs that these samples' headers name, for `sentBefore`. */
  async runsNamedBy(
    samples: readonly { files: readonly { path: string }[] }[],
    signal?: AbortSignal,
  ): Promise<string[]> {
    const paths = samples.flatMap(({ files }) => files[0]?.path ?? []);
    return [...new Set((await runsNamedIn(this.tools, paths, signal)).values())];
  }

  /** Notes that whoever asked has been told the outcome, so that their next `--again` is a new request. */
  acknowledge(ids: readonly string[]): void {
    for (const id of ids) this.tools.store.acknowledge(id);
  }

  /** The ids of the submissions that wait for neither a person nor a sequencer. */
  unfinished(): string[] {
    const open = this.tools.store.open();
    return open
      .filter(({ status }) => isActive(status.state) && status.sealed && status.approved)
      .map(({ id }) => id);
  }

  /** The owner of each active one that waits for a sign-in. */
  awaitingSignIn(): Owner[] {
    return this.tools.store
      .open()
      .filter(({ status, activity }) => isActive(status.state) && activity?.waitingFor === 'sign-in')
      .map(({ owner }) => owner);
  }

  /** Those that are neither submitted nor cancelled. */
  open(): Pick<Submission, 'owner' | 'name'>[] {
    return this.tools.store.open();
  }

  list(page: PageRequest): Page<SubmissionView> {
    const { items, total } = this.tools.store.page(page);
    return { items: items.map((submission) => this.view(submission)), total };
  }

  get(idOrPrefix: string): SubmissionView {
    return this.view(this.tools.store.find(idOrPrefix));
  }

  recipeOf(id: string): Recipe | null {
    return this.tools.store.get(id).recipe;
  }

  uploads(id: string, page: PageRequest): Page<UploadView> {
    return uploadsOf(this.tools, this.tools.store.find(id), page);
  }

  summary(): QueueSummary {
    return summarise(this.tools.store.open().map((submission) => this.view(submission)));
  }

  /** Leaves the request in the ledger, where the working engine finds it. */
  ask(idOrPrefix: string, action: SubmissionAction, jobId?: string): void {
    const submission = this.tools.store.find(idOrPrefix);
    if (this.carryOut(submission, action, jobId)) return;
    const { name, status } = submission;
    const candidates = action === 'link' ? status.hold?.candidateJobIds : undefined;
    const possible = candidates?.length
      ? `link it to ${candidates.join(' or ')}`
      : allowedActions(status).join(', ');
    const next = possible ? ` You can: ${possible}.` : '';
    throw new Failure('not-possible', `“${name}” is ${status.state}, so “${action}” is not possible.${next}`);
  }

  /** Asks it of every submission that can do it now. */
  askAll(action: 'pause' | 'resume'): void {
    for (const submission of this.tools.store.open())
      if (allowedActions(submission.status).includes(action)) this.carryOut(submission, action);
  }

  /** From now on, does all the data folder's work whenever the engine lock is free. */
  work(): void {
    this.scheduler.engage('all');
  }

  /**
   * Sends these submissions, or watches the process that holds the engine lock do so, until each has ended or needs a
   * person.
   */
  async follow(ids: readonly string[], { signal }: { signal?: AbortSignal } = {}): Promise<SubmissionView[]> {
    const { store } = this.tools;
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    for (const id of ids) if (isActive(store.get(id).status.state)) store.want(id);
    const letGo = this.scheduler.engage(ids);
    try {
      for (;;) {
        const views = ids.map((id) => this.view(store.get(id)));
        const awaitsWatcher = ({ waitingFor }: SubmissionView) =>
          waitingFor === 'run' || waitingFor === 'rules';
        if (views.every((view) => !isActive(view.state) || needsPerson(view) || awaitsWatcher(view)))
          return views;
        const { trouble } = this.scheduler;
        const isSettling = views.some((view) => view.state === 'submitting' && !needsPerson(view));
        if (trouble instanceof Error && !(isTooOld(trouble) && isSettling)) throw trouble;
        await this.changed.next(5000, stop);
      }
    } finally {
      await letGo();
    }
  }

  /** The name of a submission that may or may not have a job. */
  postInDoubt(): string | null {
    return postInDoubt(this.tools);
  }

  /** False while a post is in doubt. Otherwise none begins, in any process, until the update is in or abandoned. */
  stopPostsForUpdate(version: string): boolean {
    return stopPostsForUpdate(this.tools, version);
  }

  abandonUpdate(cause: string): void {
    abandonUpdate(this.tools, cause);
  }

  holdsBadInput(view: SubmissionView): boolean {
    return view.reasonCode === BAD_READS;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.scheduler.stop();
  }

  private confirmPolicy(): void {
    const failure = this.tools.settings.policy.failure();
    if (failure) throw failure;
  }

  private carryOut(submission: Submission, action: SubmissionAction, jobId?: string): boolean {
    const { store } = this.tools;
    const { id, status, owner } = submission;
    switch (action) {
      case 'prioritise':
        if (isActive(status.state)) store.prioritise(id);
        return isActive(status.state);
      case 'retry':
        if (status.state === 'held') return retry(this.tools, submission);
        // One that is paused or merely waiting needs only to go on.
        return store.apply(id, { type: 'resume' }) !== null || isActive(status.state);
      case 'link': {
        const [only, other] = status.hold?.candidateJobIds ?? [];
        const chosen = jobId ?? (other === undefined ? only : undefined);
        return (
          chosen !== undefined &&
          !store.isBound(owner.service, chosen) &&
          store.apply(id, { type: 'link', jobId: chosen }) !== null
        );
      }
      case 'cancel':
        return status.requested === 'cancel' || store.apply(id, { type: 'cancel' }) !== null;
      case 'approve':
        return this.tools.ledger.durably(() => {
          if (!store.apply(id, { type: action })) return false;
          this.tools.planner.approved(id);
          return true;
        });
      case 'pause':
      case 'resume':
      case 'send-anyway':
        return store.apply(id, { type: action }) !== null;
    }
  }

  private view(submission: Submission): SubmissionView {
    const view = viewOf(this.tools, submission);
    const { trouble } = this.scheduler;
    if (trouble === null || !isActive(view.state)) return view;
    if (!isTooOld(trouble)) return { ...view, reason: messageOf(trouble) };
    return view.state === 'submitting' ? view : { ...view, waitingFor: 'update', reason: null };
  }
}

function isTooOld(trouble: unknown): boolean {
  return trouble instanceof Failure && trouble.code === TOO_OLD;
}
