/** What became of a sample. Scripts read these: add fields, change none. */
export const SAMPLE_ROLES = ['sample', 'negative-control', 'positive-control'] as const;
export type SampleRole = (typeof SAMPLE_ROLES)[number];

/** The outcomes of a sample that is in no analysis. */
export const UNSENT_OUTCOMES = ['no-reads', 'failed-qc', 'left-out'] as const;

export type OutcomeKind =
  | 'waiting'
  | 'analysing'
  | 'analysed'
  | 'analysis-failed'
  | 'superseded'
  | 'cancelled'
  | (typeof UNSENT_OUTCOMES)[number];

export type Sender = { workstation: string; email: string };

export type Outcome = {
  /** The lab's own name. */
  sample: string;
  /** Its name at the service; null if nothing of it was sent. */
  remoteName: string | null;
  barcode: string | null;
  run: string | null;
  role: SampleRole;
  outcome: OutcomeKind;
  reason: string | null;
  jobId: string | null;
  interim: boolean;
  /** As sequenced. Null unless every file of it was read to its end. */
  reads: number | null;
  bases: number | null;
  meanQuality: number | null;
  /** Removed before upload. */
  hostReads: number | null;
  /** What host removal left of `reads`. Absent without it. */
  readsSent?: number;
  /** Absent unless another workstation sent its analysis. */
  sentFrom?: Sender;
};

export function isUnsent({ outcome }: Pick<Outcome, 'outcome'>): boolean {
  return UNSENT_OUTCOMES.some((unsent) => unsent === outcome);
}

/** Its submission here was given up because another workstation had sent the same reads, so nothing is missing. */
export function wasLeftToOther({ outcome, sentFrom }: Outcome): boolean {
  return outcome === 'cancelled' && sentFrom !== undefined;
}
