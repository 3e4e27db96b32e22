/** Drafts built in memory, for rules that never touch a file. */
import { draftOf as planned } from '../../src/main/intake/plan/draft';
import { NO_RULES, type Found, type Inputs } from '../../src/shared/inputs';
import type { Draft } from '../../src/shared/draft';
import type { DraftFile, DraftSample } from '../../src/shared/draft-sample';

export const fileOf = (path: string, fields: Partial<DraftFile> = {}): DraftFile => ({
  path,
  size: 1000,
  mtimeMs: 0,
  ctimeMs: 0,
  fingerprint: path,
  format: path.endsWith('.bam') ? 'bam' : path.endsWith('.gz') ? 'fastq.gz' : 'fastq',
  mate: null,
  unit: path,
  lane: null,
  batch: null,
  ...fields,
});

export const sampleOf = (name: string, fields: Partial<DraftSample> = {}): DraftSample => ({
  id: name,
  name,
  knownAs: [name],
  barcode: null,
  project: null,
  exclusion: null,
  negativeControl: null,
  metadata: {},
  sampleType: null,
  moleculeType: null,
  lab: null,
  files: [fileOf(`/reads/${name}.fastq.gz`)],
  ...fields,
});

export const inputsOf = (
  samples: DraftSample[],
  found: Partial<Found> = {},
  rest: Partial<Inputs> = {},
): Inputs => ({
  found: {
    roots: ['/reads'],
    run: null,
    isPartOfRun: false,
    defaultName: 'reads',
    samples,
    missing: [],
    leftOut: [],
    problems: [],
    ownSheets: [],
    detected: {},
    evidence: [],
    expectsMates: false,
    ...found,
  },
  rules: NO_RULES,
  sheet: null,
  edits: [],
  ...rest,
});

export const draftOf = (samples: DraftSample[], fields: Partial<Draft> = {}): Draft => ({
  ...planned(inputsOf(samples)),
  ...fields,
});
