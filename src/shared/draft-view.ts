/** What the review screen shows of a draft, and the edits it can ask for. */
import { z } from 'zod';
import type { Draft } from './draft';
import type { DraftSample, MissingSample, RunFacts } from './draft-sample';
import { REASON_LIMIT } from './limits';
import { sampleFields, type Edit } from './inputs';
import { chosenOptions, type ChosenOptions, type ResolvedOptions } from './options';
import type { Protection } from './outgoing';
import type { HostCounts } from './privacy';
import type { Problem } from './problem';
import type { ReadStats } from './read-stats';
import type { Lab } from './service/responses';
import type { TopUpView } from './top-up';
import type { SheetTable } from './sheet-mapping';

export type DraftSummary = { id: string; name: string; sampleCount: number };

export type SampleView = Pick<
  DraftSample,
  'id' | 'name' | 'barcode' | 'metadata' | 'sampleType' | 'moleculeType' | 'lab'
> & {
  /** Its name at the service; null when it is not sent. */
  remoteName: string | null;
  excluded: boolean;
  exclusionReason: string | null;
  negativeControl: boolean;
  positiveControl: boolean;
  paired: boolean;
  fileCount: number;
  bytes: number;
  /** It has several lanes or batches. */
  splittable: boolean;
  /** The gravest problem that concerns it. */
  problem: Problem | null;
  /** Null until all its files have been checked. */
  stats: ReadStats | null;
  /** Null where no host is removed, and until its files have been counted. */
  hostCounts: HostCounts | null;
};

export type DraftFileView = { path: string; remoteName: string; size: number; mate: 1 | 2 | null };

/** One of the analyses that Submit will make; a mixed run has several. */
export type AnalysisView = {
  name: string;
  /** Null where names are not coded. */
  code: string | null;
  sampleCount: number;
  controlCount: number;
  resolved: ResolvedOptions;
};

export type DraftView = DraftSummary &
  Pick<Draft, 'follows' | 'reopens' | 'runId' | 'evidence' | 'join' | 'shareControls' | 'verdict'> & {
    /** Of the plan that this shows. Submit names it, and fails if the plan has changed. */
    version: string;
    /** What Undo would take back; null when nothing was edited. */
    lastEdit: Edit['type'] | null;
    /** Named by a sheet or by empty files, and without reads. */
    missing: Pick<MissingSample, 'id' | 'name' | 'barcode'>[];
    run: RunFacts | null;
    /** Of a watched run, which is sent as this user whoever is at the desk. */
    runOwner: { email: string; labs: Lab[] } | null;
    sheets: string[];
    /** The last of them, for a person to say which column is which. */
    sheetTable: SheetTable | null;
    samples: SampleView[];
    /** The list itself comes paged. */
    leftOutCount: number;
    /** Errors first. Submit is possible when there is no error. */
    problems: Problem[];
    chosen: ChosenOptions;
    /** The options of samples that have none of their own. */
    resolved: ResolvedOptions;
    analyses: AnalysisView[];
    /** Keys that a lab has enabled, then those that a sheet brought and that will not be sent. */
    metadataColumns: { key: string; sent: boolean }[];
    topUp: TopUpView;
    protection: Protection;
    /** Host reads are being counted. Submit never waits for that. */
    countingHost: boolean;
    /** Some sample has lanes or batches that could be joined. */
    joinable: boolean;
    /** Full checks run in the background; Submit waits for them only where limits are set. Null when they are done. */
    checking: { bytesDone: number; bytes: number } | null;
  };

const sampleId = z.string();

export const sampleChange = sampleFields.extend({ id: sampleId });

export const draftEdit = z.discriminatedUnion('type', [
  /** Replaces all chosen options. */
  z.object({ type: z.literal('options'), options: chosenOptions, join: z.boolean().optional() }),
  z.object({
    type: z.literal('switches'),
    join: z.boolean().optional(),
    shareControls: z.boolean().optional(),
  }),
  z.object({ type: z.literal('samples'), changes: z.array(sampleChange) }),
  /** The first keeps its name and gets the others' files. */
  z.object({ type: z.literal('merge'), ids: z.array(sampleId).min(2) }),
  /** Each lane or batch, or with `paths` just those that hold these files, becomes a sample of its own. */
  z.object({ type: z.literal('split'), id: sampleId, paths: z.array(z.string()).optional() }),
  z.object({ type: z.literal('put-back'), paths: z.array(z.string()).min(1) }),
  z.object({ type: z.literal('import-sheet'), path: z.string() }),
  /** Forgets a sheet's warnings, or a sheet that has errors. */
  z.object({ type: z.literal('dismiss-sheet'), path: z.string() }),
  /** Adds the reads that are on offer from other runs. */
  z.object({ type: z.literal('top-up') }),
  z.object({
    type: z.literal('override-qc'),
    reason: z.string().max(REASON_LIMIT),
    ids: z.array(sampleId).min(1),
  }),
  z.object({ type: z.literal('allow-incomplete') }),
  /** Drops the last edit. */
  z.object({ type: z.literal('undo') }),
]);

export type SampleChange = z.infer<typeof sampleChange>;
export type DraftEdit = z.infer<typeof draftEdit>;
