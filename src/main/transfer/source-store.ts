import { z } from 'zod';
import { fileMeasure } from '../../shared/read-stats';
import { sourceFile, type SourceFile } from '../../shared/source-file';
import { flag, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { readsReport, type ReadsReport } from '../reads/report';

const source = sourceFile.extend({
  uploadId: z.number(),
  position: z.number(),
  joiner: z.string().nullable(),
});
const reportedSource = source.extend({ report: json(readsReport).nullable() });

export type Source = z.infer<typeof source>;

const SELECT = `SELECT upload_id AS uploadId, position, path, sources.size, mtime_ms AS mtimeMs, ctime_ms AS ctimeMs,
  fingerprint, joiner`;
const OF_SUBMISSION = 'FROM sources JOIN uploads ON id = upload_id WHERE submission_id = ?';
const IN_ORDER = 'ORDER BY id, position';

/** No file has this change time, so a source given it has its bytes compared with what was sent. */
const UNCONFIRMED = -1;

export const PAGE = 2000;

const mayRow = z.object({ may: flag });
const idRow = z.object({ id: z.number() });
const measureRow = z.object({ fingerprint: z.string(), measure: json(fileMeasure) });

const sentRow = measureRow.omit({ fingerprint: true }).extend({
  path: z.string(),
  sampleId: z.string(),
  mate: z.literal([1, 2]).nullable(),
  unit: z.string(),
});
const listedRow = source.extend({ listedSha256: z.string(), sha256: z.string().nullable() });

/**
 * The query of `toCompare`. `from` selects the `id` of each upload to consider, and the `first` source
 * position to consider in it.
 */
const toCompareAmong = (from: string): string => `
  WITH asked AS NOT MATERIALIZED (${from}),
    own AS NOT MATERIALIZED (SELECT sources.* FROM asked CROSS JOIN sources ON upload_id = id AND position >= first)
  SELECT value AS id FROM own
    CROSS JOIN sources AS other ON other.reads_key = own.reads_key AND other.fingerprint != own.fingerprint
    CROSS JOIN uploads ON uploads.id = other.upload_id AND submission_id = ?1
    CROSS JOIN json_each(json_array(own.upload_id, other.upload_id))
  UNION SELECT upload_id FROM own
    WHERE position > 0 AND (SELECT report ->> 'endsInBlankLines' FROM sources WHERE upload_id = own.upload_id AND position = own.position - 1)
  UNION SELECT id FROM uploads WHERE submission_id = ?1
    AND pair_key IN (SELECT pair_key FROM asked CROSS JOIN uploads USING (id) WHERE pair_key IS NOT NULL)
    AND EXISTS (SELECT 1 FROM asked CROSS JOIN uploads USING (id) WHERE pair_key IS NOT NULL)`;
const TO_COMPARE = {
  all: toCompareAmong('SELECT id, 0 AS first FROM uploads WHERE submission_id = ?1'),
  news: toCompareAmong('SELECT value ->> 0 AS id, value ->> 1 AS first FROM json_each(?2)'),
};

/** The ledger's record of the local files that uploads are made of, and of their checks. */
export class SourceStore {
  constructor(private readonly ledger: Ledger) {}

  ofUpload(uploadId: number): Source[] {
    return this.ledger.all(source, `${SELECT} FROM sources WHERE upload_id = ? ORDER BY position`, uploadId);
  }

  of(submissionId: string): Source[] {
    return this.ledger.all(source, `${SELECT} ${OF_SUBMISSION} ${IN_ORDER}`, submissionId);
  }

  /** As `of`, without having all in memory at once. */
  *inPages(submissionId: string): Generator<Source[]> {
    const sql = `${SELECT} ${OF_SUBMISSION} AND id >= ?2 AND (id > ?2 OR position > ?3) ${IN_ORDER} LIMIT ${PAGE}`;
    for (let last: Pick<Source, 'uploadId' | 'position'> | undefined = { uploadId: 0, position: -1 }; last;) {
      const page: Source[] = this.ledger.all(source, sql, submissionId, last.uploadId, last.position);
      if (page.length > 0) yield page;
      last = page[PAGE - 1];
    }
  }

  unchecked(submissionId: string): Source[] {
    return this.ledger.all(
      source,
      `${SELECT} FROM sources INDEXED BY unchecked_sources CROSS JOIN uploads ON id = upload_id
       WHERE report IS NULL AND submission_id = ? ORDER BY upload_id, position`,
      submissionId,
    );
  }

  /** Those of unstored uploads that have no piece, or whose staged file is gone. */
  unprepared(submissionId: string): Source[] {
    return this.ledger.all(
      source,
      `${SELECT} FROM uploads INDEXED BY unstored_uploads CROSS JOIN sources ON upload_id = id
       WHERE submission_id = ? AND sha256 IS NULL AND prepared AND NOT EXISTS (SELECT 1 FROM pieces
         WHERE upload_id = id AND position = sources.position AND (size = 0 OR staged_path IS NOT NULL)) ${IN_ORDER}`,
      submissionId,
    );
  }

  /** The sources of these uploads, each with its passing check if it has one. */
  withReports(uploadIds: readonly number[]): z.infer<typeof reportedSource>[] {
    return this.ledger.all(
      reportedSource,
      `${SELECT}, report FROM sources WHERE upload_id IN (SELECT value FROM json_each(?)) ORDER BY upload_id, position`,
      JSON.stringify(uploadIds),
    );
  }

  /** The measure of each file that has been checked in full. */
  measures(submissionId: string): z.infer<typeof measureRow>[] {
    return this.ledger.all(
      measureRow,
      `SELECT fingerprint, report -> '$.whole' AS measure ${OF_SUBMISSION} AND report ->> '$.whole.bases' IS NOT NULL`,
      submissionId,
    );
  }

  /**
   * The sources that have been checked in full. A top-up's earlier reads are left out, as they come from
   * another run and may have another barcode.
   */
  measured(submissionId: string): z.infer<typeof sentRow>[] {
    return this.ledger.all(
      sentRow,
      `SELECT path, sample_id AS sampleId, mate, coalesce(pair_key, id) || ' ' || position AS unit, report -> '$.whole' AS measure
       ${OF_SUBMISSION} AND added_from IS NULL AND report -> '$.whole.evidence' IS NOT NULL ${IN_ORDER}`,
      submissionId,
    );
  }

  /** Notes the SHA-256 that the instrument listed for each source. */
  expect(submissionId: string, listedFor: (path: string) => string | undefined): void {
    for (const page of this.inPages(submissionId))
      for (const { uploadId, position, path } of page)
        this.ledger.run(
          'UPDATE sources SET listed_sha256 = ?, matches_list = NULL WHERE upload_id = ? AND position = ?',
          listedFor(path) ?? null,
          uploadId,
          position,
        );
  }

  /**
   * Sources whose SHA-256 is unknown or differs from the instrument's list. A source's hash comes from its
   * piece if it was prepared, from its upload if it is all of that, and otherwise from its check.
   */
  notKnownToMatch(submissionId: string): z.infer<typeof listedRow>[] {
    return this.ledger.all(
      listedRow,
      `SELECT * FROM (${SELECT}, listed_sha256 AS listedSha256,
         CASE WHEN prepared THEN (SELECT source_sha256 FROM pieces WHERE upload_id = id AND position = sources.position)
           WHEN sources.size = uploads.size THEN sha256 ELSE report ->> '$.whole.evidence.sha256' END AS sha256
         ${OF_SUBMISSION} AND listed_sha256 IS NOT NULL) WHERE sha256 IS NOT listedSha256`,
      submissionId,
    );
  }

  /** Records that every source in the instrument's list matches it, except those `differing`. */
  noteMatches(submissionId: string, differing: readonly Source[]): void {
    this.ledger.run(
      `UPDATE sources SET matches_list = path NOT IN (SELECT value FROM json_each(?))
       WHERE listed_sha256 IS NOT NULL AND upload_id IN (SELECT id FROM uploads WHERE submission_id = ?)`,
      JSON.stringify(differing.map(({ path }) => path)),
      submissionId,
    );
  }

  /**
   * The uploads whose sources could disagree: mates, those with the same reads, and those with blank lines before a
   * join. Given `news`, only those that could disagree over one of them.
   */
  toCompare(submissionId: string, news?: readonly Source[]): number[] {
    if (news?.length === 0) return [];
    const firsts = new Map(news?.toReversed().map(({ uploadId, position }) => [uploadId, position]));
    const rows = news
      ? this.ledger.all(idRow, TO_COMPARE.news, submissionId, JSON.stringify([...firsts]))
      : this.ledger.all(idRow, TO_COMPARE.all, submissionId);
    return rows.map(({ id }) => id);
  }

  holdsAny(submissionId: string, fingerprints: readonly string[]): boolean {
    const sql = `SELECT uploads.id FROM json_each(?) CROSS JOIN sources ON fingerprint = value
      CROSS JOIN uploads ON uploads.id = upload_id WHERE submission_id = ? LIMIT 1`;
    return this.ledger.get(idRow, sql, JSON.stringify(fingerprints), submissionId) !== null;
  }

  mayHaveSuccessor({ uploadId, position }: Source): boolean {
    return this.ledger.one(
      mayRow,
      `SELECT NOT sealed OR EXISTS (SELECT 1 FROM sources WHERE upload_id = id AND position > ?) AS may
       FROM uploads WHERE id = ?`,
      position,
      uploadId,
    ).may;
  }

  /** Only a passing report is kept, and only while the source is the one that was checked. */
  savePassedCheck(
    { uploadId, position, fingerprint }: Source,
    report: ReadsReport,
    joiner: Buffer | null,
  ): void {
    this.ledger.run(
      'UPDATE sources SET report = ?, joiner = ? WHERE upload_id = ? AND position = ? AND fingerprint = ?',
      JSON.stringify(report),
      joiner?.toString('hex') ?? null,
      uploadId,
      position,
      fingerprint,
    );
  }

  /**
   * Records a new change time for a source that still holds the bytes that were sent. Its check is forgotten,
   * since the file may have held other bytes when it was checked.
   */
  confirm({ uploadId, position }: Source, ctimeMs: number): void {
    this.ledger.run(
      'UPDATE sources SET ctime_ms = ?, report = NULL WHERE upload_id = ? AND position = ?',
      ctimeMs,
      uploadId,
      position,
    );
  }

  append(uploadId: number, { path, size, mtimeMs, ctimeMs, fingerprint }: SourceFile): void {
    this.ledger.run(
      `INSERT INTO sources (upload_id, position, path, size, mtime_ms, ctime_ms, fingerprint)
       VALUES (?1, (SELECT coalesce(max(position) + 1, 0) FROM sources WHERE upload_id = ?1), ?2, ?3, ?4, ?5, ?6)`,
      uploadId,
      path,
      size,
      mtimeMs,
      ctimeMs,
      fingerprint,
    );
  }

  replace(old: Source, file: SourceFile): void {
    this.ledger.run(
      'UPDATE sources SET path = ?, size = ?, mtime_ms = ?, ctime_ms = ?, fingerprint = ? WHERE upload_id = ? AND position = ?',
      file.path,
      file.size,
      file.mtimeMs,
      old.fingerprint === file.fingerprint ? UNCONFIRMED : file.ctimeMs,
      file.fingerprint,
      old.uploadId,
      old.position,
    );
  }

  copyChecks(uploadId: number, fromUploadId: number): void {
    this.ledger.run(
      'UPDATE sources AS own SET (report, joiner) = (SELECT report, joiner FROM sources WHERE upload_id = ? AND position = own.position) WHERE upload_id = ?',
      fromUploadId,
      uploadId,
    );
  }

  forgetChecks(uploadId: number): void {
    this.ledger.run('UPDATE sources SET report = NULL, joiner = NULL WHERE upload_id = ?', uploadId);
  }
}
