/** What a process costs, read from /proc, so Linux only. */
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const TICKS_A_SECOND = 100;

export const barcodesUpTo = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`barcode${String(index + 1).padStart(2, '0')}`, null]),
  );

/** Processor time is that of all its threads, the system's share included. */
export function usageOf(pid: number) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11, 13)
    .map(Number);
  const peakKib = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  return { cpuSeconds: (user + system) / TICKS_A_SECOND, peakMib: peakKib / 1024 };
}

/** Waits for three seconds in which it uses next to no processor time, so that late work counts too. */
export async function untilIdle(pid: number) {
  for (let before = -1; usageOf(pid).cpuSeconds - before > 0.05; await delay(3000))
    before = usageOf(pid).cpuSeconds;
}
