import { BYTES_PER_MBIT, rateLimit } from '../../shared/rate';
import { readNumber } from '../typed-number';

export function showMegabits(rate: number | null): string {
  return rate === null ? '' : String(Number((rate / BYTES_PER_MBIT).toFixed(3)));
}

/** Empty is no limit. */
export function readMegabits(typed: string): number | null {
  if (typed === '') return null;
  const { data, error } = rateLimit.safeParse(Math.round(readNumber(typed) * BYTES_PER_MBIT));
  if (error) throw new Error('Give a number of Mbit/s, such as 20 or 0.5, or leave it empty for no limit.');
  return data;
}
