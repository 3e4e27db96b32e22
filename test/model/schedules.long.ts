import { expect, test } from 'vitest';
import { playAll } from './schedule';

const { MODEL_SEED } = process.env;
const [first, count] = MODEL_SEED === undefined ? [1, 10_000] : [Number(MODEL_SEED), 1];

test(`${count} schedules of a watched run, from seed ${first}`, () => {
  expect(Number.isInteger(first), 'MODEL_SEED is a whole number').toBe(true);
  const { failures, jobs } = playAll(first, count);
  console.log(`${count - failures.length} of ${count} schedules passed, with ${jobs} jobs`);
  expect(failures).toEqual([]);
});
