/** The part of the window's contract that "What leaves this computer" uses. */
import { z } from 'zod';
import type { OutgoingReport } from '../outgoing';
import { id } from './id';

const subject = z.strictObject({ of: z.enum(['draft', 'folder']), id });
export type OutgoingSubject = z.infer<typeof subject>;

export const OUTGOING_CHANNELS = { 'outgoing:view': subject, 'outgoing:save': subject } as const;

export type OutgoingReplies = {
  'outgoing:view': OutgoingReport;
  /** The PDF's path; null when the dialog was cancelled. */
  'outgoing:save': string | null;
};
