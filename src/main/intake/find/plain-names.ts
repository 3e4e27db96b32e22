/** The rules for names that are no instrument's own. When in doubt, files are kept apart. */
import { isAccession } from '../instruments/archive';
import type { Placement, Reads } from '../instruments/instrument';
import { mateOf, numberOf } from '../names';
import { REASONS, type Reason } from '../reasons';

const MARKED = /^(.+?)(?:[_.-]L(00\d))?[_.-]R([12])(?:_(0\d\d))?$/i;
const NUMBERED = /^(.+?)(?:[_.-]L(00\d))?([_.])([12])$/;
const MARKED_WITHIN = /^(.+[_.-]R)([12])([_.].+)$/;

/** `stems` are those of the file's folder. */
export function placePlain(stem: string, stems: ReadonlySet<string>, canPair: boolean): Placement {
  const paired = canPair ? (marked(stem) ?? numbered(stem, stems) ?? markedWithin(stem, stems)) : null;
  return paired ?? placeAlone(stem);
}

export function placeAlone(stem: string): Placement {
  return { key: `file ${stem}`, name: stem, basis: 'alone' };
}

export function isMarkedMate(stem: string): boolean {
  return MARKED.test(stem);
}

function marked(stem: string): Placement | null {
  const [, name, lane, mate, batch] = MARKED.exec(stem) ?? [];
  if (!name) return null;
  const key = ['reads', name, lane && 'lanes', batch && 'batches'].filter(Boolean).join(' ');
  return { key, name, basis: 'mark', mate: mateOf(mate), lane: numberOf(lane), batch: numberOf(batch) };
}

/** A bare 1 or 2 is a mate's only when both are there, and no other number shows a series. */
function numbered(stem: string, stems: ReadonlySet<string>): Placement | null {
  const [, name, lane, , mate] = NUMBERED.exec(stem) ?? [];
  if (!name) return null;
  const has = (digit: number): boolean => stems.has(`${stem.slice(0, -1)}${digit}`);
  if (has(0) || has(3)) return null;
  // A lane whose mate is missing stays with the sample's other lanes, so that it is reported.
  const hasPairedLane = lane && [1, 2, 3, 4, 5, 6, 7, 8].some((other) => isPair(stem, other, stems));
  if (!(has(1) && has(2)) && !hasPairedLane) return null;
  return {
    key: `numbered ${name}${lane ? ' lanes' : ''}`,
    name,
    basis: 'number',
    mate: mateOf(mate),
    lane: numberOf(lane),
  };
}

function isPair(stem: string, lane: number, stems: ReadonlySet<string>): boolean {
  return [1, 2].every((mate) => stems.has(stem.replace(/\d([_.])\d$/, `${lane}$1${mate}`)));
}

/** As tools name what they have trimmed: a_R1_trimmed, or a_R1_val_1 beside a_R2_val_2. */
function markedWithin(stem: string, stems: ReadonlySet<string>): Placement | null {
  const [, before, mate, after = ''] = MARKED_WITHIN.exec(stem) ?? [];
  if (!before) return null;
  const spelt = (digit: number): string =>
    `${before}${digit}${after.replace(/(?<=_val_)[12]$/, String(digit))}`;
  if (!stems.has(spelt(1)) || !stems.has(spelt(2))) return null;
  const name = `${before.slice(0, -2)}${after.replace(/^_001|_val_[12]$/g, '')}`;
  return { key: `within ${spelt(1)}`, name, basis: 'mark', mate: mateOf(mate) };
}

/**
 * Why a file is left out because of its neighbours, such as a BAM beside the FASTQ of the same name. `fastqs`
 * are the stems of the folder's FASTQ files that hold reads.
 */
export function surplusBeside({ stem, format }: Reads, fastqs: ReadonlySet<string>): Reason | null {
  const hasPair = (mark: string): boolean => fastqs.has(`${stem}${mark}1`) && fastqs.has(`${stem}${mark}2`);
  if (format === 'bam') return fastqs.has(stem) || hasPair('_R') || hasPair('_') ? REASONS.bamTwin : null;
  if (isAccession(stem.replace(/_pass$/, '')) && hasPair('_')) return REASONS.unpaired;
  const asFirstRead = stem.replace(/([_.-])I[12](_001)?$/, '$1R1$2');
  return asFirstRead !== stem && fastqs.has(asFirstRead) ? REASONS.index : null;
}
