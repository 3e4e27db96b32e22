/** The sheets that come with a drop: a run's own, those beside loose reads, and those dropped by name. */
import { basename, dirname } from 'node:path';
import { errorProblem, warningProblem } from '../../../shared/problem';
import type { Sheet } from '../../../shared/sheet';
import { Failure } from '../../support/errors';
import { FILE_LOCKED } from '../../support/locked-files';
import { isWithin } from '../../support/paths';
import { RECORDS } from '../instruments/nanopore/names';
import { textOf } from '../instruments/run-files';
import { REASONS } from '../reasons';
import { interpret, isUnheaded } from '../sheets/interpret';
import { readSheet } from '../sheets/read-sheet';
import { blankSheet, isSheetPath } from '../sheets/sheet';
import type { FileSet } from './file-sets';

const INSTRUMENT_SHEET = /^(SampleSheet|sample_sheet_.+_\d{8}_\d{4}_[0-9a-f]{8})\.csv$/i;

/** An unreadable sheet comes back with no rows and an error that says why. Only a locked file throws. */
async function readOwnSheet(path: string): Promise<Sheet> {
  try {
    return await readSheet(path);
  } catch (error) {
    if (!(error instanceof Failure) || error.code === FILE_LOCKED) throw error;
    return { ...blankSheet(path, 'table'), problems: [errorProblem(error.code, error.message, path)] };
  }
}

/** Nobody chose this sheet, so it stops nothing when it is blank, or is unreadable and another was given. */
export async function readFoundSheet(path: string, hasOther: boolean): Promise<Sheet> {
  const sheet = await readOwnSheet(path);
  if (sheet.rows.length > 0 || sheet.problems.length === 0) return sheet;
  const isBlank = (await textOf(path))?.trim() === '';
  if (!isBlank && !hasOther) return sheet;
  const message = `${path} ${isBlank ? 'is empty' : 'cannot be read as a sample sheet'}, so it is not used. Check the samples’ names and controls.`;
  return { ...sheet, cells: undefined, problems: [warningProblem('sheet-not-used', message, path)] };
}

/** An instrument's sheet beside loose reads counts; any other table that merely lies there does not. */
export function ownSheetsOf({ run, reads, leftOut }: FileSet): string[] {
  if (run) return run.sheet ? [run.sheet] : [];
  return leftOut
    .filter(({ path, code }) => code === REASONS.notReads.code && INSTRUMENT_SHEET.test(basename(path)))
    .map(({ path }) => path)
    .filter((sheet) => reads.some(({ path }) => isWithin(dirname(sheet), path)));
}

/** Files that were dropped by name and turn out to be sheets. */
export async function droppedSheets(
  roots: ReadonlySet<string>,
  fileSets: readonly FileSet[],
): Promise<Sheet[]> {
  const own = new Set(fileSets.flatMap(ownSheetsOf));
  const paths = fileSets
    .flatMap(({ leftOut }) => leftOut)
    .filter(({ path, code }) => roots.has(path) && code === REASONS.notReads.code && isSheetPath(path))
    .map(({ path }) => path)
    .filter((path) => !own.has(path) && !RECORDS.test(basename(path)) && !isSuperseded(path, fileSets));
  const sheets = [];
  for (const path of new Set(paths)) sheets.push(await readOwnSheet(path));
  // A .txt file may have been dropped with the reads by accident, so it counts only if it reads as a sheet. A
  // CSV, TSV or workbook was meant as one, and is kept so that its faults are shown.
  const isTable = ({ path }: Sheet): boolean => !/\.txt$/i.test(path);
  const unheaded = sheets
    .filter((sheet) => isUnheaded(sheet) && isTable(sheet))
    .flatMap(({ path, cells }) => (cells ? interpret(path, { ...cells, isSweptUp: true }, {}).sheet : []));
  return [
    ...unheaded,
    ...sheets.filter((sheet) => !isUnheaded(sheet) && (sheet.rows.length > 0 || isTable(sheet))),
  ];
}

/** The sheet of another run in a pooled folder, or the root's copy of the one that an analysis used. */
function isSuperseded(path: string, fileSets: readonly FileSet[]): boolean {
  return (
    INSTRUMENT_SHEET.test(basename(path)) &&
    fileSets.some(({ run }) => run?.sheet && run.folder === dirname(path))
  );
}
