/** Knows a file's reads whatever their order, so that a joined file can be told from its parts. */
import type { ReadEvidence } from '../../shared/read-evidence';
import type { Read } from './read';

const MARKS = 8;
const MARK_DIGITS = 8;

/** MurmurHash3's last step: every bit of the word bears on every bit of the result. */
function spread(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

export class ReadSet {
  private sum = 0;
  /**
   * The reads with the lowest hashes. Such hashes are often equal, so each read is identified by a second one, its
   * `mark`.
   */
  private readonly lowest: { hash: number; mark: number }[] = [];
  private highest = 0x7fffffff;

  add({ idDigest, basesDigest }: Read): void {
    const hash = spread(spread(idDigest) ^ basesDigest);
    this.sum = (this.sum + hash) | 0;
    if (hash < this.highest) this.keep(hash, spread(spread(basesDigest) ^ idDigest));
  }

  finish(): Pick<ReadEvidence, 'sum' | 'marks'> {
    const marks = this.lowest.map(({ mark }) => (mark >>> 0).toString(16).padStart(MARK_DIGITS, '0'));
    return { sum: this.sum >>> 0, marks: marks.join('') };
  }

  private keep(hash: number, mark: number): void {
    const { lowest } = this;
    if (lowest.some((own) => own.hash === hash)) return;
    lowest.push({ hash, mark });
    lowest.sort((a, b) => a.hash - b.hash).splice(MARKS);
    this.highest = lowest[MARKS - 1]?.hash ?? this.highest;
  }
}

export const markCountOf = ({ marks }: Pick<ReadEvidence, 'marks'>): number => marks.length / MARK_DIGITS;

/** The marks of all these files, end to end. They serve only to be compared with each other. */
export function marksOf(files: readonly Pick<ReadEvidence, 'marks'>[]): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(files.map(({ marks }) => marks).join(''), 'hex')).buffer);
}
