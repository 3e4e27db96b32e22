/** What `decide` is given, and what it gives back. All of it is plain data, and none grows with a run's files. */
import type { Recipe } from '../../../shared/privacy';
import type { Problem } from '../../../shared/problem';
import type { SentBy } from '../../../shared/submission';
import type { FolderConfig } from '../../../shared/watch';
import type { Ending } from '../../intake/instruments/ending';
import type { ClaimEnding } from '../../lab-folder/claims';
import type { SheetVersion, Stage } from '../../submissions/status';
import type { ParkedLook, RunRecord, WatchedRun } from './run';
import type { RunStatus } from './status';

export type RunRules = {
  /** With its preset laid in. */
  config: FolderConfig;
  /** Runs that finished before this are old. Null where those are wanted too. */
  oldBefore: number | null;
  /** Digests of the rules and the run's edits: as this process has them, then as they are saved. */
  stamps: [string, ...string[]];
  /** A person has changed its draft, so only a person can say that it is ready. */
  isEdited: boolean;
  hasImportedSheet: boolean;
  /** A folder that was removed had kept it back. */
  wasWithheld: boolean;
};

/** Each of the run's final submissions. `isOwners` is false for one that a former owner of the folder began. */
export type Stages = Record<string, { stage: Stage; isOwners: boolean; sentBy?: SentBy }>;

/** By the files' own times, which may come from another clock. */
export type Times = {
  ending: Ending;
  /** When its marker was written or, with none due, its last reads. Null while it goes on. */
  endedAt: number | null;
  writtenAt: number;
};

export type FirstSight = Times & {
  type: 'first-sight';
  /** It is taken as the folder is added. */
  isStart: boolean;
  /** It is known to have grown since an earlier sight. */
  hasGrown: boolean;
  look: ParkedLook;
  /** Read only for a run that is old or abandoned. */
  known?: { identity: Partial<Identity>; sentAs: SentAs | null };
};

export type Identity = Pick<RunRecord, 'key' | 'name' | 'facts'>;
export type SentAs = { name: string; submissionIds: string[] };
export type LateFiles = { firstName: string; count: number };

/** A look goes deeper only as far as `decide` asks, since each part costs more than the one before. */
export type Look = Times & {
  type: 'look';
  identity: Partial<Identity>;
  growsInBatches: boolean;
  look: ParkedLook;
  /** Milliseconds since its reads changed or its marker came, by a clock that never jumps. */
  stillMs: number;
  stages: Stages;
  /** The other records of this same run, and whether each is still in its place. */
  copies: { run: WatchedRun; isThere: boolean }[];
  /** Chosen reads that no submission holds. Asked only where a parked copy is of another size. */
  late: LateFiles | null;
  /** Null with no lab folder, and while nothing tells which run this is. */
  claimKey: ClaimKey | null;
  claim?: ClaimFacts;
  draft?: DraftFacts;
  checks?: CheckFacts;
  plan?: PlanFacts;
};

/** `isOfContent`: the run has no id, so its key changes with its files. */
export type ClaimKey = { key: string; witness: string | null; isOfContent: boolean };

/** `isOfFormer`: nobody has claimed the run as it is now, and this is the claim that was met before its files changed. */
export type ClaimFacts = { isOfFormer?: true } & (
  | { is: 'free' }
  /** Another workstation is taking it at this moment. */
  | { is: 'contested'; askAgainMs: number }
  | { is: 'away' | 'unreadable'; cause: string }
  /** `from` is the workstation whose plan it carries. */
  | { is: 'mine'; generation: number; from: string | null }
  /** `isDeserted`: its holder has been silent, or has not tended the run, for the takeover time. */
  | { is: 'theirs'; workstation: string; isDeserted: boolean; askAgainMs: number }
  | { is: 'ended'; ending: ClaimEnding; hasWitness: boolean; askAgainMs: number }
);

export type DraftFacts = {
  sheet: SheetVersion | null;
  /** Why a sheet that seems to fit was not taken. */
  passedOver: string | null;
  /** Milliseconds until the sheet has been unchanged for the quiet time. */
  sheetClosesInMs: number | null;
  /** Whether other watched folders take all that this one would send, and have yet to send it. */
  leftToOthers: 'no' | 'pending' | 'taken';
  /** The submissions that could not change any more, whose samples the draft leaves out. */
  fixed: string[];
};

/** Of the chosen samples' closed, whole files. */
export type CheckFacts = Pick<RunRecord, 'samples' | 'yield'> & {
  /** The first thing wrong or missing, which a copy that has paused may yet put right. */
  fault: string | null;
  /** The first sign that more may come, though it need not. */
  doubt: string | null;
  /** How it differs from its instrument's list of files. No time lifts this. */
  incomplete: string | null;
  /** Signs of mixed specimens or repeated reads, which a person must judge. */
  mixed: string | null;
  /** What the draft itself says: its first error, a sheet that does not fit, and why a sample is left out. */
  error: Problem | null;
  mismatch: string | null;
  exclusion: string | null;
};

export type PlanFacts = {
  isFinal: boolean;
  /** The disk is no longer as this look found it. */
  isOutdated: boolean;
  /** The limits have left no sample to send. */
  isEmpty: boolean;
  errors: Problem[];
  recipe: Recipe | null;
  /** A slot tells the analyses of a mixed run apart. */
  analyses: { slot: string; name: string; hasControl: boolean }[];
  /** Other submissions that hold these reads, or that hold the run which the reads' headers name. */
  repeat: (SentAs & { extent: 'all' | 'part' | 'derived'; runFolder: string | null }) | null;
};

export type Observation =
  | FirstSight
  | Look
  | { type: 'gone'; forMs: number }
  /** A dormant run's folders have changed, or gone. */
  | { type: 'stir' }
  /** `ending` is null where that could not be read either. */
  | { type: 'trouble'; status: RunStatus; ending: Look['ending'] | null }
  /** A parked run's folders have changed. */
  | {
      type: 'change';
      claimKey: ClaimKey | null;
      look: ParkedLook;
      earliestNewAt: number | null;
      late: LateFiles | null;
      stages: Stages;
    }
  /** A parked run, to be checked against the rules in force. `replacedBy` took the place of cancelled submissions. */
  | { type: 'queue'; stages: Stages; replacedBy: SentAs | null }
  | { type: 'dismissal'; look: ParkedLook; stages: Stages };

export type Effect =
  /** Makes each submission hold its slot's plan. One with no id is begun, and joins the run's record. */
  | { type: 'collect'; slot: string; id: string | null; approved: boolean; sealed: boolean }
  | { type: 'unseal' | 'relocate'; id: string }
  | {
      type: 'cancel';
      id: string;
      cause: 'moved' | 'regrouped' | 'dismissed' | 'unneeded' | 'failed' | 'claimed';
    }
  | { type: 'forget'; runId: number }
  | { type: 'save-other'; run: WatchedRun }
  /** Gives the samples of a run that makes no submission their rows. */
  | { type: 'record-samples' }
  /** The same for a run that a person may yet send. */
  | { type: 'record-waiting-samples' }
  /** Makes the plan in a claim that was taken over the run's own. */
  | { type: 'inherit' }
  /** Tells a person of the new status. */
  | { type: 'tell' };

export type Decision = {
  run: WatchedRun;
  effects: Effect[];
  /** The part of the look that is needed to go on. */
  wants?: 'claim' | 'take-claim' | 'draft' | 'checks' | 'plan' | 'final-plan';
  /** How soon time alone could change the decision. */
  dueInMs?: number;
};
