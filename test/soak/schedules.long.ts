import { availableParallelism } from 'node:os';
import { afterAll, expect, test } from 'vitest';
import { cliPath } from '../support/built';
import { canMountSamba, startSamba } from '../support/samba';
import { KINDS, soak } from './soak';

const { SOAK_SEED, SOAK_COUNT } = process.env;
const first = Number(SOAK_SEED ?? 1);
const summary: string[] = [];

async function shareForThree() {
  if (!canMountSamba)
    return void console.log('No Samba share can be mounted here, so every lab folder is local.');
  const { disk, mount } = await startSamba();
  return { disk, mounts: [await mount(), await mount(), await mount()] };
}

for (const kind of Object.keys(KINDS) as (keyof typeof KINDS)[]) {
  // Windows cannot signal a group of processes.
  test.skipIf(process.platform === 'win32' && kind.endsWith('workstations'))(kind, async () => {
    const count = Number(SOAK_COUNT ?? (SOAK_SEED === undefined ? KINDS[kind].count : 1));
    expect(Number.isInteger(first) && count >= 1, 'SOAK_SEED and SOAK_COUNT are whole numbers').toBe(true);
    const seeds = Array.from({ length: count }, (_, index) => first + index);
    const share = kind === 'three-workstations' ? await shareForThree() : undefined;
    // The service of every schedule runs in this one process.
    const atOnce = KINDS[kind].perCore * Math.min(4, availableParallelism());
    cliPath();

    const began = performance.now();
    const { totals, failures } = await soak(kind, seeds, { atOnce, share, say: console.log });
    const seconds = Math.round((performance.now() - began) / 1000);
    const names = Object.keys(totals).sort();
    const faults = names.reduce((sum, name) => sum + (name.startsWith('fault: ') ? totals[name] : 0), 0);
    summary.push(
      `${kind}: ${count - failures.length} of ${count} passed in ${seconds} s, through ${totals.kill ?? 0} kills and ${faults} other faults`,
    );
    console.log(
      [summary.at(-1), ...names.map((name) => `${String(totals[name]).padStart(6)} ${name}`)].join('\n'),
    );
    expect(failures.map((failure) => failure.split('\n')[0])).toEqual([]);
  });
}

afterAll(() => console.log(summary.join('\n')));
