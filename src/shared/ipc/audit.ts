/** The part of the window's contract for the audit log. */
import { z } from 'zod';
import type { AuditEntryView, AuditVerdict } from '../audit';
import { pageRequest, type Page } from '../page';

export const AUDIT_CHANNELS = {
  'audit:list': z.strictObject({ page: pageRequest }),
  'audit:verify': z.undefined(),
  'audit:export': z.undefined(),
} as const;

export type AuditReplies = {
  /** Newest first. */
  'audit:list': Page<AuditEntryView>;
  'audit:verify': AuditVerdict;
  /** Asks where to save it. Null when cancelled. */
  'audit:export': { path: string; verdict: AuditVerdict } | null;
};
