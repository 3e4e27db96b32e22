/** The part of the window's contract that the Analyses screen uses. */
import { z } from 'zod';
import { id } from './id';
import { jobScanRequest, type DownloadOutcome, type JobDetails, type JobScan } from '../jobs';
import type { Preview } from '../preview';

const filename = z.string().max(2000);

export const JOB_CHANNELS = {
  'jobs:list': jobScanRequest,
  'jobs:results': z.strictObject({ id }),
  'jobs:preview': z.strictObject({ id, filename }),
  'jobs:download': z.strictObject({ id, filenames: z.array(filename).min(1).max(100_000).optional() }),
  'jobs:cancel-download': z.strictObject({ id }),
  'jobs:show-download': z.strictObject({ id, filename: filename.optional() }),
  'jobs:open-results': z.strictObject({ id }),
} as const;

export type JobReplies = {
  'jobs:list': JobScan;
  'jobs:results': JobDetails;
  /** Null when a later preview took its place. */
  'jobs:preview': Preview | null;
  /** Asks for a folder, then saves these outputs or, without `filenames`, all. Null when cancelled. */
  'jobs:download': DownloadOutcome | null;
  'jobs:cancel-download': undefined;
  /** Shows this output, or else the job's last download, in the file manager. */
  'jobs:show-download': undefined;
  /** Opens the job's `results_url` in the system browser. */
  'jobs:open-results': undefined;
};
