import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { SourceFile } from '../../shared/source-file';
import { flag } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { storedRemoteName } from '../service/remote-name';
import { groupBy } from '../support/collections';
import { Content } from './content';
import { PieceStore, type Piece } from './piece-store';
import { PAGE, SourceStore, type Source } from './source-store';

const upload = z.object({
  id: z.number(),
  remoteName: storedRemoteName,
  sample: z.string(),
  sampleId: z.string(),
  mate: z.literal([1, 2]).nullable(),
  pairKey: z.string().nullable(),
  sealed: flag,
  size: z.number(),
  storedBytes: z.number(),
  fileId: z.string().nullable(),
  multipartId: z.string().nullable(),
  partSize: z.number().nullable(),
  sha256: z.string().nullable(),
  verified: flag.nullable(),
  reused: flag,
  prepared: flag,
  addedFrom: z.string().nullable(),
});
const part = z.object({
  number: z.number(),
  offset: z.number(),
  length: z.number(),
  md5: z.string(),
  etag: z.string(),
  verified: flag,
});
const totals = z.object({
  files: z.number(),
  filesStored: z.number(),
  bytes: z.number(),
  bytesStored: z.number(),
});
const brief = z.object({
  id: z.number(),
  remoteName: z.string(),
  mtimeMs: z.number().nullable(),
  text: z.string().nullable(),
});
const NO_TOTALS = { files: 0, filesStored: 0, bytes: 0, bytesStored: 0 };
const id = z.object({ id: z.number() });
const fileId = z.object({ id: z.string().nullable() });
const SHA256_OF_NOTHING = createHash('sha256').digest('hex');

export type Upload = z.infer<typeof upload>;
export type StoredPart = z.infer<typeof part>;
type NewUpload = Pick<Upload, 'remoteName' | 'sample' | 'sampleId' | 'mate' | 'pairKey'> & {
  sources: readonly SourceFile[];
  addedFrom?: string;
};

const UPLOAD = `SELECT id, remote_name AS remoteName, sample, sample_id AS sampleId, mate, pair_key AS pairKey, sealed, size, stored_bytes AS storedBytes,
  file_id AS fileId, multipart_id AS multipartId, part_size AS partSize, sha256, verified, reused, prepared, added_from AS addedFrom FROM uploads`;

/**
 * The methods that change an upload's content are hidden, since `UploadStore` must keep its size and stored
 * bytes in step.
 */
type Sources = Omit<SourceStore, 'append' | 'replace' | 'copyChecks' | 'forgetChecks'>;

type Pieces = Omit<PieceStore, 'save' | 'copy' | 'forget'>;

/** Host removal left nothing of it, so it is done with although the service has no file. */
export function isEmptied({ sha256, fileId }: Pick<Upload, 'sha256' | 'fileId'>): boolean {
  return sha256 !== null && fileId === null;
}

/** Whether a stored upload is one file, just as this new one would be. */
export function isAsPlanned(
  { text, mtimeMs }: z.infer<typeof brief>,
  { sample, sources }: NewUpload,
): boolean {
  const [only] = sources.length === 1 ? sources : [];
  return only?.mtimeMs === mtimeMs && text === `${sample}\n${only.fingerprint}\n${only.path}`;
}

/** The ledger's record of uploads: what each is to hold, and how much of that the service has. */
export class UploadStore {
  private readonly sourceStore: SourceStore;
  private readonly pieceStore: PieceStore;

  constructor(private readonly ledger: Ledger) {
    this.sourceStore = new SourceStore(ledger);
    this.pieceStore = new PieceStore(ledger);
  }

  get sources(): Sources {
    return this.sourceStore;
  }

  get pieces(): Pieces {
    return this.pieceStore;
  }

  contentOf({ id, sealed, prepared }: Upload): Content {
    return new Content(this.sources.ofUpload(id), sealed, prepared ? this.pieces.ofUpload(id) : null);
  }

  /** It is a prepared one whenever its submission has a recipe. */
  add(
    submissionId: string,
    { remoteName, sample, sampleId, mate, pairKey, sources, addedFrom }: NewUpload,
    sealed: boolean,
  ): void {
    const added = this.ledger.one(
      id,
      `INSERT INTO uploads (submission_id, remote_name, sample, sample_id, mate, pair_key, sealed, added_from, prepared)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, EXISTS (SELECT 1 FROM submission_facts WHERE id = ?1 AND recipe IS NOT NULL)) RETURNING id`,
      submissionId,
      remoteName,
      sample,
      sampleId,
      mate,
      pairKey,
      Number(sealed),
      addedFrom ?? null,
    );
    this.append(added.id, sources);
  }

