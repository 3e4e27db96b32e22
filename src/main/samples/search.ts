/** Finds the manifests that a text points to, and what in each matches. */
import { z } from 'zod';
import { flag, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { provenance } from './manifest';

const match = provenance.pick({ run: true, leftOut: true }).extend({
  manifest: z.number(),
  submissionId: z.string().nullable(),
  runKey: z.string(),
  interim: flag,
  jobStatus: z.string().nullable(),
  /** Null when the analysis or its run matches, and so all that is in it. */
  sampleIds: json(z.array(z.string())).nullable(),
});
export type Match = z.infer<typeof match>;

/** A name can be stored with its accents composed (?1) or apart (?2). */
const like = (...values: string[]): string =>
  values.map((value) => `${value} GLOB ?1 OR (?2 != ?1 AND ${value} GLOB ?2)`).join(' OR ');

const RUN_FACTS = ['id', 'name', 'flowCell', 'folder'].map((key) => `run ->> '${key}'`);
const SEARCH = `WITH judged AS MATERIALIZED (
    SELECT manifests.*, job_status, ${like('own.id', 'own.name', `request ->> 'user_provided_name'`, 'job_id', ...RUN_FACTS)} AS is_whole
    FROM manifests LEFT JOIN submission_facts AS own ON own.id = submission_id),
  found AS MATERIALIZED (
    SELECT seq AS manifest, submission_id AS submissionId, run_key AS runKey, run, interim, job_status AS jobStatus,
      iif(is_whole, NULL, (SELECT json_group_array(id) FROM (
        SELECT id FROM samples WHERE manifest = judged.seq AND (${like('name', 'barcode', 'stem')})
        UNION SELECT sample_id FROM uploads JOIN sources ON upload_id = uploads.id
        WHERE uploads.submission_id = judged.submission_id AND (${like('remote_name', 'path')})))) AS sampleIds,
      iif(is_whole, left_out,
        (SELECT json_group_array(json(value)) FROM json_each(left_out) WHERE ${like(`value ->> 'path'`)})) AS leftOut
    FROM judged)
  SELECT * FROM found WHERE sampleIds IS NOT '[]' OR leftOut != '[]' ORDER BY manifest DESC`;

/** Newest first, in any case. */
export function searchManifests(ledger: Ledger, text: string): Match[] {
  return ledger.all(match, SEARCH, globFor(text.normalize('NFC')), globFor(text.normalize('NFD')));
}

/** SQLite's LIKE knows the case of ASCII letters only. */
function globFor(text: string): string {
  const anyCase = (letter: string): string => {
    const forms = [letter, letter.toLowerCase(), letter.toUpperCase()].filter((form) => /^.$/su.test(form));
    return `[${[...new Set(forms)].join('')}${letter.toUpperCase() === 'Σ' ? 'σς' : ''}]`;
  };
  return `*${text.replace(/[\p{L}*?[]/gu, anyCase)}*`;
}
