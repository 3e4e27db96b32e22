/** The part of the window's contract that Today and a run's page use. */
import { z } from 'zod';
import type { Need, RunPage, RunRow } from '../overview';
import { pageRequest, type Page } from '../page';
import { id } from './id';

const long = z.string().min(1).max(40_000);

const mention = z.union([
  z.strictObject({ submissionId: id }),
  z.strictObject({ jobId: id }),
  z.strictObject({ runId: z.int() }),
  z.strictObject({ noticeId: z.int() }),
]);
export type RunMention = z.infer<typeof mention>;

export const OVERVIEW_CHANNELS = {
  'overview:needs': z.undefined(),
  'overview:runs': z.strictObject({ page: pageRequest }),
  'overview:run': z.strictObject({ key: long }),
  'overview:key-of': mention,
  'overview:acknowledge': z.strictObject({ id: long }),
} as const;

export type OverviewReplies = {
  'overview:needs': Need[];
  /** Those that need a person, then those on their way, then the rest, each newest first. */
  'overview:runs': Page<RunRow>;
  'overview:run': RunPage;
  /** Null for what was not sent from this computer. */
  'overview:key-of': string | null;
  'overview:acknowledge': undefined;
};
