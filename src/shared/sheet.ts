/** What a sample sheet says, whatever its format. */
import { z } from 'zod';
import { draftSample } from './draft-sample';
import { problem } from './problem';

const cell = z.string().nullable();

/** One sample. Null is an empty cell, which says nothing. */
const sheetRow = draftSample
  .pick({ project: true, negativeControl: true, sampleType: true, moleculeType: true, lab: true })
  .extend({
    /** As a spreadsheet numbers it; the first, for a sample that has several. */
    row: z.number(),
    /** A table's `sample`; Illumina's Sample_Name, or else its Sample_ID. */
    name: cell,
    /** Illumina's Sample_ID. */
    id: cell,
    /** As `standardBarcode` spells it. */
    barcode: cell,
    alias: cell,
    flowCell: cell,
    position: cell,
    /** Under each heading as written. */
    metadata: z.record(z.string(), z.string()),
  });

export const sheet = z.object({
  path: z.string(),
  kind: z.enum(['illumina', 'minknow', 'table']),
  runName: cell,
  paired: z.boolean().nullable(),
  productCode: cell,
  kit: cell,
  rows: z.array(sheetRow),
  /** It has a column for names, and no row fills it in. */
  hasBlankNames: z.boolean().optional(),
  problems: z.array(problem),
  /** For a sheet given to several runs at once, by row number: what has reads in any, and what fits several. */
  shared: z
    .object({
      withReads: z.array(z.number()),
      contested: z.array(z.object({ row: z.number(), runs: z.array(z.string()) })),
    })
    .optional(),
});

export type SheetRow = z.infer<typeof sheetRow>;
export type Sheet = z.infer<typeof sheet>;
