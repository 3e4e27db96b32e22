/** The audit log as a file: JSON lines or CSV. Both hold exactly what was hashed, so both can be verified. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline, Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { CsvError, parse } from 'csv-parse';
import { z } from 'zod';
import { toCsv, unguard } from '../../shared/csv';
import { chainEntry, NO_HASH, type ChainEntry } from '../ledger/chain';
import { Failure, fileCause, systemCode } from '../support/errors';
import { OwnerTrail } from './audit-owners';
import type { Entries } from './audit-verify';

const HASHED_COLUMNS = chainEntry.keyof().options;
/** Earlier releases exported no owner. */
const exportedEntry = chainEntry.extend({ owner: z.string().nullable().optional() });
const COLUMNS = exportedEntry.keyof().options;
const BOM = /^\uFEFF/;
const ENCODING_BY_BOM: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

type ExportedEntry = z.infer<typeof exportedEntry>;
type ExportedEntries = AsyncIterable<ExportedEntry | null>;

export async function* auditText(pages: AsyncIterable<ChainEntry[]>, isCsv: boolean): AsyncGenerator<string> {
  const trail = new OwnerTrail();
  if (isCsv) yield toCsv([COLUMNS]);
  for await (const entries of pages) {
    const page = entries.map((entry) => ({ ...entry, owner: trail.next(entry) }));
    yield isCsv
      ? toCsv(page.map((entry) => COLUMNS.map((column) => String(entry[column] ?? '')))).replace(BOM, '')
      : page.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }
}

export async function* readAuditFile(path: string): Entries {
  const refusal = (cause: string): Failure =>
    new Failure(
      'not-an-audit-log',
      `${path} cannot be verified because ${cause}. Name a file that Readlift exported, as it was saved.`,
      'input',
    );
  try {
    if (!(await stat(path)).isFile()) throw refusal('it is not a plain file');
    const start = await startOf(path);
    const columns = [COLUMNS, HASHED_COLUMNS].find((names) => start.startsWith(names.join(',')));
    if (columns) yield* withOwnersChecked(fromCsv(path, columns.length));
    else if (/^\s*\{\s*"seq"/.test(start)) yield* withOwnersChecked(fromLines(path));
    else throw refusal(start === '' ? 'it is empty' : 'it does not begin as an exported audit log does');
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw refusal(systemCode(error) === 'ENOENT' ? 'there is no such file' : fileCause(error));
  }
}

/** An owner is not hashed, so it is worked out again. Past a gap in the chain it cannot be, and the gap is the fault. */
async function* withOwnersChecked(all: ExportedEntries): Entries {
  const trail = new OwnerTrail();
  let head: string | null = NO_HASH;
  for await (const exported of all) {
    if (!exported) {
      yield null;
      continue;
    }
    const { owner, ...entry } = exported;
    head = entry.previous === head ? entry.hash : null;
    const derived = trail.next(entry);
    yield head === null || owner === undefined || owner === derived ? entry : null;
  }
}

/** A piece at a time, since a log can be long. PowerShell and Notepad may have saved it again as UTF-16. */
async function* textOf(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(ENCODING_BY_BOM[bytes.toString('hex', 0, 2)]);
    yield decoder.decode(bytes, { stream: true });
  }
  if (decoder) yield decoder.decode();
}

async function startOf(path: string): Promise<string> {
  for await (const text of textOf(path)) return text;
  return '';
}

async function* fromLines(path: string): ExportedEntries {
  for await (const line of createInterface({ input: Readable.from(textOf(path)), crlfDelay: Infinity })) {
    if (line.trim() !== '') yield entryIn(line.trim());
  }
}

function entryIn(line: string): ExportedEntry | null {
  try {
    return exportedEntry.parse(JSON.parse(line));
  } catch {
    return null;
  }
}

async function* fromCsv(path: string, width: number): ExportedEntries {
  const parser = parse({
    from: 2,
    skip_empty_lines: true,
    relax_column_count: true,
    relax_quotes: true,
  });
  try {
    for await (const row of pipeline(textOf(path), parser, () => undefined)) {
      const cells = z.array(z.string()).parse(row).map(unguard);
      const [seq, time, type, submissionId, osUser, user, data, previous, hash, owner] = cells;
      const optional = {
        submissionId: submissionId === '' ? null : submissionId,
        user: user === '' ? null : user,
        owner: owner === '' ? null : owner,
      };
      const entry = exportedEntry.safeParse({
        seq: Number(seq),
        time,
        type,
        osUser,
        data,
        previous,
        hash,
        ...optional,
      });
      yield cells.length === width ? (entry.data ?? null) : null;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    yield null;
  }
}
