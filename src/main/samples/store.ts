import { z } from 'zod';
import { isUnsent, type Outcome } from '../../shared/outcome';
import type { Ledger } from '../ledger/ledger';
import { provenance, sentSample, unsentSample, type Manifest } from './manifest';
import { deciding, EMPTIED, inNoAnalysis } from './outcomes';
import { rowsOfRuns } from './rows';
import { emptiedOf, yieldsOf } from './yields';

const seqRow = z.object({ seq: z.number() });
const keyRow = z.object({ runKey: z.string() });
const nameRow = z.object({ name: z.string() });
const placeRow = z.object({ manifest: z.number(), position: z.number(), id: z.string() });
const manifestRow = provenance.extend({ seq: z.number(), runKey: z.string() });

const NAMED = 'id, name, barcode, role, metadata';

/** The ledger's record of every sample that the files, a sheet or a person named. Each call joins the caller's transaction. */
export class SampleStore {
  constructor(private readonly ledger: Ledger) {}

  /** Makes this the submission's manifest. Whether it is an interim is said once, when it is first recorded. */
  record(submissionId: string, manifest: Manifest, interim = false): void {
    this.ledger.transaction(() => {
      this.forgetWithoutSubmission(manifest.runKey);
      const seq = this.write(submissionId, manifest, interim);
      // A stem stays with its files, but the id behind it can change, as it does for a submission from format 1.
      this.ledger.run(
        `WITH moved AS MATERIALIZED (
           SELECT old.id AS old, value ->> 'id' AS new FROM json_each(?3) CROSS JOIN samples AS old
           ON old.manifest = ?2 AND old.stem = value ->> 'stem' AND old.id != value ->> 'id')
         UPDATE uploads SET sample_id = (SELECT new FROM moved WHERE old = sample_id)
         WHERE submission_id = ?1 AND sample_id IN (SELECT old FROM moved)`,
        submissionId,
        seq,
        JSON.stringify(manifest.sent.map(({ id, stem }) => ({ id, stem }))),
      );
      this.writeSamples(seq, manifest);
    });
  }

  /** For a watched run that has no submission. It replaces the last such record but for its date, and a later submission replaces it. */
  recordWithoutSubmission(manifest: Manifest): void {
    this.ledger.transaction(() => {
      const seq = this.write(null, manifest, false);
      const own = 'submission_id IS NULL AND run_key = ?1';
      this.ledger.run(
        `UPDATE manifests SET recorded_at = (SELECT min(recorded_at) FROM manifests WHERE ${own}) WHERE ${own}`,
        manifest.runKey,
      );
      this.ledger.run(`DELETE FROM manifests WHERE ${own} AND seq != ?2`, manifest.runKey, seq);
      this.writeSamples(seq, manifest);
    });
  }

  /** A submission has got its job: its statistics are final, and a sample that a sheet listed in vain is told of. */
  submitted(submissionId: string): void {
    const { ledger } = this;
    const [yields, emptied] = [yieldsOf(ledger, submissionId), emptiedOf(ledger, submissionId)];
    // By position, as only that is indexed: by id, each would be a search through all the run's samples.
    const own = 'manifest = ? AND position = ?';
    const sent = `SELECT manifest, position, id FROM samples
      WHERE manifest = (SELECT seq FROM manifests WHERE submission_id = ?) AND unsent IS NULL`;
    for (const { manifest, position, id } of ledger.all(placeRow, sent, submissionId)) {
      const found = yields.get(id);
      if (!found) continue;
      ledger.run(
        `UPDATE samples SET reads = ?, bases = ?, mean_quality = ?, host_reads = ? WHERE ${own}`,
        found.reads,
        found.bases,
        found.meanQuality,
        found.hostReads,
        manifest,
        position,
      );
      if (emptied.has(id))
        ledger.run(
          `UPDATE samples SET stem = NULL, unsent = ?, code = ?, reason = ?, listed = 1 WHERE ${own}`,
          EMPTIED.outcome,
          EMPTIED.code,
          EMPTIED.reason,
          manifest,
          position,
        );
    }
    this.tellOfMissed(submissionId);
  }

  /** The ids of those of which host removal left nothing. */
  emptied(submissionId: string): Set<string> {
    return emptiedOf(this.ledger, submissionId);
  }

  runKey(submissionId: string): string {
    return this.ledger.one(
      keyRow,
      'SELECT run_key AS runKey FROM manifests WHERE submission_id = ?',
      submissionId,
    ).runKey;
  }

  isInterim(submissionId: string): boolean {
    const sql = 'SELECT seq FROM manifests WHERE submission_id = ? AND interim';
    return this.ledger.has(sql, submissionId);
  }

