/** Where each file belongs by its name. The reads may then correct that. */
import { basename } from 'node:path';
import { firstFew } from '../../../shared/format';
import { warningProblem } from '../../../shared/problem';
import { groupBy } from '../../support/collections';
import { illumina } from '../instruments/illumina/illumina';
import type { Instrument, Placement, Reads } from '../instruments/instrument';
import { REASONS } from '../reasons';
import { placePlain } from './plain-names';

/** `id` is its sample's. */
export type Placed = Placement & { reads: Reads; id: string };
/** The files that belong elsewhere than their names say. */
export type Corrections = Map<Reads, Placement>;

const NAMED = 4;

export const partOf = ({ part, lane, batch }: Placement): string => part ?? `${lane ?? ''}-${batch ?? ''}`;
export const unitOf = (file: Placed): string => `${file.id}#${partOf(file)}`;

/** Whether a file's reads may overrule its name. One that a person put back is placed by its name alone. */
export const isOpenToEvidence = ({ firstReads, restored }: Reads): boolean =>
  firstReads.length > 0 && restored.length === 0;

export const readsMates = (instrument: Instrument | null): boolean =>
  !instrument || instrument.pairedPlatform !== undefined;

export function placeByName(files: readonly Reads[], instrument: Instrument | null): [Reads, Placement][] {
  return [...groupBy(files, ({ folder }) => folder).values()].flatMap((inFolder) => {
    const stems = new Set(inFolder.map(({ stem }) => stem));
    return inFolder.map((reads): [Reads, Placement] => [reads, place(reads, stems, instrument)]);
  });
}

function place(reads: Reads, stems: ReadonlySet<string>, instrument: Instrument | null): Placement {
  if (reads.restored.includes(REASONS.shortIndex.code)) return placePlain(reads.stem, stems, false);
  const canPair = readsMates(instrument) && reads.format !== 'bam';
  // Other short-read tools copy Illumina's file names.
  const own = instrument?.place?.(reads, stems) ?? (canPair ? illumina.place?.(reads, stems) : null);
  return own ?? placePlain(reads.stem, stems, canPair);
}

/** Warns that these files are kept apart although their headers have the same `shared`, such as a run and barcode. */
export function remarkOnShared(corrections: Corrections, files: readonly Placed[], shared: string): void {
  const [first, second] = files;
  if (!first || !second || first.warning) return;
  const names = firstFew(
    files.map(({ reads }) => basename(reads.path)),
    NAMED,
  );
  const message = `The reads of ${names} have the same ${shared}, so they may be one specimen. Their names differ, so they are kept apart: check whether they belong together.`;
  corrections.set(first.reads, {
    ...first,
    warning: warningProblem('may-be-one-sample', message, first.reads.path),
  });
}
