import { formatCount } from '../../../shared/format';
import { errorProblem } from '../../../shared/problem';
import { describeDifference, matesDiffer } from '../../reads/compare';
import { Reader } from '../../reads/reader';
import { mateInFlags } from '../headers/fields';
import { Text } from '../headers/text';
import { BadReads } from './bad-reads';
import type { Batch } from './batch';
import { newRows, Source, type Checked, type SourceMemory } from './source';

/** A batch for each source. `checked` comes with the last. */
export type Filled = { batches: Batch[]; bytesRead: number; checked: Checked[] | null };

const unused: SourceMemory[] = [];

/** Takes one file, or two mates in step, a batch at a time. No batch ends between mates. */
export class Reading {
  readonly sources: Source[] = [];
  private readonly memories: SourceMemory[] = [];
  /** Reads or pairs so far. */
  private count = 0;
  /** Whether a read is waiting for the next batch. */
  private isAhead = false;
  /** The record of a lone BAM whose mate must come next; 0 if there is none. */
  private awaited = 0;

  constructor(paths: readonly string[]) {
    try {
      for (const path of paths) {
        const memory = unused.pop() ?? { reader: new Reader(), content: new Text(), rows: newRows() };
        this.memories.push(memory);
        this.sources.push(new Source(path, memory));
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `most` limits the reads or pairs in the batch. */
  fill(spares: ArrayBuffer[], most = Infinity): Filled {
    const { sources, count: before } = this;
    const [first, second] = sources;
    if (!first) throw new Error('There is nothing to prepare.');
    while (this.isAhead || (second ? this.nextPair(first, second) : this.nextRead(first))) {
      this.isAhead = first.isFull || second?.isFull === true || this.count - before === most;
      if (this.isAhead) break;
      first.keep(false);
      second?.keep(false);
      this.count++;
    }
    return {
      checked: this.isAhead ? null : sources.map((source) => source.finish()),
      batches: sources.map((source) => source.cut(before, spares.pop())),
      bytesRead: this.memories.reduce((sum, { reader }) => sum + reader.file.position, 0),
    };
  }

  close(): void {
    for (const memory of this.memories.splice(0)) {
      memory.reader.close();
      unused.push(memory);
    }
  }

  private nextPair(first: Source, second: Source): boolean {
    const hasFirst = first.next();
    const hasSecond = second.next();
    if (!hasFirst && !hasSecond) return false;
    if (hasFirst && hasSecond && first.memory.reader.read.idDigest === second.memory.reader.read.idDigest)
      return true;
    const ids: [string | null, string | null] = [
      hasFirst ? first.id() : null,
      hasSecond ? second.id() : null,
    ];
    // A file that is cut off between two records is better named as that.
    if (!hasFirst) first.finish();
    if (!hasSecond) second.finish();
    throw new BadReads(
      matesDiffer(first.path, second.path, describeDifference({ record: this.count + 1, ids })),
      null,
    );
  }

  /** Keeps the last read's mate, if that comes next, and stops at the read after. */
  private nextRead(source: Source): boolean {
    const { reader } = source.memory;
    let hasRead = source.next();
    if (hasRead && source.followsItsMate()) {
      source.keep(true);
      hasRead = source.next();
    } else if (this.awaited > 0) {
      const message =
        `${source.path} holds paired reads, but record ${formatCount(this.awaited)} is not next to its mate. ` +
        'Convert it to two FASTQ files with "samtools collate" and "samtools fastq", and send those.';
      throw new BadReads(errorProblem('mates-differ', message, source.path), null);
    }
    this.awaited = hasRead && mateInFlags(reader.read.flags) > 0 ? reader.count : 0;
    return hasRead;
  }
}
