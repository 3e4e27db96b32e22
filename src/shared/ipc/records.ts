/** The part of the window's contract that receipts and history use. */
import { z } from 'zod';
import { id } from './id';
import { pageRequest, type Page } from '../page';
import {
  dayRange,
  RECEIPT_FORMATS,
  type CopyStatus,
  type History,
  type Receipt,
  type ReceiptSummary,
} from '../receipt';
import { month, type MonthReport } from '../report';

export const RECORD_CHANNELS = {
  'records:list': z.strictObject({ range: dayRange, page: pageRequest }),
  'records:receipt': z.strictObject({ id }),
  'records:save': z.strictObject({ id, format: z.enum(RECEIPT_FORMATS) }),
  'records:export': z.strictObject({ range: dayRange }),
  'records:history': z.strictObject({ text: z.string().max(500), page: pageRequest }),
  'records:report': z.strictObject({ month }),
  'records:save-report': z.strictObject({ month }),
  'records:copies': z.undefined(),
  'records:copy-to': z.strictObject({ action: z.enum(['choose', 'stop']) }),
} as const;

export type RecordReplies = {
  'records:list': Page<ReceiptSummary>;
  'records:receipt': Receipt;
  /** Asks where, and answers with the path. Null when cancelled. */
  'records:save': string | null;
  /** Asks for a folder. Null when cancelled. */
  'records:export': { dir: string; count: number } | null;
  'records:history': History;
  'records:report': MonthReport;
  /** Asks where, and answers with the path. Null when cancelled. */
  'records:save-report': string | null;
  'records:copies': CopyStatus;
  /** Only a native dialog can name the folder. */
  'records:copy-to': undefined;
};
