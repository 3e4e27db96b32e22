/** Every sample of a draft as the ledger will know it, sent or not. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import {
  isNegativeControl,
  roleOf,
  type DraftSample,
  type MissingSample,
} from '../../../shared/draft-sample';
import { FAILED_QC } from '../../../shared/limits';
import type { SampleRole, UNSENT_OUTCOMES } from '../../../shared/outcome';
import type { MetadataRow } from '../../../shared/service/requests';
import type { Yield } from '../../../shared/yields';
import { yieldOf } from './limits';
import { inLabTerms } from './metadata';
import type { NamedSample } from './remote-names';

type Described = {
  /** Its identity within its run. */
  id: string;
  name: string;
  barcode: string | null;
  role: SampleRole;
  metadata: MetadataRow;
};

export type PlannedSample = Described & { stem: string; negativeControl: boolean };

export type UnsentSample = Described &
  Partial<Yield> & {
    outcome: (typeof UNSENT_OUTCOMES)[number];
    code: string;
    reason: string;
    /** A sheet names it. */
    listed: boolean;
  };

function described(sample: DraftSample | MissingSample): Described {
  const { id, name, barcode, metadata } = sample;
  return { id, name, barcode, metadata, role: roleOf(sample) };
}

export function plannedSample({ sample, stem }: NamedSample, labKeys: readonly string[]): PlannedSample {
  return {
    ...described(sample),
    stem,
    negativeControl: isNegativeControl(sample),
    metadata: inLabTerms(sample.metadata, labKeys),
  };
}

/** The samples that are in no analysis. Their metadata is not kept: no lab chose to send it. */
export function unsentOf({ samples, missing, listed }: Draft): UnsentSample[] {
  const inSheet = new Set(listed);
  const leftOut = samples.flatMap((sample): UnsentSample[] => {
    const { id, exclusion } = sample;
    if (!exclusion) return [];
    const row = { ...described(sample), ...exclusion, listed: inSheet.has(id) };
    return [
      exclusion.code === FAILED_QC
        ? { ...row, ...yieldOf(sample), outcome: FAILED_QC }
        : { ...row, outcome: 'left-out' },
    ];
  });
  const withoutReads = missing.map((sample): UnsentSample => ({
    ...described(sample),
    outcome: 'no-reads',
    code: 'no-reads',
    reason: sample.sheet
      ? `${basename(sample.sheet.path)} lists it in row ${String(sample.sheet.row)}, but no reads were found for it.`
      : 'Its files hold no reads.',
    listed: sample.sheet !== null,
  }));
  return [...leftOut, ...withoutReads].map((sample) => ({ ...sample, metadata: {} }));
}
