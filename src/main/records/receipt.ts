/** Makes a receipt from the ledger alone, so that it needs neither the network nor the reads. */
import { z } from 'zod';
import { runFacts } from '../../shared/draft-sample';
import { recipe } from '../../shared/privacy';
import {
  MATCHES_CHECKSUMS,
  NO_BACKUP,
  type AddedRun,
  type Receipt,
  type ReceiptFile,
} from '../../shared/receipt';
import { submitJobRequest } from '../../shared/service/requests';
import { flag, json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { readsReport } from '../reads/report';
import type { SentSample } from '../samples/manifest';
import { SampleStore } from '../samples/store';
import { baseUrlOf } from '../settings/service-key';
import { groupBy } from '../support/collections';
import { summaryOf } from './summaries';

const text = z.string().nullable();
const submissionRow = z.object({
  service: z.string(),
  labName: text,
  storageRegion: text,
  recipe: json(recipe).nullable(),
  sealed: flag,
  options: json(submitJobRequest.omit({ file_ids: true })),
  earlier: json(z.object({ submissionId: z.string(), jobId: text, reason: text })).nullable(),
  machine: json(
    z.object({ workstation: z.string(), osUser: z.string(), appVersion: z.string(), origin: z.string() }),
  ),
});
const uploadRow = z.object({
  id: z.number(),
  remoteName: z.string(),
  sample: z.string(),
  sampleId: z.string(),
  mate: z.number().nullable(),
  size: z.number(),
  sha256: text,
  fileId: text,
  md5Confirmed: flag.nullable(),
  reused: flag,
  addedFrom: text,
});
const addedRow = z.object({
  submissionId: z.string(),
  jobId: text,
  name: z.string(),
  run: json(runFacts).nullable(),
  samples: json(z.array(z.string())),
});
const sourceRow = z.object({
  uploadId: z.number(),
  path: z.string(),
  size: z.number(),
  report: json(readsReport).nullable(),
  prepared: json(
    z.object({
      originalSha256: z.string(),
      sentSha256: text,
      sentSize: z.number(),
      readsIn: z.number(),
      readsRemoved: z.number().nullable(),
      readsSent: z.number(),
    }),
  ).nullable(),
});
const outputRow = z.object({
  filename: z.string(),
  path: z.string(),
  size: z.number(),
  sha256: z.string(),
  savedAt: z.string(),
});
const eventRow = z.object({ time: z.string(), type: z.string(), detail: text });

export function receiptOf(ledger: Ledger, id: string, now: number): Receipt {
  const summary = summaryOf(ledger, id);
  const { job } = summary;
  const samples = new SampleStore(ledger);
  const { sent, run, sheets, leftOut, edits } = samples.manifest(id);
  const { service, earlier, machine, ...own } = ledger.one(
    submissionRow,
    `SELECT service, lab_name AS labName, storage_region AS storageRegion, recipe, sealed, request AS options,
       (SELECT json_object('submissionId', id, 'jobId', job_id, 'reason', own.correction) FROM submission_facts WHERE id = own.follows) AS earlier,
       (SELECT data FROM events WHERE submission_id = own.id AND type = 'accepted') AS machine
     FROM submission_facts AS own WHERE id = ?`,
    id,
  );
  // A sample of which host removal left nothing stays in the manifest's `sent` until the job is made.
  const emptied = own.recipe?.host && own.sealed && !job ? samples.emptied(id) : null;
  const going = sent.filter((sample) => !emptied?.has(sample.id));
  const supersedes = job && earlier?.reason ? earlier : null;
  return {
    schemaVersion: 1,
    issuedAt: new Date(now).toISOString(),
    ...summary,
    service: baseUrlOf(service),
    ...machine,
    ...own,
    optionsPosted: job !== null && job.foundBy !== 'link',
    samples: going.map(({ name, stem, barcode, role, metadata }) => ({
      name,
      ...(summary.codedName !== null && { code: stem }),
      barcode,
      negativeControl: role === 'negative-control',
      ...(role === 'positive-control' && { positiveControl: true }),
      metadata,
    })),
    outcomes: samples.outcomes(id),
    run,
    addedRuns: addedRunsOf(ledger, id),
    sheets,
    leftOut,
    edits,
    files: filesOf(ledger, id, sent, job?.foundBy === 'link'),
    checksums: matchesChecksums(ledger, id) ? MATCHES_CHECKSUMS : null,
    outputs: ledger.all(
      outputRow,
      'SELECT filename, path, size, sha256, saved_at AS savedAt FROM saved_outputs WHERE service = ? AND job_id = ? ORDER BY filename, saved_at',
      service,
      job?.id ?? null,
    ),
    events: ledger.all(
      eventRow,
      `SELECT time, type, coalesce(data ->> '$.hold.message', data ->> 'cause', data ->> 'path', data ->> 'message',
         (SELECT 'Had already left, under the earlier options: ' || group_concat(value ->> 'remoteName', ', ') FROM json_each(data, '$.left'))) AS detail
       FROM events WHERE submission_id = ? ORDER BY seq`,
      id,
    ),
    supersedes,
    repeats: supersedes ? null : earlier,
    notice: NO_BACKUP,
  };
}

function addedRunsOf(ledger: Ledger, id: string): AddedRun[] {
  return ledger.all(
    addedRow,
    `SELECT earlier.id AS submissionId, job_id AS jobId, name, run, json_group_array(DISTINCT sample) AS samples
     FROM uploads JOIN submission_facts AS earlier ON earlier.id = added_from
     JOIN manifests ON manifests.submission_id = earlier.id
     WHERE uploads.submission_id = ? GROUP BY earlier.seq ORDER BY earlier.seq`,
    id,
  );
}

function matchesChecksums(ledger: Ledger, id: string): boolean {
  const sql = `SELECT coalesce(min(matches_list IS 1), 0) AS matches FROM sources JOIN uploads ON id = upload_id
    WHERE submission_id = ?`;
  return ledger.one(z.object({ matches: flag }), sql, id).matches;
}

function filesOf(ledger: Ledger, id: string, samples: SentSample[], isLinked: boolean): ReceiptFile[] {
  const sources = groupBy(
    ledger.all(
      sourceRow,
      `SELECT upload_id AS uploadId, path, sources.size, report,
         (SELECT json_object('originalSha256', source_sha256, 'sentSha256', iif(piece.size > 0, piece.sha256, NULL), 'sentSize', piece.size,
            'readsIn', reads_in, 'readsRemoved', reads_removed, 'readsSent', reads_in - coalesce(reads_removed, 0))
          FROM pieces AS piece WHERE piece.upload_id = sources.upload_id AND piece.position = sources.position) AS prepared
       FROM sources JOIN uploads ON id = upload_id
       WHERE submission_id = ? ORDER BY id, position`,
      id,
    ),
    ({ uploadId }) => uploadId,
  );
  const barcodes = new Map(samples.map((sample) => [sample.id, sample.barcode]));
  return ledger
    .all(
      uploadRow,
      `SELECT id, remote_name AS remoteName, sample, sample_id AS sampleId, mate, size,
         iif(prepared AND file_id IS NULL, NULL, sha256) AS sha256, file_id AS fileId, verified AS md5Confirmed, reused,
         added_from AS addedFrom
       FROM uploads WHERE submission_id = ? ORDER BY id`,
      id,
    )
    .map(({ id: uploadId, sampleId, reused, ...upload }) => ({
      ...upload,
      barcode: barcodes.get(sampleId) ?? null,
      transfer: upload.sha256 === null ? 'not-stored' : isLinked ? 'linked' : reused ? 'reused' : 'uploaded',
      sources: (sources.get(uploadId) ?? []).map(({ path, size, report, prepared }) => ({
        path,
        size,
        checked: report?.depth ?? null,
        reads: report?.whole?.reads ?? null,
        warnings: report?.problems.map(({ message }) => message) ?? [],
        ...(prepared && { prepared }),
      })),
    }));
}
