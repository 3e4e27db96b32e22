/** The one contract between the window and the main process: what can be asked, and what is answered. */
import { z } from 'zod';
import type { AccountDetails } from '../account';
import type { CreditList } from '../credits';
import type { LeftOut } from '../draft-sample';
import { REASON_LIMIT } from '../limits';
import type { DoctorReport } from '../diagnostics';
import { draftEdit, type DraftFileView, type DraftSummary, type DraftView } from '../draft-view';
import type { UpdateView } from '../update';
import { ALERT_CHANNELS, type AlertReplies } from './alerts';
import { AUDIT_CHANNELS, type AuditReplies } from './audit';
import { LAB_CHANNELS, type LabReplies } from './lab';
import { OUTGOING_CHANNELS, type OutgoingReplies } from './outgoing';
import { OVERVIEW_CHANNELS, type OverviewReplies } from './overview';
import { PRESET_CHANNELS, type PresetReplies } from './presets';
import { FOLDER_CHANNELS, type FolderReplies } from './folders';
import { HOST_INDEX_CHANNELS, type HostIndexReplies } from './host-indexes';
import { id } from './id';
import { JOB_CHANNELS, type JobReplies } from './jobs';
import { RECORD_CHANNELS, type RecordReplies } from './records';
import type { DownloadProgress } from '../jobs';
import type { Notice } from '../notice';
import type { RepeatQuestion } from '../repeats';
import { pageRequest, type Page } from '../page';
import { limitSpan } from '../rate';
import type { MenuCommand } from '../screens';
import type { AddressFault, SettingsView } from '../settings';
import type { SignInStatus, StoredSignIn } from '../sign-in';
import {
  SUBMISSION_ACTIONS,
  type JobOrigin,
  type LineMember,
  type QueueSummary,
  type SubmissionView,
  type UploadView,
} from '../submission';

const none = z.undefined();
const text = z.string().max(2000);
const path = z.string().min(1).max(32_768);
const connection = z.strictObject({ baseUrl: text, authUrl: text, clientId: text, redirectUri: text });

/** The arguments of every channel. The main process refuses whatever does not match. */
export const CHANNELS = {
  'app:state': none,
  'app:dismiss-announcement': z.strictObject({ id }),
  'app:show-data-folder': none,
  'app:quit': none,
  'app:look-for-update': none,
  'app:install-update': none,

  'activity:list': z.strictObject({ page: pageRequest }),
  'activity:unread': none,
  'activity:mark-read': none,
  'activity:take-clicked': z.strictObject({ practice: z.boolean() }),

  'preferences:view': none,
  'preferences:save': z.strictObject({ startAtLogin: z.boolean(), notifications: z.boolean() }).partial(),
  // Short enough for the dialog that confirms it to show all of it.
  'preferences:set-command': z.strictObject({ command: z.string().max(1000) }),

  'settings:view': none,
  // Only the shapes are checked here; the settings themselves word what is wrong with a value.
  'settings:save': z
    .strictObject({
      stallSeconds: z.number(),
      settleSeconds: z.number(),
      lowCredits: z.number(),
      service: z
        .strictObject({
          metadataSampleKey: text,
          metadataControlKey: text,
          storageRegion: text.nullable(),
          cloudRegion: text.nullable(),
          signInDays: z.number(),
        })
        .partial(),
    })
    .partial(),
  'settings:save-network': z
    .strictObject({
      proxyUrl: text.nullable(),
      proxyUser: text.nullable(),
      limitRate: z.number().nullable(),
      limitTimetable: z.array(limitSpan),
    })
    .partial(),
  'settings:proxy-password': z.strictObject({ password: z.string().max(1000) }),
  'settings:ca-file': z.strictObject({ action: z.enum(['choose', 'remove']) }),
  'settings:save-service': connection,
  'settings:try-service': connection,
  'settings:try-saved-service': none,

  'practice:enter': none,
  'practice:leave': none,
  'practice:example': z.strictObject({ action: z.enum(['show', 'add']) }),

  'sign-in:begin': z.strictObject({ switchUser: z.boolean() }),
  'sign-in:reopen': none,
  'sign-in:copy-address': none,
  'sign-in:cancel': none,
  'sign-in:sign-out': z.strictObject({ service: text, userId: text }),

  'account:get': z.strictObject({ fresh: z.boolean(), userId: text.optional() }),
  'account:credits': z.strictObject({ userId: text.optional() }),
  'account:sign-ins': none,

  'drafts:pick': z.strictObject({ kind: z.enum(['files', 'folders', 'sheet']) }),
  'drafts:add': z.strictObject({
    paths: z.array(path).min(1).max(100_000),
    into: id.optional(),
    sheetsInto: id.optional(),
  }),
  'drafts:list': none,
  'drafts:view': z.strictObject({ id }),
  'drafts:files': z.strictObject({ id, sampleId: path.nullable(), page: pageRequest }),
  'drafts:left-out': z.strictObject({ id, page: pageRequest }),
  'drafts:save-template': z.strictObject({ id }),
  'drafts:edit': z.strictObject({ id, edit: draftEdit }),
  'drafts:discard': z.strictObject({ id }),
  'drafts:submit': z.strictObject({
    id,
    version: z.string(),
    again: z.union([z.literal(false), z.record(z.string(), z.boolean())]),
  }),

  'queue:list': z.strictObject({ page: pageRequest }),
  'queue:uploads': z.strictObject({ id, page: pageRequest }),
  'queue:summary': none,
  'queue:origins': z.strictObject({ jobIds: z.array(id).max(1000) }),
  'queue:reopen': z.strictObject({ id, reason: z.string().max(REASON_LIMIT).nullable() }),
  'queue:current': z.strictObject({ id }),
  'queue:back-to-draft': z.strictObject({ id }),
  'queue:ask-all': z.strictObject({ action: z.enum(['pause', 'resume']) }),
  'queue:ask': z.strictObject({ id, action: z.enum(SUBMISSION_ACTIONS), jobId: id.optional() }),

  'diagnostics:run': none,
  'diagnostics:save-bundle': none,

  ...FOLDER_CHANNELS,
  ...RECORD_CHANNELS,
  ...AUDIT_CHANNELS,
  ...LAB_CHANNELS,
  ...ALERT_CHANNELS,
  ...PRESET_CHANNELS,
  ...HOST_INDEX_CHANNELS,
  ...OUTGOING_CHANNELS,
  ...OVERVIEW_CHANNELS,
  ...JOB_CHANNELS,
} as const;

