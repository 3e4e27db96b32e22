/** What a person can do about one run. Any process may; the watcher finds it in the ledger. */
import { isNegativeControl, type Draft } from '../../../shared/draft';
import { cutName, NAME_LIMIT } from '../../../shared/options';
import { errorsIn } from '../../../shared/problem';
import type { RunAction } from '../../../shared/watch';
import { nameOf } from '../../intake/plan/analyses';
import { planDraft } from '../../intake/plan/plan';
import { readSheet } from '../../intake/sheets/read-sheet';
import { Failure } from '../../support/errors';
import { allFiles, chosenSamples, excluding, withChoices, withOptions, withoutFiles } from './choices';
import { accountFor } from '../folders/owner';
import type { Folder } from '../folders/store';
import { readsIn, settledLook, stampOf } from '../scan/listing';
import { conclude, DISMISSED, QUEUED, skipped } from './outcome';
import type { WatchTools } from '../ports';
import { membersOf, readRun, sightRun } from '../scan/read-run';
import { RunFiles } from '../scan/run-files';
import { sheetFor, withSheet } from '../scan/run-sheet';
import { locationOf, submissionsOf, type Run } from './store';
import { actionsOf } from '../views';

export class RunActions {
  constructor(
    private readonly tools: WatchTools,
    private readonly onAsked: () => void,
  ) {}

  approve(runId: number): void {
    this.request(runId, 'approve', { approved: true });
  }

  /** Sends the whole files of a run that will never get its marker. */
  submitNow(runId: number): void {
    this.request(runId, 'submit-now', { submitNow: true });
  }

  async attachSheet(runId: number, path: string): Promise<void> {
    const [error] = errorsIn((await readSheet(path)).problems);
    if (error) throw new Failure(error.code, error.message, 'input');
    this.request(runId, 'attach-sheet', { sheet: path });
  }

  /** An interim analysis of these samples' closed batches and their controls. The run's final job is still made. */
  async analyseNow(runId: number, sampleIds: readonly string[]): Promise<string[]> {
    const { tools } = this;
    const { folder, run } = this.allowed(runId, 'analyse-now');
    const { drafts } = await this.read(folder, run);
    const { collector } = tools.submissions;
    const checked = collector.checkedReads(submissionsOf(run));
    const closedBefore = tools.clock.now() - folder.config.quietSeconds * 1000;
    const notChosen = { code: 'not-in-interim', reason: 'It was not chosen for this interim analysis.' };
    const closed = drafts
      .map((draft) =>
        excluding(
          withChoices(draft, { ...folder, config: tools.configs.inForce(folder.config) }),
          (sample) => !sampleIds.includes(sample.id) && !isNegativeControl(sample),
          notChosen,
        ),
      )
      .map((draft) =>
        withoutFiles(
          draft,
          ({ fingerprint, mtimeMs }) => !checked.has(fingerprint) && mtimeMs > closedBefore,
        ),
      );
    const files = new RunFiles(tools.checker, tools.clock, checked);
    files.observe(allFiles(closed));
    const faults = await files.faultsOf(
      chosenSamples(closed).flatMap((sample) => sample.files),
      new AbortController().signal,
    );
    const whole = closed
      .map((draft) => withoutFiles(draft, ({ path }) => faults.has(path)))
      .filter((draft) => chosenSamples([draft]).some(({ id }) => sampleIds.includes(id)));
    if (whole.length === 0)
      throw new Failure(
        'nothing-to-send',
        'These samples have no closed batches yet. Try again after the next one.',
        'input',
      );

    const { owner, account } = await accountFor(tools, folder, true);
    return tools.ledger.durably(() => {
      const { requests } = this.allowed(runId, 'analyse-now').run;
      const suffix = ` (interim ${String(requests.interim.length + 1)})`;
      const ids = whole.flatMap((draft) => {
        const named = {
          ...draft,
          chosen: { ...draft.chosen, name: cutName(nameOf(draft), NAME_LIMIT - suffix.length) + suffix },
        };
        const { plans, problems } = planDraft(named, { account, profile: tools.settings.service() });
        const [error] = errorsIn(problems);
        if (error) throw new Failure(error.code, error.message, 'input');
        return plans.map((plan) => collector.interim(plan, owner));
      });
      if (folder.config.resultsDir !== null)
        for (const id of ids) tools.deliveries.want(id, folder.config.resultsDir);
      this.request(runId, 'analyse-now', { interim: [...requests.interim, ...ids] });
      return ids;
    });
  }

