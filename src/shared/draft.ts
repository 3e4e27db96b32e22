/** What would be sent: the value of `draftOf(inputs)`. Nobody edits it; an edit is one more input. */
import { z } from 'zod';
import type { Found, Inputs, SheetReport } from './inputs';
import type { Verdict } from './limits';
import type { ChosenOptions } from './options';

/** Where a draft came from, unless it was dropped. */
export const draftOrigin = z.object({
  /** The submission that it runs again or, with a reason, corrects. */
  follows: z.object({ submissionId: z.string(), name: z.string(), reason: z.string().nullable() }).optional(),
  /** The held submission that it takes the place of. */
  reopens: z.string().optional(),
  /** The watched run whose own draft it is. */
  runId: z.number().optional(),
});
export type DraftOrigin = z.infer<typeof draftOrigin>;

export type Draft = Omit<Found, 'ownSheets'> &
  DraftOrigin & {
    inputs: Inputs;
    /** The sheets applied, the run's own first. */
    sheets: SheetReport[];
    /** The ids of the samples that a sheet has a row for. */
    listed: string[];
    chosen: ChosenOptions;
    join: boolean;
    /** Whether, in a mixed run, a control joins every analysis of its lab. */
    shareControls: boolean;
    /** What a person changed, in words, for the record. */
    edits: string[];
    /** Absent where no limit applies. */
    verdict?: Verdict;
  };
