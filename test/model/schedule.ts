/** One seeded schedule of a watched run's life, and what must hold at its end. */
import { strict as assert } from 'node:assert';
import fc from 'fast-check';
import { decide } from '../../src/main/watch/runs/decide';
import { WATCH_MODES } from '../../src/shared/watch';
import { CONTROL, QUIET_MS, SAMPLES, World } from './world';

const HOUR = 3_600_000;
const EVENTS = 80;

/** Throws when an invariant is broken. Gives how many jobs were made. */
function play(seed: number, decideNext: typeof decide): number {
  const [draws = []] = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(1_000_000)))), {
    seed,
    numRuns: 1,
  });
  const stream = draws[Symbol.iterator]();
  const pick = <T>(options: readonly T[]): T => options[Number(stream.next().value) % options.length] as T;
  const world = new World(decideNext, pick([0, HOUR, 9 * HOUR]));
  const looks = new Map<number, Generator<void>>();

  const some = <T>(options: Iterable<T>, act: (one: T) => void) => {
    const all = [...options];
    if (all.length > 0) act(pick(all));
  };
  const set = (change) => (world.settings = { ...world.settings, ...change });
  const subset = () => pick([[], [], ['A'], ['C'], ['A', 'B'], [CONTROL], SAMPLES]);
  const lookOn = (id: number, rounds: number) => {
    const look = looks.get(id) ?? world.look(id);
    looks.set(id, look);
    for (let round = 0; round < rounds && looks.has(id); round++) if (look.next().done) looks.delete(id);
  };
  const often = (times: number, event: () => unknown) => Array<() => unknown>(times).fill(event);
  const events = [
    ...often(6, () => world.write('batch')),
    ...often(4, () => world.write('marker')),
    ...often(14, () => world.wait(QUIET_MS)),
    ...often(10, () => world.scan()),
    ...often(30, () => some(world.runs.keys(), (id) => lookOn(id, pick([1, 2, 9, 9])))),
    ...often(30, () =>
      some(world.submissions.keys(), (id) =>
        often(pick([1, 1, 5]), () => world.work(id, pick([false, false, true]))).forEach((work) => work()),
      ),
    ),
    ...often(6, () => some(world.runs.values(), (run) => world.approve(run, pick([true, false])))),
    ...often(3, () => set({ mode: pick(WATCH_MODES) })),
    ...often(3, () => set({ filteredOut: subset() })),
    ...often(2, () => set({ hasSheet: true })),
    ...often(2, () => world.move(pick([false, false, true]))),
    ...often(2, () => (world.now += pick([-30 * HOUR, -HOUR, HOUR, 30 * HOUR]))),
    ...often(2, () => (looks.clear(), world.crash())),
    () => set({ switchedOff: subset() }),
    () => set({ requireSheet: pick([true, false]) }),
    () => set({ requireControl: pick([true, false]) }),
    () => some(world.runs.values(), (run) => world.submitNow(run)),
    () =>
      pick([
        () => some(world.runs.values(), (run) => world.dismiss(run)),
        () => some(world.submissions.keys(), (id) => world.cancel(id)),
        () => undefined,
      ])(),
  ];
  for (let count = 0; count < EVENTS; count++) pick(events)();

  // The run ends, and a person answers whatever it asks.
  world.write('marker');
  set({ hasSheet: world.settings.hasSheet || world.settings.requireSheet });
  for (let round = 0; round < 8; round++) {
    world.wait(QUIET_MS);
    world.scan();
    for (const id of [...world.runs.keys()]) lookOn(id, 9);
    for (const run of [...world.runs.values()]) {
      if (world.wasStopped && run.record.status.code === 'gone') world.dismiss(run);
      else world.approve(run, false);
    }
    for (const id of world.submissions.keys()) for (let piece = 0; piece < 6; piece++) world.work(id, false);
  }

  const holding = (sample: string, stage: string) =>
    [...world.submissions].filter(
      ([id, { samples }]) => world.stage(id) === stage && samples.includes(sample),
    ).length;
  const stages = [...world.submissions.keys()].map((id) => world.stage(id));
  assert(
    stages.every((stage) => stage === 'sent' || stage === 'cancelled'),
    'a submission never ended',
  );
  for (const sample of SAMPLES) {
    const jobs = holding(sample, 'sent');
    assert(jobs <= 1 || sample === CONTROL, `${sample} is in two final jobs`);
    assert(
      jobs > 0 || world.leftOut.has(sample) || holding(sample, 'cancelled') > 0,
      `${sample} has no outcome`,
    );
    const isWanted =
      sample !== CONTROL &&
      world.chosen().includes(sample) &&
      (world.chosenWhenSent?.includes(sample) ?? true);
    assert(jobs > 0 || !isWanted || world.wasStopped, `${sample} was chosen, and never sent`);
  }
  return stages.filter((stage) => stage === 'sent').length;
}

export function playAll(first: number, count: number, decideNext = decide) {
  const failures: string[] = [];
  let jobs = 0;
  for (let seed = first; seed < first + count; seed++) {
    try {
      jobs += play(seed, decideNext);
    } catch (error) {
      failures.push(`seed ${seed}: ${(error as Error).message}`);
    }
  }
  return { failures, jobs };
}
