/** A month's figures. Scripts read these: add fields, change none. */
import { z } from 'zod';
import type { OutcomeKind } from './outcome';

export const month = z.string().regex(/^[12]\d{3}-(0[1-9]|1[0-2])$/);

/** By the local calendar. */
export function monthOf(time: Date): string {
  return `${String(time.getFullYear())}-${String(time.getMonth() + 1).padStart(2, '0')}`;
}

export type ReportOutcome = OutcomeKind | 'withdrawn' | 'sent-elsewhere';

export type SampleCount = {
  /** Null where there is none, or no single one. */
  lab: string | null;
  /** Null too for a control. */
  sampleType: string | null;
  control: boolean;
  outcome: ReportOutcome;
  samples: number;
};

export const REPEAT_KINDS = ['again', 'corrected', 'toppedUp', 'interim'] as const;
export type RepeatKind = (typeof REPEAT_KINDS)[number];

export type ExpiringCredits = {
  state: 'current' | 'last-seen' | 'unknown';
  email: string | null;
  seenAt: string | null;
  /** Null when unknown. */
  expiring: { sampleType: string; left: number; expiresAt: string }[] | null;
};

export type MonthReport = {
  month: string;
  /** Controls too. */
  samples: number;
  counts: SampleCount[];
  /** How often a sample went into an analysis of each kind. */
  repeats: Record<RepeatKind, number>;
  /** Over the samples whose results are saved; `notSaved` were analysed, but are not. */
  turnaround: { samples: number; notSaved: number; medianSeconds: number | null; p90Seconds: number | null };
  credits: ExpiringCredits;
  /** False when the service could not say how the analyses are. */
  isFresh: boolean;
};
