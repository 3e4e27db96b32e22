/** Groups each file set of a drop, and takes out what only the groups show to be orphans or copies. */
import type { Platform } from '../../../shared/service/enums';
import { unpairedFamilyOf } from '../instruments/families';
import { copiesAmong } from './copies';
import { groupSamples, type Grouped } from './grouping';
import type { Leftovers } from './leftovers';
import { isMarkedMate } from './plain-names';
import { without, type FileSet } from './file-sets';

export type Sorted = { fileSet: FileSet; grouped: Grouped };

/** `platform` decides whether there are mates, where the reads do not show theirs. Never empty. */
export function sortOut(
  fileSets: readonly FileSet[],
  putBack: ReadonlySet<string>,
  platform: Platform | undefined,
): Sorted[] {
  const group = (fileSet: FileSet): Sorted => {
    const { run, reads } = fileSet;
    const instrument =
      fileSet.instrument ??
      (reads.some(({ stem }) => isMarkedMate(stem)) ? null : unpairedFamilyOf(platform));
    const grouping = { instrument, runFolder: run?.folder ?? null, sampleNames: run?.sampleNames };
    return { fileSet, grouped: groupSamples(reads, grouping) };
  };
  const less = (own: Sorted, leftovers: Leftovers): Sorted => {
    const fileSet = without(own.fileSet, leftovers, putBack);
    return fileSet === own.fileSet ? own : group(fileSet);
  };

  const all = fileSets.map(group).map((own) => less(own, own.grouped.orphans));
  const { copies, problems } = copiesAmong(
    all.flatMap(({ fileSet }) => fileSet.reads),
    all.flatMap(({ grouped }) => grouped.samples),
  );
  const sorted = all.map((own) => less(own, copies));
  for (const { fileSet, grouped } of sorted)
    grouped.problems.push(...fileSet.reads.flatMap((reads) => problems.get(reads) ?? []));

  // Loose files that were all copies are listed with what they copy, and are no analysis of their own.
  const spent = sorted.filter(
    (own, at) => own !== all[at] && !own.fileSet.run && own.grouped.samples.length === 0,
  );
  const keeper = sorted.find(({ grouped }) => grouped.samples.length > 0);
  if (!keeper) return sorted;
  keeper.fileSet.leftOut = [keeper, ...spent].flatMap(({ fileSet }) => fileSet.leftOut);
  return sorted.filter((own) => !spent.includes(own));
}
