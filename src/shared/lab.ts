/** What is shown of a lab's other workstations. Scripts read these: add fields, change none. */
import { z } from 'zod';
import { labelOf, JOB_STATUS_LABELS } from './labels';
import { SAMPLE_ROLES, UNSENT_OUTCOMES } from './outcome';

const text = z.string().nullable();
const number = z.number().nullable();

const sampleElsewhere = z.object({
  /** Its identity within its run. */
  id: z.string(),
  name: z.string(),
  /** Its name at the service. */
  remoteName: text,
  barcode: text,
  role: z.enum(SAMPLE_ROLES),
  /** Null for one that is in the analysis. */
  unsent: z.object({ outcome: z.enum(UNSENT_OUTCOMES), reason: text }).nullable(),
  reads: number,
  bases: number,
  meanQuality: number,
  hostReads: number,
});

/** An analysis as its workstation tells the others of it. */
export const sentElsewhere = z.object({
  submissionId: z.string(),
  workstation: z.string(),
  email: z.string(),
  /** By that workstation's clock. */
  sentAt: z.string(),
  service: z.string(),
  jobId: z.string(),
  jobStatus: text,
  name: z.string(),
  codedName: text,
  interim: z.boolean(),
  /** Why a correction has superseded it, if one has. */
  correction: text,
  runKey: z.string(),
  run: z.object({ id: text, name: z.string(), flowCell: text }).nullable(),
  samples: z.array(sampleElsewhere),
});
export type SentElsewhere = z.infer<typeof sentElsewhere>;

export const senderInWords = ({ workstation, email }: Pick<SentElsewhere, 'workstation' | 'email'>): string =>
  `Sent from ${workstation} by ${email}`;

export const jobStatusInWords = ({ jobStatus }: SentElsewhere): string =>
  jobStatus === null ? 'Submitted' : labelOf(JOB_STATUS_LABELS, jobStatus);

/** Its times are by this computer's clock, except for `lastBeatByItsClock`. */
export type WorkstationView = {
  id: string;
  name: string;
  osUser: string;
  isMe: boolean;
  /** `unknown` where this computer has not been looking long enough, or cannot look. */
  state: 'working' | 'silent' | 'unknown';
  /** Its last heartbeat came between these two looks. Null until one has come. */
  heard: { after: string; by: string } | null;
  firstLookedAt: string;
  lastBeatByItsClock: string;
};

export const WORKSTATION_STATE_LABELS: Record<WorkstationView['state'], string> = {
  working: 'Working',
  silent: 'Silent',
  unknown: 'Not known',
};

/** Two looks this close are shown as one time. */
const ONE_MOMENT_MS = 120_000;

export function heardInWords(view: WorkstationView, format: (time: string) => string): string {
  const { heard, firstLookedAt, lastBeatByItsClock } = view;
  if (!heard)
    return `Not heard from since the first look, ${format(firstLookedAt)}. Its own clock says ${format(lastBeatByItsClock)}.`;
  return Date.parse(heard.by) - Date.parse(heard.after) <= ONE_MOMENT_MS
    ? `Last heard from ${format(heard.by)}.`
    : `Last heard from between ${format(heard.after)} and ${format(heard.by)}.`;
}