/** What every channel answers. */
export type Replies = AuditReplies &
  PresetReplies &
  AlertReplies &
  LabReplies &
  HostIndexReplies &
  OutgoingReplies &
  OverviewReplies &
  FolderReplies &
  RecordReplies &
  JobReplies & {
    'diagnostics:run': DoctorReport;
    /** Asks where, then runs the checks afresh. Null when cancelled. */
    'diagnostics:save-bundle': { path: string; report: DoctorReport } | null;

    'app:state': AppState;
    'app:dismiss-announcement': undefined;
    'app:show-data-folder': undefined;
    /** Asks first when there is work in hand. */
    'app:quit': undefined;
    'app:look-for-update': undefined;
    /** Changes nothing unless a person confirms it in a native dialog. */
    'app:install-update': undefined;

    'activity:list': Page<Notice>;
    'activity:unread': number;
    'activity:mark-read': undefined;
    /** The notice whose system notification was clicked, once. */
    'activity:take-clicked': Notice | null;

    /** The data folder's own settings, also in practice mode. */
    'preferences:view': SettingsView;
    'preferences:save': SettingsView;
    /** Changes nothing unless a person confirms it in a native dialog. Empty means none. */
    'preferences:set-command': SettingsView;

    'settings:view': SettingsView;
    'settings:save': SettingsView;
    'settings:save-service': SettingsView;
    /** Saves nothing. It ends a sign-in under way, which holds the redirect address. */
    'settings:try-service': AddressFault[];
    /** Leaves the redirect address alone. */
    'settings:try-saved-service': AddressFault[];
    'settings:save-network': SettingsView;
    /** The password goes to the keychain and never comes back. Empty forgets it. */
    'settings:proxy-password': SettingsView;
    /** Only a native dialog can name the file, so the page alone can never widen what is trusted. */
    'settings:ca-file': SettingsView;

    'practice:enter': undefined;
    'practice:leave': undefined;
    /** Writes the example run, then shows it in the file manager or adds it as a draft. */
    'practice:example': { path: string; draftIds: string[] };

    /** Opens the system browser and answers when the sign-in has ended; `sign-in:cancel` ends it as 'cancelled'. */
    'sign-in:begin': 'signed-in' | 'cancelled';
    /** Opens the browser again for the sign-in under way. */
    'sign-in:reopen': undefined;
    'sign-in:copy-address': undefined;
    'sign-in:cancel': undefined;
    'sign-in:sign-out': undefined;

    /** Unless `fresh`, the saved copy is used where there is one. */
    'account:get': AccountDetails;
    /** The saved ones, when the service cannot be asked. */
    'account:credits': CreditList;
    'account:sign-ins': StoredSignIn[];

    /** The chosen paths, for `drafts:add`; none when the dialog was cancelled. */
    'drafts:pick': string[];
    /** The ids of the drafts made or added to. A drop of nothing but sheets goes to the draft `sheetsInto`. */
    'drafts:add': string[];
    'drafts:list': DraftSummary[];
    'drafts:view': DraftView;
    /** One sample's files or, with a null `sampleId`, every file that will be sent. */
    'drafts:files': Page<DraftFileView>;
    'drafts:left-out': Page<LeftOut>;
    /** Asks where to save a sheet of the draft's samples, and answers with the path. Null when cancelled. */
    'drafts:save-template': string | null;
    'drafts:edit': DraftView;
    'drafts:discard': undefined;
    /** Fails with code `needs-again` and a question when the same reads were sent before, and with `plan-changed`. */
    'drafts:submit': SubmissionView[];

    'queue:list': Page<SubmissionView>;
    'queue:uploads': Page<UploadView>;
    'queue:summary': QueueSummary;
    /** By job id, for those that were sent from here. */
    'queue:origins': Record<string, JobOrigin>;
    /** The new draft's id. */
    'queue:reopen': string;
    /** The analysis that Run again and Correct start from. */
    'queue:current': LineMember;
    'queue:back-to-draft': string;
    'queue:ask': undefined;
    'queue:ask-all': undefined;
  };

