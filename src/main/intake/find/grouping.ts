/** Groups files of reads into samples. Pure, and blind to the order of the files. */
import { isNegativeControl, type DraftSample, type MissingSample } from '../../../shared/draft-sample';
import type { Problem } from '../../../shared/problem';
import { groupBy, sumOf, sameAsLast } from '../../support/collections';
import { namesBelow } from '../../support/paths';
import type { Instrument, Placement, Reads } from '../instruments/instrument';
import { hasBarcodeInName } from '../instruments/nanopore/names';
import { agreed, extensionOf, naturalOrder, plainOrder } from '../names';
import type { Reason } from '../reasons';
import { batchesByReads, batchesInOtherFolders } from './batches';
import { lanesByReads } from './lanes';
import { orphans, type Leftovers } from './leftovers';
import { interleavedProblems, matesByReads } from './mates';
import { partOf, placeByName, readsMates, type Placed } from './placement';

type Grouping = {
  instrument: Instrument | null;
  /** Ids are relative to a run's folder, so that they survive its move. */
  runFolder: string | null;
  sampleNames?: ReadonlyMap<string, string> | undefined;
};
export type Grouped = {
  samples: DraftSample[];
  missing: MissingSample[];
  problems: Problem[];
  hasSecondMates: boolean;
  /** Files of reads that lost their mates. They show only once files are paired, so they are still in `samples`. */
  orphans: Leftovers;
};

/** Files with no reads help to tell mates from batches, but are in no sample. */
export function groupSamples(files: readonly Reads[], grouping: Grouping): Grouped {
  const { instrument, sampleNames } = grouping;
  const placed = placeAll(files, grouping);
  const withReads = placed.filter(({ reads }) => !reads.empty);
  const samples = [...groupBy(withReads, ({ id }) => id)]
    .flatMap(([id, group]) => withoutClashes(id, group))
    .map(([id, group]) => sampleOf(id, group, sampleNames))
    .sort((a, b) => naturalOrder(a.name, b.name) || naturalOrder(a.id, b.id));
  const filled = new Set(withReads.map(({ id }) => id));
  const emptyFiles = placed.filter(({ reads }) => reads.empty);
  const strays = straysAmong(emptyFiles, withReads);
  const missing = [
    ...groupBy(
      emptyFiles.filter((file) => !strays.has(file)),
      ({ id }) => id,
    ),
  ]
    .filter(([id]) => !filled.has(id))
    .map(([id, group]) => {
      const { name, barcode } = sampleOf(id, group, sampleNames);
      return { id, name, barcode, negativeControl: null, metadata: {}, sheet: null };
    })
    .sort((a, b) => naturalOrder(a.id, b.id));
  return {
    samples,
    missing,
    problems: withReads
      .flatMap(({ warning }) => warning ?? [])
      .concat(readsMates(instrument) ? interleavedProblems(files) : [])
      .sort((a, b) => plainOrder(a.message, b.message)),
    hasSecondMates: placed.some(({ mate }) => mate === 2),
    orphans: readsMates(instrument) ? orphans(placed) : new Map<Reads, Reason>(),
  };
}

function placeAll(files: readonly Reads[], { instrument, runFolder }: Grouping): Placed[] {
  const whereIs = sameAsLast((folder) =>
    runFolder === null ? folder : namesBelow(runFolder, folder).join('/').normalize('NFC'),
  );
  const put = (reads: Reads, placement: Placement): Placed =>
    Object.assign(placement, {
      reads,
      id: idOf(reads, whereIs(placement.folder ?? reads.folder), placement.key),
    });
  let placed = placeByName(files, instrument).map(([reads, placement]) => put(reads, placement));
  for (const rule of readsMates(instrument)
    ? [matesByReads, lanesByReads]
    : [batchesByReads, batchesInOtherFolders]) {
    const corrections = rule(placed);
    placed = placed.map((file) => {
      const corrected = corrections.get(file.reads);
      return corrected ? put(file.reads, corrected) : file;
    });
  }
  return placed;
}

