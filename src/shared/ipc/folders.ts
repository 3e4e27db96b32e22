/** The part of the window's contract that the Watched folders screen uses. */
import { z } from 'zod';
import { id } from './id';
import { NAME_LIMIT } from '../options';
import { pageRequest, type Page } from '../page';
import { folderConfig, type FolderView, type RunPreview, type RunView } from '../watch';

const runId = z.int();
const path = z.string().min(1).max(32_768);

export const FOLDER_CHANNELS = {
  'folders:list': z.undefined(),
  'folders:runs': z.strictObject({ id, page: pageRequest }),
  'folders:pick': z.strictObject({ purpose: z.enum(['watch', 'sheets', 'results']) }),
  'folders:preview': z.strictObject({ path }),
  'folders:name-example': z.strictObject({ template: z.string().max(NAME_LIMIT) }),
  'folders:add': z.strictObject({ path, config: folderConfig, includeExisting: z.boolean() }),
  'folders:update': z.strictObject({ id, config: folderConfig }),
  'folders:take-over': z.strictObject({ id }),
  'folders:remove': z.strictObject({ id }),
  'folders:ask': z.strictObject({ runId, action: z.enum(['approve', 'submit-now', 'dismiss']) }),
  'folders:attach-sheet': z.strictObject({ runId }),
  'folders:analyse-now': z.strictObject({ runId, sampleIds: z.array(path).min(1).max(100_000) }),
  'folders:review': z.strictObject({ runId }),
  'folders:show-results': z.strictObject({ submissionId: id }),
  'folders:play-sequencer': z.undefined(),
} as const;

export type SavedResults = { dir: string; state: 'waiting' | 'saved' | 'failing'; detail: string | null };

/** `results` is by submission, and null for one whose results go to no folder. */
export type RunWithResults = RunView & { results: Record<string, SavedResults | null> };

export type FolderReplies = {
  'folders:list': FolderView[];
  /** Those that need a person come first, and old ones last. */
  'folders:runs': Page<RunWithResults>;
  /** Null when the dialog was cancelled. Refuses a folder to watch that is already watched. */
  'folders:pick': string | null;
  'folders:preview': RunPreview[];
  /** What an imagined run's analysis would be called. Fails for a template that cannot be filled in. */
  'folders:name-example': string;
  'folders:add': FolderView;
  'folders:update': FolderView;
  'folders:take-over': FolderView;
  'folders:remove': FolderView;
  'folders:ask': undefined;
  /** Asks for the sheet, and does nothing when the dialog is cancelled. */
  'folders:attach-sheet': undefined;
  /** The interim submissions' ids. */
  'folders:analyse-now': string[];
  /** The drafts' ids. */
  'folders:review': string[];
  'folders:show-results': undefined;
  /** In practice mode only: watches a practice folder, and starts writing a run into it. */
  'folders:play-sequencer': undefined;
};
