import { z } from 'zod';
import { problem } from '../../shared/problem';
import { readEvidence } from '../../shared/read-evidence';

export const checkDepth = z.enum(['quick', 'full']);
export type CheckDepth = z.infer<typeof checkDepth>;

/** What checking one file found. It passes when no problem is an error. One is stored for every source. */
export const readsReport = z.object({
  depth: checkDepth,
  problems: z.array(problem),
  compressed: z.boolean(),
  /** Whether its last record ends in a newline; null where only a full check could tell. */
  endsInNewline: z.boolean().nullable(),
  endsInBlankLines: z.boolean().default(false),
  /** Without the mark of a mate. Null when it has no reads. */
  firstId: z.string().nullable().default(null),
  /** Null unless it was read to its end. The digests depend on order, but not on compression or line endings. */
  whole: z
    .object({
      reads: z.number(),
      idsDigest: z.string(),
      readsDigest: z.string(),
      /** As in a tally. The checks of ledger format 1 lack these, and the evidence. */
      bases: z.number().optional(),
      scoredBases: z.number().optional(),
      errors: z.number().optional(),
      evidence: readEvidence.optional(),
    })
    .nullable()
    .default(null),
});
export type ReadsReport = z.infer<typeof readsReport>;
