import { isNegativeControl, type Draft, type DraftFile } from '../../../shared/draft';
import { sumOf } from '../../support/collections';
import { chosenFiles, chosenSamples } from './parts';
import type { RunRecord } from './run';

const YIELD_POINTS = 60;

/** What the screen shows of a run's closed, whole files. */
export function progressOf(
  drafts: readonly Draft[],
  readsOf: (file: DraftFile) => number | undefined,
): Pick<RunRecord, 'samples' | 'yield'> {
  const totals = { reads: 0, bytes: 0 };
  const points = chosenFiles(drafts)
    .sort((a, b) => a.mtimeMs - b.mtimeMs)
    .map((file) => ({
      time: Math.round(file.mtimeMs),
      reads: (totals.reads += readsOf(file) ?? 0),
      bytes: (totals.bytes += file.size),
    }));
  const step = Math.ceil(points.length / YIELD_POINTS);
  return {
    samples: chosenSamples(drafts).map((sample) => ({
      id: sample.id,
      name: sample.name,
      negativeControl: isNegativeControl(sample),
      files: sample.files.length,
      bytes: sumOf(sample.files, ({ size }) => size),
    })),
    yield: points.filter((_, index) => (points.length - 1 - index) % step === 0),
  };
}
