/** Samples plus options, not yet sent. */
import { z } from 'zod';
import { chosenOptions } from './options';
import { problem } from './problem';
import { MOLECULE_TYPES, SAMPLE_TYPES } from './service/enums';
import { metadataRow } from './service/requests';
import { sourceFile } from './source-file';

export const readsFormat = z.enum(['fastq', 'fastq.gz', 'bam']);

export const draftFile = sourceFile.extend({
  format: readsFormat,
  mate: z.literal([1, 2]).nullable(),
  /** One lane or batch of one sample. Two mates share it, and no other file in the draft does. */
  unit: z.string(),
  lane: z.number().nullable(),
  batch: z.number().nullable(),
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
  metadata: metadataRow,
  /** These three override the draft's options, and so split a mixed run. */
  sampleType: z.enum(SAMPLE_TYPES).nullable(),
  moleculeType: z.enum(MOLECULE_TYPES).nullable(),
  lab: z.string().nullable(),
  /** In sending order: by lane, then batch, then mate. */
  files: z.array(draftFile),
});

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

export const REASON_LIMIT = 1000;

export const draft = z.object({
  id: z.string(),
  /** The submission that it runs again or, with a reason, corrects. */
  follows: z.object({ submissionId: z.string(), name: z.string(), reason: z.string().nullable() }).optional(),
  /** The dropped paths that it was read from. */
  roots: z.array(z.string()),
  /** Null for loose files. */
  run: runFacts.nullable(),
  defaultName: z.string(),
  samples: z.array(draftSample),
  leftOut: z.array(leftOut),
  /** Left-out paths that a person put back. */
  putBack: z.array(z.string()),
  /** From reading the files. One whose path is a sample's file counts only while that sample is sent. */
  problems: z.array(problem),
  /** The sheets applied, the run's own first. */
  sheets: z.array(z.object({ path: z.string(), namesSamples: z.boolean(), problems: z.array(problem) })),
  detected: chosenOptions.pick({ platform: true, kit: true, moleculeType: true }),
  /** Why the platform and kit are thought to be these, a sentence each. */
  evidence: z.array(z.string()),
  /** The run files or an R2 show paired reads, so an R1 alone is missing its mate. */
  expectsMates: z.boolean(),
  chosen: chosenOptions,
  join: z.boolean(),
  /** Whether, in a mixed run, a negative control joins every analysis of its lab. */
  shareControls: z.boolean(),
  /** What a person changed, in words, for the record. */
  edits: z.array(z.string()),
});

export type ReadsFormat = z.infer<typeof readsFormat>;
export type DraftFile = z.infer<typeof draftFile>;
export type DraftSample = z.infer<typeof draftSample>;
export type LeftOut = z.infer<typeof leftOut>;
export type RunFacts = z.infer<typeof runFacts>;
export type Draft = z.infer<typeof draft>;

const CONTROL_NAME =
  /(^|[^a-z0-9])(ntc|no[ _-]?template[ _-]?control|neg(ative)?[ _-]?(control|ctrl))\d*($|[^a-z0-9])/i;

/** Where nothing has said, only a name that can mean nothing else makes a control. */
export function isNegativeControl({
  negativeControl,
  name,
}: Pick<DraftSample, 'negativeControl' | 'name'>): boolean {
  return negativeControl ?? CONTROL_NAME.test(name);
}