  /** Opens the run as drafts, with the samples that were sent in full excluded. Gives the drafts' ids. */
  async review(runId: number): Promise<string[]> {
    const { tools } = this;
    const { folder, run } = this.allowed(runId, 'review');
    const { drafts } = await this.read(folder, run, true);
    const { collector } = tools.submissions;
    const holders = collector.holders(
      folder.service,
      allFiles(drafts).map(({ fingerprint }) => fingerprint),
    );
    const sent = collector.fingerprintsOf(holders.filter((id) => !run.requests.interim.includes(id)));
    const alreadySent = { code: 'already-sent', reason: 'It has already been sent.' };
    return drafts.map((draft) => {
      const rest = excluding(
        draft,
        (sample) =>
          !isNegativeControl(sample) && sample.files.every(({ fingerprint }) => sent.has(fingerprint)),
        alreadySent,
      );
      return tools.drafts.adopt(withOptions(rest, tools.configs.inForce(folder.config)));
    });
  }

  async dismiss(runId: number): Promise<void> {
    const { tools } = this;
    const { folder, run } = this.allowed(runId, 'dismiss');
    const sight = await sightRun(tools, folder, locationOf(run));
    const listing = sight?.listing ?? { folders: new Map<string, number>(), files: [], passedOver: [] };
    const found =
      sight && run.kind === 'loose' && !run.settled ? await readRun(tools, folder, run, sight) : [];
    tools.ledger.durably(() => {
      const now = this.allowed(runId, 'dismiss').run;
      const ids = Object.values(now.record.submissions);
      for (const id of ids) tools.submissions.collector.abandon(id, 'Its run was dismissed.');
      const settled =
        now.settled ?? settledLook(listing, now.kind === 'loose' ? membersOf(listing, found) : []);
      conclude(
        tools,
        folder,
        { ...now, settled },
        now.settled && ids.length > 0
          ? QUEUED
          : skipped(DISMISSED, 'It was dismissed, and is not sent by itself.'),
      );
      tools.ledger.record({ type: 'run-dismissed', data: { path: now.path, name: now.record.name } });
    });
    this.onAsked();
  }

  /** With `isLenient`, a sheet that cannot be used is left for the person to import in the draft. */
  private async read(stored: Folder, run: Run, isLenient = false): Promise<{ drafts: Draft[] }> {
    const { tools } = this;
    const folder = { ...stored, config: tools.configs.inForce(stored.config) };
    const sight = await sightRun(tools, folder, locationOf(run), true);
    if (!sight)
      throw new Failure(
        'run-gone',
        `${run.path} is no longer there. Drop the run on the window from where it is now.`,
        'input',
      );
    const isBatch = run.kind === 'loose' && run.settled !== null;
    const all = sight.listing;
    const listing = isBatch
      ? { ...all, files: readsIn(all).filter((file) => run.settled?.members.includes(stampOf(file))) }
      : all;
    const found = await readRun(tools, folder, run, { ...sight, listing }, { withDone: isBatch });
    const sheeted = sheetFor(tools, folder, run, found).then(({ sheet }) => withSheet(found, sheet));
    return { drafts: await (isLenient ? sheeted.catch(() => found) : sheeted) };
  }

  private request(runId: number, action: RunAction, change: Partial<Run['requests']>): void {
    const { ledger, runs, changed } = this.tools;
    ledger.durably(() => {
      const { run } = this.allowed(runId, action);
      runs.saveRequests({ id: runId, requests: { ...run.requests, ...change } });
      ledger.record({
        type: 'run-asked',
        data: { action, path: run.path, name: run.record.name, ...change },
      });
    });
    changed.emit();
    this.onAsked();
  }

  private allowed(runId: number, action: RunAction): { folder: Folder; run: Run } {
    const run = this.tools.runs.get(runId);
    const folder = run && this.tools.folders.get(run.folderId);
    if (!folder)
      throw new Failure(
        'unknown-run',
        `There is no run ${String(runId)}. The watched folders list their runs.`,
        'input',
      );
    if (actionsOf(run).includes(action)) return { folder, run };
    throw new Failure(
      'not-possible',
      `“${action}” is not possible for ${run.record.name} now. ${run.record.detail}`,
    );
  }
}
