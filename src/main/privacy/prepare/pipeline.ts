/** One thread reads and checks, any that is free judges and compresses, and this one writes in order. */
import { addAbortListener } from 'node:events';
import type { Crew } from './crew';
import type { Checked } from './source';
import { Target, type Written } from './target';

export type PrepareRequest = {
  /** One file, or two mates. */
  sources: readonly string[];
  /** One for each source, in a folder that exists. */
  targets: readonly string[];
  /** What the new read names are made from; no other file or pair may have it. Null keeps the headers. */
  readNames: string | null;
  /** The table of the host whose reads are removed. */
  hostTable: string | null;
};

export type Prepared = Checked & Written;

/** Batches under way for each thread: enough that none waits while the main thread is busy. */
const AHEAD = 4;
const MOST_AHEAD = 16;

let lastReading = 0;

export async function runPipeline(
  crew: Crew,
  request: PrepareRequest,
  onBytesRead: (total: number) => void,
  signal?: AbortSignal,
): Promise<Prepared[]> {
  const { sources, readNames: token, hostTable } = request;
  const targets = request.targets.map((path) => new Target(path));
  const reading = ++lastReading;
  const home = crew.least(({ readings }) => readings);
  home.readings++;

  async function nextBatch() {
    const spares = crew.spares.splice(0, sources.length);
    const filled = await home.ask('fill', { reading, spares }, spares);
    if (!filled) return null;
    const { batches } = filled;
    const done = await crew
      .least((thread) => thread.load + (thread === home ? 0.5 : 0))
      .ask('pack', { batches, token, removesHost: hostTable !== null }, batches.map(({ memory }) => memory));
    crew.spares.push(...done.spares);
    return { ...filled, packed: done.packed };
  }

  try {
    await unlessAborted(home.ask('open', { reading, paths: sources }), signal);
    const underWay: ReturnType<typeof nextBatch>[] = [];
    for (;;) {
      while (underWay.length < Math.min(AHEAD * crew.size, MOST_AHEAD)) {
        const batch = nextBatch();
        // Its failure is met when its turn comes, or never if an earlier one failed.
        batch.catch(() => undefined);
        underWay.push(batch);
      }
      const batch = await unlessAborted(Promise.resolve(underWay.shift()), signal);
      if (!batch) throw new Error('The reads ended before their check did.');
      for (const [index, packed] of batch.packed.entries()) await targets[index]?.add(packed);
      onBytesRead(batch.bytesRead);
      if (batch.checked) return await finish(batch.checked, targets);
    }
  } catch (error) {
    home.ask('close', reading).catch(() => undefined);
    await Promise.all(targets.map((target) => target.discard()));
    throw error;
  } finally {
    home.readings--;
  }
}

async function finish(checked: Checked[], targets: Target[]): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  for (const [index, target] of targets.entries()) {
    const source = checked[index];
    if (source) prepared.push({ ...source, ...(await target.finish()) });
  }
  return prepared;
}

/** A thread cannot be interrupted while it waits for a share, so it is left to finish by itself. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => {
      reject(signal.reason as Error);
    });
    void work.then(resolve, reject).finally(() => {
      listener[Symbol.dispose]();
    });
  });
}
