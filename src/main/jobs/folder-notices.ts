/** Saved results are read without Readlift, so the news that they are not the last word is left beside them. */
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { nameWithCode } from '../../shared/codebook';
import { flag } from '../ledger/columns';
import { withLocalNames } from '../samples/coded-names';
import { readIfThere, replaceFile } from '../support/atomic-file';
import { groupBy } from '../support/collections';
import { systemCode } from '../support/errors';
import { removeFile } from '../support/files';
import { entryAt } from './local-files';
import { resultsFolderName, rootOf } from './local-names';
import type { JobPorts } from './types';

const text = z.string().nullable();
const jobRow = z.object({
  service: z.string(),
  id: z.string(),
  user_provided_name: text,
  isWithdrawn: flag,
  isInterim: flag,
  wasCorrected: flag,
  laterJobId: text,
  reason: text,
});
type SavedJob = z.infer<typeof jobRow> & { localName?: string };
const pathRow = z.object({ filename: z.string(), path: z.string(), deeper: z.number() });

/** One job, or else all whose standing may have changed since they were saved. */
const JOBS = `
  WITH corrected AS (SELECT run_key, max(own.seq) AS seq FROM submission_facts AS own JOIN manifests ON submission_id = id
                     WHERE correction IS NOT NULL AND job_id IS NOT NULL GROUP BY run_key)
  SELECT jobs.service, jobs.id, coalesce(listing, results) ->> 'user_provided_name' AS user_provided_name,
    status IS 'marked_in_error' AS isWithdrawn, interim IS 1 AS isInterim, (corrected.seq > own.seq) IS 1 AS wasCorrected,
    later.job_id AS laterJobId, later.correction AS reason
  FROM (SELECT DISTINCT service, job_id FROM saved_outputs WHERE ?1 IS NULL OR job_id = ?1) AS saved
  CROSS JOIN jobs ON jobs.service = saved.service AND jobs.id = saved.job_id
  LEFT JOIN submission_facts AS own ON own.service = saved.service AND own.job_id = saved.job_id
  LEFT JOIN submission_facts AS later ON later.id = own.superseded_by
  LEFT JOIN manifests ON submission_id = own.id LEFT JOIN corrected USING (run_key)
  WHERE isWithdrawn OR wasCorrected OR laterJobId IS NOT NULL OR (isInterim AND ?1 IS NOT NULL)`;

const PATHS = `SELECT filename, path, 0 AS deeper FROM saved_outputs WHERE service = ?1 AND job_id = ?2
  UNION ALL SELECT filename, path, 1 FROM named_copies WHERE service = ?1 AND job_id = ?2`;

const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');

/** Safe to repeat, and repeated: a folder on a share that is away gets its notice when it is back. */
export async function leaveNotices(
  { ledger, clock, log }: JobPorts,
  { jobId, signal }: { jobId?: string; signal?: AbortSignal },
): Promise<void> {
  for (const job of withLocalNames(ledger, ledger.all(jobRow, JOBS, jobId ?? null))) {
    // The top folder too, where a LIMS looks, though every output may lie deeper.
    const places = ledger.all(pathRow, PATHS, job.service, job.id).flatMap((output) =>
      [rootOf(output, output.deeper), dirname(output.path)].map((folder) => ({
        folder,
        path: output.path,
      })),
    );
    for (const [folder, inside] of groupBy(places, (place) => place.folder)) {
      signal?.throwIfAborted();
      try {
        if (await anyIsThere(inside)) await leaveIn(folder, job, clock.now());
      } catch (error) {
        log.warn('Saved results could not be flagged', {
          jobId: job.id,
          code: systemCode(error) ?? 'unexpected',
        });
      }
    }
  }
}

async function anyIsThere(files: readonly { path: string }[]): Promise<boolean> {
  for (const { path } of files) if (await entryAt(path).catch(() => null)) return true;
  return false;
}

async function leaveIn(folder: string, job: SavedJob, now: number): Promise<void> {
  // Named after the job, since one folder can hold the results of several.
  const pathOf = (kind: string): string => join(folder, `${kind}_${resultsFolderName({ id: job.id })}.txt`);
  const write = async (kind: string, heading: string, news: string, ...advice: string[]): Promise<void> => {
    const about = [`  Name: ${nameWithCode(job) ?? 'none'}`, `  ID: ${job.id}`];
    const notice = [heading, '', news, ...about, '', ...advice, ''].map(oneLine).join('\r\n');
    const path = pathOf(kind);
    if (!(await entryAt(path))?.isFile() || (await readIfThere(path)) !== notice)
      await replaceFile(path, notice);
  };

  if (job.isWithdrawn && !(await entryAt(pathOf('MARKED_IN_ERROR'))))
    await write(
      'MARKED_IN_ERROR',
      'DO NOT RELY ON THESE RESULTS',
      'The service has withdrawn this analysis, marking it as in error:',
      `Readlift wrote this notice on ${new Date(now).toISOString()}, and has not changed the results.`,
      "Tell anyone who has used them. Open the analysis in Readlift for its status now, or give the ID to the service's support.",
    );
  if (job.isInterim)
    await write(
      'INTERIM',
      'THESE RESULTS ARE INTERIM, NOT FINAL',
      'This analysis had only the reads that were written by then:',
      "Report the results of the run's final analysis.",
    );
  if (job.laterJobId !== null)
    await write(
      'SUPERSEDED',
      'DO NOT RELY ON THESE RESULTS',
      'A correction has superseded this analysis:',
      `Use the analysis with the ID ${job.laterJobId} instead. The reason given: ${job.reason ?? 'none'}`,
      'Readlift has not changed the results, nor the list of samples beside them. Tell anyone who has used them.',
    );
  // A correction that failed supersedes nothing.
  else if (job.wasCorrected) await removeFile(pathOf('SUPERSEDED'));
}
