import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import type { AccountDetails } from '../../../shared/account';
import type { Draft, DraftOrigin } from '../../../shared/draft';
import type { LeftOut } from '../../../shared/draft-sample';
import type { DraftEdit, DraftFileView, DraftSummary, DraftView } from '../../../shared/draft-view';
import { putBackOf, type Edit, type Inputs } from '../../../shared/inputs';
import type { OutgoingReport } from '../../../shared/outgoing';
import { pageOf, type Page, type PageRequest } from '../../../shared/page';
import type { Ledger } from '../../ledger/ledger';
import type { Checker } from '../../reads/checker';
import type { Settings } from '../../settings/settings';
import { Emitter } from '../../support/emitter';
import { Failure } from '../../support/errors';
import { speltAsOnDisk } from '../../support/files';
import { nameOf } from '../plan/analyses';
import { draftOf, originOf, remade } from '../plan/draft';
import { planDraft, type PlanContext, type Planned } from '../plan/plan';
import { awaitsKey, preparationOf } from '../plan/recipe';
import { nameSamples } from '../plan/remote-names';
import { everythingLeftOut, reviewDraft } from '../plan/review';
import { isSheetPath } from '../sheets/sheet';
import { sheetTemplate } from '../sheets/template';
import { labKeysOf, summaryOf, viewOf } from './draft-view';
import { editsAfter } from './edit-requests';
import { Examination } from './examination';
import { filesOf, findAgain } from './find-again';
import { HostCounting } from './host-counting';
import { outgoingOfDrafts, protectionOf, type Foresight } from './outgoing';
import { readInputs, withSheets } from './read-inputs';
import { RepairLookout } from './repairs';
import { DraftStore } from './store';
import { TopUps } from './top-ups';

type DraftPorts = {
  ledger: Ledger;
  checker: Checker;
  settings: Settings;
  /** The account that a draft would be sent under. `runId` is given for a watched run's own draft. */
  account: (runId?: number) => Promise<AccountDetails | null>;
  foresight: Foresight;
};

type Open = {
  draft: Draft;
  /** Begun when the draft is first viewed. */
  checks?:
    { examination: Examination; repairs: RepairLookout; counting?: HostCounting | undefined } | undefined;
  /** The counts from the finished checks have been copied into the draft. */
  isMeasured?: boolean;
  planned?: { context: string; value: Planned };
};

/** The drafts under review. Their inputs live in the ledger, so they survive a restart. */
export class Drafts {
  readonly changed = new Emitter();
  readonly topUps: TopUps;
  readonly foresight: Foresight;
  private readonly store: DraftStore;
  private loaded: Map<string, Open> | null = null;
  /** Edits take turns, since some read files before they write. */
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor(private readonly ports: DraftPorts) {
    this.foresight = ports.foresight;
    this.store = new DraftStore(ports.ledger);
    this.topUps = new TopUps(ports.ledger);
  }

  /** What any draft is planned under now. */
  contextFor(account: AccountDetails | null): PlanContext {
    return { account, profile: this.ports.settings.service(), privacy: this.foresight.privacy() };
  }

  /** Gives the ids of the drafts made or added to. Sheets are imported into `into`. */
  async add(given: readonly string[], into?: string): Promise<string[]> {
    const paths = await Promise.all(given.map(speltAsOnDisk));
    if (into === undefined)
      return (await readInputs(paths, { checker: this.ports.checker })).map((inputs) =>
        this.open({ inputs }),
      );
    const reads = paths.filter((path) => !isSheetPath(path));
    if (reads.length > 0 && this.get(into).runId !== undefined)
      throw new Failure(
        'not-possible',
        'This draft is a watched run, which holds only its own files. Drop the others as a new draft.',
        'input',
      );
    const others =
      reads.length > 0 ? await this.turns.add(() => this.findAgain(into, this.get(into), reads)) : [];
    for (const path of paths.filter(isSheetPath)) await this.edit(into, { type: 'import-sheet', path });
    return [into, ...others];
  }

  /** Stores a draft. One that has this id already keeps its edits, and takes the other inputs. */
  open({ id = randomUUID(), inputs, ...origin }: DraftOrigin & { id?: string; inputs: Inputs }): string {
    return this.save(id, draftOf({ ...inputs, edits: this.store.editsOf(id) ?? inputs.edits }, origin));
  }

