/** Reads a sample sheet of any kind, telling the format from the content. */
import { formatBytes } from '../../../shared/format';
import type { SheetCells, Sheet } from '../../../shared/sheet';
import { Failure, fileCause } from '../../support/errors';
import { readWhole } from '../../support/files';
import { isLocked, lockFailure } from '../../support/locked-files';
import { stat } from '../../support/shares/disk';
import { readDelimited } from './delimited';
import { type Line, linesOf } from './grid';
import { fromLines, interpret, isUnheaded } from './interpret';
import { NOT_A_SHEET, notASheet, tooLarge, unreadable } from './messages';
import { vocabularyOf } from './vocabulary';

const MAX_BYTES = 5_000_000;
const ZIP = '504b0304';
const OLD_OR_LOCKED_WORKBOOK = 'd0cf11e0';

/** Throws a Failure for a file that no mapping could make a sheet of. Other faults are its `problems`. */
export async function readSheet(path: string): Promise<Sheet> {
  const bytes = await bytesOf(path);
  const signature = bytes.toString('hex', 0, 4);
  if (signature === OLD_OR_LOCKED_WORKBOOK) {
    const next = 'Save it as .xlsx or CSV, with no password.';
    throw unreadable(path, 'it has a password or is in the old Excel format', next);
  }
  const cells = signature === ZIP ? await fromWorkbook(path, bytes) : await fromText(path, bytes);
  const { sheet, lines } = interpret(path, cells, {});
  if (!isUnheaded(sheet)) return sheet;
  const [broken] = cells.problems;
  if (broken && !bytes.includes(0)) throw new Failure(NOT_A_SHEET, broken.message, 'input');
  if (broken || lines.length === 0) throw notASheet(path);
  return sheet;
}

async function bytesOf(path: string): Promise<Buffer> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw unreadable(path, 'it is not a file', 'Choose the sheet itself.');
    if (stats.size > MAX_BYTES) throw tooLarge(path, formatBytes(MAX_BYTES));
    return await readWhole(path);
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (isLocked(error)) throw lockFailure(path);
    throw unreadable(path, fileCause(error), 'Check the file and choose it again.');
  }
}

async function fromText(path: string, bytes: Buffer): Promise<SheetCells> {
  const { lines, problems } = await readDelimited(path, bytes);
  return { worksheets: [lines], problems };
}

/** What comes after the first worksheet with a header is not kept. */
async function fromWorkbook(path: string, bytes: Buffer): Promise<SheetCells> {
  const { readWorksheets } = await import('./xlsx');
  const worksheets: Line[][] = [];
  for (const records of await readWorksheets(path, bytes)) {
    const lines = linesOf(path, records);
    worksheets.push(lines);
    if (fromLines(path, lines, vocabularyOf({}))) break;
  }
  return { worksheets, problems: [] };
}
