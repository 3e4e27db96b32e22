import { Text } from '../headers/text';
import { BadReads } from './bad-reads';
import { Reading } from './reading';
import { RecordCursor } from './record';

export type HeaderPreview = {
  /** The first read's header as it will be sent, without its @. Null if there is no sound read to show. */
  sent: string | null;
  /** The text at the file's start: its first headers and + lines, a BAM's header and tags, the name in a gzip header. */
  source: string[];
  /** What is left of that text in the uploaded file. */
  surviving: string[];
};

/** `mate` is 1 or 2 for one of two files. A file with a `token` is always staged. */
export type PreviewRequest = { path: string; token: string | null; mate: number; isStaged: boolean };

const READS_SEEN = 20;
const LONGEST_LINE = 2000;
const GZIP = { flagsAt: 3, fixedBytes: 10, hasExtra: 4, hasName: 8 };

export function previewOf({ path, token, mate, isStaged }: PreviewRequest): HeaderPreview {
  let reading: Reading | undefined;
  try {
    reading = new Reading([path]);
    const [batch] = reading.fill([], READS_SEEN).batches;
    const reader = reading.sources[0]?.memory.reader;
    if (!batch || !reader) return { sent: null, source: [], surviving: [] };
    const cursor = new RecordCursor(batch, new Text());
    const out = new Text();
    const [own, staged, others]: [string[], string[], string[]] = [[], [], []];
    for (let record = 0; record < batch.count; record++) {
      cursor.moveTo(record);
      out.length = 0;
      cursor.write(out, token, record + 1, mate);
      staged.push(out.bytes.toString('utf8', 1, out.bytes.indexOf('\n')));
      own.push(cursor.header());
      others.push(cursor.remainder());
    }
    const source = linesOf([...own, ...others, reader.parser.bamHeader ?? '', gzipNameOf(reader.file.head)]);
    const leavesAsItLies = token === null && !isStaged;
    const sent = (leavesAsItLies ? own : staged)[0]?.slice(0, LONGEST_LINE) ?? null;
    return { sent, source, surviving: leavesAsItLies ? source : linesOf(staged) };
  } catch (error) {
    // The file's check says what is wrong with it.
    if (error instanceof BadReads) return { sent: null, source: [], surviving: [] };
    throw error;
  } finally {
    reading?.close();
  }
}

/** A BAM's tags are partly binary, so any control character but a tab ends a line. */
function linesOf(texts: string[]): string[] {
  const lines = texts.flatMap((text) => text.match(/[\t\P{Cc}]{2,}/gu) ?? []);
  return [...new Set(lines.map((line) => line.slice(0, LONGEST_LINE)))];
}

function gzipNameOf(head: Buffer): string {
  const flags = head[0] === 0x1f ? (head[GZIP.flagsAt] ?? 0) : 0;
  if ((flags & GZIP.hasName) === 0) return '';
  const start = GZIP.fixedBytes + (flags & GZIP.hasExtra ? 2 + head.readUInt16LE(GZIP.fixedBytes) : 0);
  return head.toString('utf8', start, head.indexOf(0, start));
}
