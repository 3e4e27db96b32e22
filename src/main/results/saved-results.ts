/** Where a submission's results lie, however they were saved. It reads the ledger alone. */
import { z } from 'zod';
import type { SavedOutput } from '../../shared/jobs';
import { rootOf } from '../jobs/local-names';
import { json } from '../ledger/columns';
import type { Ledger } from '../ledger/ledger';
import { groupBy } from '../support/collections';
import { namesBelow } from '../support/paths';
import type { PlacedOutput } from './sample-outputs';

export type SavedResults = {
  dir: string;
  /** When the last output arrived. Null while some are missing. */
  savedAt: string | null;
  /** With paths from `dir`, and the copies under `named/` too. */
  outputs: PlacedOutput[];
};

const savedRow = z.object({ filename: z.string(), path: z.string(), savedAt: z.string() });
const copyRow = savedRow.omit({ savedAt: true });
const jobRow = z.object({
  service: z.string(),
  jobId: z.string(),
  listed: json(z.array(z.object({ filename: z.string() }))),
});

/** Of several folders, the one that was whole first, else the fullest. Null when nothing is saved. */
export function savedResultsOf(ledger: Ledger, submissionId: string): SavedResults | null {
  const job = ledger.get(
    jobRow,
    `SELECT own.service, job_id AS jobId, coalesce(results ->> 'outputs', '[]') AS listed FROM submission_facts AS own
     LEFT JOIN jobs ON jobs.service = own.service AND jobs.id = job_id WHERE own.id = ? AND job_id IS NOT NULL`,
    submissionId,
  );
  if (!job) return null;
  const key = [job.service, job.jobId];
  const where = 'WHERE service = ? AND job_id = ? ORDER BY filename';
  const saved = ledger.all(
    savedRow,
    `SELECT filename, path, saved_at AS savedAt FROM saved_outputs ${where}`,
    ...key,
  );
  const copies = ledger.all(copyRow, `SELECT filename, path FROM named_copies ${where}`, ...key);
  const folders = [...groupBy(saved, (output) => rootOf(output))].map(([dir, own]) => {
    const here = new Set(own.map(({ filename }) => filename));
    const last = own.reduce((latest, { savedAt }) => (savedAt > latest ? savedAt : latest), '');
    return {
      dir,
      savedAt: job.listed.every(({ filename }) => here.has(filename)) ? last : null,
      outputs: [...own, ...copies.filter((copy) => rootOf(copy, 1) === dir)].map((output) =>
        placed(dir, output),
      ),
    };
  });
  const whole = folders.filter(({ savedAt }) => savedAt !== null);
  whole.sort((a, b) => (a.savedAt ?? '').localeCompare(b.savedAt ?? ''));
  return whole[0] ?? folders.sort((a, b) => b.outputs.length - a.outputs.length)[0] ?? null;
}

export function placed(
  dir: string,
  { filename, path }: Pick<SavedOutput, 'filename' | 'path'>,
): PlacedOutput {
  return { filename, path: namesBelow(dir, path).join('/') };
}
