import { cutOff, endsInZeros, malformed, type Fault } from './fault';
import type { OpenFile } from './open-file';
import type { Read } from './read';
import { CR, LF, type Window } from './window';

const AT = 0x40;
const PLUS = 0x2b;

/** What decides whether another file can be joined on. */
export type LastBytes = { endsInNewline: boolean; endsInBlankLines: boolean };

export class FastqParser {
  /** Holds once `next` has given false. */
  readonly ending: LastBytes = { endsInNewline: true, endsInBlankLines: false };
  readonly bamHeader = null;

  constructor(private readonly text: Window) {}

  /** Measures the next record into `read`; false when there is none. */
  next(read: Read): boolean {
    const { text } = this;
    if (!text.nextLine()) return false;
    if (text.lineStart === text.lineEnd) return this.skipBlankEnd();
    if (text.bytes[text.lineStart] !== AT) throw this.fault('it does not start with @');
    if (!read.takeHeader(text.bytes, text.view, text.lineStart + 1, text.lineEnd))
      throw this.fault('its name holds characters that are not text');
    read.place.header = text.positionOf(text.lineStart + 1);
    read.place.bases = text.position;
    read.flags = 0;

    if (!text.nextLine()) throw cutOff();
    if (!read.takeBases(text.view, text.lineStart, text.lineEnd))
      throw this.fault('its sequence holds characters that are not bases');

    if (!text.nextLine() || !text.lineWasEnded) throw cutOff();
    if (text.bytes[text.lineStart] !== PLUS)
      throw this.fault('its third line does not start with +, and a record must be four lines');
    if (text.lineEnd - text.lineStart > 1 && this.lineHasZeros()) throw this.fault('it is not text');

    // An empty read at the very end, without its last newline, has no fourth line at all.
    read.place.qualities = text.position;
    const hasLine = text.nextLine();
    const count = hasLine ? text.lineEnd - text.lineStart : 0;
    this.ending.endsInNewline = hasLine && this.text.lineWasEnded;
    if (count < read.length && !this.ending.endsInNewline) throw cutOff();
    if (count !== read.length)
      throw this.fault(`it has ${String(read.length)} bases but ${String(count)} quality scores`);
    if (!read.takeQualities(text.view, text.lineStart, text.lineStart + count))
      throw this.fault('its quality line holds characters that are not scores');
    return true;
  }

  private skipBlankEnd(): false {
    const { text } = this;
    while (text.nextLine())
      if (text.lineStart < text.lineEnd) throw this.fault('a blank line comes before it');
    this.ending.endsInBlankLines = true;
    this.ending.endsInNewline = text.lineWasEnded;
    return false;
  }

  private lineHasZeros(): boolean {
    const { bytes, lineStart, lineEnd } = this.text;
    for (let at = lineStart; at < lineEnd; at++) if (bytes[at] === 0) return true;
    return false;
  }

  private fault(cause: string): Fault {
    return this.lineHasZeros() ? endsInZeros('bad-record', ', in {record}') : malformed(cause);
  }
}

/** Judges a plain file by its last record. Null when that is too long to be seen whole. */
export function checkFastqEnd({ tail }: OpenFile): LastBytes | null {
  if (tail.includes(0)) throw endsInZeros('bad-record', ', at its end');
  let end = tail.length;
  let newlines = 0;
  for (; tail[end - 1] === LF || tail[end - 1] === CR; end--) if (tail[end - 1] === LF) newlines++;

  const lastFirst: Buffer[] = [];
  while (lastFirst.length < 4) {
    const before = end > 0 ? tail.lastIndexOf(LF, end - 1) : -1;
    if (before < 0) return null;
    lastFirst.push(tail.subarray(before + 1, tail[end - 1] === CR ? end - 1 : end));
    end = before;
  }
  const isEmptyRead = lastFirst[0]?.[0] === PLUS && lastFirst[1]?.length === 0;
  const [qualities, plus, bases, header] = isEmptyRead ? [Buffer.alloc(0), ...lastFirst] : lastFirst;
  const isWhole = header?.[0] === AT && plus?.[0] === PLUS && bases?.length === qualities?.length;
  if (!isWhole || (isEmptyRead && newlines === 0)) throw cutOff('its last record');
  const needed = isEmptyRead ? 2 : 1;
  return { endsInNewline: newlines >= needed, endsInBlankLines: newlines > needed };
}
