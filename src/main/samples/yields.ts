/** Adds up, for each sample of a submission, what the checks of its files counted. */
import { z } from 'zod';
import { phredOf } from '../../shared/phred';
import { flag } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';

const number = z.number().nullable();
const yieldRow = z
  .object({
    id: z.string(),
    begun: flag,
    hostReads: number,
    reads: number,
    bases: number,
    scoredBases: number,
    errors: number,
  })
  .transform(({ scoredBases, errors, ...rest }) => ({
    ...rest,
    meanQuality: scoredBases && errors ? phredOf(errors / scoredBases) : null,
  }));

const idRow = z.object({ id: z.string() });

const KEYS = ['reads', 'bases', 'scoredBases', 'errors'];
const FIGURES = KEYS.map((key) => `report ->> '$.whole.${key}' AS ${key}`).join(', ');
/** A sum is null unless every file has its part in it: a share of a sample's reads would pass for all of them. */
const SUMS = [...KEYS, 'hostReads']
  .map((key) => `iif(count(${key}) = count(*), sum(${key}), NULL) AS ${key}`)
  .join(', ');

/** By sample id. `begun` says that the service has been told the name of one of its files. */
export function yieldsOf(ledger: Ledger, submissionId: string): Map<string, z.infer<typeof yieldRow>> {
  const rows = ledger.all(
    yieldRow,
    `WITH files AS MATERIALIZED (SELECT sample_id, file_id IS NOT NULL AS begun, reads_removed AS hostReads, ${FIGURES}
       FROM uploads JOIN sources ON sources.upload_id = uploads.id LEFT JOIN pieces USING (upload_id, position) WHERE submission_id = ?)
     SELECT sample_id AS id, max(begun) AS begun, ${SUMS} FROM files GROUP BY sample_id`,
    submissionId,
  );
  return new Map(rows.map((row) => [row.id, row]));
}

/** The ids of the samples of which host removal left nothing. */
export function emptiedOf(ledger: Ledger, submissionId: string): Set<string> {
  const rows = ledger.all(
    idRow,
    `SELECT sample_id AS id FROM uploads JOIN sources ON sources.upload_id = uploads.id LEFT JOIN pieces USING (upload_id, position)
     WHERE submission_id = ? AND prepared GROUP BY sample_id HAVING min(pieces.size IS 0)`,
    submissionId,
  );
  return new Set(rows.map(({ id }) => id));
}
