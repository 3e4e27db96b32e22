/**
 * Joins Nanopore files whose reads have one run id and barcode tag. Reads that were demultiplexed twice keep
 * their first tags, so files whose names suggest different specimens stay apart, with a warning.
 */
import { warningProblem } from '../../../shared/problem';
import { groupBy } from '../../support/collections';
import { batchName, hasBarcodeInName, headerField } from '../instruments/nanopore/names';
import { nameOf, naturalOrder } from '../names';
import { isOpenToEvidence, remarkOnShared, type Corrections, type Placed } from './placement';
import { compareNames, trimmed } from './words';

const NO_NAME = /(^|[_.\s-])(reads?|calls|fastq|pass|file|out(put)?|part|chunk|batch|split)$/i;
const COUNTER = /\d$|^[a-z]{1,2}$/i;

/**
 * Joins one sample's batches that were copied into several folders. If a batch number repeats, the reads were
 * basecalled twice, and stay apart.
 */
export function batchesInOtherFolders(placed: readonly Placed[]): Corrections {
  const corrections: Corrections = new Map();
  const samples = [...groupBy(placed, ({ id }) => id).values()].flatMap((files) => {
    const [first] = files;
    const isSeries = first?.barcode && first.reads.restored.length === 0 && batchName(first.reads.stem)?.run;
    return isSeries ? [{ first, files }] : [];
  });
  const series = groupBy(samples, ({ first }) =>
    [first.key, first.name, first.reads.format === 'bam'].join(),
  );
  for (const [one, ...others] of series.values()) {
    if (!one || others.length === 0) continue;
    const files = [one, ...others].flatMap((sample) => sample.files);
    if (new Set(files.map(({ batch }) => batch)).size < files.length) continue;
    const { folder } = files.reduce((a, b) => ((b.batch ?? 0) < (a.batch ?? 0) ? b : a));
    for (const file of files) corrections.set(file.reads, { ...file, folder });
  }
  return corrections;
}

export function batchesByReads(placed: readonly Placed[]): Corrections {
  const corrections: Corrections = new Map();
  const tagged = placed.flatMap((file) => {
    if (file.basis !== 'alone' || !isOpenToEvidence(file.reads)) return [];
    const { barcode, reads } = file;
    const run = headerField(reads, 'run');
    const tags = new Set(reads.headers.map((one) => headerField({ ...reads, headers: [one] }, 'barcode')));
    return run && barcode && tags.size === 1 ? [{ file, run, barcode }] : [];
  });
  if (tagged.length === 0) return corrections;
  const folders = groupBy(placed, ({ reads }) => (reads.empty ? null : reads.folder));
  for (const [run, ofRun] of groupBy(tagged, (own) => own.run)) {
    const groups = [
      ...groupBy(ofRun, ({ file: { reads }, barcode }) =>
        [reads.folder, barcode, reads.format === 'bam'].join(),
      ).values(),
    ].map((group) => {
      const files = withoutRepeats(group.map(({ file }) => file));
      return { files, barcode: group[0]?.barcode ?? '', start: sharedStart(files) };
    });
    const byBarcode = groupBy(groups, ({ barcode }) => barcode);
    const byStart = groupBy(groups, ({ start }) => start);
    for (const { files, barcode, start } of groups) {
      const [first, second] = files;
      if (!first || !second) continue;
      const { folder } = first.reads;
      const fillsFolder = folders.get(folder)?.length === files.length;
      // If folders or names change exactly where the barcode does, they name the specimens.
      const followsBarcodes = byBarcode.size > 1 && byBarcode.get(barcode)?.length === 1;
      const hasOwnStart = start !== '' && byStart.get(start)?.length === 1;
      const areCounted = NO_NAME.test(start);
      // Files named BC01 and BC02 whose reads have one barcode tag were demultiplexed again, and stay apart.
      const { own: words } = compareNames(stemsOf(files));
      if (words.some(hasBarcodeInName)) continue;
      if (words.includes('') || (!areCounted && !(followsBarcodes && (fillsFolder || hasOwnStart)))) {
        remarkOnShared(corrections, files, 'run and barcode');
        continue;
      }
      const inName = trimmed(start.replace(NO_NAME, ''));
      const name =
        fillsFolder && (followsBarcodes || !inName) ? nameOf(folder) : (hasOwnStart && inName) || barcode;
      const message = `${first.reads.path} and the files beside it with the same run and barcode are taken as one sample, ${name}. Split it if they are not its batches.`;
      const warning = words.every((word) => COUNTER.test(word))
        ? undefined
        : warningProblem('batches-assumed', message, first.reads.path);
      const sample = {
        key: `tagged ${barcode} ${run}`,
        name,
        barcode,
        knownAs: hasOwnStart && inName ? [inName] : [],
      };
      for (const { reads } of files)
        corrections.set(reads, {
          ...sample,
          part: reads.stem,
          warning: reads === first.reads ? warning : undefined,
        });
    }
  }
  return corrections;
}

/**
 * Keeps the smallest of the files that start with the same read. A larger one may be a joined copy or the
 * untrimmed reads, not another batch.
 */
function withoutRepeats(files: readonly Placed[]): Placed[] {
  const bySize = files.toSorted((a, b) => a.reads.file.size - b.reads.file.size);
  return [...groupBy(bySize, ({ reads }) => reads.firstReads[0]?.id).values()]
    .flatMap((alike) => alike.slice(0, 1))
    .sort((a, b) => naturalOrder(a.reads.stem, b.reads.stem));
}

const stemsOf = (files: readonly Placed[]): string[] => files.map(({ reads }) => reads.stem);

/** The words with which all the names start, without a trailing counter: "a_part" for a_part1 and a_part2. */
function sharedStart(files: readonly Placed[]): string {
  const { start, own } = compareNames(stemsOf(files));
  const words = new Set(own.map((word) => word.replace(/\d+$/, '')));
  return trimmed([start, ...(words.size === 1 ? words : [])].join('_'));
}
