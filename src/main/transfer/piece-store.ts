import { z } from 'zod';
import type { Ledger } from '../ledger/ledger';

const piece = z.object({
  uploadId: z.number(),
  position: z.number(),
  stagedPath: z.string().nullable(),
  size: z.number(),
  sha256: z.string(),
  sourceSha256: z.string(),
  readsIn: z.number(),
  readsRemoved: z.number().nullable(),
});
const bytesRow = z.object({ bytes: z.number() });

/** One source as prepared for upload. Its size is 0 when no read was left, and then it has no staged file. */
export type Piece = z.infer<typeof piece>;

const SELECT = `SELECT upload_id AS uploadId, position, staged_path AS stagedPath, size, sha256,
  source_sha256 AS sourceSha256, reads_in AS readsIn, reads_removed AS readsRemoved FROM pieces`;
const STAGED = `FROM pieces INDEXED BY staged_pieces CROSS JOIN uploads ON id = upload_id WHERE staged_path IS NOT NULL`;

export function isAtHand({ size, stagedPath }: Piece): boolean {
  return size === 0 || stagedPath !== null;
}

/** The ledger's record of what sources were prepared into. */
export class PieceStore {
  constructor(private readonly ledger: Ledger) {}

  ofUpload(uploadId: number): Piece[] {
    return this.ledger.all(piece, `${SELECT} WHERE upload_id = ? ORDER BY position`, uploadId);
  }

  at({ uploadId, position }: Pick<Piece, 'uploadId' | 'position'>): Piece | null {
    return this.ledger.get(piece, `${SELECT} WHERE upload_id = ? AND position = ?`, uploadId, position);
  }

  staged(submissionId: string): Piece[] {
    const sql = `${SELECT} WHERE staged_path IS NOT NULL AND upload_id IN (SELECT id FROM uploads WHERE submission_id = ?)`;
    return this.ledger.all(piece, sql, submissionId);
  }

  /** Of all submissions. */
  stagedBytes(): number {
    return this.ledger.one(bytesRow, `SELECT coalesce(sum(pieces.size), 0) AS bytes ${STAGED}`).bytes;
  }

  /**
   * Whether it has a sealed upload that is fully staged, so that sending it frees disk with no more
   * preparing.
   */
  willFreeRoom(submissionId: string): boolean {
    const sql = `SELECT 1 ${STAGED} AND submission_id = ? AND sealed AND NOT EXISTS (
      SELECT 1 FROM sources LEFT JOIN pieces AS own USING (upload_id, position)
      WHERE sources.upload_id = uploads.id AND own.size IS NOT 0 AND own.staged_path IS NULL) LIMIT 1`;
    return this.ledger.get(z.object({}), sql, submissionId) !== null;
  }

  save(own: Piece): void {
    this.ledger.run(
      'INSERT OR REPLACE INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      own.uploadId,
      own.position,
      own.stagedPath,
      own.size,
      own.sha256,
      own.sourceSha256,
      own.readsIn,
      own.readsRemoved,
    );
  }

  copy(uploadId: number, fromUploadId: number): void {
    this.ledger.run(
      `INSERT OR REPLACE INTO pieces SELECT ?, position, NULL, size, sha256, source_sha256, reads_in, reads_removed
       FROM pieces WHERE upload_id = ?`,
      uploadId,
      fromUploadId,
    );
  }

  /** Notes that an upload's staged files, or just one of them, are gone. */
  unstage(uploadId: number, position: number | null = null): void {
    this.ledger.run(
      'UPDATE pieces SET staged_path = NULL WHERE upload_id = ?1 AND (?2 IS NULL OR position = ?2) AND staged_path IS NOT NULL',
      uploadId,
      position,
    );
  }

  unstageAll(submissionId: string): void {
    this.ledger.run(
      `UPDATE pieces SET staged_path = NULL
       WHERE staged_path IS NOT NULL AND upload_id IN (SELECT id FROM uploads WHERE submission_id = ?)`,
      submissionId,
    );
  }

  forget(uploadId: number): void {
    this.ledger.run('DELETE FROM pieces WHERE upload_id = ?', uploadId);
  }
}
