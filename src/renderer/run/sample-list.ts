import { isUnsent, wasLeftToOther, type Outcome } from '../../shared/outcome';
import { whyInWords } from '../../shared/outcome-wording';

export type ListedSample = Outcome & { outputs?: string[] };

/** It has no result, and none is on its way. */
const isTroubled = (sample: Outcome): boolean =>
  isUnsent(sample) ||
  sample.outcome === 'analysis-failed' ||
  (sample.outcome === 'cancelled' && !wasLeftToOther(sample));

/** Those whose name, code or barcode holds `text`: troubles first, and otherwise in the run's order. */
export function listed(samples: readonly ListedSample[], text: string): ListedSample[] {
  const wanted = text.trim().toLowerCase();
  return samples
    .filter(({ sample, remoteName, barcode }) =>
      [sample, remoteName, barcode].some((name) => name?.toLowerCase().includes(wanted)),
    )
    .sort((a, b) => Number(isTroubled(b)) - Number(isTroubled(a)));
}

/** A reason that most of many samples share is said once, so that the other reasons stand out. */
export function commonReason(samples: readonly Outcome[]): { reason: string; count: number } | null {
  for (const [reason, { length: count }] of Map.groupBy(samples, whyInWords))
    if (reason !== '' && count > 2 && count > samples.length / 2) return { reason, count };
  return null;
}
