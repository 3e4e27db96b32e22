/** Watched folders, as the window and the command line set and see them. */
import { z } from 'zod';
import type { RunFacts } from './draft-sample';
import { chosenOptions } from './options';
import type { Preset } from './presets';
import type { PolicyRule } from './settings';
import type { SubmissionView } from './submission';

export const WATCH_MODES = ['automatic', 'ask-before-submit', 'ask-before-upload'] as const;
export type WatchMode = (typeof WATCH_MODES)[number];

export const WATCH_MODE_LABELS: Record<WatchMode, string> = {
  automatic: 'Submit by itself',
  'ask-before-submit': 'Upload, then ask me',
  'ask-before-upload': 'Ask before uploading',
};

export const NAME_FIELDS = ['run', 'flowcell', 'date'] as const;
export const FILTER_KINDS = ['path', 'barcode', 'alias', 'project'] as const;

const FIELD = /\{([^{}]*)\}/g;
type NameField = (typeof NAME_FIELDS)[number];

function fieldOf(written: string): NameField | undefined {
  return NAME_FIELDS.find((field) => field === written.toLowerCase().replace(/[\s_-]/g, ''));
}

/** What is wrong with a name template, in words that follow its name. */
export function templateFault(template: string): string | null {
  const unknown = [...template.matchAll(FIELD)].find(([, written = '']) => !fieldOf(written));
  const fields = NAME_FIELDS.map((field) => `{${field}}`).join(', ');
  return unknown ? `has ${unknown[0]}, which Readlift cannot fill in. Use ${fields}` : null;
}

export function fillTemplate(template: string, values: Record<NameField, string | null | undefined>): string {
  const filled = template.replace(FIELD, (_, written: string) => {
    const field = fieldOf(written);
    return (field && values[field]) ?? '';
  });
  return filled.replace(/ {2,}/g, ' ').trim();
}

const patterns = z.array(z.string().trim().min(1).max(500)).max(500).default([]);
const seconds = z
  .number()
  .min(0)
  .max(30 * 86_400);
const path = z.string().min(1).max(32_768);

export const OVERDUE_SECONDS = 1800;
export const TAKEOVER_SECONDS = 600;

export const folderConfig = z.object({
  /** Its `name` is a template with {run}, {flowcell} and {date}. */
  options: chosenOptions.default({}),
  /** The name of the preset that `options` and `join` lie over. */
  preset: z.string().min(1).max(2000).nullable().default(null),
  join: z.boolean().optional(),
  mode: z.enum(WATCH_MODES).default('automatic'),
  /** Wildcards in any case. A sample must match one of each list that has any, and none that starts with "!". */
  filters: z.object({ path: patterns, barcode: patterns, alias: patterns, project: patterns }).prefault({}),
  /** Nothing of a run is uploaded before its sheet is attached, or found in `sheetsDir`, which implies this. */
  requireSheet: z.boolean().default(false),
  sheetsDir: path.nullable().default(null),
  requireControl: z.boolean().default(false),
  resultsDir: path.nullable().default(null),
  /** A file unchanged this long counts as closed. */
  quietSeconds: seconds.default(30),
  /** Reads from no instrument that writes a marker count as finished after this long unchanged. */
  batchSeconds: seconds.default(900),
  rescanSeconds: seconds.positive().default(60),
  /** A run with no marker that is silent this long is flagged. */
  abandonedSeconds: seconds.positive().default(6 * 3600),
  /** A finished run that has no job after this long raises an alert. */
  overdueSeconds: seconds.default(OVERDUE_SECONDS),
});
export type FolderConfig = z.infer<typeof folderConfig>;
export type FolderConfigInput = z.input<typeof folderConfig>;

/** `scanning` is healthy, but without change events. `unwatched` means that no process is watching it. */
export type FolderHealth = 'watching' | 'scanning' | 'lost' | 'signed-out' | 'unwatched';

export type FolderView = {
  id: string;
  path: string;
  /** Null until someone has signed in. */
  ownerEmail: string | null;
  addedAt: string;
  config: FolderConfig;
  /** The preset that `config` names, as it is now. */
  preset: Preset | null;
  /** Null for a person's own. */
  policy: PolicyRule | null;
  health: FolderHealth;
  healthDetail: string | null;
  lastScanAt: string | null;
  /** A run with a held submission counts under `attention`. */
  counts: Record<RunState, number>;
};

/** `queued` has been handed to the queue, whose submissions tell the rest. `old` finished before the folder was added. */
export const RUN_STATES = ['attention', 'waiting', 'queued', 'skipped', 'old'] as const;
export type RunState = (typeof RUN_STATES)[number];

/** `review` opens what has not been sent as a draft; `dismiss` takes the flag off, and sends nothing more of it. */
export type RunAction = 'approve' | 'submit-now' | 'attach-sheet' | 'analyse-now' | 'review' | 'dismiss';

export const runSample = z.object({
  id: z.string(),
  name: z.string(),
  negativeControl: z.boolean(),
  files: z.number(),
  bytes: z.number(),
  /** A record from format 1 lacks these until its run is next looked at. */
  positiveControl: z.boolean().optional(),
  reads: z.number().optional(),
  bases: z.number().optional(),
});
export const yieldPoint = z.object({ time: z.number(), reads: z.number(), bytes: z.number() });

export type RunView = {
  id: number;
  folderId: string;
  path: string;
  name: string;
  /** Under whose sign-in it is sent. */
  ownerEmail: string | null;
  facts: RunFacts | null;
  state: RunState;
  code: string;
  /** What it waits for or needs, or how it ended, in a sentence or two. */
  detail: string;
  actions: RunAction[];
  /** Those chosen, with their closed files. */
  samples: z.infer<typeof runSample>[];
  /** Running totals, by the time each file was written. */
  yield: z.infer<typeof yieldPoint>[];
  /** Interim analyses too. */
  submissions: SubmissionView[];
};

/** Said before a missing end marker, which alone would read like a fault. */
export const STILL_SEQUENCING = 'Waiting for the sequencer to finish.';

/** A run's own state ends when it goes to the queue, where a hold can still need a person. */
export function isHeld({ submissions }: Pick<RunView, 'submissions'>): boolean {
  return submissions.some(({ state }) => state === 'held');
}

export type RunPreview = { path: string; name: string; finished: boolean; files: number; bytes: number };
