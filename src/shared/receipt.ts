/** What was sent, by whom, and what came of it. Scripts read these: add fields, change none. */
import { z } from 'zod';
import type { RunFacts } from './draft-sample';
import type { SentElsewhere } from './lab';
import type { Outcome, Sender } from './outcome';
import type { Page } from './page';
import type { Recipe } from './privacy';
import type { MetadataRow, SubmitJobRequest } from './service/requests';
import type { SubmissionState } from './submission';

export const NO_BACKUP =
  'Readlift never deletes reads. The service is no backup: keep your own copy of them.';

export const MATCHES_CHECKSUMS = "matches the instrument's checksums";

export const RECEIPT_FORMATS = ['json', 'csv', 'pdf'] as const;
export type ReceiptFormat = (typeof RECEIPT_FORMATS)[number];

/** Days of this computer's time zone, both included. */
export const dayRange = z.strictObject({ from: z.iso.date().optional(), to: z.iso.date().optional() });
export type DayRange = z.infer<typeof dayRange>;

export type ReceiptSample = {
  name: string;
  /** Absent unless names are coded. */
  code?: string;
  barcode: string | null;
  negativeControl: boolean | null;
  positiveControl?: boolean;
  metadata: MetadataRow;
};

export type ReceiptSource = {
  path: string;
  size: number;
  /** The check that it passed; null while it has passed none. */
  checked: 'quick' | 'full' | null;
  reads: number | null;
  warnings: string[];
  /** Absent where it went as it lies, and until it has been prepared. */
  prepared?: PreparedSource;
};

export type PreparedSource = {
  originalSha256: string;
  /** Of its part of the file that is sent. Null when no read was left. */
  sentSha256: string | null;
  sentSize: number;
  readsIn: number;
  /** Null without host removal. */
  readsRemoved: number | null;
  readsSent: number;
};

export type ReceiptFile = {
  remoteName: string;
  sample: string;
  barcode: string | null;
  mate: number | null;
  size: number;
  /** Of the bytes that were stored. Null until all were. */
  sha256: string | null;
  fileId: string | null;
  transfer: 'uploaded' | 'reused' | 'linked' | 'not-stored';
  md5Confirmed: boolean | null;
  /** In a top-up, the submission of the earlier run that it is from. */
  addedFrom: string | null;
  /** In sending order. */
  sources: ReceiptSource[];
};

export type LeftOutPath = { path: string; code: string; reason: string };
export type Relative = { submissionId: string; jobId: string | null; reason: string | null };

/** An earlier run whose reads a top-up added to these samples. `name` is that of its analysis. */
export type AddedRun = {
  submissionId: string;
  jobId: string | null;
  name: string;
  run: RunFacts | null;
  samples: string[];
};

/** `all` only when the service has listed the outputs and each of them was saved. */
export type ResultsSaved = 'all' | 'some' | 'none';

export type ReceiptSummary = {
  submissionId: string;
  name: string;
  /** Its name at the service, where that is a code. */
  codedName: string | null;
  state: SubmissionState;
  acceptedAt: string;
  submittedAt: string | null;
  user: { id: string; email: string };
  sampleCount: number;
  job: {
    id: string;
    /** The last that the service told; null before the first. */
    status: string | null;
    ended: boolean;
    endedAt: string | null;
    pipelineVersion: string | null;
    foundBy: 'reply' | 'settling' | 'link';
  } | null;
  resultsSaved: ResultsSaved;
  supersededBy: Relative | null;
  /** Absent unless it was cancelled because another workstation had sent its reads. */
  sentFrom?: Sender;
};

export type Receipt = ReceiptSummary & {
  schemaVersion: 1;
  issuedAt: string;
  service: string;
  labName: string | null;
  workstation: string;
  osUser: string;
  appVersion: string;
  origin: string;
  /** The request to the service, less its file ids. */
  options: Omit<SubmitJobRequest, 'file_ids'>;
  /** Whether the job is known to have been made from `options`. */
  optionsPosted: boolean;
  storageRegion: string | null;
  /** How its reads were prepared. Null when they went as they lie. */
  recipe: Recipe | null;
  run: RunFacts | null;
  /** Oldest first; empty unless it is a top-up. */
  addedRuns: AddedRun[];
  /** False while a watched run could still add files. */
  sealed: boolean;
  sheets: string[];
  samples: ReceiptSample[];
  /** Those of `samples`, in the same order, and then of the run's samples that went in no analysis. */
  outcomes: Outcome[];
  files: ReceiptFile[];
  /** Says that every file has the SHA-256 that the instrument listed, and none was missing. Otherwise null. */
  checksums: typeof MATCHES_CHECKSUMS | null;
  edits: string[];
  leftOut: LeftOutPath[];
  outputs: { filename: string; path: string; size: number; sha256: string; savedAt: string }[];
  /** What happened to it on the way, such as a hold, an approval or an override. */
  events: { time: string; type: string; detail: string | null }[];
  supersedes: Relative | null;
  repeats: Relative | null;
  notice: string;
};

export type HistoryHit = ReceiptSummary & {
  run: RunFacts | null;
  interim: boolean;
  /** Those that match; all of them when the analysis or its run does. */
  samples: { name: string; code?: string; barcode: string | null; files: number; filesStored: number }[];
  /** How many more samples match, but are not in it. */
  notSent: number;
  leftOut: LeftOutPath[];
};

export type SampleProgress = 'not-analysed' | 'analysed' | 'saved';

/** All of a run's submissions taken together. */
export type RunStanding = {
  run: RunFacts;
  /** Every sample that was chosen has been analysed, and its results saved. One that a sheet lists in vain counts as chosen. */
  complete: boolean;
  /** Only a part of the run is known: it was still being written. */
  partial: boolean;
  samples: { name: string; progress: SampleProgress }[];
  /** Its samples that are in no analysis. */
  notSent: Outcome[];
  /** Reads that are in none of its submissions. */
  leftOut: LeftOutPath[];
};

export type History = {
  items: HistoryHit[];
  total: number;
  runs: RunStanding[];
  /** What other workstations sent, each with the samples that match. In paging, they come after `items`. */
  elsewhere: Page<SentElsewhere>;
  /** One for each sample that matches. */
  outcomes: Outcome[];
};

export type CopyStatus = { folder: string | null; waiting: number; problem: string | null };
