/** CSV and TSV, in whatever encoding and with whatever separator they were saved. */
import { CsvError, parse } from 'csv-parse/sync';
import { groupBy } from '../../support/collections';
import { decode } from '../../support/decode';
import { bestOf, headerScore } from './columns';
import { type Grid, linesOf, MAX_ROWS, tidy } from './grid';
import { rowError } from './messages';

const DELIMITERS = [',', ';', '\t', '|'];
const SNIFFED_CHARACTERS = 32_000;
const SNIFFED_ROWS = 300;
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)/i;

export async function readDelimited(path: string, bytes: Buffer): Promise<Grid> {
  const whole = await decode(bytes);
  const declared = SEPARATOR_LINE.exec(whole);
  const text = withoutEmptyEnd(whole.slice(declared?.[0].length ?? 0));
  const { records, broken } = split(text, sniff(text, declared?.[1]), MAX_ROWS + 1);
  // Parsing stopped at the limit. A filled extra row makes `linesOf` refuse the sheet even if the last rows
  // were blank.
  if (records.length > MAX_ROWS) records.push(['…']);
  const cause = 'a quotation mark (") opens a cell and does not close it. Close it or take it out.';
  return {
    lines: linesOf(path, records),
    problems: broken ? [rowError('sheet-unclosed-quote', path, records.length + 1, cause)] : [],
  };
}

/** A spreadsheet can save every row that was ever formatted. */
function withoutEmptyEnd(text: string): string {
  let end = text.length;
  while (end > 0 && ',;\t\r\n '.includes(text.charAt(end - 1))) end -= 1;
  const rest = text.slice(end).search(/[\r\n]/);
  return rest < 0 ? text : text.slice(0, end + rest);
}

/** The separator under which some line looks most like a header. */
function sniff(text: string, declared: string | undefined): string {
  const start = text.slice(0, SNIFFED_CHARACTERS);
  const score = (delimiter: string) => {
    const { records } = split(start, delimiter, SNIFFED_ROWS);
    const scores = records.map((cells) => headerScore({ row: 0, cells: cells.map(tidy) }));
    const best = Math.max(0, ...scores);
    if (best === 0) return evenness(records);
    // A lone heading is told apart by the separators that pad it.
    return best + ((records[scores.indexOf(best)]?.length ?? 0) > 1 ? 0.5 : 0);
  };
  return bestOf(declared === undefined ? DELIMITERS : [declared, ...DELIMITERS], score) ?? ',';
}

/**
 * Scores a separator when no heading is known: by how many lines have the same number of cells, then by that
 * number. Always below 1, so that any known heading wins.
 */
function evenness(records: string[][]): number {
  const widths = groupBy(records, ({ length }) => length);
  const scores = [...widths].map(([width, { length }]) => (width > 1 ? length + width / (width + 1) : 0));
  return Math.max(0, ...scores) / (SNIFFED_ROWS + 1);
}

/** Stops before a cell whose quotes are broken. */
function split(text: string, delimiter: string, to: number): { records: string[][]; broken: boolean } {
  const records: string[][] = [];
  let broken = false;
  try {
    parse(text, {
      delimiter,
      to,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record: (record: string[]) => {
        records.push(record);
        return record;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    broken = true;
  }
  // An open quote that runs on to a later row's quote is kept by the parser, with the rows it swallowed.
  const runOn = firstRunOn(records, text);
  return runOn < 0 ? { records, broken } : { records: records.slice(0, runOn), broken: true };
}

function firstRunOn(records: string[][], text: string): number {
  let from = 0;
  return records.findIndex((record) =>
    record.some((cell) => {
      if (!cell.startsWith('"') || !/[\r\n]/.test(cell)) return false;
      from = text.indexOf(cell.replaceAll('"', '""'), from);
      return from < 0;
    }),
  );
}
