/** The platform and kit of a file set, and why they are thought to be these. */
import { basename } from 'node:path';
import type { Draft } from '../../../shared/draft';
import type { Sheet } from '../../../shared/sheet';
import type { Reads } from '../instruments/instrument';
import { isInterleaved, mateMarkOf } from './first-reads';
import type { FileSet } from './file-sets';

type Detection = Pick<Draft, 'detected' | 'evidence' | 'expectsMates'>;

/** `sheet` is the one that the instrument wrote or used. */
export function detect(
  { instrument, run, reads }: FileSet,
  hasSecondMates: boolean,
  sheet: Sheet | null,
): Detection {
  const saidPaired = run?.paired ?? sheet?.paired ?? null;
  const expectsMates = hasSecondMates || saidPaired === true;
  if (!instrument) return { detected: {}, evidence: [], expectsMates };

  const withReads = reads.filter(({ empty }) => !empty);
  const byHeader = withReads.find((file) => instrument.wroteHeader(file));
  const byName = withReads.find((file) => instrument.wroteName?.(file));
  const evidence = [];
  if (run) evidence.push(`${run.shownBy} shows a run by ${instrument.label}.`);
  if (byHeader) evidence.push(`The read headers in ${basename(byHeader.path)} are ${instrument.label}’s.`);
  else if (byName) evidence.push(`${basename(byName.path)} is named and placed as by ${instrument.label}.`);

  const detected: Draft['detected'] = {};
  if (!instrument.pairedPlatform) detected.platform = instrument.platform;
  else if (expectsMates) {
    detected.platform = instrument.pairedPlatform;
    evidence.push(
      saidPaired
        ? 'The run was set up for paired reads.'
        : 'There are files of second reads, so reads are paired.',
    );
  } else if (saidPaired === false || (withReads.length > 0 && !withReads.some(mayHoldMates))) {
    detected.platform = instrument.platform;
    evidence.push(
      saidPaired === false
        ? 'The run was set up for single-end reads.'
        : 'There is no file of second reads, so reads are single-end.',
    );
  }

  const { evidence: more = [], ...chemistry } =
    instrument.chemistry?.(withReads, {
      productCode: run?.consumables?.productCode ?? sheet?.productCode ?? null,
      kit: run?.consumables?.kit ?? sheet?.kit ?? null,
    }) ?? {};
  return { detected: { ...detected, ...chemistry }, evidence: [...evidence, ...more], expectsMates };
}

/** Interleaved reads, a BAM, or second reads under a name that does not say so. */
function mayHoldMates(reads: Reads): boolean {
  return reads.format === 'bam' || isInterleaved(reads) || mateMarkOf(reads) === 2;
}
