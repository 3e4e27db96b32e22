import { z } from 'zod';
import { idRow } from '../../ledger/columns';
import type { Ledger } from '../../ledger/ledger';

const heldRow = z.object({ id: z.string(), fingerprints: z.string() });
const fileRow = z.object({
  sampleId: z.string(),
  path: z.string(),
  fingerprint: z.string(),
  readsKey: z.string().nullable(),
});

const COUNTS = `service = ?1 AND state != 'cancelled' AND submissions.id NOT IN (SELECT value FROM json_each(?3))`;
/** Reads that a top-up added are held by their own run's submission. */
const UPWARD = `CROSS JOIN uploads ON uploads.id = upload_id AND added_from IS NULL CROSS JOIN submissions ON submissions.id = submission_id`;

/** Finds the submissions that hold some reads, newest first. */
export class Holders {
  constructor(private readonly ledger: Ledger) {}

  ofContent(
    service: string,
    files: readonly { fingerprint: string }[],
    except: readonly string[],
  ): { holders: string[]; held: Set<string> } {
    const rows = this.ledger.all(
      heldRow,
      `SELECT submissions.id, group_concat(fingerprint, char(10)) AS fingerprints
       FROM json_each(?2) AS asked CROSS JOIN sources ON fingerprint = asked.value ${UPWARD}
       WHERE ${COUNTS} GROUP BY seq ORDER BY seq DESC`,
      service,
      JSON.stringify(files.map(({ fingerprint }) => fingerprint)),
      JSON.stringify(except),
    );
    return {
      holders: rows.map(({ id }) => id),
      held: new Set(rows.flatMap(({ fingerprints }) => fingerprints.split('\n'))),
    };
  }

  /** Other submissions that hold the reads of one of this one's files in different bytes, as in another compression. */
  ofSameReads(service: string, id: string): string[] {
    return this.ledger.all(
      idRow,
      `SELECT submissions.id FROM (
         SELECT other.upload_id FROM uploads CROSS JOIN sources AS own ON own.upload_id = id
         CROSS JOIN sources AS other ON other.reads_key = own.reads_key AND other.fingerprint != own.fingerprint
         WHERE submission_id = ?2 AND added_from IS NULL) ${UPWARD}
       WHERE ${COUNTS} GROUP BY seq ORDER BY seq DESC`,
      service,
      id,
      JSON.stringify([id]),
    );
  }

  ofRuns(service: string, marks: readonly string[], except: readonly string[]): string[] {
    if (marks.length === 0) return [];
    return this.ledger.all(
      idRow,
      `SELECT id FROM submissions WHERE ${COUNTS}
         AND EXISTS (SELECT 1 FROM json_each(run_marks) WHERE value IN (SELECT value FROM json_each(?2)))
       ORDER BY seq DESC`,
      service,
      JSON.stringify(marks),
      JSON.stringify(except),
    );
  }

  knowsRuns(): boolean {
    return this.ledger.has(`SELECT 1 FROM submissions WHERE run_marks != '[]' LIMIT 1`);
  }

  /** A submission's own files. `readsKey` is known once a file has been checked in full. */
  filesOf(id: string): z.infer<typeof fileRow>[] {
    const sql = `SELECT sample_id AS sampleId, sources.path, fingerprint, reads_key AS readsKey FROM uploads
      JOIN sources ON upload_id = uploads.id WHERE submission_id = ? AND added_from IS NULL`;
    return this.ledger.all(fileRow, sql, id);
  }

  /** The fingerprints of a submission's files, without those that a top-up added. */
  fingerprintsOf(id: string): Set<string> {
    const sql = `SELECT fingerprint AS id FROM uploads JOIN sources ON upload_id = uploads.id
      WHERE submission_id = ? AND added_from IS NULL`;
    return new Set(this.ledger.all(idRow, sql, id));
  }
}
