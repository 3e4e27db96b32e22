/** What the first reads of a file say of where they came from. */
import { realId } from '../instruments/ids';
import type { Reads } from '../instruments/instrument';

const MATE_MARK = /\s([1-4]):[YN]:|^\S+\/([1-4])(?!\S)|^\S+:\d+\.([1-3])(?!\S)/;
const ACCESSION = /^[SED]RR\d+(?=\.)/;
const FOUR_NUMBERS = /^\D*(\d+\D+){3}\d/;
const CLUSTER = /^[\w-]+:[^:\s]+:([\w-]+):(\d+)(?::\d+){3}\S*(?:\s[1-4]:[YN]:\d+:(\S+))?/;

/** The read number (1 for R1, 2 for R2, up to 4) in the header at `index`; null if the header has none. */
export function mateMarkOf({ headers }: Reads, index = 0): number | null {
  const found = MATE_MARK.exec(headers[index] ?? '');
  return found ? Number(found[1] ?? found[2] ?? found[3]) : null;
}

/** The names of a file's first reads. Mates have the same ones, but so do two files that a tool has renumbered. */
export function namesOf({ firstReads }: Reads): string {
  return firstReads.map(({ id }) => id).join(' ');
}

/** Whether no other specimen has reads of these names: they hold an accession or a place on a flow cell, not just a count. */
export function hasUniqueNames({ firstReads: [first] }: Reads): boolean {
  return first !== undefined && (ACCESSION.test(first.id) || FOUR_NUMBERS.test(first.id));
}

export function isInterleaved(reads: Reads): boolean {
  const [first, second] = reads.firstReads;
  if (!second || first?.id !== second.id) return false;
  return hasUniqueNames(reads) || mateMarkOf(reads, 0) !== mateMarkOf(reads, 1);
}

/** `origin` is an archive's accession, or else a flow cell. `indexes` are those of the first reads. */
export type Library = { origin: string; lane: number | null; indexes: string[] };

export function libraryOf({ headers, firstReads }: Reads): Library | null {
  const clusters = headers.map((header) => CLUSTER.exec(header));
  const [, flowCell, lane] = clusters[0] ?? [];
  const origin = ACCESSION.exec(firstReads[0]?.id ?? '')?.[0] ?? realId(flowCell);
  if (origin === null) return null;
  return { origin, lane: lane ? Number(lane) : null, indexes: clusters.flatMap((found) => found?.[3] ?? []) };
}

export function isSameLibrary(a: Library | null, b: Library | null): boolean {
  if (!a || a.origin !== b?.origin) return false;
  if (a.indexes.length + b.indexes.length === 0) return true;
  return a.indexes.some((one) => b.indexes.some((other) => isSameIndex(one, other)));
}

/** A header has the index as it was read, which may be a base off. Some have the sample's number instead. */
function isSameIndex(a: string, b: string): boolean {
  if (a.length !== b.length || !/^[ACGTN+]{6,}$/.test(a)) return a === b;
  let misread = 0;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) misread++;
  return misread <= 1;
}
