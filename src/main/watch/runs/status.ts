/** Where a run stands: a code with its facts. `wording.ts` puts it into words. */
import { z } from 'zod';
import type { RunState } from '../../../shared/watch';

/** What another part found, such as an instrument or a check. It is only ever shown. */
const cause = z.string().default('');
const workstation = z.string();
const optional = z.string().nullable().default(null);

const is = <const Code extends string, Facts extends z.ZodRawShape>(codes: Code[], facts: Facts) =>
  z.object({
    code: z.literal(codes),
    /** Format 1 stored a sentence in place of facts. */
    format1Words: z.string().optional(),
    ...facts,
  });

export const runStatus = z.discriminatedUnion('code', [
  is(['new', 'quiet', 'batch', 'other-folder', 'signed-out', 'needs-approval', 'nothing-to-send'], {}),
  is(['queued', 'queued-as-it-was', 'nothing-new', 'old'], {}),
  is(['cancelled', 'dismissed'], { workstation: workstation.optional() }),
  is(['lab-folder', 'claim-unreadable'], { cause }),
  is(['with-other', 'taken-over', 'differs-from-other'], { workstation }),
  is(['sent-by-other'], { workstation, jobIds: z.array(z.string()) }),
  is(['cannot-follow'], { workstation, cause }),
  is(['marker', 'promised-files', 'expected-files', 'not-whole', 'network', 'unreadable'], { cause }),
  is(['sheet-mismatch', 'mixed-reads'], { cause }),
  is(['nothing-chosen'], { cause, isSentElsewhere: z.boolean().optional() }),
  is(['stalled'], { why: z.enum(['failed', 'silent', 'damaged']).default('failed'), cause }),
  is(['needs-sheet'], { stillChanging: optional, passedOver: optional }),
  is(['needs-control'], { analysis: z.string().default('') }),
  is(['gone'], { isOverdue: z.boolean().default(false) }),
  is(['copy'], { of: z.string().default(''), isFinal: z.boolean().default(true) }),
  is(['late-files'], { firstName: z.string().default(''), count: z.number().default(0) }),
  is(['already-sent'], { name: z.string().default(''), submissionIds: z.array(z.string()).default([]) }),
  is(['partly-sent'], { name: z.string().default(''), fromRun: optional }),
  is(['problem'], { problem: z.string(), cause }),
]);

export type RunStatus = z.infer<typeof runStatus>;

export function stateOf(status: RunStatus): RunState {
  switch (status.code) {
    case 'new':
    case 'quiet':
    case 'batch':
    case 'marker':
    case 'promised-files':
    case 'expected-files':
    case 'not-whole':
    case 'needs-sheet':
    case 'other-folder':
    case 'signed-out':
    case 'network':
    case 'lab-folder':
    case 'with-other':
    case 'taken-over':
      return 'waiting';
    case 'stalled':
    case 'unreadable':
    case 'problem':
    case 'sheet-mismatch':
    case 'mixed-reads':
    case 'needs-control':
    case 'needs-approval':
    case 'nothing-to-send':
    case 'late-files':
    case 'partly-sent':
    case 'claim-unreadable':
    case 'cannot-follow':
    case 'differs-from-other':
      return 'attention';
    case 'gone':
      return status.isOverdue ? 'attention' : 'waiting';
    case 'copy':
      return status.isFinal ? 'skipped' : 'waiting';
    case 'queued':
    case 'queued-as-it-was':
    case 'already-sent':
    case 'sent-by-other':
      return 'queued';
    case 'nothing-chosen':
    case 'nothing-new':
    case 'cancelled':
    case 'dismissed':
      return 'skipped';
    case 'old':
      return 'old';
  }
}

/** The code that screens and scripts see. */
export function codeOf(status: RunStatus): string {
  return status.code === 'problem' ? status.problem : status.code;
}

/** Another workstation has its claim, or may have, so what a person asked here would not count. */
export function isOutOfHand({ code }: RunStatus): boolean {
  return code === 'with-other' || code === 'lab-folder' || code === 'claim-unreadable';
}

export function isQueued({ code }: RunStatus): boolean {
  return code === 'queued' || code === 'queued-as-it-was';
}

/** The run goes on when a person approves it. */
export function awaitsApproval({ code }: RunStatus): boolean {
  return (
    code === 'needs-approval' ||
    code === 'needs-control' ||
    code === 'sheet-mismatch' ||
    code === 'mixed-reads' ||
    code === 'cannot-follow'
  );
}
