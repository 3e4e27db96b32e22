/** Mates have the same read names in the same order, whatever their files are called. */
import { basename } from 'node:path';
import { warningProblem, type Problem } from '../../../shared/problem';
import { groupBy } from '../../support/collections';
import type { Placement, Reads } from '../instruments/instrument';
import { nameOf, naturalOrder } from '../names';
import { hasUniqueNames, isInterleaved, isSameLibrary, libraryOf, mateMarkOf, namesOf } from './first-reads';
import { isOpenToEvidence, unitOf, type Corrections, type Placed } from './placement';
import { placeAlone } from './plain-names';
import { blankings, compareNames, trimmed } from './words';

type Two = [Placed, Placed];

/** These prove nothing by themselves, but decide where the reads leave a doubt. */
const MATE_WORD = /^((r|read|mate|end|pe?)?[1-4]p?|f|r|fwd?|for|rev?|rv|forward|reverse|left|right)$/i;

const asTwo = ([a, b, ...rest]: readonly Placed[]): Two[] => (a && b && rest.length === 0 ? [[a, b]] : []);
const firstIdOf = ({ reads }: Placed): string | undefined => reads.firstReads[0]?.id;

export const startAlike = ([a, b]: Two): boolean => firstIdOf(a) === firstIdOf(b);

/** The two files of each lane or batch that is placed as a pair. */
export function pairsAmong(placed: readonly Placed[]): Two[] {
  return unitsAmong(placed).flatMap(asPair);
}

function unitsAmong(placed: readonly Placed[]): Placed[][] {
  return [...groupBy(placed, (file) => (file.mate ? unitOf(file) : file)).values()];
}

const asPair = (unit: readonly Placed[]): Two[] =>
  asTwo(unit).filter(([a, b]) => a.mate !== b.mate && unit.every(({ reads }) => isOpenToEvidence(reads)));

/**
 * Corrects the pairing by file name from the first reads. A pair whose reads do not match, with no better
 * pairing in sight, is left as it is for the checks to refuse.
 */
export function matesByReads(placed: readonly Placed[]): Corrections {
  const units = unitsAmong(placed);
  const doubted = units.flatMap(asPair).filter((pair) => !startAlike(pair) || areTwoSpecimens(pair));
  const lone = new Set(units.flatMap((unit) => (unit.length === 1 ? unit : [])));
  const free = new Set([...lone, ...doubted.flat()].filter(({ reads }) => mayBeMate(reads)));
  const corrections: Corrections = new Map();
  if (free.size === 0) return corrections;

  const paired = new Set<Placed>();
  for (const alike of groupBy(placed, ({ reads }) => namesOf(reads)).values()) {
    const areAlone = alike.every((file) => lone.has(file) && free.has(file));
    const couples = areAlone && alike.length === 2 ? asTwo(alike) : oneWordApart(alike, free);
    const proven = couples.filter(areMates);
    const claims = groupBy(proven.flat(), (file) => file);
    for (const couple of couples) {
      const [first, second] = couple.sort(inMateOrder);
      if (proven.includes(couple) && couple.every((file) => claims.get(file)?.length === 1)) {
        const placement = lone.has(first) && leadsItsMate(couple) ? first : placePair(couple);
        corrections.set(first.reads, { ...placement, mate: 1 });
        corrections.set(second.reads, { ...placement, mate: 2, warning: undefined });
        paired.add(first).add(second);
      } else if (lone.has(first) && !paired.has(first) && differInMateWords(couple) && !sayOneMate(couple))
        corrections.set(first.reads, { ...first, warning: mayBeMates(couple) });
    }
  }
  const sizes = groupBy(placed, ({ id }) => id);
  for (const pair of doubted) {
    const isWholeSample = sizes.get(pair[0].id)?.length === 2;
    const isExplained = pair.some((file) => paired.has(file)) || (isWholeSample && areTwoSpecimens(pair));
    for (const { reads } of isExplained ? pair.filter((file) => !paired.has(file)) : [])
      corrections.set(reads, { ...placeAlone(reads.stem), warning: notMates(pair) });
  }
  return corrections;
}

const mayBeMate = (reads: Reads): boolean =>
  isOpenToEvidence(reads) && reads.format !== 'bam' && !isInterleaved(reads);

/** Among files with the same read names, the couples whose file names differ in exactly one word. */
function oneWordApart(alike: readonly Placed[], free: ReadonlySet<Placed>): Two[] {
  const entries = alike
    .filter((file) => free.has(file))
    .flatMap((file) =>
      blankings(file.reads.stem).map((key) => ({ file, key: `${file.reads.folder} ${key}` })),
    );
  return [...groupBy(entries, ({ key }) => key).values()].flatMap((group) =>
    asTwo(group.map(({ file }) => file)),
  );
}

