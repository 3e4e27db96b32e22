/** What a sample sheet says, whatever its format. */
import { z } from 'zod';
import { draftSample } from './draft-sample';
import { problem } from './problem';

const cell = z.string().nullable();

/** One sample. Null is an empty cell, which says nothing. */
const sheetRow = draftSample
  .pick({
    project: true,
    negativeControl: true,
    positiveControl: true,
    sampleType: true,
    moleculeType: true,
    lab: true,
  })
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
    /** Its lanes, where the sheet names files: one file or two mates each, as written. */
    files: z.array(z.object({ first: z.string(), second: cell })).optional(),
    /** Under each heading as written. */
    metadata: z.record(z.string(), z.string()),
  });

/** A sheet as it was saved, from which any mapping can read it again. */
const sheetCells = z.object({
  worksheets: z.array(z.array(z.object({ row: z.number(), cells: z.array(z.string()) }))),
  problems: z.array(problem),
  /** It came among the reads, so it stops nothing if it is no sheet. */
  isSweptUp: z.boolean().optional(),
  /** Stands for the mapping that gave the sheet its rows. */
  readWith: z.string().optional(),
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
  /** It has no column for names. One of the `unexplained` headings may be that column. */
  noNames: z.object({ unexplained: z.array(z.string()) }).optional(),
  problems: z.array(problem),
  cells: sheetCells.optional(),
  /** For a sheet given to several runs at once, by row number: what has reads in any, and what fits several. */
  shared: z
    .object({
      runs: z.array(z.string()).optional(),
      withReads: z.array(z.number()),
      contested: z.array(z.object({ row: z.number(), runs: z.array(z.string()) })),
    })
    .optional(),
});

export type SheetRow = z.infer<typeof sheetRow>;
export type SheetCells = z.infer<typeof sheetCells>;
export type Sheet = z.infer<typeof sheet>;
