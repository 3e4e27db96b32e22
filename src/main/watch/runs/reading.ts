/** What the ledger and the disk say of one run, for the watcher and for a person's requests alike. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import type { DraftFile } from '../../../shared/draft-sample';
import { putBackOf, type Found } from '../../../shared/inputs';
import { readSheet } from '../../intake/sheets/read-sheet';
import type { SheetVersion } from '../../submissions/status';
import { Failure } from '../../support/errors';
import { stat } from '../../support/shares/disk';
import type { Folder } from '../folders/store';
import type { WatchTools } from '../ports';
import { newestOf, readsIn, touchedAt } from '../scan/listing';
import { readRun, type ReadOptions, type Sight } from '../scan/read-run';
import { sheetFor } from '../scan/run-sheet';
import { finalsAt } from './decision';
import { keysOf } from './keys';
import type { DraftFacts, LateFiles, SentAs, Stages, Times } from './observation';
import { reservationsOn } from './overlap';
import { chosenSamples } from './parts';
import { draftsOf, withoutTaken } from './planning';
import type { InForce } from './rules';
import { finalsOf, type WatchedRun } from './run';

export function stagesOf({ submissions }: WatchTools, { owner }: Folder, run: WatchedRun): Stages {
  return Object.fromEntries(
    finalsOf(run).map((id) => {
      const { userId, ...facts } = submissions.collector.stageOf(id);
      return [id, { ...facts, isOwners: userId === owner?.userId }];
    }),
  );
}

/** A held submission that went back to a draft is cancelled in favour of the one that the draft became. */
export function replacementsOf({ ledger, submissions }: WatchTools, run: WatchedRun): SentAs | null {
  const cancels = finalsOf(run).flatMap((submissionId) => ledger.events(['cancel'], { submissionId }));
  const submissionIds = cancels.flatMap(({ data }) =>
    typeof data.replacedBy === 'string' ? data.replacedBy : [],
  );
  return submissionIds[0] === undefined
    ? null
    : { name: submissions.get(submissionIds[0]).name, submissionIds };
}

/** Files' times count, not the date that the instrument wrote, since its clock is often wrong. */
export async function timesOf({ ending, listing }: Sight, wasThereAtStart: boolean): Promise<Times> {
  const reads = readsIn(listing);
  const folders = [...listing.folders.values()].map((mtimeMs) => ({ mtimeMs }));
  // A copy may keep its files' old times, so those of a run that arrived later count from their arrival.
  const written = wasThereAtStart
    ? listing.files
    : listing.files.map((file) => ({ mtimeMs: touchedAt(file) }));
  const last =
    ending.state === 'finished'
      ? await Promise.all(ending.markers.map((path) => stat(path)))
      : ending.state === 'no-marker' && reads.length > 0
        ? reads
        : null;
  return { ending, endedAt: last && newestOf(last), writtenAt: newestOf(written) || newestOf(folders) };
}

/** Finds the run's reads, including the files that a person put back. */
export function findIn(
  tools: WatchTools,
  run: WatchedRun,
  rules: InForce,
  sight: Sight,
  options: ReadOptions = {},
): Promise<Found[]> {
  const putBack = putBackOf(Object.values(rules.edits).flat());
  return readRun(tools, rules.folder, run, sight, { ...options, putBack });
}

export type Sheeted = { drafts: Draft[]; sheet: SheetVersion | null; passedOver: string | null };

/** The run's drafts, named from its sheet: one attached by hand, inherited with a claim, or in the sheets folder. */
export async function withItsSheet(
  tools: WatchTools,
  run: WatchedRun,
  rules: InForce,
  found: readonly Found[],
): Promise<Sheeted> {
  const left = run.requests.sheet === null && run.requests.inherited?.sheet;
  if (left) {
    const { content, fingerprint, isAttached } = left;
    // It may have been corrected since the other workstation read it.
    const own = isAttached ? null : await sheetFor(tools, rules.folder, run, found).catch(() => null);
    if (own?.sheet && own.sheet.fingerprint !== fingerprint)
      throw new Failure(
        'several-sheets',
        `${own.sheet.path} differs from the sheet with which another workstation began this run. Attach the right one.`,
      );
    const sheet = own?.sheet ?? { path: content.path, fingerprint };
    return { drafts: draftsOf(found, content, rules), sheet, passedOver: null };
  }
  const { sheet, passedOver = null } = await sheetFor(tools, rules.folder, run, found);
  return { drafts: draftsOf(found, sheet && (await readSheet(sheet.path)), rules), sheet, passedOver };
}

/** A sheet that cannot be used is passed over, for a person to import in the draft. */
export function withAnySheet(
  tools: WatchTools,
  run: WatchedRun,
  rules: InForce,
  found: readonly Found[],
): Promise<Sheeted> {
  return withItsSheet(tools, run, rules, found).catch(() => ({
    drafts: draftsOf(found, null, rules),
    sheet: null,
    passedOver: null,
  }));
}

/** Narrows a run's drafts to what this folder has yet to send. */
export function ownShare(
  tools: WatchTools,
  run: WatchedRun,
  { folder }: InForce,
  all: readonly Draft[],
  isWatched: (folderId: string) => boolean,
): Pick<DraftFacts, 'leftToOthers' | 'fixed'> & { drafts: Draft[] } {
  const fixed = finalsAt(run, stagesOf(tools, folder, run), 'sent', 'cancelled');
  const gone = tools.submissions.collector.fingerprintsOf(fixed);
  for (const fingerprint of run.requests.inherited?.settled ?? []) gone.add(fingerprint);
  const rest =
    gone.size > 0
      ? withoutTaken(all, ({ files }) => files.some(({ fingerprint }) => gone.has(fingerprint)))
      : all;
  const others = tools.runs.withKeys(run, keysOf(all)).filter(({ folderId }) => folderId !== run.folderId);
  const reservations = reservationsOn(tools, folder, run, others, isWatched);
  const drafts = withoutTaken(rest, (sample) => reservations.some(({ takes }) => takes(sample)));
  const isAllTaken =
    drafts.some((draft, index) => draft !== rest[index]) && chosenSamples(drafts).length === 0;
  const isPending = reservations.some((reservation) => reservation.isPending);
  return { drafts, fixed, leftToOthers: !isAllTaken ? 'no' : isPending ? 'pending' : 'taken' };
}

/** Those of these files that no submission holds, or null if there are none. */
export function lateAmong(
  { submissions }: WatchTools,
  { service }: Folder,
  files: readonly DraftFile[],
): LateFiles | null {
  const { unsent } = submissions.sentBefore({ service, files });
  const [first] = unsent;
  return first ? { firstName: basename(first.path), count: unsent.length } : null;
}
