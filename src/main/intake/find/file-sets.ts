/** Sorts what a walk found into file sets, each of which becomes a draft: a run, or the loose files of a platform. */
import { basename, dirname } from 'node:path';
import type { LeftOut } from '../../../shared/draft-sample';
import type { Probe } from '../../reads/probe';
import { groupBy, sameAsLast } from '../../support/collections';
import { foldersAbove, namesBelow } from '../../support/paths';
import { originalHeader } from '../instruments/archive';
import { INSTRUMENTS, instrumentOf } from '../instruments/families';
import type { Instrument, Reads, Run } from '../instruments/instrument';
import { naturalOrder, stemOf } from '../names';
import { duplexReads, indexReads, unclassifiedBins, type Leftovers } from './leftovers';
import { isMarkedMate, surplusBeside } from './plain-names';
import { needsConverting, REASONS, unreadable, type Reason } from '../reasons';
import type { RunFolder, Walked } from './walk';

export type FileSet = {
  instrument: Instrument | null;
  run: (Run & { folder: string }) | null;
  /** Includes the empty files, although those are also in `leftOut`. */
  reads: Reads[];
  leftOut: LeftOut[];
};

/**
 * `probes` has one entry for each of `walked.found`, in order. Gives at least one file set, even with no
 * reads.
 */
export async function fileSetsOf(
  walked: Walked,
  probes: readonly Probe[],
  putBack: ReadonlySet<string>,
): Promise<FileSet[]> {
  const shared = sameAsLast((folder) => folder);
  const skipped = [...walked.leftOut];
  const files: { reads: Reads; run: RunFolder | null }[] = [];
  for (const [index, { path, run, restored }] of walked.found.entries()) {
    const probe = probes[index];
    if (!probe || 'cause' in probe) {
      skipped.push({ path, ...unreadable(probe?.cause ?? 'it was not looked at'), run });
      continue;
    }
    const { file, format, empty, firstReads, bamHeader, problems } = probe;
    const [folder, stem] = [shared(dirname(path)), stemOf(basename(path))];
    const headers = probe.headers.map(originalHeader);
    const reads = {
      // Equal to `path`, but sharing the probe's string saves memory in a large run.
      path: probe.path,
      folder,
      stem,
      file,
      format,
      empty,
      headers,
      firstReads,
      bamHeader,
      problems,
      restored,
    };
    files.push({ reads, run });
  }

  // Another instrument's reads can lie in a run's folder. An empty file goes with those beside it.
  const isForeign = ({ reads, run }: (typeof files)[number]): boolean =>
    run !== null &&
    !run.layout.isPart(namesBelow(run.folder, reads.path)) &&
    (instrumentOf(reads) ?? (fitsByName(reads, run.instrument) ? run.instrument : null)) !== run.instrument;
  const foreign = files.filter(isForeign);
  const foreignFolders = new Set(
    foreign.filter(({ reads }) => !reads.empty).map(({ reads }) => reads.folder),
  );
  const strangers = new Set(foreign.filter(({ reads }) => foreignFolders.has(reads.folder)));
  const lostReads = new Set([...strangers].map(({ run }) => run));
  const filesOf = groupBy(files, (file) => (strangers.has(file) ? null : file.run));
  const readsOf = (run: RunFolder | null) => (filesOf.get(run) ?? []).map(({ reads }) => reads);
  // A folder whose reads are all another instrument's only looked like a run, and is dropped.
  const runs = new Set(walked.runs.filter((run) => filesOf.has(run) || !lostReads.has(run)));
  const skippedOf = groupBy(skipped, ({ run }) => (run && runs.has(run) ? run : null));
  const leftOutOf = (run: RunFolder | null) => (skippedOf.get(run) ?? []).map(({ run, ...item }) => item);

  const fileSets: FileSet[] = [];
  for (const found of [...runs].sort((a, b) => naturalOrder(a.folder, b.folder))) {
    const { folder, instrument, layout } = found;
    for (const run of await layout.read(folder, readsOf(found)))
      fileSets.push({ instrument, run: { ...run, folder }, reads: run.reads, leftOut: leftOutOf(found) });
  }
  const loose = looseFileSets(readsOf(null));
  const rest = leftOutOf(null);
  // Empty files beside a run are no analysis of their own.
  if (fileSets.length > 0 && loose.every(({ reads }) => reads.every(({ empty }) => empty)))
    for (const { path } of loose.splice(0).flatMap(({ reads }) => reads))
      rest.push({ path, ...REASONS.noReads });
  if (loose.length === 0 && (fileSets.length === 0 || rest.some(isUnconvertedReads)))
    loose.push({ instrument: null, run: null, reads: [], leftOut: [] });
  const keeper = loose[0] ?? fileSets[0];
  if (keeper) keeper.leftOut = [...keeper.leftOut, ...rest];
  const sifted = [...fileSets, ...loose].map((fileSet) => sift(fileSet, putBack));
  const inUse = new Set(sifted.flatMap(({ fileSet }) => fileSet.reads.map(({ folder }) => folder)));
  for (const folder of [...inUse]) for (const above of foldersAbove(folder)) inUse.add(above);
  const standsForAll = (folder: string): boolean => walked.folders.has(folder) && !inUse.has(folder);
  return sifted.map(({ fileSet, surplus }) => withListed(fileSet, surplus, standsForAll));
}

