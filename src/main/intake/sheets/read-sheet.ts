/** Reads a sample sheet of any kind, telling the format from the content. */
import { stat } from 'node:fs/promises';
import { formatBytes } from '../../../shared/format';
import { Failure, fileCause } from '../../support/errors';
import { readWhole } from '../../support/files';
import { isLocked, lockFailure } from '../../support/locked-files';
import { bestOf, hasHeading, headerScore } from './columns';
import { readDelimited } from './delimited';
import { type Line, linesOf } from './grid';
import { readIllumina } from './illumina';
import { abridged, notASheet, tooLarge, unreadable } from './messages';
import { MINKNOW_MARKS, readMinknow } from './minknow';
import type { Sheet } from './sheet';
import { readTable, TABLE_MARKS } from './table';

const MAX_BYTES = 5_000_000;
const MAX_TITLE_LINES = 50;
const ZIP = '504b0304';
const OLD_OR_LOCKED_WORKBOOK = 'd0cf11e0';

/** Throws a Failure for a file that cannot be read as a sheet at all. Faults of rows are its `problems`. */
export async function readSheet(path: string): Promise<Sheet> {
  const bytes = await bytesOf(path);
  const signature = bytes.toString('hex', 0, 4);
  if (signature === OLD_OR_LOCKED_WORKBOOK) {
    const next = 'Save it as .xlsx or CSV, with no password.';
    throw unreadable(path, 'it has a password or is in the old Excel format', next);
  }
  const sheet = signature === ZIP ? await fromWorkbook(path, bytes) : await fromText(path, bytes);
  if (!sheet) throw notASheet(path);
  return { ...sheet, problems: abridged(path, sheet.problems) };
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

async function fromText(path: string, bytes: Buffer): Promise<Sheet | null> {
  const { lines, problems } = await readDelimited(path, bytes);
  const sheet = fromLines(path, lines);
  if (!sheet && problems[0] && !bytes.includes(0)) {
    throw new Failure('not-a-sheet', problems[0].message, 'input');
  }
  return sheet && { ...sheet, problems: [...sheet.problems, ...problems] };
}

async function fromWorkbook(path: string, bytes: Buffer): Promise<Sheet | null> {
  const { readWorksheets } = await import('./xlsx');
  for (const records of await readWorksheets(path, bytes)) {
    const sheet = fromLines(path, linesOf(path, records));
    if (sheet) return sheet;
  }
  return null;
}

function fromLines(path: string, lines: Line[]): Sheet | null {
  const illumina = readIllumina(path, lines);
  if (illumina) return illumina;
  const marks = [...TABLE_MARKS, ...MINKNOW_MARKS];
  const header = bestOf(
    lines.slice(0, MAX_TITLE_LINES).filter((line) => hasHeading(line, marks)),
    headerScore,
  );
  if (!header) return null;
  const body = lines.slice(lines.indexOf(header) + 1);
  return hasHeading(header, MINKNOW_MARKS) ? readMinknow(path, header, body) : readTable(path, header, body);
}
