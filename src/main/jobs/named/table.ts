/** Puts names back in CSV and TSV, so that each stays in its cell and none becomes a formula. */
import { isUtf8 } from 'node:buffer';
import type { Codebook } from '../../../shared/codebook';
import { guard, toField } from '../../../shared/csv';
import { asBytes, LONGEST_HELD, onOneLine, type Text } from './text';

const BYTE_ORDER_MARK = asBytes('\uFEFF');
const QUOTED = /^".*"$/s;

const unquote = (cell: string): string => cell.slice(1, -1).replaceAll('""', '"');
const quote = (value: string): string => `"${value.replaceAll('"', '""')}"`;

export function nameCsv(text: Text, codebook: Codebook): Text {
  return mapCells(text, codebook, null, (cell) =>
    QUOTED.test(cell) ? quote(guard(codebook.putBack(unquote(cell)))) : toField(codebook.putBack(cell)),
  );
}

/** Many readers of TSV know no quoting, so a name's tabs and line ends become spaces. */
export function nameTsv(text: Text, codebook: Codebook): Text {
  const named = (value: string): string => guard(codebook.putBack(value, ({ name }) => onOneLine(name)));
  return mapCells(text, codebook, '\t', (cell) =>
    // A reader that knows quoting would take a leading quotation mark as the start of a longer cell.
    QUOTED.test(cell) ? quote(named(unquote(cell))) : named(cell).replace(/^"/, `'"`),
  );
}

/** Rewrites the cells that hold a code. With no delimiter given it is CSV, whose first line shows it. */
async function* mapCells(
  text: Text,
  codebook: Codebook,
  delimiter: string | null,
  rewrite: (cell: string) => string,
): Text {
  const finish = (cell: string): string => {
    if (codebook.find(cell).length === 0) return cell;
    const bytes = Buffer.from(cell, 'latin1');
    return asBytes(rewrite(isUtf8(bytes) ? bytes.toString() : cell));
  };
  let marks: RegExp | undefined;
  let cell = '';
  let isQuoted = false;
  let inQuotes = false;
  for await (const chunk of text) {
    let at = !marks && chunk.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    let done = chunk.slice(0, at);
    marks ??= new RegExp(`[${delimiter ?? `"${delimiterOf(chunk)}`}\r\n]`, 'g');
    for (const { 0: mark, index } of chunk.matchAll(marks)) {
      if (mark === '"') {
        isQuoted ||= cell === '' && index === at;
        inQuotes = isQuoted && !inQuotes;
      } else if (!inQuotes) {
        done += finish(cell + chunk.slice(at, index)) + mark;
        [cell, at, isQuoted] = ['', index + 1, false];
      }
    }
    cell += chunk.slice(at);
    // No table has such a cell, so it passes as it is.
    if (cell.length > LONGEST_HELD) [done, cell] = [done + cell.slice(0, -1), cell.slice(-1)];
    yield done;
  }
  yield finish(cell);
}

function delimiterOf(start: string): string {
  const [line = ''] = start.replace(/"[^"]*"/g, '').split(/[\r\n]/, 1);
  return [',', ';', '\t'].reduce((best, mark) =>
    line.split(mark).length > line.split(best).length ? mark : best,
  );
}
