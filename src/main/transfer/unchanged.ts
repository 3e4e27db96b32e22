/** Proof that local files still hold the bytes that were sent. */
import type { SourceFile } from '../../shared/source-file';
import { snapshot } from '../reads/snapshot';
import { Content } from './content';
import type { TransferTools } from './context';
import { partRange, PART_SIZE } from './part-plan';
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
  // A prepared upload has each source's own hash. Any other has only that of them all.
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

/** What was read for a prepared upload, which has this SHA-256, must be what was prepared. */
export async function confirmPieces(
  tools: TransferTools,
  content: Content,
  sha256: string,
  signal: AbortSignal,
): Promise<void> {
  const pieces = content.pieces?.filter(({ size }) => size > 0) ?? [];
  for (const piece of pieces) {
    const alone = new Content(content.sources.slice(piece.position, piece.position + 1), true, [piece]);
    const found = pieces.length === 1 ? sha256 : await hashContent(tools, alone, signal);
    if (found === piece.sha256) continue;
    tools.store.restart(piece.uploadId);
    throw new StagedFileFailure(piece, 'was damaged');
  }
}

export async function hashContent(
  { pool, hasher }: TransferTools,
  content: Content,
  signal: AbortSignal,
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
        await hash.update(lease.buffer);
      } finally {
        lease.release();
      }
    }
    return await hash.finish();
  } finally {
    hash.discard();
  }
}
