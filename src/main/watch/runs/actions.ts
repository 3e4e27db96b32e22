/** What a person can do about one run. Any process may; the watcher finds it in the ledger. */
import { errorsIn } from '../../../shared/problem';
import type { RunAction } from '../../../shared/watch';
import { remapped } from '../../intake/sheets/interpret';
import { readSheet } from '../../intake/sheets/read-sheet';
import { Failure } from '../../support/errors';
import { accountFor } from '../folders/owner';
import type { WatchTools } from '../ports';
import { listingOf, parkedLookOf } from '../scan/listing';
import { membersOf, sightRun } from '../scan/read-run';
import { runView } from '../views';
import type { ClaimKeeper } from './claims/keeper';
import { finalsAt } from './decision';
import { withApproval } from './hand-over';
import { asInterim, interimDrafts } from './interim';
import { planRun } from './planning';
import { stagesOf } from './reading';
import { planChanged, readNow, shareOf, type Reviews } from './review';
import type { InForce } from './rules';
import { finalsOf, isDormant, isUnread, locationOf, type WatchedRun } from './run';
import { step } from './steps';

type Change = (run: WatchedRun, rules: InForce) => WatchedRun;

const asking = (run: WatchedRun, asked: Partial<WatchedRun['requests']>): WatchedRun => ({
  ...run,
  requests: { ...run.requests, ...asked },
});

export class RunActions {
  constructor(
    private readonly tools: WatchTools,
    private readonly reviews: Reviews,
    private readonly claims: ClaimKeeper,
    private readonly onAsked: () => void,
  ) {}

  /** Sends what Review shows, whether or not it has been uploaded. */
  approve(runId: number): void {
    const { id, record } = this.allowed(runId, 'approve');
    this.approving(id, (run, rules) => withApproval(run, rules, { waives: [record.status.code] }));
  }

  /** Approves from Review, unless the run's plan is no longer the one with this version. Gives its submissions so far. */
  async approveDraft(draftId: string, version: string): Promise<string[]> {
    await this.tools.drafts.editsDone();
    const { run: seen, reading } = await this.reviews.confirm(draftId, version);
    this.approving(seen.id, (run, rules) => {
      if (rules.stamps[0] !== reading.rules.stamps[0]) throw planChanged();
      const { code } = run.record.status;
      // The draft itself warns of a sheet that does not fit, and of a run that has not ended.
      const approved = withApproval(run, rules, {
        content: reading.content,
        waives: [code, 'sheet-mismatch'],
      });
      return code === 'stalled' ? asking(approved, { submitNow: true }) : approved;
    });
    return finalsOf(seen);
  }

  /** Sends the whole files of a run that will never get its marker. */
  submitNow(runId: number): void {
    this.request(this.allowed(runId, 'submit-now').id, 'submit-now', (run, rules) =>
      asking(withApproval(run, rules, { content: null }), { submitNow: true }),
    );
  }

  async attachSheet(runId: number, path: string): Promise<void> {
    const sheet = await readSheet(path);
    const attach: Change = (run, { hasImportedSheet, folder }) => {
      const [error] = errorsIn(remapped(sheet, folder.config.options).problems);
      if (error) throw new Failure(error.code, error.message, 'input');
      if (hasImportedSheet) {
        const message = `${run.record.name} has a sheet that was imported in its Review. Import ${path} there instead.`;
        throw new Failure('not-possible', message);
      }
      // It may be the same file again, corrected.
      return { ...asking(run, { sheet: path }), plannedUnder: run.plannedUnder && [] };
    };
    this.request(this.allowed(runId, 'attach-sheet').id, 'attach-sheet', attach, { sheet: path });
    await this.claims.publish(runId);
  }

