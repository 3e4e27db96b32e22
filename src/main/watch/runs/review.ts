/** Review opens a run's own draft. What a person changes there is what the watcher plans from. */
import type { Draft } from '../../../shared/draft';
import { isControl } from '../../../shared/draft-sample';
import { errorsIn } from '../../../shared/problem';
import { planDraft } from '../../intake/plan/plan';
import { Failure } from '../../support/errors';
import { accountFor } from '../folders/owner';
import { isWatched } from '../folders/store';
import type { WatchTools } from '../ports';
import { parkedLookOf, readsIn, stampOf } from '../scan/listing';
import { sightRun } from '../scan/read-run';
import { finalsAt, REVISABLE } from './decision';
import { contentOf } from './hand-over';
import { allFiles, excluding, partKey } from './parts';
import { rulesOf } from './planning';
import { findIn, ownShare, stagesOf, withAnySheet, withItsSheet, type Sheeted } from './reading';
import type { InForce } from './rules';
import { isLive, locationOf, type WatchedRun } from './run';
import { isOutOfHand, isQueued } from './status';

const ALREADY_SENT = { code: 'already-sent', reason: 'It has already been sent.' };

export type Reading = Sheeted & { rules: InForce; content: string };

/** The run as it is on the disk now. Unless `isStrict`, a sheet that cannot be used is left for a person to import. */
export async function readNow(
  tools: WatchTools,
  run: WatchedRun,
  { isStrict = false } = {},
): Promise<Reading> {
  const rules = tools.rules.of(run);
  const isBatch = run.kind === 'loose' && run.parked !== null;
  const sight = await sightRun(tools, rules.folder, locationOf(run), isBatch);
  if (!sight)
    throw new Failure(
      'run-gone',
      `${run.path} is no longer there. Drop the run on the window from where it is now.`,
      'input',
    );
  const members = new Set(run.parked?.members);
  const files = isBatch
    ? readsIn(sight.listing).filter((file) => members.has(stampOf(file)))
    : sight.listing.files;
  const listing = { ...sight.listing, files };
  const found = await findIn(tools, run, rules, { ...sight, listing }, { withDone: isBatch });
  const sheeted = await (isStrict ? withItsSheet : withAnySheet)(tools, run, rules, found);
  return {
    ...sheeted,
    rules,
    content: contentOf({ bytes: parkedLookOf(listing).bytes, sheet: sheeted.sheet }),
  };
}

/** As `ownShare`, for a process that need not be the one that is watching. */
export function shareOf(tools: WatchTools, run: WatchedRun, { rules, drafts }: Reading): Draft[] {
  return ownShare(tools, run, rules, drafts, (id) => isWatched(tools.folders.get(id) ?? { scan: null }))
    .drafts;
}

export class Reviews {
  /** What each draft that was opened here was last made from. */
  private readonly shown = new Map<string, string>();

  constructor(private readonly tools: WatchTools) {}

  /** Gives the drafts' ids. A run that the watcher has finished with opens like a drop, less the samples sent. */
  async open(run: WatchedRun): Promise<string[]> {
    const reading = await readNow(this.tools, run);
    return this.isOwn(run) ? [...this.show(run.id, reading).keys()] : this.openRest(run, reading);
  }

  /** Gives what the draft's run holds now, or fails if its plan is no longer the one with this version. */
  async confirm(draftId: string, version: string): Promise<{ run: WatchedRun; reading: Reading }> {
    const { tools } = this;
    const run = tools.runs.withDraft(draftId);
    if (!run || !this.isOwn(run)) {
      tools.drafts.discard(draftId);
      throw new Failure(
        'not-possible',
        'This run has already been sent or dismissed, or is no longer watched. See Watched folders.',
      );
    }
    const reading = await readNow(tools, run);
    const { account } = await accountFor(tools, reading.rules.folder, false);
    const draft = this.show(run.id, reading).get(draftId);
    const planned = draft && planDraft(draft, tools.drafts.contextFor(account));
    const [error] = errorsIn(planned?.problems ?? []);
    if (error) throw new Failure(error.code, error.message, 'input');
    if (!draft || planned?.version !== version) throw planChanged();
    tools.drafts.topUps.confirm(draft);
    return { run, reading };
  }