function areMates(couple: Two): boolean {
  const [{ reads: a, id }, { reads: b, id: otherId }] = couple;
  if (id === otherId || sayOneMate(couple) || areOfTwoLibraries(couple)) return false;
  const areMarked = mateMarkOf(a) !== null && mateMarkOf(b) !== null;
  if (!hasUniqueNames(a)) return areMarked && differInMateWords(couple);
  if (areMarked) return true;
  // A file and its trimmed copy have the same read names too, but their reads differ only where they are shorter.
  const isCalledPair = differInMateWords(couple);
  return a.firstReads.every(({ bases, length }, at) => {
    const other = b.firstReads[at];
    return bases !== other?.bases && (isCalledPair || length === other?.length);
  });
}

function sayOneMate([a, b]: Two): boolean {
  return mateMarkOf(a.reads) !== null && mateMarkOf(a.reads) === mateMarkOf(b.reads);
}

function areOfTwoLibraries([a, b]: Two): boolean {
  const [one, other] = [libraryOf(a.reads), libraryOf(b.reads)];
  return one !== null && other !== null && !isSameLibrary(one, other);
}

/**
 * Whether the 1 and 2 of two files named like a pair really number specimens or replicates. Never so in an
 * instrument's own names.
 */
function areTwoSpecimens(pair: Two): boolean {
  const [{ basis, reads }] = pair;
  if (basis === undefined) return false;
  if (startAlike(pair)) return basis === 'number' && !hasUniqueNames(reads) && sayOneMate(pair);
  return sayOneMate(pair) || (basis === 'number' && mateMarkOf(reads) === null && areOfTwoLibraries(pair));
}

function differInMateWords([{ reads: a }, { reads: b }]: Two): boolean {
  const names = a.stem === b.stem ? [nameOf(a.folder), nameOf(b.folder)] : [a.stem, b.stem];
  return (a.stem === b.stem || a.folder === b.folder) && compareNames(names).own.every(isMateWord);
}

const isMateWord = (word: string): boolean => MATE_WORD.test(word);

function inMateOrder({ reads: a }: Placed, { reads: b }: Placed): number {
  const [one, other] = [mateMarkOf(a), mateMarkOf(b)];
  return (one !== null && other !== null ? one - other : 0) || naturalOrder(a.path, b.path);
}

/**
 * Whether the first file is named as an R1, as beside an R3, so that its name already gives the pair's sample and
 * lane.
 */
function leadsItsMate(couple: Two): boolean {
  return couple[0].mate === 1 && differInMateWords(couple);
}

function placePair(couple: Two): Placement {
  const [{ reads: first, name: firstName }, { reads: second }] = couple;
  const { start, end } = compareNames([first.stem, second.stem]);
  const isCalledPair = differInMateWords(couple);
  const butLastLetter = first.stem.slice(0, -1) === second.stem.slice(0, -1) ? first.stem.slice(0, -1) : '';
  const shared = isCalledPair || start ? trimmed(start + end) : butLastLetter;
  const name = shared || (isCalledPair ? nameOf(first.folder) : firstName);
  const message = `${first.path} and ${basename(second.path)} hold the two mates of the same reads, though their names differ. They are one sample, ${name}: check that name.`;
  return {
    key: `mates ${first.stem}`,
    folder: first.folder,
    basis: 'mark',
    name,
    knownAs: start ? [start] : [],
    warning: shared || isCalledPair ? undefined : warningProblem('paired-by-reads', message, first.path),
  };
}

function mayBeMates([{ reads: a }, { reads: b }]: Two): Problem {
  const message = `${a.path} and ${basename(b.path)} may be mates, but their reads do not prove it, so they are kept apart. If they are, rename them to end in _R1 and _R2.`;
  return warningProblem('may-be-mates', message, a.path);
}

function notMates([{ reads: a }, { reads: b }]: Two): Problem {
  const message = `${a.path} and ${basename(b.path)} are named like a pair, but their reads are not mates, so they are kept apart. Check that no file is missing or misnamed.`;
  return warningProblem('not-mates', message, a.path);
}

export function interleavedProblems(files: readonly Reads[]): Problem[] {
  return files.filter(isInterleaved).map(({ path, format }) => {
    const tool = format === 'bam' ? 'samtools fastq -1 R1.fq -2 R2.fq' : 'seqkit split2 -p 2';
    const message = `${path} is interleaved: it holds both mates of each pair, and would be sent as single reads. To have it analysed as pairs, split it into R1 and R2 first, as "${tool}" does.`;
    return warningProblem('interleaved', message, path);
  });
}
