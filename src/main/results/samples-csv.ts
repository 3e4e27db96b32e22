import { toCsv } from '../../shared/csv';
import type { SampleOutputs } from './sample-outputs';

/** A LIMS may read these by position: add at the end. */
const FIELDS = [
  'sample',
  'remoteName',
  'barcode',
  'run',
  'role',
  'outcome',
  'reason',
  'jobId',
  'interim',
  'reads',
  'bases',
  'meanQuality',
  'hostReads',
] as const;

/** No saved file has a "|" in its name. */
export function samplesCsv(samples: readonly SampleOutputs[]): string {
  return toCsv([
    [...FIELDS, 'outputs'],
    ...samples.map((sample) => [
      ...FIELDS.map((field) => String(sample[field] ?? '')),
      sample.outputs.join('|'),
    ]),
  ]);
}