  /** Keeps the open drafts in step with their runs, and closes those whose runs have gone on. */
  follow(): void {
    const { drafts, runs, rules } = this.tools;
    for (const { id } of drafts.list().filter((open) => drafts.get(open.id).runId !== undefined)) {
      const run = runs.withDraft(id);
      if (!run || !this.isOwn(run)) drafts.discard(id);
      else if (this.shown.has(id) && this.shown.get(id) !== basisOf(run, rules.of(run))) {
        this.shown.set(id, basisOf(run, rules.of(run)));
        // If the run cannot be read now, Approve says why.
        void readNow(this.tools, run)
          .then((reading) => drafts.list().some((open) => open.id === id) && this.show(run.id, reading))
          .catch(() => undefined);
      }
    }
  }

  close({ requests }: WatchedRun): void {
    for (const id of Object.values(requests.drafts)) this.tools.drafts.discard(id);
  }

  /** Whether this workstation's watcher still plans the run, so that edits in Review would count. */
  private isOwn(run: WatchedRun): boolean {
    const { status } = run.record;
    if (isOutOfHand(status)) return false;
    if (isLive(run) || status.code === 'nothing-chosen') return true;
    const stages = stagesOf(this.tools, this.tools.rules.of(run).folder, run);
    return isQueued(status) && finalsAt(run, stages, ...REVISABLE).length > 0;
  }

  private show(runId: number, reading: Reading): Map<string, Draft> {
    const { ledger, runs, drafts, changed } = this.tools;
    const shown = ledger.durably(() => {
      const run = runs.get(runId);
      if (!run) throw planChanged();
      const ids = { ...run.requests.drafts };
      const opened = shareOf(this.tools, run, reading).map(({ inputs }) => {
        const part = partKey(inputs.found);
        const id = (ids[part] = drafts.open({
          id: ids[part],
          inputs: { ...inputs, isPartial: false },
          runId,
        }));
        this.shown.set(id, basisOf(run, reading.rules));
        return [id, drafts.get(id)] as const;
      });
      // What is in the queue must not differ from what is now on the screen.
      const isOutdated = run.parked && run.plannedUnder && reading.content !== contentOf(run.record);
      runs.save({
        ...run,
        requests: { ...run.requests, drafts: ids },
        plannedUnder: isOutdated ? [] : run.plannedUnder,
      });
      return new Map(opened);
    });
    changed.emit();
    return shown;
  }

  private openRest(run: WatchedRun, { rules, drafts }: Reading): string[] {
    const { submissions } = this.tools;
    const files = allFiles(drafts);
    const { unsent } = submissions.sentBefore({
      service: rules.folder.service,
      files,
      except: run.requests.interim,
    });
    const isUnsent = new Set(unsent.map(({ fingerprint }) => fingerprint));
    return drafts.map(({ inputs, samples }) => {
      const controls = new Set(samples.filter(isControl).map(({ id }) => id));
      const found = excluding(
        inputs.found,
        (sample) =>
          !controls.has(sample.id) && !sample.files.some(({ fingerprint }) => isUnsent.has(fingerprint)),
        ALREADY_SENT,
      );
      return this.tools.drafts.open({ inputs: { ...inputs, found, isPartial: false } });
    });
  }
}

export function planChanged(): Failure {
  return new Failure(
    'plan-changed',
    'This run or its folder’s rules have changed since it was shown, so nothing was approved. Look it over, and approve it again.',
  );
}

function basisOf({ record, requests }: WatchedRun, rules: InForce): string {
  return JSON.stringify([rulesOf(rules), contentOf(record), requests.sheet, record.submissions]);
}
