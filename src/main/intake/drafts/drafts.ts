import { z } from 'zod';
import { draft as draftSchema, type Draft, type LeftOut } from '../../../shared/draft';
import type { DraftEdit, DraftFileView, DraftSummary, DraftView } from '../../../shared/draft-view';
import { pageOf, type Page, type PageRequest } from '../../../shared/page';
import { json } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';
import type { Checker } from '../../reads/checker';
import { Emitter } from '../../support/emitter';
import { Failure } from '../../support/errors';
import { speltAsOnDisk } from '../../support/files';
import { isWithin } from '../../support/paths';
import { nameOf } from '../plan/analyses';
import { labKeysOf, summaryOf, viewOf } from './draft-view';
import { absorb, changeSamples, importSheet, mergeSamples, splitSample } from '../plan/edits';
import { Examination } from './examination';
import { readDrafts } from '../find/find';
import { planDraft, type PlanContext } from '../plan/plan';
import { nameSamples } from '../plan/remote-names';
import { everythingLeftOut, reviewDraft, type Review } from '../plan/review';
import { readSheet } from '../sheets/read-sheet';
import { isSheetPath } from '../sheets/sheet';
import { sheetTemplate } from '../sheets/template';

type Open = { draft: Draft; examination?: Examination; reviewed?: { context: string; review: Review } };