/**
 * Empty files that are probably no sample: nothing but their name suggests one, and no file with reads is named that
 * way.
 */
function straysAmong(empty: readonly Placed[], withReads: readonly Placed[]): Set<Placed> {
  const isNamedFreely = ({ basis, reads }: Placed): boolean =>
    basis === 'alone' && !hasBarcodeInName(reads.stem);
  const suspects = withReads.length > 0 ? empty.filter((file) => isNamedFreely(file) && !file.barcode) : [];
  if (suspects.length === 0) return new Set();
  const formats = new Set(withReads.filter(isNamedFreely).map(({ reads }) => reads.format));
  return new Set(
    suspects.filter(
      ({ reads, name }) => !formats.has(reads.format) && !isNegativeControl({ name, negativeControl: null }),
    ),
  );
}

function idOf({ format, restored }: Reads, where: string, key: string): string {
  const apart = restored.filter((code) => code !== 'failed').sort();
  return [`${where}/${key}`, ...(format === 'bam' ? ['bam'] : []), ...apart].join('//');
}

const SPELLINGS = [
  ({ path }: Reads) => extensionOf(path),
  ({ path, stem }: Reads) => (path.includes(stem) ? 'composed' : 'decomposed'),
  ({ stem }: Reads) => stem,
];

/** Two files that claim the same place, such as a.fq and a.fq.gz, cannot be in one sample. */
function withoutClashes(id: string, group: Placed[], level = 0): [string, Placed[]][] {
  const spelling = SPELLINGS[level];
  const places = new Set(group.map((file) => `${partOf(file)} ${file.mate ?? ''}`));
  if (places.size === group.length) return [[id, group]];
  if (!spelling) return group.map((file) => [`${id}//${file.reads.path}`, [file]]);
  return [...groupBy(group, ({ reads }) => spelling(reads))].flatMap(([spelt, alike]) =>
    withoutClashes(`${id}//${spelt}`, alike, level + 1),
  );
}

function sampleOf(id: string, group: Placed[], sampleNames: Grouping['sampleNames']): DraftSample {
  group.sort(
    (a, b) =>
      (a.lane ?? 0) - (b.lane ?? 0) ||
      (a.batch ?? 0) - (b.batch ?? 0) ||
      plainOrder(partOf(a), partOf(b)) ||
      (a.mate ?? 0) - (b.mate ?? 0),
  );
  const { key = '', name: own = '', project = null } = group[0] ?? {};
  const name = sampleNames?.get(key) ?? own;
  const barcode = agreed(group.map((file) => file.barcode));
  return {
    id,
    name,
    knownAs: [...new Set([name, own, ...group.flatMap(({ knownAs }) => knownAs ?? []), barcode ?? name])],
    barcode,
    project,
    exclusion: null,
    negativeControl: null,
    metadata: {},
    sampleType: null,
    moleculeType: null,
    lab: null,
    files: group.map((file) => ({
      path: file.reads.path,
      size: file.reads.file.size,
      mtimeMs: file.reads.file.mtimeMs,
      ctimeMs: file.reads.file.ctimeMs,
      fingerprint: file.reads.file.fingerprint,
      format: file.reads.format,
      mate: file.mate ?? null,
      unit: `${id}#${partOf(file)}`,
      lane: file.lane ?? null,
      batch: file.batch ?? null,
    })),
    firstReads: group[0] && firstReadsOf(group[0].reads),
  };
}

/** It is stored with every sample, and a header can carry a tag as long as its read. */
const HEADER_KEPT = 1000;

function firstReadsOf({ headers, bamHeader, firstReads }: Reads): DraftSample['firstReads'] {
  if (firstReads.length === 0) return undefined;
  const lines = [headers[0] ?? '', bamHeader?.match(/^@RG\t.*/m)?.[0] ?? ''];
  const header = lines.map((line) => line.replace(/\s(M[ML]|mv):[ZB]:\S*/g, '').slice(0, HEADER_KEPT));
  return {
    header: header.join(' '),
    meanLength: sumOf(firstReads, ({ length }) => length) / firstReads.length,
  };
}
