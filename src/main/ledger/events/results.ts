import { z } from 'zod';

const job = z.looseObject({ service: z.string(), jobId: z.string() });

export const RESULT_EVENTS = {
  'job-status': job.extend({ status: z.string(), previous: z.string().nullable() }),
  'output-saved': job.extend({ filename: z.string(), path: z.string() }),
  'results-withdrawn': job.extend({ message: z.string() }),
  'results-saved': z.looseObject({ jobId: z.string(), dir: z.string(), message: z.string() }),
  'results-failing': z.looseObject({ dir: z.string(), code: z.string(), message: z.string() }),
};