  /** Stores another workstation's edits to a watched run, as a closed draft. Gives that draft's id. */
  keepEdits(edits: readonly Edit[]): string {
    const id = randomUUID();
    this.store.addClosed(id, edits);
    return id;
  }

  list(): DraftSummary[] {
    return [...this.all()].map(([id, { draft }]) => summaryOf(id, draft));
  }

  /** The same object for as long as its inputs stay the same. */
  get(id: string): Draft {
    return this.opened(id).draft;
  }

  /** From the ledger, so also those that another process made, and those of a closed draft of a run. Null for no draft. */
  editsOf(id: string): Edit[] | null {
    return this.store.editsOf(id);
  }

  async view(id: string): Promise<DraftView> {
    const context = await this.planContext(id);
    const open = this.opened(id);
    const checks = (open.checks ??= this.beginChecks(id, open.draft));
    const key = JSON.stringify(context);
    if (open.planned?.context !== key) open.planned = { context: key, value: planDraft(open.draft, context) };
    const { recipe } = open.planned.value.preparation;
    this.countHost(checks, open.draft, recipe?.host?.sha256);
    const view = viewOf(
      id,
      open.draft,
      open.planned.value,
      context.account,
      checks.examination,
      checks.counting,
    );
    const protection = protectionOf(open.draft.chosen, recipe, context.privacy.hosts);
    checks.repairs.watch(open.draft, view.problems);
    return { ...view, protection, topUp: this.topUps.viewOf(open.draft, context) };
  }

  /** Whether any of these is to be coded under a key that has yet to come from the lab folder. */
  lackKey(drafts: readonly Draft[]): boolean {
    const privacy = this.foresight.privacy();
    return privacy.keyId === null && drafts.some((draft) => awaitsKey(preparationOf(draft, privacy)));
  }

  async outgoing(id: string): Promise<OutgoingReport> {
    await this.editsDone();
    const context = await this.planContext(id);
    const draft = this.get(id);
    return {
      subject: `Draft “${nameOf(draft)}”`,
      basis: 'This is what the service gets if the draft is submitted as it is now.',
      rules: protectionOf(draft.chosen, null, context.privacy.hosts),
      ...(await outgoingOfDrafts([draft], context, {
        checker: this.ports.checker,
        foresight: this.foresight,
      })),
    };
  }

  /** One sample's files, or with null all that will be sent, under the names they will have. */
  files(id: string, sampleId: string | null, page: PageRequest): Promise<Page<DraftFileView>> {
    const draft = this.get(id);
    const { samples, join } = draft;
    const named = nameSamples(
      samples.filter((sample) => !sample.exclusion || sample.id === sampleId),
      join,
      preparationOf(draft, this.contextFor(null).privacy),
    );
    const files = named
      .filter(({ sample }) => sampleId === null || sample.id === sampleId)
      .flatMap(({ uploads }) =>
        uploads.flatMap(({ remoteName, mate, sources }) =>
          sources.map(({ path, size }) => ({ path, size, remoteName, mate })),
        ),
      );
    return Promise.resolve(pageOf(files, page));
  }

  leftOut(id: string, page: PageRequest): Page<LeftOut> {
    return pageOf(everythingLeftOut(this.get(id)), page);
  }

  async template(id: string): Promise<string> {
    const { account } = await this.planContext(id);
    const draft = this.get(id);
    const edits = draft.inputs.edits.filter(({ type }) => type !== 'import-sheet');
    const bare = draftOf({ ...draft.inputs, sheet: null, edits });
    return sheetTemplate(draft, bare, labKeysOf(draft, reviewDraft(draft, account), account));
  }

  async edit(id: string, request: DraftEdit): Promise<DraftView> {
    await this.turns.add(async () => {
      const before = this.get(id).inputs.edits;
      const edits =
        request.type === 'top-up'
          ? this.topUps.editsAfter(this.get(id), await this.planContext(id))
          : await editsAfter(this.get(id), request);
      const draft = remade(this.get(id), { edits });
      if (putBackOf(edits).length === putBackOf(before).length) this.save(id, draft);
      else await this.findAgain(id, draft, []);
      if (request.type === 'put-back')
        this.ports.ledger.record({
          type: 'put-back',
          data: { draftId: id, name: nameOf(draft), paths: request.paths },
        });
    });
    return this.view(id);
  }