/** The drafts under review. They live in the ledger, so they survive a restart. */
export class Drafts {
  readonly changed = new Emitter();
  private loaded: Map<string, Open> | null = null;
  /** Edits take turns, since some read files before they write. */
  private lastEdit: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    private readonly checker: Checker,
    private readonly planContext: () => Promise<PlanContext>,
  ) {}

  /** Gives the ids of the drafts made or added to. Sheets alone are imported into `into`. */
  async add(given: readonly string[], into?: string): Promise<string[]> {
    const paths = await Promise.all(given.map(speltAsOnDisk));
    if (into === undefined)
      return (await readDrafts(paths, { checker: this.checker })).map((draft) => this.save(draft));
    const sheets = paths.filter(isSheetPath);
    const reads = paths.filter((path) => !isSheetPath(path));
    const others = reads.length > 0 ? await this.inTurn(() => this.readAgain(this.get(into), reads)) : [];
    for (const path of sheets) await this.edit(into, { type: 'import-sheet', path });
    return [into, ...others];
  }

  /** Takes a draft that was read elsewhere. */
  adopt(draft: Draft): string {
    return this.save(draft);
  }

  list(): DraftSummary[] {
    return [...this.all().values()].map(({ draft }) => summaryOf(draft));
  }

  get(id: string): Draft {
    return this.open(id).draft;
  }

  async view(id: string): Promise<DraftView> {
    const context = await this.planContext();
    const open = this.open(id);
    if (!open.examination) {
      open.examination = new Examination(this.checker, 'full');
      open.examination.changed.on(() => {
        this.changed.emit();
      });
      open.examination.examine(open.draft.samples);
    }
    const key = JSON.stringify(context);
    if (open.reviewed?.context !== key)
      open.reviewed = { context: key, review: planDraft(open.draft, context) };
    return viewOf(open.draft, open.reviewed.review, context.account, open.examination);
  }

  /** One sample's files, or with null all that will be sent, under the names they will have. */
  files(id: string, sampleId: string | null, page: PageRequest): Promise<Page<DraftFileView>> {
    const { samples, join } = this.get(id);
    const named = nameSamples(
      samples.filter((sample) => !sample.exclusion || sample.id === sampleId),
      join,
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
    const { account } = await this.planContext();
    const draft = this.get(id);
    return sheetTemplate(draft, labKeysOf(draft, reviewDraft(draft, account), account));
  }

  async edit(id: string, edit: DraftEdit): Promise<DraftView> {
    await this.inTurn(async () => {
      if (edit.type === 'put-back') {
        await this.putBack(this.get(id), edit.paths);
        this.ledger.record({
          type: 'put-back',
          data: { draftId: id, name: nameOf(this.get(id)), paths: edit.paths },
        });
      } else this.update(await edited(this.get(id), edit));
    });
    return this.view(id);
  }

  discard(id: string): void {
    this.all().get(id)?.examination?.close();
    this.all().delete(id);
    this.ledger.run('DELETE FROM drafts WHERE id = ?', id);
    this.changed.emit();
  }

  close(): void {
    for (const { examination } of this.loaded?.values() ?? []) examination?.close();
  }

  private async putBack(draft: Draft, paths: readonly string[]): Promise<void> {
    const wanted = new Set(paths);
    const excluded = draft.samples.filter(
      ({ exclusion, files }) => exclusion && files.some(({ path }) => wanted.has(path)),
    );
    const included = changeSamples(
      draft,
      excluded.map(({ id }) => ({ id, excluded: false })),
    );
    const restored = draft.leftOut
      .filter(({ path, restorable }) => restorable && wanted.has(path))
      .map(({ path }) => path);
    if (restored.length === 0) this.update(included);
    else
      await this.readAgain(
        {
          ...included,
          putBack: [...draft.putBack, ...restored],
          edits: [...included.edits, ...restored.map((path) => `Put back ${path}`)],
        },
        [],
      );
  }

  /** Reads a draft's paths and more. What belongs to another run or platform becomes a draft of its own. */
  private async readAgain(draft: Draft, more: readonly string[]): Promise<string[]> {
    const found = await readDrafts([...draft.roots, ...more], {
      checker: this.checker,
      putBack: draft.putBack,
    });
    const own = new Set(draft.samples.flatMap(({ files }) => files.map(({ path }) => path)));
    const elsewhere = new Set(
      [...this.all().values()].flatMap((open) =>
        open.draft.samples.flatMap(({ files }) => files.map(({ path }) => path)),
      ),
    );
    const holds =
      (paths: Set<string>) =>
      (candidate: Draft): boolean =>
        candidate.samples.some(({ files }) => files.some(({ path }) => paths.has(path)));
    const same =
      found.find(holds(own)) ??
      found.find((candidate) => !holds(elsewhere)(candidate) && candidate.run?.folder === draft.run?.folder);
    if (same) this.update(absorb(draft, same));
    const isAdded = (path: string): boolean => more.some((root) => isWithin(root, path));
    return found
      .filter(
        (other) =>
          other !== same &&
          !holds(elsewhere)(other) &&
          other.samples.some(({ files }) => files.some(({ path }) => isAdded(path))),
      )
      .map((other) => this.save(other));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.lastEdit.then(work);
    this.lastEdit = done.catch(() => undefined);
    return done;
  }

  private all(): Map<string, Open> {
    const row = z.object({ draft: json(draftSchema) });
    return (this.loaded ??= new Map(
      this.ledger
        .all(row, 'SELECT draft FROM drafts ORDER BY rowid')
        .map(({ draft }) => [draft.id, { draft }]),
    ));
  }

  private open(id: string): Open {
    const open = this.all().get(id);
    if (!open) throw new Failure('unknown-draft', 'This draft was already submitted or discarded.', 'input');
    return open;
  }

  /** A draft that was submitted while an edit was reading files must not come back. */
  private update(draft: Draft): void {
    this.open(draft.id);
    this.save(draft);
  }

  private save(draft: Draft): string {
    const examination = this.all().get(draft.id)?.examination;
    this.ledger.run(
      'INSERT INTO drafts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET draft = ?2',
      draft.id,
      JSON.stringify(draft),
    );
    this.all().set(draft.id, { draft, examination });
    examination?.examine(draft.samples);
    this.changed.emit();
    return draft.id;
  }
}

async function edited(draft: Draft, edit: Exclude<DraftEdit, { type: 'put-back' }>): Promise<Draft> {
  switch (edit.type) {
    case 'options':
      return { ...draft, chosen: edit.options };
    case 'switches':
      return {
        ...draft,
        join: edit.join ?? draft.join,
        shareControls: edit.shareControls ?? draft.shareControls,
      };
    case 'samples':
      return changeSamples(draft, edit.changes);
    case 'merge':
      return mergeSamples(draft, edit.ids);
    case 'split':
      return splitSample(draft, edit.id, edit.paths);
    case 'import-sheet':
      return importSheet(draft, await readSheet(edit.path));
    case 'dismiss-sheet':
      return {
        ...draft,
        sheets: draft.sheets.filter(({ path }) => path !== edit.path),
        edits: [...draft.edits, `Dismissed the problems of ${edit.path}`],
      };
  }
}