/** What the main process pushes. A topic without a value only says "ask again". */
export type Topics = {
  app: undefined;
  settings: undefined;
  activity: undefined;
  clicked: undefined;
  menu: MenuCommand;
  drafts: undefined;
  queue: undefined;
  jobs: undefined;
  folders: undefined;
  overview: undefined;
  presets: undefined;
  'host-indexes': undefined;
  'index-work': undefined;
  download: DownloadProgress & { jobId: string };
};

export type AppState = {
  version: string;
  dataFolder: string;
  /** No service is set up, and practice mode is off. */
  firstRun: boolean;
  /** When this changes, every other channel answers from another ledger. */
  practice: boolean;
  /** How many real folders are watched, which practice mode does not stop. */
  realFolders: number;
  signIn: SignInStatus;
  /** The browser is open for a sign-in. */
  signingIn: boolean;
  /** Why the engine could not start, such as a damaged ledger. Only `app:` and `practice:` channels then work. */
  startupFailure: IpcError | null;
  /** Why nothing new is started, while this Readlift is older than the policy allows. */
  tooOld: string | null;
  update: UpdateView | null;
  announcements: Announcement[];
};

/** Said above every screen for as long as it is true. What happened at one moment is a `Notice`. */
export type Announcement = { id: string; tone: 'info' | 'warning'; message: string };

/** `question` comes with the code `needs-again`. */
export type IpcError = { code: string; message: string; question?: RepeatQuestion };
export type Result<T> = { ok: true; value: T } | { ok: false; error: IpcError };

export type Channel = keyof typeof CHANNELS;
export type Topic = keyof Topics;
export type Args<C extends Channel> = z.input<(typeof CHANNELS)[C]>;
export type Reply<C extends Channel> = Replies[C];
/** Lets a channel that takes nothing be called with nothing. */
export type ArgsTuple<C extends Channel> = undefined extends Args<C> ? [args?: Args<C>] : [args: Args<C>];

/** `window.readlift`. Arguments must be plain data: pass a snapshot of reactive state. */
export type Bridge = {
  invoke<C extends Channel>(channel: C, ...args: ArgsTuple<C>): Promise<Result<Reply<C>>>;
  /** Returns a function that stops listening. */
  on<T extends Topic>(topic: T, listener: (value: Topics[T]) => void): () => void;
  /** The path of a dropped `File`; empty when it is not on a disk. */
  pathOf(file: File): string;
};
