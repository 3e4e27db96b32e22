/** What the Analyses screen and the command line ask about jobs, and what they are told. */
import { z } from 'zod';
import type { CodedName } from './codebook';
import { pageRequest } from './page';
import type { Job, JobResults } from './service/responses';

export const jobFilter = z.object({
  name: z.string().max(500).optional(),
  labId: z.string().max(500).optional(),
  ownerId: z.string().max(500).optional(),
  /** Only the user's own jobs, not those shared through a lab. */
  mine: z.boolean().optional(),
});
export type JobFilter = z.infer<typeof jobFilter>;

export const jobListRequest = pageRequest.extend(jobFilter.shape);
export type JobListRequest = z.infer<typeof jobListRequest>;

/** With a status, `offset` is a cursor: it counts the jobs looked at, not those found. */
export const jobScanRequest = jobListRequest.extend({ status: z.string().max(200).optional() });
export type JobScanRequest = z.infer<typeof jobScanRequest>;

/** Why the service gave no answer, when a saved copy stands in for it. Null when the answer is fresh. */
export type Staleness = { code: string; message: string } | null;

/** A job as the service gave it and, if its name was coded here, what the lab calls it. */
export type Named<T> = T & { localName?: string };

/** The service gives no total, only whether more follow. */
export type JobList = { items: Named<Job>[]; hasMore: boolean; stale: Staleness };

/** `next` is how far the list has been looked through, and the offset to go on from. */
export type JobScan = JobList & { next: number };

/** An output on this machine. `filename` is the service's name for it. */
export type SavedOutput = { filename: string; path: string; size: number; sha256: string };

export type JobDetails = {
  results: Named<JobResults>;
  /** What the codes in its name and its files' names stand for. */
  codes: CodedName[];
  /** The job's page on the service, when a listing has shown it. */
  resultsUrl: string | null;
  /** Newest first. */
  saved: SavedOutput[];
  stale: Staleness;
};

export type JobChange = {
  service: string;
  jobId: string;
  name: string | null;
  status: string;
  previous: string | null;
};

export type DownloadProgress = {
  files: number;
  filesDone: number;
  /** Grows when a file's size is only learnt from storage. */
  bytes: number;
  bytesDone: number;
};

/** One file's failure does not stop the others, so look at `failed`. */
export type DownloadOutcome = {
  dir: string;
  saved: SavedOutput[];
  /** With coded names, the copies of `saved` that have the lab's names put back. */
  named: SavedOutput[];
  failed: { filename: string; code: string; message: string }[];
  /** A person stopped it, and `saved` is what had arrived whole by then. */
  cancelled?: true;
};
