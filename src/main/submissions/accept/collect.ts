/** Submissions of watched runs, which begin before their last file is known. */
import { isDeepStrictEqual } from 'node:util';
import type { FileMeasure } from '../../../shared/read-stats';
import type { SourceFile } from '../../../shared/source-file';
import { isOver, type SentBy } from '../../../shared/submission';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import type { PlannedUpload } from '../../intake/plan/remote-names';
import { SOURCE_CHANGED, SOURCE_UNREADABLE } from '../../transfer/source-failure';
import { isAsPlanned } from '../../transfer/upload-store';
import { keepPlan } from './inputs';
import { insert } from './insert';
import { reuseStored } from './reuse';
import { recordSamples } from './sample-rows';
import { contentKeyOf, NO_KEY_YET, optionsKeyOf } from '../repeats/identity';
import { runOf } from '../repeats/sent-before';
import type { Tools } from '../ports';
import { setRecipe } from '../stage/recipe';
import { stageOf, type SheetVersion, type Stage } from '../status';
import type { Submission } from '../store';

type Collection = {
  owner: Owner;
  approved: boolean;
  joined: boolean;
  sealed: boolean;
  sheet: SheetVersion | null;
};

/** What watched folders may do to the queue. Each call joins the caller's transaction. */
export class Collector {
  constructor(private readonly tools: Tools) {}

  /** Makes a submission hold exactly this plan, keeping what it has stored. With no id it begins one. */
  collect(
    id: string | undefined,
    plan: Plan,
    { owner, approved, joined, sealed, sheet }: Collection,
  ): string {
    const { ledger, store, transfer } = this.tools;
    return ledger.transaction(() => {
      const acceptance = { owner, again: false, checks: 'full', origin: 'watch' } as const;
      const own = id ?? insert(this.tools, { ...plan, uploads: [] }, acceptance, { sealed: false, approved });
      const before = store.get(own);
      if (before.status.sealed || isOver(before.status.state)) return own;
      recordSamples(this.tools, own, plan);
      const { added, disturbed } = this.matchUploads(before, plan, joined);
      store.revise(own, {
        ...plan,
        sampleCount: plan.samples.length,
        contentKey: contentKeyOf(plan.uploads),
        optionsKey: optionsKeyOf(plan),
      });
      store.setRun(own, runOf(plan));
      if (added) for (const earlierId of plan.reuses) reuseStored(this.tools, own, earlierId);
      if (disturbed) this.startOver(before);
      if (sealed) {
        transfer.store.sealAll(own);
        keepPlan(this.tools, own, plan);
        store.apply(
          own,
          { type: 'sealed', approved, sheet },
          { name: plan.name, samples: plan.samples, ...plan.provenance },
        );
      }
      if (added || sealed) store.want(own);
      return own;
    });
  }

  /**
   * Adds files to a growing submission whose plan is otherwise as it was, at the cost of those files alone. False,
   * with nothing done, when only the whole plan can settle it: the submission is held, or has such a file already.
   */
  append(id: string, uploads: readonly PlannedUpload[], joined: boolean): boolean {
    const { ledger, store, transfer } = this.tools;
    const fingerprints = uploads.flatMap(({ sources }) => sources.map(({ fingerprint }) => fingerprint));
    return ledger.transaction(() => {
      const { status } = store.get(id);
      if (stageOf(status) !== 'growing' || status.state === 'held') return false;
      if (uploads.length === 0) return true;
      if (transfer.store.sources.holdsAny(id, fingerprints)) return false;
      const open = new Map(joined ? transfer.store.of(id).map((upload) => [upload.remoteName, upload]) : []);
      if (joined && uploads.some(({ remoteName }) => open.get(remoteName)?.sealed !== false)) return false;
      for (const upload of uploads) {
        const joint = open.get(upload.remoteName);
        if (joint) transfer.store.append(joint.id, upload.sources);
        else transfer.store.add(id, upload, true);
      }
      store.setContentKey(id, NO_KEY_YET);
      store.want(id);
      return true;
    });
  }

  /** An analysis that a person asked for beside the run's own, ahead of the queue. */
  interim(plan: Plan, owner: Owner): string {
    const id = insert(this.tools, plan, { owner, again: true, checks: 'full', origin: 'interim' });
    this.tools.store.prioritise(id);
    return id;
  }

  /** Tells an unfinished submission where its files have gone. */
  relocate(id: string, files: readonly SourceFile[]): void {
    const { ledger, store, transfer } = this.tools;
    const byContent = new Map(files.map((file) => [file.fingerprint, file]));
    ledger.transaction(() => {
      const submission = store.get(id);
      if (isOver(submission.status.state)) return;
      const moves = transfer.store.sources
        .of(id)
        .map((source) => transfer.store.replaceSource(source, byContent.get(source.fingerprint) ?? source));
      if (moves.includes(true)) this.startOver(submission);
    });
  }

