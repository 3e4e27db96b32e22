/**
 * Finds files that are other files joined together, by their first read and their size. The full check of the
 * reads compares the rest later.
 */
import { basename } from 'node:path';
import type { DraftSample } from '../../../shared/draft-sample';
import { errorProblem, warningProblem, type Problem } from '../../../shared/problem';
import { groupBy, sumOf } from '../../support/collections';
import type { Reads } from '../instruments/instrument';
import { plainOrder } from '../names';
import { joinedCopyOf } from '../reasons';
import { hasUniqueNames, mateMarkOf } from './first-reads';
import type { Leftovers } from './leftovers';
import { isOpenToEvidence } from './placement';

/** Roughly how much gzip shrinks reads. The slacks are how far sizes may differ within one format, and across two. */
const COMPRESSION = 3;
const SLACK = 1.2;
const SLACK_ACROSS_FORMATS = 2;

const weightOf = ({ file, format }: Reads): number => file.size * (format === 'fastq' ? 1 : COMPRESSION);

type Copies = { copies: Leftovers; problems: Map<Reads, Problem> };

/** `files` and `samples` are those of a whole drop, as a copy may lie outside its run. */
export function copiesAmong(files: readonly Reads[], samples: readonly DraftSample[]): Copies {
  const found: Copies = { copies: new Map(), problems: new Map() };
  const open = files.filter(isOpenToEvidence);
  const groups = [...groupBy(open, ({ firstReads }) => firstReads[0]?.bases).values()]
    .filter(({ length }) => length > 1)
    .flatMap((alike) => [...groupBy(alike, startOf).values()])
    .filter(({ length }) => length > 1)
    .map((group) => group.sort((a, b) => weightOf(a) - weightOf(b) || plainOrder(a.path, b.path)));
  if (groups.length === 0) return found;

  const partsOf = partsIn(open, samples);
  const inOrder = open.toSorted((a, b) => plainOrder(a.path, b.path));
  const places = new Map(inOrder.map((reads, at) => [reads, at]));
  for (const [first, ...larger] of groups) {
    const others = new Set(larger);
    const differing = larger.filter(({ file }) => file.fingerprint !== first?.file.fingerprint);
    if (!first || differing.length === 0) continue;
    const parts = partsOf(first).filter((part) => !others.has(part));
    for (const joined of differing) {
      const weight = weightOf(joined);
      const sum = sumOf(parts, weightOf);
      const stands =
        partsOf(joined) === partsOf(first) ? joined.stem !== first.stem : partsOf(joined).length === 1;
      const isJoined = stands && parts.length > 1 && weight >= Math.min(SLACK * weightOf(first), sum);
      const slack = joined.format === first.format ? SLACK : SLACK_ACROSS_FORMATS;
      if ((isJoined && weight <= slack * sum) || isEndToEnd(joined, inOrder, places.get(first) ?? 0))
        found.copies.set(joined, joinedCopyOf(first.path));
      else if (hasUniqueNames(first)) found.problems.set(joined, overlap(joined, first, isJoined));
    }
  }

  // "Joining" a sample of one batch just copies it. Such a copy is recognised by lying in a folder of joined
  // files.
  const joinedFolders = new Set([...found.copies.keys()].map(({ folder }) => folder));
  for (const group of groups) {
    const original = group.find(({ folder }) => !joinedFolders.has(folder));
    for (const copy of group.filter(({ folder }) => joinedFolders.has(folder)))
      if (original?.file.fingerprint === copy.file.fingerprint && partsOf(copy).length === 1)
        found.copies.set(copy, joinedCopyOf(original.path));
  }
  return found;
}

const startOf = (reads: Reads): string => [reads.firstReads[0]?.id, mateMarkOf(reads)].join(' ');

/** Returns a look-up from a file to all the files of its sample that are the same mate (R1 or R2). */
function partsIn(files: readonly Reads[], samples: readonly DraftSample[]): (reads: Reads) => Reads[] {
  const sides = new Map(
    samples.flatMap((sample, at) => sample.files.map(({ path, mate }) => [path, [at, mate].join()] as const)),
  );
  const parts = groupBy(files, ({ path }) => sides.get(path));
  return ({ path }) => parts.get(sides.get(path)) ?? [];
}

/** Whether `joined` is exactly as large as two or more consecutive files, starting at `from`, as after `cat`. */
function isEndToEnd(joined: Reads, inOrder: readonly Reads[], from: number): boolean {
  let [size, count] = [0, 0];
  for (let at = from; at < inOrder.length && size < joined.file.size; at++) {
    const part = inOrder[at];
    if (part === joined || part?.format !== joined.format || mateMarkOf(part) !== mateMarkOf(joined))
      continue;
    size += part.file.size;
    count++;
  }
  return count > 1 && size === joined.file.size;
}

function overlap({ path }: Reads, first: Reads, isJoined: boolean): Problem {
  const start = `${path} starts with the same read as ${first.path}`;
  if (!isJoined)
    return warningProblem(
      'same-start',
      `${start}, so one may repeat the other. If so, leave one of them out.`,
      path,
    );
  const message = `${start}, but is larger than all the files of that sample, so it repeats them and holds more. Choose either ${basename(path)} or those files, not both.`;
  return errorProblem('same-start', message, path);
}
