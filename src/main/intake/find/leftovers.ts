/**
 * Rules for files to leave out that need the neighbouring files to tell: index, unclassified, duplex and
 * unpaired reads.
 */
import { groupBy } from '../../support/collections';
import type { Reads } from '../instruments/instrument';
import {
  batchName,
  hasBarcodeInName,
  headerField,
  isDuplex,
  isUnclassified,
} from '../instruments/nanopore/names';
import { nameOf } from '../names';
import { REASONS, type Reason } from '../reasons';
import { hasUniqueNames, isSameLibrary, libraryOf, namesOf } from './first-reads';
import { pairsAmong, startAlike } from './mates';
import { isOpenToEvidence, type Placed } from './placement';
import { compareNames, startsOf, trimmed } from './words';

export type Leftovers = Map<Reads, Reason>;

/** In bases: room for two indexes, or an index and a UMI. */
const LONGEST_INDEX = 24;
const MOST_INDEX_FILES = 3;
const READ_NUMBER = /(?<=[_.-])([RI]\d|\d|umi|index\d?)(?=$|[_.-])(?!.*[_.-]([RI]\d|\d)($|[_.-]))/i;
const ORPHAN_WORD = /(^|[_.-])(unpaired|unmated|orphans?|single(ton)?s?|[12]U)($|[_.-])/i;
const BIN =
  /(?:^|[_.-])(none|unknown|unmatched|unassigned|unbarcoded|no[_-]?(?:barcode|match))(?:[_.-]R?[12])?$/i;

const all = (files: readonly Reads[], reason: Reason): Leftovers =>
  new Map(files.map((reads) => [reads, reason]));

const hasIndexLength = ({ firstReads }: Reads): boolean =>
  firstReads.length > 1 &&
  firstReads.every(({ length }) => length <= LONGEST_INDEX && length === firstReads[0]?.length);
const isLong = ({ firstReads }: Reads): boolean =>
  firstReads.some(({ length }) => length > 1.5 * LONGEST_INDEX);

/** Short reads of one length, with the same names as the long reads beside them. */
export function indexReads(files: readonly Reads[]): Leftovers {
  if (!files.some(hasIndexLength)) return new Map();
  const groups = groupBy(files.filter(isOpenToEvidence), (reads) => `${reads.folder} ${namesOf(reads)}`);
  const found = [...groups.values()].flatMap((alike) => {
    const [short, long] = [alike.filter(hasIndexLength), alike.filter(isLong)];
    const isOneSet = long.length === 2 && short.length <= MOST_INDEX_FILES && long.every(hasUniqueNames);
    const sets = new Set(long.map(({ stem }) => stem.replace(READ_NUMBER, '')));
    return short.filter(({ stem }) => isOneSet || sets.has(stem.replace(READ_NUMBER, '')));
  });
  return all(found, REASONS.shortIndex);
}

/** Files such as unknown.fastq, where a demultiplexer puts the reads that it could not assign to a specimen. */
export function unclassifiedBins(files: readonly Reads[]): Leftovers {
  const folders = [...groupBy(files.filter(isOpenToEvidence), ({ folder }) => folder).values()];
  const found = folders.flatMap((inFolder) => {
    const suspects = inFolder.filter((reads) => BIN.test(reads.stem) || isUnclassified(reads));
    if (suspects.length === 0) return [];
    const others = inFolder.filter((reads) => !suspects.includes(reads));
    const isByBarcode = others.some(({ stem }) => hasBarcodeInName(stem));
    const isTagged = others.some((reads) => headerField(reads, 'barcode') !== null);
    return suspects.filter((reads) => {
      // Reads that were demultiplexed again keep their "unclassified" tag, so a barcode in the name overrules
      // it.
      if ([reads.stem, nameOf(reads.folder)].some(hasBarcodeInName) || batchName(reads.stem)) return false;
      const word = BIN.exec(reads.stem);
      if (!word) return isTagged;
      // Fever_unknown may be a specimen.
      return (
        isByBarcode || (others.length > 0 && (word.index === 0 || !/^(none|unknown)$/i.test(word[1] ?? '')))
      );
    });
  });
  return all(found, REASONS.bin);
}

/** A duplex read is called from two simplex reads, which are written too. */
export function duplexReads(files: readonly Reads[]): Leftovers {
  const duplex = files.filter((reads) => isOpenToEvidence(reads) && isDuplex(reads));
  const hasSimplex = duplex.length > 0 && files.some((reads) => !reads.empty && !isDuplex(reads));
  return all(hasSimplex ? duplex : [], REASONS.duplex);
}

/**
 * Files of reads whose mates a trimmer removed. They are from the same library as a pair, and named after it.
 */
export function orphans(placed: readonly Placed[]): Leftovers {
  const pairs = pairsAmong(placed).filter(startAlike);
  const whole = new Set(pairs.map(([{ id }]) => id));
  const rest = placed.filter(({ id, reads }) => !whole.has(id) && isOpenToEvidence(reads));
  if (rest.length === 0) return new Map();
  const named = pairs.flatMap(([{ reads, name }, second]) => {
    const { start } = compareNames([reads.stem, second.reads.stem]);
    const bare = trimmed(start.replace(/(?<=[_.-])(paired|pe)$/i, ''));
    return [name, bare].map((own) => ({ reads, key: `${reads.folder} ${own}` }));
  });
  const pairsByName = groupBy(named, ({ key }) => key);
  const found = rest.filter(({ reads, mate }) => {
    const isCalledSo = ORPHAN_WORD.test(reads.stem);
    // A lone R1 has lost its file of mates, which is an error.
    if (mate && !isCalledSo) return false;
    const own = libraryOf(reads);
    return startsOf(reads.stem)
      .flatMap((start) => pairsByName.get(`${reads.folder} ${start}`) ?? [])
      .some(({ reads: pair }) => {
        if (pair.firstReads[0]?.id === reads.firstReads[0]?.id && hasUniqueNames(reads)) return false;
        const its = libraryOf(pair);
        return own ? isSameLibrary(own, its) && (isCalledSo || own.lane === its?.lane) : isCalledSo;
      });
  });
  return all(
    found.map(({ reads }) => reads),
    REASONS.unpaired,
  );
}