  manifest(submissionId: string): Manifest {
    const { ledger } = this;
    const { seq, ...rest } = ledger.one(
      manifestRow,
      `SELECT seq, run_key AS runKey, run, roots, sheets, left_out AS leftOut, edits FROM manifests WHERE submission_id = ?`,
      submissionId,
    );
    const where = (condition: string) => `FROM samples WHERE manifest = ? AND ${condition} ORDER BY position`;
    return {
      ...rest,
      sent: ledger.all(sentSample, `SELECT ${NAMED}, stem ${where('unsent IS NULL')}`, seq),
      unsent: ledger.all(
        unsentSample,
        `SELECT ${NAMED}, unsent AS outcome, code, reason, listed ${where('unsent IS NOT NULL')}`,
        seq,
      ),
    };
  }

  /** Of its own samples, in their order, and then of those of its run that went in no analysis. */
  outcomes(submissionId: string): Outcome[] {
    const rows = rowsOfRuns(this.ledger, [this.runKey(submissionId)]);
    const own = rows.filter((row) => row.submissionId === submissionId && !isUnsent(row.outcome));
    const ids = new Set(own.map(({ id }) => id));
    return [...own, ...inNoAnalysis(rows).filter(({ id }) => !ids.has(id))].map(({ outcome }) => outcome);
  }

  /** How many samples of its run went in no analysis. */
  countNotSent(submissionId: string): number {
    // Most runs have no such row, and the queue asks often.
    const sql = `SELECT own.seq FROM manifests AS own JOIN manifests AS kin USING (run_key)
      JOIN samples ON samples.manifest = kin.seq WHERE own.submission_id = ? AND unsent IS NOT NULL LIMIT 1`;
    return this.ledger.has(sql, submissionId) ? this.outcomes(submissionId).filter(isUnsent).length : 0;
  }

  /** Records an alert for the run's samples that were missed: once for each, however many analyses the run has. */
  private tellOfMissed(submissionId: string): void {
    const { ledger } = this;
    const runKey = this.runKey(submissionId);
    const rows = rowsOfRuns(ledger, [runKey]);
    const unsent = new Set(inNoAnalysis(rows).map(({ id }) => id));
    const told = new Set(
      ledger.all(nameRow, 'SELECT name FROM samples_told WHERE run_key = ?', runKey).map(({ name }) => name),
    );
    const samples = rows
      .filter((row) => row.submissionId === submissionId && row.isMissed && unsent.has(row.id))
      .map(({ outcome }) => outcome)
      .filter(({ sample, interim }) => !interim && !told.has(sample))
      .map(({ sample, barcode, role, outcome, reason }) => ({ sample, barcode, role, outcome, reason }));
    if (samples.length === 0) return;
    for (const { sample } of samples)
      ledger.run('INSERT OR IGNORE INTO samples_told VALUES (?, ?)', runKey, sample);
    const passed = deciding(rows).filter(
      ({ outcome }) => outcome.role !== 'negative-control' && !isUnsent(outcome),
    ).length;
    ledger.record({ type: 'samples-not-sent', submissionId, data: { samples, passed } });
  }

  private forgetWithoutSubmission(runKey: string): void {
    this.ledger.run('DELETE FROM manifests WHERE submission_id IS NULL AND run_key = ?', runKey);
  }

  private write(submissionId: string | null, manifest: Manifest, interim: boolean): number {
    const { runKey, run, roots, sheets, leftOut, edits } = manifest;
    return this.ledger.one(
      seqRow,
      `INSERT INTO manifests (submission_id, interim, run_key, run, roots, sheets, left_out, edits) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
       ON CONFLICT (submission_id) DO UPDATE SET (run_key, run, roots, sheets, left_out, edits) = (?3, ?4, ?5, ?6, ?7, ?8)
       RETURNING seq`,
      submissionId,
      Number(interim),
      runKey,
      run && JSON.stringify(run),
      ...[roots, sheets, leftOut, edits].map((value) => JSON.stringify(value)),
    ).seq;
  }

  private writeSamples(seq: number, { sent, unsent }: Manifest): void {
    this.ledger.run('DELETE FROM samples WHERE manifest = ?', seq);
    this.ledger.run(
      `INSERT INTO samples (manifest, position, ${NAMED}, stem, unsent, code, reason, listed, reads, bases, mean_quality)
       SELECT ?, key, value ->> 'id', value ->> 'name', value ->> 'barcode', value ->> 'role', value -> 'metadata', value ->> 'stem',
         value ->> 'outcome', value ->> 'code', value ->> 'reason', coalesce(value ->> 'listed', 0),
         iif(value ->> 'outcome' = 'no-reads', 0, value ->> 'reads'), iif(value ->> 'outcome' = 'no-reads', 0, value ->> 'bases'),
         value ->> 'meanQuality'
       FROM json_each(?)`,
      seq,
      JSON.stringify([...sent, ...unsent]),
    );
  }
}
