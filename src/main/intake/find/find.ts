/** Looks at dropped paths: walk, probe, sort into runs, group into samples, read the sheets that lie there. */
import { dirname, resolve } from 'node:path';
import type { DraftSample, RunFacts } from '../../../shared/draft-sample';
import type { Found, HashList } from '../../../shared/inputs';
import { warningProblem, type Problem } from '../../../shared/problem';
import type { Platform } from '../../../shared/service/enums';
import type { Checker } from '../../reads/checker';
import { foldersAbove, isWithin } from '../../support/paths';
import { detect } from './detection';
import { droppedSheets, ownSheetsOf, readFoundSheet } from './found-sheets';
import { agreed, nameOf } from '../names';
import { leftOutProblems } from '../reasons';
import type { Sheet } from '../../../shared/sheet';
import { sortOut, type Sorted } from './sorting';
import { fileSetsOf, type FileSet } from './file-sets';
import { hashListOf } from './listed-files';
import { walk } from './walk';

export const UNFINISHED_RUN = 'unfinished-run';
export const DAMAGED_LIST = 'damaged-hash-list';

export type FindOptions = {
  checker: Pick<Checker, 'probe'>;
  /** Another sheet is given, so a run's own that cannot be read stops nothing. */
  hasSheet?: boolean;
  /** Decides whether _1 and _2 are mates where the reads do not show their platform. */
  platform?: Platform | undefined;
  /** Left-out files or folders to take after all. */
  putBack?: readonly string[] | undefined;
  /** Files or folders to treat as if they were not there. */
  passOver?: ReadonlySet<string> | undefined;
  signal?: AbortSignal | undefined;
};

/** The dropped paths, and every folder that was walked below them. */
type Drop = { roots: string[]; folders: ReadonlySet<string> };

/**
 * Each run, and each platform's loose files, and the sheets that were dropped by name. Never empty: with no reads,
 * what is found has no samples.
 */
export async function findReads(
  paths: readonly string[],
  options: FindOptions,
): Promise<{ found: Found[]; dropped: Sheet[] }> {
  const { checker, passOver, signal } = options;
  const [roots, putBack] = [absolute(paths), absolute(options.putBack ?? [])];
  const walked = await walk(roots, { putBack: new Set(putBack), passOver, signal });
  const probes = await checker.probe(
    walked.found.map(({ path }) => path),
    signal,
  );
  const fileSets = await fileSetsOf(walked, probes, new Set(putBack));
  const dropped = await droppedSheets(new Set(roots), fileSets);
  signal?.throwIfAborted();

  const found: Found[] = [];
  const sorted = sortOut(fileSets, new Set(putBack), options.platform);
  for (const part of sorted) {
    const own = sorted.length === 1 ? roots : rootsOf(part.fileSet, roots);
    found.push(await foundIn(part, { roots: own, folders: walked.folders }, options));
  }
  return { found, dropped };
}

function absolute(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => resolve(path)))].sort();
}

/**
 * The paths to read in order to find this file set again: its run's folder, or the dropped paths that hold its files.
 */
function rootsOf({ run, reads, leftOut }: FileSet, roots: string[]): string[] {
  if (run && roots.some((root) => isWithin(root, run.folder))) return [run.folder];
  const paths = new Set([...reads, ...leftOut].map(({ path }) => path));
  for (const folder of new Set([...paths].map((path) => dirname(path))))
    for (const above of [folder, ...foldersAbove(folder)]) paths.add(above);
  return roots.filter((root) => paths.has(root));
}

async function foundIn({ fileSet, grouped }: Sorted, drop: Drop, options: FindOptions): Promise<Found> {
  const { run, reads, leftOut } = fileSet;
  const sheets = await Promise.all(
    ownSheetsOf(fileSet).map((path) => readFoundSheet(path, options.hasSheet ?? false)),
  );
  const { samples } = grouped;
  const runName = sheets.find(({ kind }) => kind === 'illumina')?.runName?.normalize('NFC');
  const facts = run && { ...run.facts, name: runName ?? run.facts.name, folder: run.folder };
  const hashList = await hashListOf(fileSet, samples, drop.folders);

  return {
    roots: drop.roots,
    run: facts,
    isPartOfRun: facts !== null && !drop.folders.has(facts.folder),
    defaultName: facts ? nameOfRun(facts) : nameOfLoose(samples, drop),
    samples,
    leftOut,
    missing: grouped.missing,
    problems: [
      ...leftOutProblems(leftOut, samples.length > 0),
      ...runProblems(fileSet),
      ...doubts(fileSet, hashList),
      ...grouped.problems,
      ...reads.flatMap(({ empty, problems }) => (empty ? [] : problems)),
    ],
    ownSheets: sheets,
    hashList,
    ...detect(fileSet, grouped.hasSecondMates, sheets.length === 1 ? (sheets[0] ?? null) : null),
  };
}

function runProblems({ run }: FileSet): Problem[] {
  if (!run) return [];
  const { ending, folder, problems = [] } = run;
  if (ending.state !== 'waiting' && ending.state !== 'failed') return problems;
  const message = `The run in ${folder} may be unfinished. ${ending.reason} Go on only if you want just the reads that are there now.`;
  return [warningProblem(UNFINISHED_RUN, message, folder), ...problems];
}

/**
 * Warns that a run may be partly copied. A hash list is better evidence than the marker's count of files, and
 * overrules it.
 */
function doubts({ run }: FileSet, list: HashList | undefined): Problem[] {
  if (list?.isWhole === false) {
    const message = `${list.path} is cut off or damaged, so it cannot show that the run is whole. Copy it from the sequencer again.`;
    return [warningProblem(DAMAGED_LIST, message, list.path)];
  }
  if (list || run?.ending.state !== 'finished' || run.ending.doubt === undefined) return [];
  const message = `The run in ${run.folder} may be only partly copied. ${run.ending.doubt} Go on if the others were left behind on purpose, as failed reads often are.`;
  return [warningProblem('files-in-doubt', message, run.folder)];
}

function nameOfRun({ name, date }: RunFacts): string {
  const hasDate = !date || name.replaceAll('-', '').includes(date.replaceAll('-', '').slice(2));
  return hasDate ? name : `${name} ${date}`;
}

function nameOfLoose(samples: readonly DraftSample[], { roots, folders }: Drop): string {
  const outermost = roots.filter((root) => folders.has(root) && !folders.has(dirname(root)));
  const folder = agreed(outermost);
  const holdsAll = folder && samples.every(({ files }) => files.every(({ path }) => isWithin(folder, path)));
  if (holdsAll && nameOf(folder)) return nameOf(folder);
  const [first] = samples;
  if (!first) return nameOf(roots[0] ?? '') || 'Reads';
  return samples.length === 1 ? first.name : `${first.name} and ${samples.length - 1} more`;
}
