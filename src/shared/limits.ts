/** The limits that a lab sets on its reads, how one is written, and what they say of a draft. */

import { formatCount } from './format';

/** The most characters in a person's reason for an override or a correction. */
export const REASON_LIMIT = 1000;
export const FAILED_QC = 'failed-qc';
export const NOT_MEASURED = 'not-measured';

const NUMBERS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const MAX_QUALITY = 93;
const MULTIPLES: Partial<Record<string, number>> = { k: 1e3, m: 1e6, g: 1e9 };

export const LIMIT_KEYS = ['minReads', 'minBases', 'minQuality', 'maxControlReads'] as const;
export type LimitKey = (typeof LIMIT_KEYS)[number];
export type Limits = Partial<Record<LimitKey, number>>;

/** Completes "Give …" and "must be …". */
export function formOf(key: LimitKey): string {
  return key === 'minQuality'
    ? `a Phred score from 0 to ${String(MAX_QUALITY)}, such as 10 or 12.5`
    : 'a whole number, such as 5000, 20k or 1.5M';
}

/** Undefined for text that is no such limit. A comma before one or two digits is a decimal one; before three it groups thousands. */
export function parseLimit(key: LimitKey, written: string): number | undefined {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/,(?=\d{1,2}(?!\d))/, '.');
  if (key === 'minQuality') {
    const score = Number(/^q?(\d*\.?\d+)$/.exec(text)?.[1]);
    return score <= MAX_QUALITY ? score : undefined;
  }
  const [, amount, unit = ''] =
    /^(\d*\.?\d+|[1-9]\d{0,2}(?:,\d{3})+(?!\s*[kmg])) ?([kmg]?)$/.exec(text) ?? [];
  // "5.000" is five thousand in much of the world, and must not pass for five.
  if (unit === '' && amount?.includes('.')) return undefined;
  const count = Number((Number(amount?.replaceAll(',', '')) * (MULTIPLES[unit] ?? 1)).toPrecision(15));
  return Number.isSafeInteger(count) ? count : undefined;
}

/** A least figure of 0 turns off a preset's limit, whereas a control may be allowed no reads at all. */
export function hasLimits({ minReads, minBases, minQuality, maxControlReads }: Limits): boolean {
  return [minReads, minBases, minQuality].some(Boolean) || maxControlReads !== undefined;
}

export type QcFailure = {
  id: string;
  name: string;
  reason: string;
  /** A negative control, which holds its run. Any other sample is left out. */
  holdsRun: boolean;
  /** It fails a limit that the policy locks, which nobody can override. */
  isLocked: boolean;
  /** Why a person had it sent all the same. */
  override: string | null;
};

export const NO_OVERRIDE = 'A limit that your administrator has locked cannot be overridden.';

export type Verdict = {
  failures: QcFailure[];
  /** Negative controls aside, how many samples were judged, and the names of those that are to be sequenced again. */
  total: number;
  toRepeat: string[];
};

/** "93 of 96 passed; repeat these three" */
export function passedInWords(total: number, failed: number): string {
  const which = failed === 1 ? 'this one' : `these ${NUMBERS[failed - 2] ?? formatCount(failed)}`;
  return `${formatCount(total - failed)} of ${formatCount(total)} passed; repeat ${which}`;
}
