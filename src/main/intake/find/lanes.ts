/**
 * Joins short-read files of one flow cell and index into one sample. Each lane can hold another library, so
 * files whose names differ in more than a lane or part number stay apart, with a warning.
 */
import { basename } from 'node:path';
import { groupBy } from '../../support/collections';
import { nameOf } from '../names';
import { isSameLibrary, libraryOf, namesOf, type Library } from './first-reads';
import { isOpenToEvidence, partOf, remarkOnShared, type Corrections, type Placed } from './placement';
import { trimmed } from './words';

const LANE = /(?:^|[_.\s-]|(?<=[\d/\\]))(?:l|ln|lane)[_-]?0*(\d)(?![a-z\d])/gi;
const BARE_LANE = /(?<=\d.*)[_.-]0*(\d)(?=$|[_.\s-])/g;
const PIECE = /(?:^|[_.\s-])(?:part|chunk|batch|split)[_-]?\d+(?![a-z\d])/gi;

type Sample = { files: Placed[]; first: Placed; library: Library };

export function lanesByReads(placed: readonly Placed[]): Corrections {
  const samples = [...groupBy(placed, ({ id }) => id).values()].flatMap(ofOneLane);
  const corrections: Corrections = new Map();
  const apart: Sample[] = [];
  const inFolder = groupBy(samples, ({ first }) => first.reads.folder);
  const mixed = new Set(
    [...inFolder].flatMap(([folder, own]) =>
      new Set(own.map(({ library }) => library.lane)).size > 1 ? folder : [],
    ),
  );
  const isLaneFolder = ({ reads }: Placed): boolean => !mixed.has(reads.folder);
  const alike = groupBy(samples, ({ first, library }) => {
    const { folder, key, isTelling } = withoutPart(first, library.lane, isLaneFolder(first));
    // A file with no lane or part in its name may be the parts already joined, so it stays alone.
    if (key === first.key && folder === (first.folder ?? first.reads.folder)) return first;
    // Without an index, each lane is probably its own specimen, unless the name is a sample's plus a lane or
    // part.
    if (!isTelling && !hasIndex(library)) return first;
    return [library.origin, folder, key, first.reads.format === 'bam'].join('\n');
  });
  for (const group of alike.values()) {
    const [one] = group;
    const isOneSample =
      group.length > 1 &&
      group.every(({ library }) => isSameLibrary(library, one?.library ?? null)) &&
      new Set(group.map(({ first }) => namesOf(first.reads))).size === group.length;
    if (!isOneSample) apart.push(...group);
    for (const { files, first, library } of isOneSample ? group : []) {
      const { folder, key, name } = withoutPart(first, library.lane, isLaneFolder(first));
      const sample = { folder, key: `${key} parts`, name, lane: library.lane };
      for (const file of files)
        corrections.set(file.reads, {
          ...file,
          ...sample,
          knownAs: [...(file.knownAs ?? []), file.name],
          part: `${nameOf(first.reads.folder)}/${first.key} ${partOf(file)}`,
        });
    }
  }
  // An instrument's own names follow its sheet, which is better evidence than an index.
  const indexed = apart.filter(({ first, library }) => first.basis && hasIndex(library));
  for (const group of groupBy(
    indexed,
    ({ library }) => `${library.origin} ${library.indexes[0] ?? ''}`,
  ).values()) {
    const firsts = group.map(({ first }) => first);
    if (new Set(firsts.map(({ reads }) => namesOf(reads))).size === group.length)
      remarkOnShared(corrections, firsts, 'flow cell and index');
  }
  return corrections;
}

const hasIndex = ({ indexes }: Library): boolean => /^[ACGTN]{6}/.test(indexes[0] ?? '');

function ofOneLane(files: Placed[]): Sample[] {
  const first = files.find(({ reads }) => isOpenToEvidence(reads));
  if (!first || files.some(({ lane }) => lane !== first.lane)) return [];
  const library = libraryOf(first.reads);
  return library ? [{ files, first, library }] : [];
}

/** The file's folder, key and name without the words that number its part or its lane. */
function withoutPart(
  { reads, folder = reads.folder, key, name }: Placed,
  lane: number | null,
  isLaneFolder: boolean,
) {
  const ifLane = (word: string, number: string): string => (Number(number) === lane ? '' : word);
  const less = (text: string): string => text.replace(LANE, ifLane).replace(PIECE, '');
  const own = less(name) === name ? name.replace(BARE_LANE, ifLane) : less(name);
  const above = folder.slice(0, folder.length - basename(folder).length) + less(basename(folder));
  const sampleFolder = isLaneFolder ? above.replace(/(?<=.)[\\/]$/, '') : folder;
  return {
    folder: sampleFolder,
    key: less(key.replace(name, () => own)),
    name: trimmed(own) || nameOf(sampleFolder),
    isTelling: own === less(name) && own !== name && trimmed(own) !== '',
  };
}
