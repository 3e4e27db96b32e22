/** The four things that a draft is made from. Each is stored as it was given, and none is changed in place. */
import { z } from 'zod';
import { lockedOptions } from './locked-options';
import { draftSample, leftOut, missingSample, runFacts } from './draft-sample';
import { chosenOptions, NAME_LIMIT } from './options';
import { problem } from './problem';
import { metadataRow } from './service/requests';
import { sheet } from './sheet';
import { topUp } from './top-up';

/** The instrument's own list of a run's files. */
const hashList = z.object({
  path: z.string(),
  isWhole: z.boolean(),
  /** Of the listed files that were found, by `folder/name`. */
  sha256: z.record(z.string(), z.string()),
  /** Listed for the dropped folders, and not there. The sample is null where none of its files is. */
  absent: z.array(z.object({ path: z.string(), sampleId: z.string().nullable() })),
});

/** A run, or one platform's loose files, as the files alone show it. */
export const found = z.object({
  /** The dropped paths that it was read from. */
  roots: z.array(z.string()),
  /** Null for loose files. */
  run: runFacts.nullable(),
  /** Only some of the run's folders or files were chosen, so its sheet's other rows are not missed. */
  isPartOfRun: z.boolean(),
  defaultName: z.string(),
  samples: z.array(draftSample),
  /** Those whose files are all empty. */
  missing: z.array(missingSample),
  leftOut: z.array(leftOut),
  /** One whose path is a sample's file counts only while that sample is sent. */
  problems: z.array(problem),
  /** Those that the instrument wrote or used. */
  ownSheets: z.array(sheet),
  hashList: hashList.optional(),
  detected: chosenOptions.pick({ platform: true, kit: true, moleculeType: true }),
  /** Why the platform and kit are thought to be these, a sentence each. */
  evidence: z.array(z.string()),
  /** The run files or an R2 show paired reads, so an R1 alone is missing its mate. */
  expectsMates: z.boolean(),
});

const patterns = z.array(z.string());

export const rules = z.object({
  /** In a watched folder, `name` is a template. */
  options: chosenOptions,
  /** The policy's, which lie over these and over every edit. */
  locked: lockedOptions.optional(),
  join: z.boolean(),
  folder: z
    .object({
      path: z.string(),
      filters: z.object({ path: patterns, barcode: patterns, alias: patterns, project: patterns }),
      resultsDir: z.string().nullable(),
    })
    .nullable(),
});

/** A sample's id changes when a late file regroups it, and one of its files then still finds it. */
const sampleRef = z.object({ id: z.string(), fingerprint: z.string() });

export const sampleFields = draftSample
  .pick({ sampleType: true, moleculeType: true, lab: true })
  .extend({
    name: z.string().max(NAME_LIMIT),
    excluded: z.boolean(),
    negativeControl: z.boolean(),
    positiveControl: z.boolean(),
    /** Merged in; an empty string clears a key. */
    metadata: metadataRow,
  })
  .partial();

export const sheetReport = z.object({
  path: z.string(),
  namesSamples: z.boolean(),
  /** The ids of the samples that it has a row for. */
  listed: z.array(z.string()).optional(),
  rowsWithoutReads: z.number().optional(),
  problems: z.array(problem),
});

/** One thing that a person did. */
export const edit = z.discriminatedUnion('type', [
  /** Only what was changed, so that the other options still follow the rules. */
  z.object({
    type: z.literal('options'),
    set: chosenOptions,
    cleared: z.array(chosenOptions.keyof()),
    join: z.boolean().optional(),
    shareControls: z.boolean().optional(),
  }),
  z.object({ type: z.literal('samples'), changes: z.array(sampleFields.extend({ sample: sampleRef })) }),
  /** The first keeps its name and gets the others' files. */
  z.object({ type: z.literal('merge'), samples: z.array(sampleRef) }),
  /** Each of these lanes or batches becomes a sample of its own. */
  z.object({ type: z.literal('split'), sample: sampleRef, units: z.array(z.string()) }),
  /** Left-out `paths` are taken when the files are looked for; `samples` are sent after all. */
  z.object({ type: z.literal('put-back'), paths: z.array(z.string()), samples: z.array(sampleRef) }),
  /** Takes the place of every sheet given before it. */
  z.object({ type: z.literal('import-sheet'), sheet }),
  z.object({ type: z.literal('dismiss-problems'), path: z.string(), problems: z.array(problem) }),
  /** Each goes to the sample that has its name when all edits are made. */
  z.object({ type: z.literal('top-up'), samples: z.array(topUp) }),
  /** These samples, or with none given all, are sent although they fail a limit. */
  z.object({ type: z.literal('override-qc'), reason: z.string(), samples: z.array(sampleRef).optional() }),
  /** The run goes although it is not as its instrument listed it. */
  z.object({ type: z.literal('allow-incomplete') }),
  /** Format 1 kept only what a person's edits and sheets had made of each sample. */
  z.object({
    type: z.literal('carried-over'),
    samples: z.array(draftSample.omit({ files: true }).extend({ paths: z.array(z.string()) })),
    sheets: z.array(sheetReport),
    putBack: z.array(z.string()),
    notes: z.array(z.string()),
  }),
]);

export const inputs = z.object({
  found,
  rules,
  /** Given with the files, on a command line or in a folder of sheets. An imported one replaces it. */
  sheet: sheet.nullable(),
  edits: z.array(edit),
  /** When one analysis of a mixed run is opened again: the ids of the samples that are in the others. */
  elsewhere: z.array(z.string()).optional(),
  /** More reads may come, as in a growing run or an interim analysis, so no limit judges these. */
  isPartial: z.boolean().optional(),
});

export type Found = z.infer<typeof found>;
export type HashList = z.infer<typeof hashList>;
export type Rules = z.infer<typeof rules>;
export type SampleRef = z.infer<typeof sampleRef>;
export type SampleFields = z.infer<typeof sampleFields>;
export type SheetReport = z.infer<typeof sheetReport>;
export type Edit = z.infer<typeof edit>;
export type EditOf<Type extends Edit['type']> = Extract<Edit, { type: Type }>;
export type Inputs = z.infer<typeof inputs>;

export const NO_RULES: Rules = { options: {}, join: false, folder: null };

/** The left-out paths that a person wants after all. Finding the files needs them. */
export function putBackOf(edits: readonly Edit[]): string[] {
  return edits.flatMap((own) =>
    own.type === 'put-back' ? own.paths : own.type === 'carried-over' ? own.putBack : [],
  );
}
