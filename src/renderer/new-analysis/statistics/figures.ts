import { formatCount } from '../../../shared/format';
import type { ReadStats } from '../../../shared/read-stats';
import { formatQuality } from '../../../shared/yields';
import { formatBases } from '../../wording';

export const FIGURES: { label: string; width: number; of: (stats: ReadStats) => string }[] = [
  { label: 'Reads', width: 92, of: ({ reads }) => formatCount(reads) },
  { label: 'Bases', width: 72, of: ({ bases }) => formatBases(bases) },
  { label: 'N50', width: 62, of: ({ n50 }) => formatCount(n50) },
  { label: 'GC', width: 58, of: ({ gcPercent }) => `${gcPercent.toFixed(1)}%` },
  {
    label: 'Mean quality',
    width: 62,
    of: ({ meanQuality }) => (meanQuality === null ? '–' : formatQuality(meanQuality)),
  },
];

export const PLOTS = [
  { key: 'lengths', label: 'Read length' },
  { key: 'qualities', label: 'Read quality' },
] as const;
