/** What a draft is made of: its run, its samples and their files, and what was left out. */
import { z } from 'zod';
import type { SampleRole } from './outcome';
import { fileMeasure } from './read-stats';
import { MOLECULE_TYPES, SAMPLE_TYPES } from './service/enums';
import { metadataRow } from './service/requests';
import { sourceFile } from './source-file';
import { topUp } from './top-up';

export const readsFormat = z.enum(['fastq', 'fastq.gz', 'bam']);

export const draftFile = sourceFile.extend({
  format: readsFormat,
  mate: z.literal([1, 2]).nullable(),
  /** One lane or batch of one sample. Two mates share it, and no other file in the draft does. */
  unit: z.string(),
  lane: z.number().nullable(),
  batch: z.number().nullable(),
  /** Known once the file has been read to its end. */
  measure: fileMeasure.optional(),
});

const reasoned = z.object({ code: z.string(), reason: z.string() });

export const draftSample = z.object({
  /** The same each time its files are read, wherever the run's folder is and however far it has grown. */
  id: z.string(),
  name: z.string(),
  /** What the instrument called it: the names by which a sheet can know it. */
  knownAs: z.array(z.string()),
  /** Such as barcode01, bc2023 or IonXpress_033; null where samples are demultiplexed by name. */
  barcode: z.string().nullable(),
  project: z.string().nullable(),
  /** Why it is not sent. Null when it is. */
  exclusion: reasoned.nullable(),
  /** Null until a sheet or a person has said; see `isNegativeControl`. */
  negativeControl: z.boolean().nullable(),
  /** Absent until a sheet or a person has said; see `roleOf`. */
  positiveControl: z.boolean().optional(),
  metadata: metadataRow,
  /** These three override the draft's options, and so split a mixed run. */
  sampleType: z.enum(SAMPLE_TYPES).nullable(),
  moleculeType: z.enum(MOLECULE_TYPES).nullable(),
  lab: z.string().nullable(),
  /** In sending order: by lane, then batch, then mate. */
  files: z.array(draftFile),
  /** How its first file begins. A BAM's read groups are part of `header`. */
  firstReads: z.object({ header: z.string(), meanLength: z.number() }).optional(),
  /** Its reads from other runs, once a person has added them. */
  topUp: topUp.optional(),
});

/** A sample that a sheet's row or an empty file names, and that has no reads. */
export const missingSample = draftSample
  .pick({ id: true, name: true, barcode: true, negativeControl: true, positiveControl: true, metadata: true })
  .extend({ sheet: z.object({ path: z.string(), row: z.number() }).nullable() });

/** A file, or a folder that stands for its contents. Only reads are `restorable`. */
export const leftOut = reasoned.extend({ path: z.string(), restorable: z.boolean() });

export const runFacts = z.object({
  /** The instrument's own id for the run, where it has one. */
  id: z.string().nullable(),
  /** Every id by which its reads' names or headers may point to it: a Nanopore run has two. */
  marks: z.array(z.string()).optional(),
  name: z.string(),
  folder: z.string(),
  instrument: z.string(),
  flowCell: z.string().nullable(),
  position: z.string().nullable(),
  /** YYYY-MM-DD, as the instrument wrote it. */
  date: z.string().nullable(),
});

export type ReadsFormat = z.infer<typeof readsFormat>;
export type DraftFile = z.infer<typeof draftFile>;
export type DraftSample = z.infer<typeof draftSample>;
export type MissingSample = z.infer<typeof missingSample>;
export type LeftOut = z.infer<typeof leftOut>;
export type RunFacts = z.infer<typeof runFacts>;

const CONTROL_NAME =
  /(^|[^a-z0-9])(ntc|no[ _-]?template[ _-]?control|neg(ative)?[ _-]?(control|ctrl))\d*($|[^a-z0-9])/i;

const POSITIVE_NAME = /(^|[^a-z0-9])pos(itive)?[ _-]?(control|ctrl)\d*($|[^a-z0-9])/i;

/** Where nothing has said, only a name that can mean nothing else makes a control. */
export function isNegativeControl({
  negativeControl,
  name,
}: Pick<DraftSample, 'negativeControl' | 'name'>): boolean {
  return negativeControl ?? CONTROL_NAME.test(name);
}

type WithRole = Pick<DraftSample, 'negativeControl' | 'positiveControl' | 'name'>;

export function roleOf(sample: WithRole): SampleRole {
  if (isNegativeControl(sample)) return 'negative-control';
  return (sample.positiveControl ?? POSITIVE_NAME.test(sample.name)) ? 'positive-control' : 'sample';
}

/** Negative or positive: it goes with its run's specimens, and is no analysis by itself. */
export function isControl(sample: WithRole): boolean {
  return roleOf(sample) !== 'sample';
}

/** What a sample says of itself once its role is settled. */
export function flagsOf(role: SampleRole): { negativeControl: boolean; positiveControl: boolean } {
  return { negativeControl: role === 'negative-control', positiveControl: role === 'positive-control' };
}

/** Those that are to be sent. */
export function included(samples: readonly DraftSample[]): DraftSample[] {
  return samples.filter(({ exclusion }) => !exclusion);
}
