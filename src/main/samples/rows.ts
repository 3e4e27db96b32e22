/** Reads samples' rows, each with the outcome that its submission and job give it now. */
import { z } from 'zod';
import { SAMPLE_ROLES, UNSENT_OUTCOMES } from '../../shared/outcome';
import { SUBMISSION_STATES } from '../../shared/submission';
import { flag, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { EMPTIED, fateOf, type SampleRow } from './outcomes';
import { RUN_NEEDS_PERSON, runWaitInWords, runWaitOf } from './run-wait';
import { emptiedOf, yieldsOf } from './yields';

const RUN_WAITS = { outcome: 'waiting', reason: RUN_NEEDS_PERSON } as const;

const NO_READS_YET = 'It has no reads yet, and its run is still being written.';

const text = z.string().nullable();
const number = z.number().nullable();

/** Reads `submission_facts.sent_from`. */
export const senderColumn = json(z.object({ workstation: z.string(), email: z.string() })).nullable();
const sampleRow = z.object({
  id: z.string(),
  name: z.string(),
  stem: text,
  barcode: text,
  role: z.enum(SAMPLE_ROLES),
  unsent: z.enum(UNSENT_OUTCOMES).nullable(),
  reason: text,
  listed: z.number(),
  reads: number,
  bases: number,
  mean_quality: number,
  host_reads: number,
});
const SAMPLE = Object.keys(sampleRow.shape)
  .map((column) => `'${column}', ${column}`)
  .join(', ');

const manifestRow = z.object({
  manifest: z.number(),
  submissionId: text,
  runKey: z.string(),
  run: text,
  interim: flag,
  state: z.enum(SUBMISSION_STATES).nullable(),
  holdMessage: text,
  sentFrom: senderColumn,
  awaitsApproval: flag.nullable(),
  jobId: text,
  jobStatus: text,
  sealed: flag.nullable(),
  correction: text,
  /** In one text, so that a long history crosses from SQLite in few rows. */
  samples: json(z.array(sampleRow)),
});

/** With `fates`, a sample that has no job yet lacks its statistics and remote name, which cost most of the reading. */
export type Detail = 'whole' | 'fates';

/** The rows of these runs, oldest manifest first. */
export function rowsOfRuns(
  ledger: Ledger,
  runKeys: readonly string[],
  detail: Detail = 'whole',
): SampleRow[] {
  return ledger
    .all(
      manifestRow,
      `SELECT manifests.seq AS manifest, submission_id AS submissionId, run_key AS runKey, manifests.run ->> 'name' AS run,
         interim, state, hold_message AS holdMessage, sent_from AS sentFrom, NOT approved AS awaitsApproval, sealed, job_id AS jobId, job_status AS jobStatus,
         (SELECT correction FROM submission_facts WHERE id = own.superseded_by) AS correction,
         (SELECT json_group_array(json_object(${SAMPLE}))
          FROM (SELECT * FROM samples WHERE manifest = manifests.seq ORDER BY position)) AS samples
       FROM manifests LEFT JOIN submission_facts AS own ON own.id = submission_id
       WHERE run_key IN (SELECT value FROM json_each(?)) ORDER BY manifests.seq`,
      JSON.stringify(runKeys),
    )
    .flatMap((found) => rowsOf(ledger, found, detail));
}

function rowsOf(ledger: Ledger, found: z.infer<typeof manifestRow>, detail: Detail): SampleRow[] {
  const { manifest, submissionId, runKey, run, interim, state, jobId } = found;
  const isOpen = found.sealed === false && state !== 'cancelled';
  const wait = isOpen && submissionId !== null ? runWaitOf(ledger, submissionId) : null;
  const runWait = runWaitInWords(wait);
  const fate =
    state === null
      ? RUN_WAITS
      : fateOf({ ...found, state, runWait, awaitsApproval: found.awaitsApproval === true });
  const mayGetReads = isOpen && !(wait?.hasEnded && wait.needsPerson);
  const noReadsYet = { outcome: 'waiting', reason: runWait ?? NO_READS_YET } as const;
  // Statistics are stored with the job. Until then they are read from the checks made so far.
  const isUnposted = submissionId !== null && jobId === null;
  const soFar = isUnposted && detail === 'whole' ? yieldsOf(ledger, submissionId) : null;
  const emptied = isUnposted && found.sealed ? emptiedOf(ledger, submissionId) : null;
  return found.samples.map(
    ({
      id,
      name: sample,
      stem,
      barcode,
      role,
      unsent,
      reason,
      listed,
      reads,
      bases,
      mean_quality: meanQuality,
      host_reads: hostReads,
    }) => {
      const now = soFar?.get(id);
      const planned =
        unsent === 'no-reads' && mayGetReads ? noReadsYet : unsent && { outcome: unsent, reason };
      const own = emptied?.has(id) ? EMPTIED : planned;
      const [readsIn, removed] = [now?.reads ?? reads, now?.hostReads ?? hostReads];
      return {
        manifest,
        submissionId,
        runKey,
        id,
        isMissed: listed === 1 || unsent === 'failed-qc',
        outcome: {
          sample,
          remoteName: jobId !== null || now?.begun ? stem : null,
          barcode,
          run,
          role,
          outcome: (own ?? fate).outcome,
          reason: (own ?? fate).reason,
          jobId: unsent ? null : jobId,
          interim,
          reads: readsIn,
          bases: now?.bases ?? bases,
          meanQuality: now?.meanQuality ?? meanQuality,
          hostReads: removed,
          ...(found.sentFrom && !own && { sentFrom: found.sentFrom }),
          ...(readsIn !== null && removed !== null && { readsSent: readsIn - removed }),
        },
      };
    },
  );
}