  append(uploadId: number, sources: readonly SourceFile[]): void {
    for (const file of sources) this.sourceStore.append(uploadId, file);
    this.resize(uploadId);
  }

  remove(uploadId: number): void {
    this.ledger.run('DELETE FROM uploads WHERE id = ?', uploadId);
  }

  sealAll(submissionId: string): void {
    this.ledger.run('UPDATE uploads SET sealed = 1 WHERE submission_id = ? AND NOT sealed', submissionId);
  }

  get(uploadId: number): Upload {
    return this.ledger.one(upload, `${UPLOAD} WHERE id = ?`, uploadId);
  }

  of(submissionId: string, page = { offset: 0, limit: -1 }): Upload[] {
    return this.ledger.all(
      upload,
      `${UPLOAD} WHERE submission_id = ? ORDER BY id LIMIT ? OFFSET ?`,
      submissionId,
      page.limit,
      page.offset,
    );
  }

  some(ids: readonly number[]): Upload[] {
    const sql = `${UPLOAD} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`;
    return this.ledger.all(upload, sql, JSON.stringify(ids));
  }

  /** The unstored ones, less those of which nothing has been prepared yet. */
  sendableIds(submissionId: string): number[] {
    return this.ledger
      .all(
        id,
        `SELECT id FROM uploads INDEXED BY unstored_uploads WHERE submission_id = ? AND sha256 IS NULL
           AND (NOT prepared OR EXISTS (SELECT 1 FROM pieces WHERE upload_id = id)) ORDER BY id`,
        submissionId,
      )
      .map((row) => row.id);
  }

  isAllStored(submissionId: string): boolean {
    const { files, filesStored } = this.totals(submissionId);
    return files === filesStored;
  }

  /** Of the uploads that are sealed and stored; null for each that is emptied. */
  finalFileIds(submissionId: string): (string | null)[] {
    const sql = `SELECT file_id AS id FROM uploads
      WHERE submission_id = ? AND sealed AND sha256 IS NOT NULL ORDER BY uploads.id`;
    return this.ledger.all(fileId, sql, submissionId).map((row) => row.id);
  }

  totals(submissionId: string): z.infer<typeof totals> {
    const sql = `SELECT files, files_stored AS filesStored, bytes, bytes_stored AS bytesStored
      FROM upload_totals WHERE submission_id = ?`;
    return this.ledger.get(totals, sql, submissionId) ?? NO_TOTALS;
  }

  countEmptied(submissionId: string): number {
    const sql =
      'SELECT count(*) AS count FROM uploads WHERE submission_id = ? AND sha256 IS NOT NULL AND file_id IS NULL';
    return this.ledger.one(z.object({ count: z.number() }), sql, submissionId).count;
  }

  /**
   * Just the fields that `isAsPlanned` compares. Reading a large run's whole rows would cost several times as
   * much.
   */
  *briefs(submissionId: string): Generator<z.infer<typeof brief>> {
    const sql = `SELECT id, remote_name AS remoteName, mtime_ms AS mtimeMs,
        iif(count(*) = 1, sample || char(10) || fingerprint || char(10) || path, NULL) AS text
      FROM uploads LEFT JOIN sources ON upload_id = id WHERE submission_id = ? AND id > ? GROUP BY id ORDER BY id LIMIT ${PAGE}`;
    for (let after: number | undefined = 0; after !== undefined;) {
      const page: z.infer<typeof brief>[] = this.ledger.all(brief, sql, submissionId, after);
      yield* page;
      after = page[PAGE - 1]?.id;
    }
  }

  withSources(submissionId: string): (Upload & { sources: Source[] })[] {
    const sources = groupBy(this.sources.of(submissionId), ({ uploadId }) => uploadId);
    return this.of(submissionId).map((found) => ({ ...found, sources: sources.get(found.id) ?? [] }));
  }

  /** Points a source at a file as it is now. New content begins its upload again; the same content keeps it. True if anything differed. */
  replaceSource(old: Source, file: SourceFile): boolean {
    const isSame = old.fingerprint === file.fingerprint;
    if (isSame && old.path === file.path && old.mtimeMs === file.mtimeMs) return false;
    this.ledger.transaction(() => {
      this.sourceStore.replace(old, file);
      if (!isSame) this.forgetContent(old.uploadId);
    });
    return true;
  }

