/** Finds by name the specimens of current final analyses, with the files that they went as. */
import { z } from 'zod';
import { sourceFile } from '../../shared/source-file';
import type { TopUp } from '../../shared/top-up';
import { json } from '../ledger/columns';
import { FAILED } from '../ledger/sql-lists';
import type { Ledger } from '../ledger/ledger';
import { groupBy, sumOf } from '../support/collections';

const text = z.string().nullable();
const sentRow = z.object({
  id: z.string(),
  name: z.string(),
  stem: z.string(),
  barcode: text,
  flowCell: text,
  runKey: z.string(),
  submissionId: z.string(),
  jobId: z.string(),
  userId: z.string(),
  labId: text,
  platform: z.string(),
  sampleType: z.string(),
  moleculeType: z.string(),
});
export type SentName = z.infer<typeof sentRow>;

const count = z.number().default(0);
const sourceRow = sourceFile.extend({
  sampleId: z.string(),
  remoteName: z.string(),
  pairKey: text,
  mate: z.literal([1, 2]).nullable(),
  addedFrom: z.string(),
  run: z.string(),
  readsKey: text,
  whole: json(z.object({ reads: count, bases: count, scoredBases: count, errors: count })),
});

/** `files` says which reads it holds, however they were packed. */
export type SentReads = SentName & {
  topUp: TopUp;
  files: { fingerprint: string; readsKey: string | null }[];
};

const CURRENT = `job_id IS NOT NULL AND coalesce(job_status, '') NOT IN ${FAILED}
  AND superseded_by IS NULL`;

export class SentSamples {
  /** A submitted one's files never change, and a draft on show asks again and again. */
  private lastRead = new Map<string, Map<string, z.infer<typeof sourceRow>[]>>();

  constructor(private readonly ledger: Ledger) {}

  /** Newest first. */
  named(service: string, names: readonly string[]): SentName[] {
    return this.ledger.all(
      sentRow,
      `SELECT samples.id, samples.name, stem, barcode, run ->> 'flowCell' AS flowCell, run_key AS runKey,
         own.id AS submissionId, job_id AS jobId, user_id AS userId, request ->> 'lab_id' AS labId,
         request ->> '$.run_options.platform' AS platform, request ->> '$.run_options.sample_type' AS sampleType,
         coalesce(request ->> '$.run_options.molecule_type', 'DNA') AS moleculeType
       FROM samples CROSS JOIN manifests ON manifests.seq = manifest CROSS JOIN submission_facts AS own ON own.id = submission_id
       WHERE samples.name COLLATE NOCASE IN (SELECT value FROM json_each(?)) AND unsent IS NULL AND role = 'sample'
         AND NOT interim AND service = ? AND ${CURRENT}
       ORDER BY own.seq DESC, position`,
      JSON.stringify(names),
      service,
    );
  }

  isCurrent(submissionId: string): boolean {
    const sql = `SELECT 1 FROM submission_facts WHERE id = ? AND ${CURRENT}`;
    return this.ledger.has(sql, submissionId);
  }

  withReads(samples: readonly SentName[]): SentReads[] {
    const ids = [...new Set(samples.map(({ submissionId }) => submissionId))];
    this.lastRead = new Map(ids.map((id) => [id, this.lastRead.get(id) ?? this.sourcesBySample(id)]));
    return samples.map((sample) => {
      const sources = this.lastRead.get(sample.submissionId)?.get(sample.id) ?? [];
      return { ...sample, topUp: topUpOf(sample, sources), files: sources };
    });
  }

  private sourcesBySample(submissionId: string): Map<string, z.infer<typeof sourceRow>[]> {
    const rows = this.ledger.all(
      sourceRow,
      `SELECT sample_id AS sampleId, remote_name AS remoteName, pair_key AS pairKey, mate, origin.id AS addedFrom,
         coalesce(run ->> 'name', origin.name) || coalesce(', flow cell ' || (run ->> 'flowCell'), '') AS run,
         path, sources.size, mtime_ms AS mtimeMs, ctime_ms AS ctimeMs,
         fingerprint, reads_key AS readsKey, coalesce(report ->> 'whole', '{}') AS whole
       FROM uploads JOIN sources ON upload_id = uploads.id
       JOIN submission_facts AS origin ON origin.id = coalesce(added_from, uploads.submission_id)
       JOIN manifests ON manifests.submission_id = origin.id
       WHERE uploads.submission_id = ? ORDER BY origin.seq, uploads.id, position`,
      submissionId,
    );
    return groupBy(rows, ({ sampleId }) => sampleId);
  }
}

function topUpOf(sample: SentName, sources: readonly z.infer<typeof sourceRow>[]): TopUp {
  const { name, stem, submissionId, jobId, labId, platform, sampleType, moleculeType } = sample;
  const uploads = [...groupBy(sources, ({ remoteName }) => remoteName).values()].flatMap((joined) =>
    joined.slice(0, 1).map(({ remoteName, pairKey, mate, addedFrom }) => ({
      nameEnding: remoteName.slice(stem.length),
      pairEnding: pairKey?.slice(stem.length) ?? null,
      mate,
      addedFrom,
      sources: joined.map((source) => sourceFile.parse(source)),
    })),
  );
  const sum = (key: 'reads' | 'bases' | 'scoredBases' | 'errors'): number =>
    sumOf(sources, ({ whole }) => whole[key]);
  return {
    name,
    submissionId,
    jobId,
    runs: [...new Map(sources.map(({ addedFrom, run }) => [addedFrom, run])).values()],
    labId,
    platform,
    sampleType,
    moleculeType,
    uploads,
    measure: {
      reads: sum('reads'),
      bases: sum('bases'),
      scoredBases: sum('scoredBases'),
      errors: sum('errors'),
    },
  };
}
