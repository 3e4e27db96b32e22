import { gzipSync } from 'node:zlib';
import type { ReadsReport } from '../reads/report';
import { fileCause, type Failure } from '../support/errors';
import { outlastLock } from '../support/locked-files';
import { open, type OpenFile } from '../support/shares/disk';
import { isAtHand, type Piece } from './piece-store';
import { sourceChanged, usingSource } from './source-failure';
import type { Source } from './source-store';
import { StagedFileFailure } from './staged';

type Segment = { offset: number; length: number; from: Source | Piece | Buffer };

/** What must follow a file so that the next one starts on a line of its own; null while that is unknown. */
export function joinerFor({ endsInNewline, compressed }: ReadsReport): Buffer | null {
  if (endsInNewline === null) return null;
  if (endsInNewline) return Buffer.alloc(0);
  return compressed ? gzipSync('\n') : Buffer.from('\n');
}

/** The bytes of one upload: its sources end to end, or only their pieces if it is a prepared one, as far as they are known. */
export class Content {
  readonly size: number;
  /** Whether `size` is final. */
  readonly whole: boolean;
  private readonly segments: Segment[] = [];

  constructor(
    readonly sources: readonly Source[],
    sealed: boolean,
    readonly pieces: readonly Piece[] | null = null,
  ) {
    let size = 0;
    const append = (from: Segment['from'], length: number): void => {
      this.segments.push({ offset: size, length, from });
      size += length;
    };
    this.whole = sealed;
    for (const [index, source] of sources.entries()) {
      if (pieces) {
        const piece = pieces[index];
        if (piece?.position !== source.position || !isAtHand(piece)) {
          this.whole = false;
          break;
        }
        append(piece, piece.size);
        continue;
      }
      append(source, source.size);
      if (source === sources.at(-1)) break;
      if (source.joiner === null) {
        this.whole = false;
        break;
      }
      const joiner = Buffer.from(source.joiner, 'hex');
      append(joiner, joiner.length);
    }
    this.size = size;
  }

  /** Fills `target` from `offset` on, and fails if a file is not as it was when chosen. */
  async read(target: Buffer, offset: number): Promise<void> {
    for (const segment of this.segments) {
      const start = Math.max(offset, segment.offset);
      const end = Math.min(offset + target.length, segment.offset + segment.length);
      if (start >= end) continue;
      const into = target.subarray(start - offset, end - offset);
      const { from } = segment;
      if (Buffer.isBuffer(from)) from.copy(into, 0, start - segment.offset);
      else if ('stagedPath' in from) await readPiece(from, into, start - segment.offset);
      else await usingSource(from.path, () => readSource(from, into, start - segment.offset));
    }
  }

  pathAt(offset: number): string {
    const { position } = this.fileAt(offset) ?? {};
    return this.sources.find((source) => source.position === position)?.path ?? '';
  }

  /** The failure to throw when the bytes at `offset` differ from those read before. */
  changedAt(offset: number): Failure {
    const file = this.fileAt(offset);
    return file && 'stagedPath' in file
      ? new StagedFileFailure(file, 'was damaged')
      : sourceChanged(this.pathAt(offset));
  }

  private fileAt(offset: number): Source | Piece | undefined {
    return this.segments
      .flatMap(({ from, offset: start }) => (Buffer.isBuffer(from) || start > offset ? [] : [from]))
      .at(-1);
  }
}

/** Does not verify the bytes: `unchanged.ts` checks their SHA-256 before the upload counts as stored. */
async function readPiece(piece: Piece, into: Buffer, position: number): Promise<void> {
  let isWhole: boolean;
  try {
    const file = await outlastLock(() => open(piece.stagedPath ?? ''));
    isWhole = await fill(file, into, position).finally(() => file.close());
  } catch (error) {
    throw new StagedFileFailure(piece, `could not be read because ${fileCause(error)}`);
  }
  if (!isWhole) throw new StagedFileFailure(piece, 'was cut short');
}

/** False when the file ends too soon. */
async function fill(file: OpenFile, into: Buffer, position: number): Promise<boolean> {
  for (let filled = 0; filled < into.length;) {
    const { bytesRead } = await file.read(into, filled, into.length - filled, position + filled);
    if (bytesRead === 0) return false;
    filled += bytesRead;
  }
  return true;
}

async function readSource(source: Source, into: Buffer, position: number): Promise<void> {
  const file = await open(source.path);
  try {
    if (!(await fill(file, into, position))) throw sourceChanged(source.path);
    // Looked at after the read, so that a write during it is seen too.
    const { size, mtimeMs } = await file.stat();
    if (size !== source.size || mtimeMs !== source.mtimeMs) throw sourceChanged(source.path);
  } finally {
    await file.close();
  }
}
