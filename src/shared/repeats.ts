/** What is said when reads were sent before. */
import type { SubmissionState } from './submission';

/** A submission, not cancelled, that holds some of the reads that were asked about. */
export type Earlier = {
  id: string;
  name: string;
  state: SubmissionState;
  ownerEmail: string;
  /** When it was accepted. */
  sentAt: string;
  jobId: string | null;
  hasFailed: boolean;
  isSuperseded: boolean;
  runFolder: string | null;
  /** The same bytes; the same reads saved another way; or other files whose headers name its run. */
  by: 'content' | 'reads' | 'run';
};
