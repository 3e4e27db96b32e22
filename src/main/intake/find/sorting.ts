/** Groups each source of a drop, and takes out what only the groups show to be orphans or copies. */
import type { Platform } from '../../../shared/service/enums';
import { unpairedFamilyOf } from '../instruments/families';
import { copiesAmong } from './copies';
import { groupSamples, type Grouped } from './grouping';
import type { Leftovers } from './leftovers';
import { isMarkedMate } from './plain-names';
import { without, type Source } from './sources';

export type Sorted = { source: Source; grouped: Grouped };

/** `platform` decides whether there are mates, where the reads do not show theirs. Never empty. */
export function sortOut(
  sources: readonly Source[],
  putBack: ReadonlySet<string>,
  platform: Platform | undefined,
): Sorted[] {
  const group = (source: Source): Sorted => {
    const { run, reads } = source;
    const instrument =
      source.instrument ?? (reads.some(({ stem }) => isMarkedMate(stem)) ? null : unpairedFamilyOf(platform));
    const grouping = { instrument, runFolder: run?.folder ?? null, sampleNames: run?.sampleNames };
    return { source, grouped: groupSamples(reads, grouping) };
  };
  const less = (own: Sorted, leftovers: Leftovers): Sorted => {
    const source = without(own.source, leftovers, putBack);
    return source === own.source ? own : group(source);
  };

  const all = sources.map(group).map((own) => less(own, own.grouped.orphans));
  const { copies, problems } = copiesAmong(
    all.flatMap(({ source }) => source.reads),
    all.flatMap(({ grouped }) => grouped.samples),
  );
  const sorted = all.map((own) => less(own, copies));
  for (const { source, grouped } of sorted)
    grouped.problems.push(...source.reads.flatMap((reads) => problems.get(reads) ?? []));

  // Loose files that were all copies are listed with what they copy, and are no analysis of their own.
  const spent = sorted.filter(
    (own, at) => own !== all[at] && !own.source.run && own.grouped.samples.length === 0,
  );
  const keeper = sorted.find(({ grouped }) => grouped.samples.length > 0);
  if (!keeper) return sorted;
  keeper.source.leftOut = [keeper, ...spent].flatMap(({ source }) => source.leftOut);
  return sorted.filter((own) => !spent.includes(own));
}
