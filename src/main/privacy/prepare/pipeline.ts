/** One thread reads and checks, any that is free judges and compresses, and this one writes in order. */
import { unlessAborted } from '../../support/abort';
import { whileAnswering } from '../../support/shares/guard';
import type { HostCounts } from '../../../shared/privacy';
import type { Crew } from './crew';
import type { Packing } from './pack';
import type { Checked } from './source';

type Pass = {
  sources: readonly string[];
  packing: Packing;
  removesHost: boolean;
  /** Is given what is left of each source's batch, in order. */
  take(members: Uint8Array[], bytesRead: number): Promise<void>;
};

let lastReading = 0;

export async function runPipeline(
  crew: Crew,
  pass: Pass,
  signal?: AbortSignal,
): Promise<(Checked & HostCounts)[]> {
  const { sources, packing, removesHost } = pass;
  // Mates go or stay together, so their counts are the same.
  const counts = { readsIn: 0, readsRemoved: 0 };
  const reading = ++lastReading;
  const home = crew.least(({ readings }) => readings);
  home.readings++;

  const atHome = <T>(ask: () => Promise<T>): Promise<T> =>
    whileAnswering(sources, async (hung) => {
      try {
        return await unlessAborted(ask(), hung);
      } finally {
        if (hung?.aborted) home.abandon();
      }
    });

  async function nextBatch() {
    const spares = crew.spares.splice(0, sources.length);
    const filled = await atHome(() => home.ask('fill', { reading, spares }, spares));
    if (!filled) return null;
    const { batches } = filled;
    const done = await crew
      .least((thread) => thread.load + (thread === home ? 0.5 : 0))
      .ask(
        'pack',
        { batches, packing, removesHost },
        batches.map(({ memory }) => memory),
      );
    crew.spares.push(...done.spares);
    return { ...filled, ...done.packed };
  }

  try {
    await unlessAborted(
      atHome(() => home.ask('open', { reading, paths: sources })),
      signal,
    );
    const underWay: ReturnType<typeof nextBatch>[] = [];
    for (;;) {
      while (underWay.length < crew.batchesAhead) {
        const batch = nextBatch();
        // Its failure is met when its turn comes, or never if an earlier one failed.
        batch.catch(() => undefined);
        underWay.push(batch);
      }
      const batch = await unlessAborted(Promise.resolve(underWay.shift()), signal);
      if (!batch) throw new Error('The reads ended before their check did.');
      counts.readsIn += batch.readsIn;
      counts.readsRemoved += batch.readsRemoved;
      await pass.take(batch.members, batch.bytesRead);
      if (batch.checked) return batch.checked.map((checked) => ({ ...checked, ...counts }));
    }
  } catch (error) {
    home.ask('close', reading).catch(() => undefined);
    throw error;
  } finally {
    home.readings--;
  }
}
