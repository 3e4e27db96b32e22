/** Saved results are read without Readlift, so the news that they are in error is left beside them. */
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { nameWithCode } from '../../shared/codebook';
import { withLocalNames } from '../samples/coded-names';
import { systemCode } from '../support/errors';
import { entryAt } from './local-files';
import { resultsFolderName } from './local-names';
import type { JobPorts } from './types';

const flaggedRow = z.object({ id: z.string(), user_provided_name: z.string().nullable(), path: z.string() });

const IN_ERROR = `SELECT id, coalesce(listing, results) ->> 'user_provided_name' AS user_provided_name, path
  FROM (SELECT service, job_id, path FROM saved_outputs UNION ALL SELECT service, job_id, path FROM named_copies) AS saved
  CROSS JOIN jobs ON jobs.service = saved.service AND jobs.id = saved.job_id
  WHERE status = 'marked_in_error'`;

const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');

/** Safe to repeat, and repeated: a folder on a share that is away gets its notice when it is back. */
export async function flagSavedResults({ ledger, clock, log }: JobPorts, signal: AbortSignal): Promise<void> {
  const tried = new Set<string>();
  for (const { path, ...job } of withLocalNames(ledger, ledger.all(flaggedRow, IN_ERROR))) {
    const { id } = job;
    signal.throwIfAborted();
    // Named after the job, since one folder can hold the results of several.
    const notice = join(dirname(path), `MARKED_IN_ERROR_${resultsFolderName({ id })}.txt`);
    if (tried.has(notice) || !(await entryAt(path).catch(() => null))) continue;
    tried.add(notice);
    const lines = [
      'DO NOT RELY ON THESE RESULTS',
      '',
      'The service has marked this analysis as in error:',
      `  Name: ${oneLine(nameWithCode(job) ?? 'none')}`,
      `  ID: ${oneLine(id)}`,
      '',
      `Readlift wrote this notice on ${new Date(clock.now()).toISOString()}, and has not changed the results.`,
      "Tell anyone who has used them. Open the analysis in Readlift for its status now, or give the ID to the service's support.",
      '',
    ];
    await writeFile(notice, lines.join('\r\n'), { flag: 'wx' }).catch((error: unknown) => {
      const code = systemCode(error) ?? 'unexpected';
      if (code !== 'EEXIST') log.warn('Saved results could not be flagged', { jobId: id, code });
    });
  }
}
