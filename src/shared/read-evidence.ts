import { z } from 'zod';

/** What a whole file's reads say of where they belong. It is kept for every file, so it stays small. */
export const readEvidence = z.object({
  /** Reads by barcode or index, the commonest only. Unclassified reads are not in it. */
  barcodes: z.record(z.string(), z.number()),
  /** Of its reads' names and bases, modulo 2³². A joined file's is the sum of its parts', in any order. */
  sum: z.number(),
  /** A few reads, eight hex digits each, chosen by content: a joined file shares each with one of its parts. */
  marks: z.string(),
  /** Tells the same reads in another order apart. */
  order: z.string(),
  /** Of its bytes. Only for a file that an instrument may list with its checksum. */
  sha256: z.string().optional(),
});
export type ReadEvidence = z.infer<typeof readEvidence>;