/** Where the headers name no instrument, a file named R1 or R2 belongs to the short-read run whose folder it is in. */
const fitsByName = ({ stem, empty }: Reads, { pairedPlatform }: Instrument): boolean =>
  !empty && pairedPlatform !== undefined && isMarkedMate(stem);

const isUnconvertedReads = (item: LeftOut): boolean => needsConverting(item) && item.code !== 'signal';

function looseFileSets(files: readonly Reads[]): FileSet[] {
  const own = new Map(files.map((reads) => [reads, instrumentOf(reads)]));
  // An empty or damaged mate has no headers, and goes where its sibling does.
  const siblingKey = ({ folder, stem }: Reads) =>
    `${folder}/${stem.replace(/([_.-]R?)[12](?=(_\d{3})?$)/i, '$1')}`;
  const bySibling = new Map(
    files.filter((reads) => own.get(reads)).map((reads) => [siblingKey(reads), own.get(reads)]),
  );
  const groups = groupBy(files, (reads) => own.get(reads) ?? bySibling.get(siblingKey(reads)) ?? null);

  const holdsReads = (instrument: Instrument | null) => groups.get(instrument)?.some(({ empty }) => !empty);
  const known = INSTRUMENTS.filter(holdsReads);
  // Files of no known instrument join the only known one, unless they are pairs and it has no paired reads.
  const holdsPairs = groups.get(null)?.some(({ stem, empty }) => !empty && isMarkedMate(stem));
  const standsApart = known.length > 1 ? holdsReads(null) : holdsPairs && !known[0]?.pairedPlatform;
  const kept = known.length === 0 || standsApart ? [...known, null] : known;
  const strays = [...groups].flatMap(([instrument, reads]) => (kept.includes(instrument) ? [] : reads));
  return kept
    .map((instrument, index) => ({
      instrument,
      run: null,
      reads: [...(groups.get(instrument) ?? []), ...(index === 0 ? strays : [])],
      leftOut: [],
    }))
    .filter(({ reads }) => reads.length > 0);
}

/** A file that repeats other reads. If nothing in `folder` is sent, the folder is listed instead of the file. */
type Surplus = LeftOut & { folder: string };

/** Takes out what repeats other reads of the file set. */
function sift(fileSet: FileSet, putBack: ReadonlySet<string>): { fileSet: FileSet; surplus: Surplus[] } {
  const reads: Reads[] = [];
  const surplus: Surplus[] = [];
  const leftovers = new Map(
    [indexReads, unclassifiedBins, duplexReads].flatMap((rule) => [...rule(fileSet.reads)]),
  );
  for (const inFolder of groupBy(fileSet.reads, ({ folder }) => folder).values()) {
    const fastqs = new Set(
      inFolder.filter(({ format, empty }) => format !== 'bam' && !empty).map(({ stem }) => stem),
    );
    for (const file of inFolder) {
      const { path } = file;
      const repeat = fileSet.run?.repeats?.get(path);
      const reason = repeat?.reason ?? surplusBeside(file, fastqs) ?? leftovers.get(file);
      if (!reason) reads.push(file);
      else if (isPutBack(file, putBack)) reads.push(restoredFrom(file, reason));
      else
        surplus.push({
          path,
          ...reason,
          folder: repeat?.folder ?? (reason === REASONS.duplex ? file.folder : path),
        });
    }
  }
  return { fileSet: { ...fileSet, reads }, surplus };
}

const isPutBack = ({ path, restored }: Reads, putBack: ReadonlySet<string>): boolean =>
  restored.length > 0 || [path, ...foldersAbove(path)].some((candidate) => putBack.has(candidate));

const restoredFrom = (file: Reads, { code }: Reason): Reads => ({
  ...file,
  restored: [...new Set([...file.restored, code])],
});

/**
 * Moves `leftovers` to the left-out list, unless they were put back. Gives the same object if it holds none of them.
 */
export function without(fileSet: FileSet, leftovers: Leftovers, putBack: ReadonlySet<string>): FileSet {
  if (!fileSet.reads.some((file) => leftovers.has(file))) return fileSet;
  const [reads, leftOut] = [[] as Reads[], [...fileSet.leftOut]];
  for (const file of fileSet.reads) {
    const reason = leftovers.get(file);
    if (!reason) reads.push(file);
    else if (isPutBack(file, putBack)) reads.push(restoredFrom(file, reason));
    else leftOut.push({ path: file.path, ...reason });
  }
  return { ...fileSet, reads, leftOut: leftOut.sort((a, b) => naturalOrder(a.path, b.path)) };
}

function withListed(
  fileSet: FileSet,
  surplus: Surplus[],
  standsForAll: (folder: string) => boolean,
): FileSet {
  const listed = new Map(fileSet.leftOut.map((item) => [item.path, item]));
  for (const { folder, ...item } of surplus) {
    const path = standsForAll(folder) ? folder : item.path;
    listed.set(path, { ...item, path });
  }
  for (const { path, empty } of fileSet.reads) if (empty) listed.set(path, { path, ...REASONS.noReads });
  return { ...fileSet, leftOut: [...listed.values()].sort((a, b) => naturalOrder(a.path, b.path)) };
}
