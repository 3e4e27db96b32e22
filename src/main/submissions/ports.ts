import type { Account } from '../account/account';
import type { Auth } from '../auth/auth';
import type { Drafts } from '../intake/drafts/drafts';
import type { Jobs } from '../jobs/jobs';
import type { LabFolder } from '../lab-folder/lab-folder';
import type { Taken } from '../lab-folder/rights';
import type { Ledger } from '../ledger/ledger';
import type { Codes } from '../privacy/codes';
import type { HostIndexes } from '../privacy/indexes/host-indexes';
import type { Preparer } from '../privacy/prepare/preparer';
import type { StagedFiles } from '../privacy/staged-files';
import type { Checker } from '../reads/checker';
import type { SampleStore } from '../samples/store';
import type { ClientFor, ServiceClient } from '../service/client';
import type { Settings } from '../settings/settings';
import type { Log } from '../support/log';
import type { TransferTools } from '../transfer/context';
import type { Specimen, Verdict } from './rights/verdict';
import type { ActivityTracker } from './send/activity';
import type { SubmissionStore } from './store';
import type { Planner } from './watched';

export type SubmissionPorts = {
  ledger: Ledger;
  labFolder: LabFolder;
  settings: Settings;
  auth: Auth;
  jobs: Jobs;
  clientFor: ClientFor;
  checker: Checker;
  codes: Codes;
  hostIndexes: HostIndexes;
  preparer: Preparer;
  staged: StagedFiles;
  transfer: TransferTools;
  log: Log;
  planner: Planner;
  /** Asks for a submission's results to be saved in a folder. Joins the caller's transaction. */
  wantResults(submissionId: string, dir: string): void;
};

/** The rights to post, in the lab folder. With no lab folder, all are free. */
export type Rights = {
  /** Whether the submission may hold rights that have neither been given back nor had their job recorded. */
  mayHold(submissionId: string): boolean;
  /** The rights to these samples that others have taken. This ledger's own submissions are compared in `repeats/`. */
  ofOthers(specimens: readonly Specimen[]): Promise<Map<string, Taken>>;
  verdictOn(submissionId: string): Promise<Verdict>;
  /** Runs `post` with all of the submission's rights, or not at all if another has one. */
  withRights(submissionId: string, post: () => Promise<void>): Promise<void>;
};

export type Tools = SubmissionPorts & { store: SubmissionStore; samples: SampleStore; rights: Rights };
export type EntryTools = Tools & { account: Account; drafts: Drafts };

/** What the steps of one submission's work are given. */
export type Work = Tools & {
  id: string;
  client: ServiceClient;
  tracker: ActivityTracker;
  signal: AbortSignal;
  rank: () => number;
  /** Waits until something about the submission has changed since the last call, or this long. */
  news(withinMs: number): Promise<void>;
};