  /** Cancels one that will never get its last file. A sealed one is left to finish. */
  abandon(id: string, cause: string): void {
    if (!this.tools.store.get(id).status.sealed) this.tools.store.apply(id, { type: 'cancel' }, { cause });
  }

  /** Reopens a sealed submission that has no job and no post in doubt, so that it can be given another plan. */
  unseal(id: string): void {
    this.tools.store.apply(id, { type: 'unsealed' });
  }

  stageOf(id: string): { stage: Stage; userId: string; sentBy?: SentBy } {
    const { status, owner } = this.tools.store.get(id);
    return { stage: stageOf(status), userId: owner.userId, ...(status.sentBy && { sentBy: status.sentBy }) };
  }

  /** It has, or may have, the right to post, and so goes on whoever holds its run's claim. */
  hasRights(id: string): boolean {
    return this.tools.rights.mayHold(id);
  }

  /** The ids of the submissions that are held, or are sealed and await approval. */
  needingPerson(): string[] {
    return this.tools.store
      .open()
      .filter(({ status }) => status.state === 'held' || stageOf(status) === 'unapproved')
      .map(({ id }) => id);
  }

  fingerprintsOf(ids: readonly string[]): Set<string> {
    return new Set(
      ids.flatMap((id) => this.tools.transfer.store.sources.of(id).map(({ fingerprint }) => fingerprint)),
    );
  }

  /** One file's fingerprint from each sample, which is enough to recognise the sample. */
  sampleFingerprintsOf(ids: readonly string[]): string[] {
    return ids.flatMap((id) => {
      const uploads = this.tools.transfer.store.withSources(id);
      return [
        ...new Map(uploads.map(({ sample, sources }) => [sample, sources[0]?.fingerprint ?? []])).values(),
      ].flat();
    });
  }

  /** The measure of each file that these have checked in full, by fingerprint. */
  measures(ids: readonly string[]): Map<string, FileMeasure> {
    const counts = ids.flatMap((id) => this.tools.transfer.store.sources.measures(id));
    return new Map(counts.map(({ fingerprint, measure }) => [fingerprint, measure]));
  }

  /** An upload is kept while all its sources still belong under its name; any other is sent afresh. */
  private matchUploads(
    { id, storageRegion, recipe }: Submission,
    plan: Plan,
    joined: boolean,
  ): { added: boolean; disturbed: boolean } {
    const { store } = this.tools.transfer;
    const pending = new Map<string, PlannedUpload>(plan.uploads.map((upload) => [upload.remoteName, upload]));
    // Work under way keeps the region that it began with, even when it has no upload yet.
    let [added, disturbed] = [false, storageRegion !== plan.storageRegion];
    if (!isDeepStrictEqual(recipe, plan.recipe)) {
      setRecipe(this.tools, id, plan.recipe);
      for (const upload of store.of(id)) store.remove(upload.id);
      disturbed = true;
    }
    for (const brief of store.briefs(id)) {
      const planned = pending.get(brief.remoteName);
      if (planned && storageRegion === plan.storageRegion && isAsPlanned(brief, planned)) {
        pending.delete(brief.remoteName);
        continue;
      }
      const upload = { ...store.get(brief.id), sources: store.sources.ofUpload(brief.id) };
      const files = new Map(planned?.sources.map((file) => [file.fingerprint, file]));
      const fits =
        upload.sources.every(({ fingerprint }) => files.has(fingerprint)) &&
        (!upload.sealed || files.size === upload.sources.length);
      if (!fits || planned?.sample !== upload.sample || storageRegion !== plan.storageRegion) {
        store.remove(upload.id);
        disturbed = true;
        continue;
      }
      for (const source of upload.sources) {
        if (store.replaceSource(source, files.get(source.fingerprint) ?? source)) disturbed = true;
        files.delete(source.fingerprint);
      }
      if (files.size > 0) store.append(upload.id, [...files.values()]);
      added ||= files.size > 0;
      pending.delete(upload.remoteName);
    }
    for (const upload of pending.values()) store.add(id, upload, !joined || upload.addedFrom !== undefined);
    return { added: added || pending.size > 0, disturbed };
  }

  /**
   * Restarts the submission's work after its files were updated, and lifts a hold that a missing or changed file
   * caused.
   */
  private startOver({ id, status }: Submission): void {
    const isMended =
      status.hold?.code === SOURCE_UNREADABLE || (status.hold?.code === SOURCE_CHANGED && !status.sealed);
    this.tools.store.apply(id, { type: isMended ? 'sources-restored' : 'sources-moved' });
  }
}
