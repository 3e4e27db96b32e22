import type {
  DownloadOutcome,
  DownloadProgress,
  JobChange,
  JobDetails,
  JobFilter,
  JobList,
  JobListRequest,
  JobScan,
  JobScanRequest,
  Named,
  SavedOutput,
} from '../../shared/jobs';
import type { InlinePreview } from '../../shared/preview';
import type { Job, JobResults } from '../../shared/service/responses';
import type { Owner } from '../auth/auth';
import type { Transport } from '../http/transport';
import type { Ledger } from '../ledger/ledger';
import type { ClientFor } from '../service/client';
import type { Clock } from '../support/clock';
import type { Emitter } from '../support/emitter';
import type { Log } from '../support/log';
import type { Origin } from './origin';

export type UntrustedDocument = { kind: 'document'; mediaType: string; bytes: Buffer };

export type JobPorts = {
  ledger: Ledger;
  clientFor: ClientFor;
  transport: Transport;
  clock: Clock;
  log: Log;
  /** Whether names are coded here, or may be about to be. */
  codesNames: () => boolean;
};

/** Patience is `brief` unless told otherwise. */
export type AskOptions = { signal?: AbortSignal; patience?: 'brief' | 'endless' };

/** With `orSaved`, the last saved copy is given at once, marked `stale`, when the service does not answer. */
export type ReadOptions = AskOptions & { orSaved?: boolean };

export type DownloadOptions = AskOptions & {
  dir: string;
  /** The service's names of the outputs wanted; all of them when left out. */
  filenames?: readonly string[];
  onProgress?: (progress: DownloadProgress) => void;
  /** Told each output once it is in its place, so also those of a download that is then stopped. */
  onSaved?: (output: SavedOutput) => void;
};

/** With `forOutputs`, a successful job that lists no outputs yet is given a while longer. */
export type WaitOptions = { signal?: AbortSignal; forOutputs?: boolean };

export type Jobs = {
  /** Those submitted from here that are not known to have ended. */
  unfinished(): { owner: Owner; jobId: string }[];
  /** Marks a job as submitted from here, to be polled until it ends. Safe inside a transaction. */
  track(owner: Owner, jobId: string): void;
  /** The last status seen, or null before the first. */
  statusOf(service: string, jobId: string): string | null;
  /** Null for a job that was not sent from here. */
  originOf(service: string, jobId: string): Origin | null;
  /** Asks once for these jobs, and gives those that the service lists. */
  refresh(owner: Owner, ids: readonly string[], signal?: AbortSignal): Promise<Job[]>;
  /** A page, in the service's order. Polling then covers the live jobs on it. */
  list(owner: Owner, request: JobListRequest, options?: ReadOptions): Promise<JobList>;
  /** The same, and by status: it stops at a full page or after a bounded stretch, and says where. */
  scan(owner: Owner, request: JobScanRequest, options?: ReadOptions): Promise<JobScan>;
  /** Every page. */
  all(owner: Owner, filter?: JobFilter, options?: AskOptions): Promise<Named<Job>[]>;
  /** Status, inputs and outputs, with what has been downloaded. */
  results(owner: Owner, jobId: string, options?: ReadOptions): Promise<JobDetails>;
  /** The job's page on the service, from the saved listing. */
  resultsUrl(owner: Owner, jobId: string): string | null;
  /** Waits out outages. Rejects on abort, or when a sign-in is needed. */
  waitUntilEnded(owner: Owner, jobId: string, options?: WaitOptions): Promise<Named<JobResults>>;
  /** Safe to repeat: it resumes, and skips what is already there. It never overwrites a person's file. */
  download(owner: Owner, jobId: string, options: DownloadOptions): Promise<DownloadOutcome>;
  /** The start of a table or text, or the whole of an image or document that is small enough. */
  preview(
    owner: Owner,
    jobId: string,
    filename: string,
    options?: AskOptions,
  ): Promise<InlinePreview | UntrustedDocument>;
  /** Asks after the successes that are due a check, and leaves notices beside saved results that no longer stand. */
  recheck(): Promise<void>;
  /** Follows live jobs, and rechecks from time to time. */
  startPolling(): void;
  /** A job's status changed, or a tracked job's first status is known. */
  changed: Emitter<JobChange>;
  /** Stops polling, waits and downloads; the ledger can be closed once it resolves. */
  close(): Promise<void>;
};
