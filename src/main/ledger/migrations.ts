import { ACCOUNT_TABLES, CREDIT_TABLES } from './schema/account';
import { DELIVERY_TABLES } from './schema/deliveries';
import { DRAFT_TABLES } from './schema/drafts';
import { EVENT_TABLES } from './schema/events';
import { LAB_FOLDERS } from './schema/format-2/lab-folders';
import { LAB_NEWS } from './schema/format-2/lab-news';
import { NAMED_COPIES } from './schema/format-2/named-copies';
import { NOTICE_CODES } from './schema/format-2/notice-codes';
import { OVERVIEW } from './schema/format-2/overview';
import { PIECES } from './schema/format-2/pieces';
import { RUN_WAITS } from './schema/format-2/run-waits';
import { RUNS } from './schema/format-2/runs';
import { SAMPLES } from './schema/format-2/samples';
import { CHECKSUMS } from './schema/format-2/checksums';
import { CODE_KEYS } from './schema/format-2/code-keys';
import { SOURCES } from './schema/format-2/sources';
import { SUBMISSIONS } from './schema/format-2/submissions';
import { JOB_CHECK_TABLES } from './schema/job-checks';
import { JOB_TABLES } from './schema/jobs';
import { PRESET_TABLES } from './schema/presets';
import { RECEIPT_TABLES } from './schema/receipts';
import { SUBMISSION_TABLES } from './schema/submissions';
import { WATCH_TABLES } from './schema/watch';
import type { Migration } from './step';

/** Entry N takes a ledger from `user_version` N to N + 1. A released entry never changes: add another. */
export const MIGRATIONS: readonly Migration[] = [
  [
    [
      EVENT_TABLES,
      ACCOUNT_TABLES,
      JOB_TABLES,
      DRAFT_TABLES,
      PRESET_TABLES,
      SUBMISSION_TABLES,
      WATCH_TABLES,
      DELIVERY_TABLES,
      CREDIT_TABLES,
      JOB_CHECK_TABLES,
      RECEIPT_TABLES,
    ].join('\n'),
  ],
  [
    SUBMISSIONS,
    SOURCES,
    CHECKSUMS,
    PIECES,
    RUNS,
    RUN_WAITS,
    NAMED_COPIES,
    SAMPLES,
    CODE_KEYS,
    LAB_NEWS,
    LAB_FOLDERS,
    NOTICE_CODES,
    OVERVIEW,
  ].flat(),
];