  /** A source that was prepared before, into other bytes, begins its upload again. True when it did. */
  savePiece(piece: Piece): boolean {
    return this.ledger.transaction(() => {
      const before = this.pieces.at(piece);
      const differs = before !== null && before.sha256 !== piece.sha256;
      this.pieceStore.save(piece);
      if (differs) this.restart(piece.uploadId);
      else this.resize(piece.uploadId);
      return differs;
    });
  }

  markEmptied(uploadId: number): void {
    this.ledger.run(
      'UPDATE uploads SET file_id = NULL, sha256 = ? WHERE id = ?',
      SHA256_OF_NOTHING,
      uploadId,
    );
  }

  beginMultipart(
    uploadId: number,
    target: { fileId: string; multipartId: string; partSize: number | null },
  ): void {
    this.ledger.run(
      'UPDATE uploads SET file_id = ?, multipart_id = ?, part_size = ? WHERE id = ?',
      target.fileId,
      target.multipartId,
      target.partSize,
      uploadId,
    );
  }

  parts(uploadId: number): StoredPart[] {
    return this.ledger.all(
      part,
      'SELECT number, offset, length, md5, etag, verified FROM parts WHERE upload_id = ? ORDER BY number',
      uploadId,
    );
  }

  /** A part that lands after its upload was begun again is dropped. */
  savePart(
    uploadId: number,
    multipartId: string,
    { number, offset, length, md5, etag, verified }: StoredPart,
  ): void {
    this.ledger.transaction(() => {
      if (this.get(uploadId).multipartId !== multipartId) return;
      this.ledger.run(
        'INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)',
        uploadId,
        number,
        offset,
        length,
        md5,
        etag,
        Number(verified),
      );
      this.ledger.run('UPDATE uploads SET stored_bytes = stored_bytes + ? WHERE id = ?', length, uploadId);
    });
  }

  /**
   * Restarts the upload instead if a piece has meanwhile been prepared again, into other bytes than were
   * sent.
   */
  markStored(
    uploadId: number,
    { size, pieces }: Content,
    stored: { fileId: string; sha256: string; verified: boolean },
  ): void {
    this.ledger.transaction(() => {
      if (pieces?.some((sent) => this.pieces.at(sent)?.sha256 !== sent.sha256)) {
        this.restart(uploadId);
        return;
      }
      this.ledger.run(
        'UPDATE uploads SET file_id = ?1, size = ?2, stored_bytes = ?2, sha256 = ?3, verified = ?4 WHERE id = ?5',
        stored.fileId,
        size,
        stored.sha256,
        Number(stored.verified),
        uploadId,
      );
      this.ledger.run('DELETE FROM parts WHERE upload_id = ?', uploadId);
      this.pieces.unstage(uploadId);
    });
  }

  /**
   * Takes over another upload's stored file, and the checks that its bytes passed. Unless `hasPassedGate`,
   * the gate before the post (`submissions/post/gate.ts`) still checks its sources.
   */
  reuse(uploadId: number, storedId: number, hasPassedGate: boolean): void {
    this.ledger.run(
      `UPDATE uploads SET reused = ?, (file_id, size, stored_bytes, sha256, verified) =
         (SELECT file_id, size, stored_bytes, sha256, verified FROM uploads WHERE id = ?) WHERE id = ?`,
      Number(hasPassedGate),
      storedId,
      uploadId,
    );
    this.sourceStore.copyChecks(uploadId, storedId);
    this.pieceStore.copy(uploadId, storedId);
  }

  /** Forgets what the service holds of it, so that it is sent again from the start. */
  restart(uploadId: number): void {
    this.ledger.transaction(() => {
      this.ledger.run('DELETE FROM parts WHERE upload_id = ?', uploadId);
      this.ledger.run(
        'UPDATE uploads SET file_id = NULL, multipart_id = NULL, part_size = NULL, sha256 = NULL, verified = NULL, stored_bytes = 0, reused = 0 WHERE id = ?',
        uploadId,
      );
      this.resize(uploadId);
    });
  }

  /** For bytes that turned out to differ: nothing sent or learnt of them holds any more. */
  forgetContent(uploadId: number): void {
    this.ledger.transaction(() => {
      this.sourceStore.forgetChecks(uploadId);
      this.pieceStore.forget(uploadId);
      this.restart(uploadId);
    });
  }

  /** A source counts with its own size until it has been prepared. */
  private resize(uploadId: number): void {
    this.ledger.run(
      `UPDATE uploads SET size = (SELECT coalesce(sum(coalesce(pieces.size, sources.size)), 0)
         FROM sources LEFT JOIN pieces USING (upload_id, position) WHERE upload_id = ?1) WHERE id = ?1`,
      uploadId,
    );
  }
}
