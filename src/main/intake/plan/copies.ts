/** The same reads in a joined file and in its parts, in any order and compression. */
import type { DraftFile } from '../../../shared/draft-sample';
import { firstFew } from '../../../shared/format';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { markCountOf, marksOf } from '../../reads/read-set';
import { groupBy, sumOf } from '../../support/collections';

type SentFile = Pick<DraftFile, 'path' | 'mate' | 'unit' | 'measure'>;
type Known = SentFile & {
  reads: number;
  sum: number;
  order: string;
  marks: string;
  sample: readonly SentFile[];
};

const NAMED = 3;
/** One mark in common can be chance. */
const MARKS_OF_OVERLAP = 2;

/** Files with a mark in common are suspects, and equal sums are the proof. */
export function copyProblems(samples: readonly { files: readonly SentFile[] }[]): Problem[] {
  const files: Known[] = [];
  for (const { files: sample } of samples)
    for (const { path, mate, unit, measure } of sample) {
      if (!measure?.evidence) continue;
      const { sum, order, marks } = measure.evidence;
      files.push({ path, mate, unit, reads: measure.reads, sum, order, marks, sample });
    }
  const byMate = groupBy(files, ({ mate }) => mate);
  return [...suspectsAmong(files)].flatMap(([whole, sharing]) => problemOf(whole, sharing, byMate) ?? []);
}

/** Maps each file to the smaller or earlier files that share marks with it, listed once for each shared mark. */
function suspectsAmong(files: readonly Known[]): Map<Known, Known[]> {
  const marks = marksOf(files);
  // A large run has too many marks to keep in a map, and hardly any comes twice.
  const repeated = new Set(marks.toSorted().filter((mark, at, sorted) => mark === sorted[at + 1]));
  const holders = new Map<number, Known>();
  const suspects = new Map<Known, Known[]>();
  let end = 0;
  for (const file of files)
    for (const mark of marks.subarray(end, (end += markCountOf(file)))) {
      if (!repeated.has(mark)) continue;
      const other = holders.get(mark);
      if (!other || other.reads < file.reads) holders.set(mark, file);
      if (!other || other.unit === file.unit) continue;
      const [whole, part] = other.reads > file.reads ? [other, file] : [file, other];
      suspects.set(whole, [...(suspects.get(whole) ?? []), part]);
    }
  return suspects;
}

function problemOf(whole: Known, sharing: Known[], byMate: Map<Known['mate'], Known[]>): Problem | null {
  const distinct = [...new Set(sharing)];
  const [first] = distinct;
  // The same reads in the same order are reported with the checks.
  if (!first || distinct.some(({ order }) => order === whole.order)) return null;
  const others = (byMate.get(first.mate) ?? []).filter((file) => file !== whole);
  const ofSample = ({ sample }: Known): Known[] =>
    [[whole], others].flatMap((files) => files.filter((file) => file.sample === sample));
  const parts = areSame([whole], distinct) ? distinct : runAround(first, others, whole);
  if (parts) {
    const message = `${whole.path} holds the same reads as ${namesOf(parts)}, so they would be sent twice. Leave out one or the other.`;
    return errorProblem('same-reads', message, whole.path);
  }
  if (first.sample !== whole.sample && areSame(ofSample(whole), ofSample(first))) {
    const [one = [], other = []] = [ofSample(whole), ofSample(first)].map((files) => files.toSorted(byPath));
    const message = `The reads of ${namesOf(one)} are also in ${namesOf(other)}, so they would be sent twice. Leave out one of the two samples.`;
    return errorProblem('same-reads', message, one[0]?.path);
  }
  if (sharing.length < MARKS_OF_OVERLAP) return null;
  const message = `${whole.path} has reads in common with ${namesOf(distinct)}. If one was made from the other, leave it out, or those reads are sent twice.`;
  return warningProblem('shared-reads', message, whole.path);
}

const byPath = (a: Known, b: Known): number => (a.path < b.path ? -1 : 1);

const namesOf = (files: readonly Known[]): string =>
  firstFew(
    files.map(({ path }) => path),
    NAMED,
  );

function areSame(some: readonly Known[], others: readonly Known[]): boolean {
  const difference = (key: 'reads' | 'sum'): number =>
    sumOf(some, (file) => file[key]) - sumOf(others, (file) => file[key]);
  return difference('reads') === 0 && difference('sum') % 2 ** 32 === 0;
}

/** The neighbouring files, `part` among them, that add up to `whole`: some batches, a sample, or several. */
function runAround(part: Known, files: readonly Known[], whole: Known): Known[] | null {
  const at = files.indexOf(part);
  /** Running totals outwards from `from`, for as long as they fit in the whole. */
  const totals = (from: number, step: number): { reads: number; sum: number }[] => {
    let last = { reads: 0, sum: 0 };
    const all = [last];
    for (let index = from, file; (file = files[index]) && last.reads < whole.reads; index += step)
      all.push((last = { reads: last.reads + file.reads, sum: (last.sum + file.sum) >>> 0 }));
    return all;
  };
  const before = new Map(totals(at - 1, -1).map(({ reads, sum }, count) => [reads, { sum, count }]));
  for (const [count, { reads, sum }] of totals(at, 1).entries()) {
    const rest = before.get(whole.reads - reads);
    if (rest && (rest.sum + sum) >>> 0 === whole.sum) return files.slice(at - rest.count, at + count);
  }
  return null;
}
