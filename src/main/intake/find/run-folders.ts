/**
 * Tells runs from other folders, and whether they have ended, without parsing their reads. A run's "mark" is
 * the short id that its file names or read headers carry; its "marker" is the file that says it has ended.
 */
import { basename } from 'node:path';
import { fileCause } from '../../support/errors';
import { namesBelow } from '../../support/paths';
import { readdir } from '../../support/shares/disk';
import { awaitingMarker, NO_MARKER, type Ending } from '../instruments/ending';
import { INSTRUMENTS, isRunInRun, runFamilyOf } from '../instruments/families';
import { realIds } from '../instruments/ids';
import type { Reads } from '../instruments/instrument';
import { holdsAliasFolders, isBatchFile, mayBeCopy } from '../instruments/nanopore/copies';
import { batchesIn, contentsOf, endingOf, MARKER_NAME, runsIn } from '../instruments/nanopore/ending';
import { layout as minknow } from '../instruments/nanopore/layout';
import { isDoradoOutput } from '../instruments/nanopore/dorado';
import { batchName } from '../instruments/nanopore/names';
import { seriesOf } from '../instruments/nanopore/series';
import { stemOf } from '../names';

/** With `growsInBatches`, a file that has appeared is closed, though the run goes on. */
export type RunEnding = Ending & { growsInBatches: boolean };

export function isRunFolder(path: string, entryNames: readonly string[]): boolean {
  return runFamilyOf(path, entryNames) !== null || mayBeCopy(path, entryNames);
}

/** Gives a test of whether a folder somewhere in this run's is another run. */
export function otherRunsIn(
  folder: string,
  entryNames: readonly string[],
): (path: string, names: readonly string[]) => boolean {
  const outer = runFamilyOf(folder, entryNames);
  return (path, names) => {
    const inner = runFamilyOf(path, names);
    return outer !== null && inner !== null && isRunInRun(outer, inner, namesBelow(folder, path), names);
  };
}

/** The marks of the runs that MinKNOW has pooled in this folder; none where one run has it to itself. */
export async function pooledRunsIn(folder: string, entryNames: readonly string[]): Promise<string[]> {
  if (runFamilyOf(folder, entryNames)?.layout !== minknow) return [];
  const runs = runsIn({ summaries: [], batches: await batchesIn(folder, entryNames) });
  return runs.length > 1 ? runs : [];
}

/** The mark of the run that a file of reads is named after. A run's id ends with its mark. */
export function markInName(path: string): string | null {
  return batchName(stemOf(basename(path)))?.run ?? null;
}

/** The short acquisition and protocol ids in a MinKNOW batch's file name. Its reads' headers may hold either. */
export function marksInName(path: string): string[] {
  const name = batchName(stemOf(basename(path)));
  return realIds(name?.acquisition, name?.protocol);
}

/** One of the `marks` of the run that wrote these reads. */
export function markInHeaders(reads: Pick<Reads, 'headers' | 'bamHeader'>): string | null {
  return INSTRUMENTS.map((instrument) => instrument.runMark?.(reads)).find(Boolean) ?? null;
}

/** For reads that lie in no run's folder. MinKNOW's batches show by their names that a marker is due. */
export async function strayEnding(paths: readonly string[]): Promise<RunEnding> {
  const batches = seriesOf(paths).filter(({ path }) => isBatchFile(basename(path)));
  const isFromMinknow = batches.some(({ name }) => name?.run) && !(await isDoradoOutput(batches));
  return { ...(isFromMinknow ? awaitingMarker(MARKER_NAME) : NO_MARKER), growsInBatches: false };
}

/**
 * Runs that share a folder have ended when all of them have, unless `pooled` names one. Fails while one of a
 * run's own files is locked.
 */
export async function runEnding(folder: string, pooled: string | null = null): Promise<RunEnding> {
  let names;
  try {
    names = await readdir(folder);
  } catch (error) {
    const reason = `The run’s folder cannot be read because ${fileCause(error)}.`;
    return { state: 'waiting', reason, hasMarker: false, growsInBatches: false };
  }
  const layout = runFamilyOf(folder, names)?.layout;
  const isCopy = !layout && (mayBeCopy(folder, names) || (await holdsAliasFolders(folder, names)));
  // Until its marker comes, a copy is read as loose files, so nothing of it may be sent early.
  if (isCopy && (await contentsOf(folder)).batches.length > 0)
    return { ...(await minknow.ending(folder)), growsInBatches: false };
  const ending =
    pooled === null
      ? ((await layout?.ending(folder)) ?? NO_MARKER)
      : await endingOf(await contentsOf(folder), pooled);
  // A tool that writes no marker writes in place, even in an instrument's layout.
  return { ...ending, growsInBatches: ending.state !== 'no-marker' && layout?.growsInBatches === true };
}
