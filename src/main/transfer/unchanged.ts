/** Proof that local files still hold the bytes that were sent. */
import type { SourceFile } from '../../shared/source-file';
import type { HashStream } from '../reads/hasher';
import { snapshot } from '../reads/snapshot';
import { Content } from './content';
import type { TransferTools } from './context';
import { partRange, PART_SIZE } from './part-plan';
import type { Piece } from './piece-store';
import { sourceChanged, usingSource } from './source-failure';
import { StagedFileFailure } from './staged';

const FIRST = (): number => -Infinity;

/** Size, modification time and fingerprint must be as they were. */
export async function confirmAsAccepted(source: SourceFile): Promise<SourceFile> {
  const now = await usingSource(source.path, () => snapshot(source.path));
  if (now.fingerprint !== source.fingerprint || now.mtimeMs !== source.mtimeMs)
    throw sourceChanged(source.path);
  return now;
}

/**
 * Every source must be as accepted. A new change time alone may be harmless (a
 * move, a new owner) or a rewrite that put the old time back, so then all the bytes are hashed again.
 */
export async function confirmUnchanged(
  tools: TransferTools,
  uploadId: number,
  content: Content,
  sha256: string,
  signal: AbortSignal,
): Promise<void> {
  const touched = [];
  for (const source of content.sources) {
    const now = await confirmAsAccepted(source);
    if (now.ctimeMs !== source.ctimeMs) touched.push({ source, ctimeMs: now.ctimeMs });
  }
  // A prepared upload records a hash for each source. Any other has one hash for all its sources, so one pass
  // checks them all.
  const { pieces } = content;
  for (const { source } of pieces ? touched : touched.slice(0, 1)) {
    const originals = pieces ? new Content([source], true) : content;
    const expected = pieces ? pieces[source.position]?.sourceSha256 : sha256;
    if ((await hashContent(tools, originals, signal)) === expected) continue;
    tools.store.forgetContent(uploadId);
    throw sourceChanged(source.path);
  }
  for (const { source, ctimeMs } of touched) tools.store.sources.confirm(source, ctimeMs);
}

/** These bytes, which are all of a prepared upload and are about to be sent, must be what was prepared. */
export async function confirmPiecesIn(
  { hasher }: TransferTools,
  content: Content,
  bytes: Buffer,
): Promise<void> {
  let offset = 0;
  for (const piece of piecesOf(content)) {
    const hash = hasher.stream();
    const [, found] = await Promise.all([
      hash.update(bytes.subarray(offset, (offset += piece.size))),
      hash.finish(),
    ]);
    if (found !== piece.sha256) throw new StagedFileFailure(piece, 'was damaged');
  }
}

/** What was read for a prepared upload, which has this SHA-256, must be what was prepared. */
export async function confirmPieces(
  tools: TransferTools,
  content: Content,
  sha256: string,
  signal: AbortSignal,
): Promise<void> {
  const [first, ...others] = piecesOf(content);
  if (!first) return;
  const damaged = (piece: Piece): StagedFileFailure => {
    tools.store.restart(piece.uploadId);
    return new StagedFileFailure(piece, 'was damaged');
  };
  if (others.length === 0) {
    if (sha256 !== first.sha256) throw damaged(first);
    return;
  }
  // One more reading shows both that each piece is right, and that together they are what was sent.
  const whole = tools.hasher.stream();
  try {
    for (const piece of [first, ...others]) {
      const alone = new Content(content.sources.slice(piece.position, piece.position + 1), true, [piece]);
      if ((await hashContent(tools, alone, signal, whole)) !== piece.sha256) throw damaged(piece);
    }
    if ((await whole.finish()) !== sha256) throw damaged(first);
  } finally {
    whole.discard();
  }
}

function piecesOf({ pieces }: Content): Piece[] {
  return pieces?.filter(({ size }) => size > 0) ?? [];
}

/** The same bytes are fed to `also`. */
export async function hashContent(
  { pool, hasher }: TransferTools,
  content: Content,
  signal: AbortSignal,
  also?: HashStream,
): Promise<string> {
  const hash = hasher.stream();
  try {
    for (
      let range = partRange(1, PART_SIZE, content);
      range;
      range = partRange(range.number + 1, PART_SIZE, content)
    ) {
      const lease = await pool.acquire(range.length, FIRST, signal);
      try {
        await content.read(lease.buffer, range.offset);
        await Promise.all([hash.update(lease.buffer), also?.update(lease.buffer)]);
      } finally {
        lease.release();
      }
    }
    return await hash.finish();
  } finally {
    hash.discard();
  }
}