  /** Resolves once every edit that has been asked for has been made. */
  editsDone(): Promise<void> {
    return this.turns.onIdle();
  }

  /** A watched run's draft is only closed: its edits stay with the run. */
  discard(id: string): void {
    const open = this.all().get(id);
    if (open?.draft.runId !== undefined) this.store.close(id);
    else if (open) this.store.remove(id);
    endChecks(open);
    this.all().delete(id);
    this.changed.emit();
  }

  close(): void {
    for (const open of this.loaded?.values() ?? []) endChecks(open);
  }

  private async planContext(id: string): Promise<PlanContext> {
    return this.contextFor(await this.ports.account(this.get(id).runId));
  }

  private beginChecks(id: string, { samples }: Draft): NonNullable<Open['checks']> {
    const examination = new Examination(this.ports.checker, 'full');
    examination.changed.on(() => {
      this.changed.emit();
    });
    examination.examine(samples);
    // If looking fails, the fault stays on show.
    const repairs = new RepairLookout(
      () => void this.turns.add(() => this.findAgain(id, this.get(id), [])).catch(() => undefined),
    );
    return { examination, repairs };
  }

  private countHost(
    checks: NonNullable<Open['checks']>,
    { samples }: Draft,
    sha256: string | undefined,
  ): void {
    if (checks.counting?.hostSha256 !== sha256) {
      checks.counting?.close();
      checks.counting = sha256 === undefined ? undefined : new HostCounting(this.foresight, sha256);
      checks.counting?.changed.on(() => {
        this.changed.emit();
      });
    }
    checks.counting?.follow(samples);
  }

  /**
   * Reads the draft's paths again, with `added`. Files of another run or platform become new drafts, whose ids it
   * gives.
   */
  private async findAgain(id: string, draft: Draft, added: readonly string[]): Promise<string[]> {
    const { found, others } = await findAgain(this.ports.checker, draft, added);
    // Throws if the draft was submitted meanwhile, so that saving cannot bring it back.
    this.opened(id);
    this.save(id, remade(draft, { found }));
    const taken = new Set(
      [...this.all().values()].flatMap((open) => filesOf(open.draft).map(({ path }) => path)),
    );
    const free = others.filter((other) => !filesOf(other).some(({ path }) => taken.has(path)));
    return withSheets(free, []).map((inputs) => this.open({ inputs }));
  }

  private all(): Map<string, Open> {
    return (this.loaded ??= new Map(
      this.store.open().map(({ id, draft }) => [id, { draft: draftOf(draft.inputs, draft.origin) }]),
    ));
  }

  private opened(id: string): Open {
    const open = this.all().get(id);
    if (!open) throw new Failure('unknown-draft', 'This draft was already submitted or discarded.', 'input');
    const { rules } = open.draft.inputs;
    const locked = this.ports.settings.policy.current.options;
    if (!isDeepStrictEqual(rules.locked, locked))
      Object.assign(open, { draft: remade(open.draft, { rules: { ...rules, locked } }), planned: undefined });
    const examination = open.checks?.examination;
    if (examination && !open.isMeasured && !examination.progress()) {
      const found = examination.measured(open.draft.inputs.found);
      if (found !== open.draft.inputs.found)
        Object.assign(open, { draft: remade(open.draft, { found }), planned: undefined });
      open.isMeasured = true;
    }
    return open;
  }

  private save(id: string, draft: Draft): string {
    const checks = this.all().get(id)?.checks;
    this.store.save(id, { inputs: draft.inputs, origin: originOf(draft) });
    this.all().set(id, { draft, checks });
    checks?.examination.examine(draft.samples);
    this.changed.emit();
    return id;
  }
}

function endChecks(open: Open | undefined): void {
  open?.checks?.examination.close();
  open?.checks?.repairs.close();
  open?.checks?.counting?.close();
}
