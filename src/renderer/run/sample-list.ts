import { isUnsent, type Outcome } from '../../shared/outcome';

export type ListedSample = Outcome & { outputs?: string[] };

/** It has no result, and none is on its way. */
export const isTroubled = (sample: Outcome): boolean =>
  isUnsent(sample) || sample.outcome === 'analysis-failed' || sample.outcome === 'cancelled';

/** Those whose name, code or barcode holds `text`: troubles first, and otherwise in the run's order. */
export function listed(samples: readonly ListedSample[], text: string): ListedSample[] {
  const wanted = text.trim().toLowerCase();
  return samples
    .filter(({ sample, remoteName, barcode }) =>
      [sample, remoteName, barcode].some((name) => name?.toLowerCase().includes(wanted)),
    )
    .sort((a, b) => Number(isTroubled(b)) - Number(isTroubled(a)));
}
