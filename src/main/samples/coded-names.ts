/** What each code stands for that was sent from here, or by another workstation of the lab. The ledger holds both, so no key is needed. */
import { z } from 'zod';
import type { CodedName } from '../../shared/codebook';
import type { Ledger } from '../ledger/ledger';
import { sentUnderCodes } from './elsewhere';

/** Of a row of `submission_facts`: its name at the service where that is a code, else null. */
export const CODED_NAME = `nullif(request ->> 'user_provided_name', name)`;

type Sent = { id: string; user_provided_name?: string | null };

const codedName = z.object({ code: z.string(), name: z.string() });
const analysisRow = codedName.extend({ id: z.string(), jobId: z.string().nullable() });

/** `samples` is given for another workstation's. */
type Analysis = z.infer<typeof analysisRow> & { samples?: CodedName[] };

/** By job id. A job that is not linked yet, or was run again at the service, is known by its code. */
function submissionsOf(ledger: Ledger, jobs: readonly Sent[]): Map<string, Analysis> {
  const codes = jobs.flatMap((job) => job.user_provided_name ?? []);
  const theirs = sentUnderCodes(ledger, codes).map(({ submissionId, jobId, name, codedName, samples }) => ({
    id: submissionId,
    jobId,
    name,
    code: codedName ?? '',
    samples: samples.flatMap((sample) =>
      sample.remoteName === null ? [] : { code: sample.remoteName, name: sample.name },
    ),
  }));
  const own = ledger.all(
    analysisRow,
    `SELECT id, job_id AS jobId, name, ${CODED_NAME} AS code FROM submission_facts
     WHERE code IN (SELECT value FROM json_each(?)) ORDER BY seq`,
    JSON.stringify(codes),
  );
  const rows: Analysis[] = [...theirs, ...own];
  const byJob = new Map(rows.map((row) => [row.jobId, row]));
  const byCode = new Map(rows.map((row) => [row.code, row]));
  return new Map(
    jobs.flatMap((job) => {
      const row = byJob.get(job.id) ?? byCode.get(job.user_provided_name ?? '');
      return row ? [[job.id, row]] : [];
    }),
  );
}

export function withLocalNames<T extends Sent>(
  ledger: Ledger,
  jobs: readonly T[],
): (T & { localName?: string })[] {
  const known = submissionsOf(ledger, jobs);
  return jobs.map((job) => {
    const localName = known.get(job.id)?.name;
    return localName === undefined ? job : { ...job, localName };
  });
}

/** The analysis's own code and then its samples'. Empty unless its names were coded in this lab. */
export function codesOf(ledger: Ledger, job: Sent): CodedName[] {
  const own = submissionsOf(ledger, [job]).get(job.id);
  if (!own) return [];
  const samples =
    own.samples ??
    ledger.all(
      codedName,
      `SELECT stem AS code, name FROM samples JOIN manifests ON seq = manifest
     WHERE submission_id = ? AND stem IS NOT NULL ORDER BY position`,
      own.id,
    );
  return [{ code: own.code, name: own.name }, ...samples];
}
