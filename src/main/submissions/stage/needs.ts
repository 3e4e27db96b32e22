/** What preparing needs of this computer. Whatever is lacking stops the work: the original never goes instead. */
import { formatBytes } from '../../../shared/format';
import type { Recipe } from '../../../shared/privacy';
import type { SourceFile } from '../../../shared/source-file';
import type { Owner } from '../../auth/auth';
import type { Plan } from '../../intake/plan/plan';
import { groupBy, sumOf } from '../../support/collections';
import { Failure } from '../../support/errors';
import { reusableFor } from '../accept/reuse';
import type { Tools } from '../ports';
import { compareAll } from '../repeats/compare';
import type { Findings } from '../repeats/investigate';

export const NO_ROOM = 'no-room';
export const INDEX_GONE = 'host-index-gone';

/** Staged files are packed for speed, so they can outgrow a source that was packed well. */
const GROWTH = { packed: 1.5, plain: 0.6 };

export function roomFor(sources: readonly SourceFile[]): number {
  return sumOf(
    sources,
    ({ path, size }) => size * (/\.(gz|bam)$/i.test(path) ? GROWTH.packed : GROWTH.plain),
  );
}

/** Null when there is room. */
export async function lackOfRoom({ staged }: Tools, bytes: number): Promise<Failure | null> {
  const [needed, free] = [bytes + staged.limits.reserveBytes, await staged.freeBytes()];
  if (needed <= free) return null;
  return new Failure(
    NO_ROOM,
    `Preparing these reads needs ${formatBytes(needed)} free in ${staged.root}, and its disk has ${formatBytes(free)}. Free some space, then try again.`,
  );
}

/** The path of the recipe's table, once it is known to fit in memory. */
export async function usableTable(
  { hostIndexes, preparer }: Tools,
  { host }: Recipe,
): Promise<string | null> {
  if (!host) return null;
  const table = hostIndexes.tablePath(host.sha256);
  if (table === null) {
    throw new Failure(
      INDEX_GONE,
      `The host index “${host.name}” is no longer on this computer, and no reads are sent without it. Add it again; the app or a running watch then carries on by itself.`,
    );
  }
  await preparer.confirmMemory(table);
  return table;
}

/** Asked before plans are accepted. The disk must take the largest upload with its mate; the rest can follow in turn. */
export async function confirmCanPrepare(
  tools: Tools,
  owner: Owner,
  plans: readonly Plan[],
  findings: Findings,
): Promise<void> {
  if (!plans.some(({ recipe }) => recipe)) return;
  for (const { plan, sameRequest } of compareAll(tools, owner, plans, findings)) {
    // A repeated request may be prepared already, and its own staged files may be what fills the disk.
    if (!plan.recipe || sameRequest) continue;
    const isReusable = reusableFor(tools, owner, plan);
    const fresh = plan.uploads.filter((upload) => !isReusable(upload));
    if (fresh.length === 0) continue;
    await usableTable(tools, plan.recipe);
    const largest = [...groupBy(fresh, ({ pairKey, remoteName }) => pairKey ?? remoteName).values()].reduce(
      (most, together) => Math.max(most, roomFor(together.flatMap(({ sources }) => sources))),
      0,
    );
    const lack = await lackOfRoom(tools, largest);
    if (lack) throw lack;
  }
}