  /** An interim analysis of these samples' closed batches and their controls. The run's final job is still made. */
  async analyseNow(runId: number, sampleIds: readonly string[]): Promise<string[]> {
    const { tools } = this;
    const before = this.allowed(runId, 'analyse-now');
    const reading = await readNow(tools, before, { isStrict: true });
    const drafts = await interimDrafts(tools, before, reading, sampleIds);
    const { owner, account } = await accountFor(tools, reading.rules.folder, true);
    const ids: string[] = [];
    this.request(this.allowed(runId, 'analyse-now').id, 'analyse-now', (run, rules) => {
      if (rules.stamps[0] !== reading.rules.stamps[0]) throw planChanged();
      const { interim } = run.requests;
      const named = drafts.map((draft) => asInterim(draft, interim.length + 1));
      const { plans, errors } = planRun(named, tools.drafts.contextFor(account));
      if (errors[0]) throw new Failure(errors[0].code, errors[0].message, 'input');
      for (const plan of plans.values()) {
        const id = tools.submissions.collector.interim(plan, owner);
        if (plan.resultsDir !== null) tools.deliveries.want(id, plan.resultsDir);
        ids.push(id);
      }
      return asking(run, { interim: [...interim, ...ids] });
    });
    return ids;
  }

  /** Gives the ids of the run's drafts. */
  async review(runId: number): Promise<string[]> {
    const ids = await this.reviews.open(this.allowed(runId, 'review'));
    this.onAsked();
    return ids;
  }

  async dismiss(runId: number): Promise<void> {
    const { tools } = this;
    const before = this.allowed(runId, 'dismiss');
    const sight = await sightRun(tools, tools.rules.of(before).folder, locationOf(before));
    const listing = sight?.listing ?? listingOf([]);
    // A run that cannot be read can still be dismissed.
    const reading = await readNow(tools, before).catch(() => null);
    const drafts = reading ? shareOf(tools, before, reading) : [];
    const look = parkedLookOf(
      listing,
      before.kind === 'loose' ? membersOf(listing, reading?.drafts ?? []) : [],
    );
    tools.ledger.durably(() => {
      const { path, record } = this.allowed(runId, 'dismiss');
      step(
        tools,
        runId,
        (run, { folder }) => ({
          type: 'dismissal',
          look: isUnread(run) ? look : (run.parked ?? look),
          stages: stagesOf(tools, folder, run),
        }),
        { found: [], drafts },
      );
      const { owner } = tools.rules.of(this.find(runId)).folder;
      tools.ledger.record({ type: 'run-dismissed', data: { owner, path, name: record.name } });
    });
    this.onAsked();
    await this.claims.publish(runId);
  }

  private approving(runId: number, change: Change): void {
    const { tools } = this;
    tools.ledger.durably(() => {
      const run = this.request(runId, 'approve', change);
      const stages = stagesOf(tools, tools.rules.of(run).folder, run);
      // A live run's approval reaches the queue with its next plan. A parked run may get none, so it is passed on here.
      if (run.parked)
        for (const id of finalsAt(run, stages, 'unapproved')) tools.submissions.ask(id, 'approve');
      this.reviews.close(run);
    });
  }

  private request(
    runId: number,
    action: RunAction,
    change: Change,
    facts: { sheet?: string } = {},
  ): WatchedRun {
    const { ledger, runs, rules, changed } = this.tools;
    const asked = ledger.durably(() => {
      const before = this.find(runId);
      const run = { ...change(before, rules.of(before)), parked: isDormant(before) ? null : before.parked };
      runs.save(run);
      const { owner } = rules.of(run).folder;
      ledger.record({
        type: 'run-asked',
        data: { action, owner, path: run.path, name: run.record.name, ...facts },
      });
      return run;
    });
    changed.emit();
    this.onAsked();
    return asked;
  }

  private find(runId: number): WatchedRun {
    const run = this.tools.runs.get(runId);
    if (run) return run;
    throw new Failure(
      'unknown-run',
      `There is no run ${String(runId)}. The watched folders list their runs.`,
      'input',
    );
  }

  private allowed(runId: number, action: RunAction): WatchedRun {
    const run = this.find(runId);
    const { actions, name, detail } = runView(this.tools, run);
    if (actions.includes(action)) return run;
    throw new Failure('not-possible', `“${action}” is not possible for ${name} now. ${detail}`);
  }
}
